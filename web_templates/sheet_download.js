import { latestOnly, menu, withCaption } from "./controls.js";
import { byId, html, say } from "./dom.js";
import { request } from "./server.js";
import { labelOf, sheet, showLabelCount, textAsCell } from "./sheet_state.js";
import { redrawTable } from "./sheet_table.js";
import { truncate } from "./text.js";

const kMaxMappedLabels = 20;

// The server writes the file, so that it is what `sentio predict --out` would write.
async function download(suffix, columns, rows) {
  const format = byId("format").value;
  const lines = [columns, ...rows].map((cells) => JSON.stringify(cells));
  const response = await request(`download?format=${format}`, new Blob([lines.join("\n")]));
  const url = URL.createObjectURL(await response.blob());
  const stem = sheet.file.name.replace(/\.[^.]*$/, "");
  html("a", { href: url, download: `${stem}-${suffix}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

const downloadPredictions = latestOnly("download-error", async () => {
  const rows = sheet.rows.map((row) => [...row.cells, ...row.answer.cells]);
  await download("scored", [...sheet.columns, ...sheet.answerColumns], rows);
});

// The labels go in the file's label column, or in a new one if it has none. Unlabelled rows stay blank.
const downloadLabels = latestOnly("download-error", async () => {
  const labelColumn = sheet.labelColumn ?? sheet.columns.length;
  const columns = sheet.labelColumn === null ? [...sheet.columns, "label"] : sheet.columns;
  const rows = sheet.rows.map((row) => row.cells.toSpliced(labelColumn, 1, textAsCell(labelOf(row))));
  await download("labelled", columns, rows);
  sheet.hasUnsavedLabels = false;
});

function labelMappingMenu(fileLabel) {
  const choices = [
    [fileLabel, say("as it is", "保持不变")],
    ...sheet.labels.map((label) => [label, label]),
    ["", say("no label", "不作标签")],
  ];
  const select = menu(choices, fileLabel, (label) => {
    sheet.labelMap.set(fileLabel, label);
    showLabelCount();
    redrawTable();
  });
  return withCaption(`${truncate(fileLabel, 20)} →`, select);
}

// The file's labels may differ from the model's, such as 1 and 0, or star ratings.
function labelMappingControls() {
  const fileLabels = new Set(sheet.rows.map((row) => row.fileLabel));
  const unknownLabels = [...fileLabels].filter((label) => label && !sheet.labels.includes(label)).sort();
  if (!unknownLabels.length) return [];
  const notice = html("span", { class: "badge wraps" },
    say("The file has labels that the model does not. Say what they mean:", "文件中有模型不认识的标签，请指明其含义："));
  return [notice, ...unknownLabels.slice(0, kMaxMappedLabels).map(labelMappingMenu)];
}

export function resetDownloads() {
  byId("own-labels").replaceChildren(...labelMappingControls());
  showLabelCount();
}

export function setUpDownloads() {
  byId("download-answers").addEventListener("click", downloadPredictions);
  byId("download-labels").addEventListener("click", downloadLabels);
}
