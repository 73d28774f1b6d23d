"use strict";

const kMostRenamed = 20;
const textAsCell = (text) => `0${text}`;

// The server writes the file, so that it is what `sentio predict --out` would write.
async function download(suffix, columns, rows) {
  const format = byId("format").value;
  const lines = new Blob([[columns, ...rows].map((cells) => JSON.stringify(cells)).join("\n")]);
  const address = URL.createObjectURL(await (await send(`download?format=${format}`, lines)).blob());
  html("a", { href: address, download: `${sheet.file.name.replace(/\.[^.]*$/, "")}-${suffix}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

const downloadAnswers = latestOnly("download-error", () =>
  download("scored", [...sheet.columns, ...sheet.answerColumns], sheet.rows.map((row) => [...row.cells, ...row.answer.cells])));

// Into the file's own column of labels, or else a new one. A row that nobody labelled stays blank.
const downloadLabels = latestOnly("download-error", async () => {
  const column = sheet.labelColumn ?? sheet.columns.length;
  const put = (cells, cell) => cells.toSpliced(column, 1, cell);
  await download("labelled", sheet.labelColumn === null ? put(sheet.columns, "label") : sheet.columns,
    sheet.rows.map((row) => put(row.cells, textAsCell(labelOf(row)))));
  sheet.hasUnsavedLabels = false;
});

function showLabelCount() {
  const labelledRows = count(sheet.rows.filter(labelOf).length);
  const yours = count(sheet.rows.filter((row) => row.corrected).length);
  byId("label-count").textContent = say(
    `${labelledRows} rows have a label, ${yours} of them from you. A prediction that nobody confirmed is never saved as a label.`,
    `${labelledRows} 行有标签，其中 ${yours} 行由你标注。未经确认的预测不会被当作标签。`);
}

// The file may call its labels otherwise than the model does, as 1 and 0, or as stars.
function showDownloads() {
  const foreign = [...new Set(sheet.rows.map((row) => row.own))].filter((own) => own && !sheet.labels.includes(own)).sort();
  const rename = (own) => labelled(`${excerpt(own, 20)} →`, selectOf(
    [[own, say("as it is", "保持不变")], ...sheet.labels.map((label) => [label, label]), ["", say("no label", "不作标签")]], own, (label) => {
      sheet.renamed.set(own, label);
      showLabelCount();
      showPage(view.first);
    }));
  const notice = html("span", { class: "badge wraps" },
    say("The file has labels that the model does not. Say what they mean:", "文件中有模型不认识的标签，请指明其含义："));
  byId("own-labels").replaceChildren(...(foreign.length ? [notice, ...foreign.slice(0, kMostRenamed).map(rename)] : []));
  showLabelCount();
}

byId("download-answers").addEventListener("click", downloadAnswers);
byId("download-labels").addEventListener("click", downloadLabels);
