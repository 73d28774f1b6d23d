// The Spreadsheet tab: reads a file, scores it, and shows the results.

import { table } from "./charts.js";
import { latestOnly } from "./controls.js";
import { byId, html, say } from "./dom.js";
import { upload } from "./server.js";
import { resetChart, setUpChart } from "./sheet_chart.js";
import { resetDownloads, setUpDownloads } from "./sheet_download.js";
import { textColumnMenus, verbatimCheckbox } from "./sheet_menus.js";
import { clearProgress, scoreSheet } from "./sheet_scoring.js";
import { cellText, confirmDiscardingLabels, setSheet, sheet } from "./sheet_state.js";
import { resetTable, setUpTable } from "./sheet_table.js";
import { showTab } from "./tabs.js";
import { task } from "./task.js";
import { codePointCount, formatCount } from "./text.js";

const kPreviewRows = 5;
const kMaxCopiedBytes = 2 ** 27;

function addNote(note) {
  byId("sheet-notes").append(html("li", {}, note));
}

function showReading(file) {
  byId("sheet-name").textContent = file.name;
  byId("sheet-choices").hidden = false;
  byId("sheet-results").hidden = true;
  for (const id of ["sheet-columns", "sheet-preview", "sheet-notes"]) byId(id).replaceChildren();
  byId("sheet-more").open = true;
  byId("sheet-progress").removeAttribute("value");
  byId("sheet-status").textContent = say("Reading…", "正在读取…");
}

function showMenus(file, options, found) {
  // An option that is changed to undefined goes back to its default.
  function change(changes) {
    const entries = Object.entries({ ...options, ...changes });
    readSheet(file, Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
  }

  const menus = [textColumnMenus, ...task.menus, verbatimCheckbox];
  byId("sheet-columns").replaceChildren(...menus.flatMap((makeMenu) => makeMenu(found, options, change)));
}

function showPreview(found) {
  const rows = found.rows.slice(0, kPreviewRows).map(([cells]) => cells.map(cellText));
  byId("sheet-preview").replaceChildren(table(found.columns, rows));
  for (const note of found.notes ?? []) {
    if (!note.startsWith("texts from")) addNote(note);  // the menus already show the columns
  }
}

function showResults() {
  const answers = sheet.rows.map((row) => row.answer);
  const empty = answers.filter((answer) => answer.empty && !answer.unreadable).length;
  const truncated = answers.filter((answer) => answer.cut).length;
  if (empty) addNote(`${formatCount(empty)} ${say("rows have nothing to answer.", "行没有可分析的内容。")}`);
  if (truncated) {
    addNote(`${formatCount(truncated)} ${say("texts are longer than the model reads.", "条文本超过了模型读取的长度。")}`);
  }
  byId("sheet-results").hidden = false;
  resetChart();
  resetTable();
  resetDownloads();
}

function doubtInWords(found) {
  const request = found.doubt_about === "ratings"
    ? say("Choose how to read the labels below.", "请在下方选择标签的读法。")
    : say("Choose the columns below.", "请在下方选择列。");
  return `${request} (${found.doubt})`;
}

// The server gives a target's span in UTF-8 bytes, and the page marks text by code points.
function decodeTarget(text, begin, end) {
  if (begin === end) return null;
  const bytes = new TextEncoder().encode(text);
  const decode = (from, to) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(from, to));
  return { begin, end, name: decode(begin, end), offset: codePointCount(decode(0, begin)) };
}

function storeTable(found) {
  const earlierRows = sheet.rows;
  sheet.columns = found.columns;
  sheet.textColumn = found.text;
  sheet.labelColumn = found.label;
  sheet.rows = found.rows.map(([cells, fileLabel, begin, end, review], index) => {
    const text = review ?? cellText(cells[found.text]);
    const userLabel = earlierRows[index]?.userLabel ?? "";
    return { index, cells, text, target: decodeTarget(text, begin, end), fileLabel, userLabel };
  });
}

// The user's labels survive a change of columns, because the rows stay the same.
function startSheet(file, options) {
  const next = { file, options, rows: [], labels: [], labelMap: new Map(), hasUnsavedLabels: false };
  const hasSameRows =
    sheet?.file === file && sheet.options.sheet === options.sheet && sheet.options.verbatim === options.verbatim;
  if (hasSameRows) {
    next.rows = sheet.rows;
    next.hasUnsavedLabels = sheet.hasUnsavedLabels;
  }
  setSheet(next);
}

const readSheet = latestOnly("sheet-error", async (isLatest, file, options) => {
  startSheet(file, options);
  showReading(file);
  const found = await upload("table", file, options).finally(() => {
    if (isLatest()) clearProgress();
  });
  if (!isLatest()) return;
  showMenus(file, options, found);
  showPreview(found);
  if (found.doubt) throw new Error(doubtInWords(found));
  storeTable(found);
  await scoreSheet(sheet, isLatest);
  if (isLatest()) showResults();
});

// Every change of options uploads the file again, which would fail if it had been edited on disk since.
async function copyInMemory(file) {
  if (file.size >= kMaxCopiedBytes) return file;
  try {
    return new File([await file.arrayBuffer()], file.name);
  } catch {
    return file;  // the upload will report the error
  }
}

export async function openSheet(file) {
  const confirmed = confirmDiscardingLabels();
  if (!confirmed) return;
  showTab("sheet");
  byId("sheet-sheet").value = "";
  byId("sheet-encoding").value = "";
  const copy = await copyInMemory(file);
  await readSheet(copy, {});
}

export function setUpSheet() {
  byId("sheet-sheet").addEventListener("change", ({ target }) => {
    const confirmed = confirmDiscardingLabels();
    if (confirmed) readSheet(sheet.file, { sheet: target.value });
  });
  byId("sheet-encoding").addEventListener("change", ({ target }) => {
    readSheet(sheet.file, { ...sheet.options, encoding: target.value });
  });
  window.addEventListener("beforeunload", (event) => {
    if (sheet?.hasUnsavedLabels) event.preventDefault();
  });
  setUpChart();
  setUpTable();
  setUpDownloads();
}
