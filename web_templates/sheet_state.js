// The open spreadsheet, which the chart, the table and the downloads share.

import { byId, say } from "./dom.js";
import { formatCount } from "./text.js";

// Null until a file is opened. Each of its rows is {index, cells, text, target, fileLabel, userLabel, answer}.
export let sheet = null;

export function setSheet(newSheet) {
  sheet = newSheet;
}

// The server packs a cell into a string: one character for its type and format, then its text.
export const cellText = (cell) => cell.slice(1);
export const textAsCell = (text) => `0${text}`;

// A row has a prediction for each target that was found, or else a single one. Spellings of a target share a key.
export function predictionsOf({ answer, target }) {
  if (answer.empty) return [];
  return answer.targets ?? [{ label: answer.label, key: answer.key, target: target?.name }];
}

export const mappedFileLabel = (row) => sheet.labelMap.get(row.fileLabel) ?? row.fileLabel;

// The label to train on. It is never a prediction, unless the user has confirmed that.
export const labelOf = (row) => row.userLabel || mappedFileLabel(row);

export function showLabelCount() {
  const labelled = formatCount(sheet.rows.filter(labelOf).length);
  const byUser = formatCount(sheet.rows.filter((row) => row.userLabel).length);
  byId("label-count").textContent = say(
    `${labelled} rows have a label, ${byUser} of them from you. ` +
      "A prediction that nobody confirmed is never saved as a label.",
    `${labelled} 行有标签，其中 ${byUser} 行由你标注。未经确认的预测不会被当作标签。`);
}

export function setUserLabel(row, label) {
  row.userLabel = label;
  sheet.hasUnsavedLabels = true;
  showLabelCount();
}

// Returns true if there is nothing to lose, or the user agrees to lose it.
export function confirmDiscardingLabels() {
  if (!sheet?.hasUnsavedLabels) return true;
  return confirm(say("Your labels have not been downloaded. Discard them?", "你的标签尚未下载，要放弃吗？"));
}
