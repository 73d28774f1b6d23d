// The table's columns, each {id, name, sortKey(row), cell(row)}, and its filters, each {name, matches(row)}.

import { menu } from "./controls.js";
import { html, percent, say } from "./dom.js";
import { foundTargetChip, foundTargetMark, labelChip, markedText, targetMark, tint, unsureBadge } from "./labels.js";
import { labelOf, mappedFileLabel, predictionsOf, setUserLabel, sheet } from "./sheet_state.js";
import { truncate } from "./text.js";

const kMaxUnfoldedLength = 400;

const unreadableBadge = () => html("span", { class: "badge" }, say("cannot read", "读不懂"));

function targetMarks({ target, answer }) {
  if (target) return [targetMark(target.name, target.offset, { style: tint(answer.label) })];
  return (answer.targets ?? []).map(foundTargetMark);
}

function textCell(row) {
  const text = markedText(row.text, targetMarks(row));
  if (row.text.length <= kMaxUnfoldedLength) return text;
  return html("details", {}, html("summary", {}, truncate(row.text, 200)), text);
}

function predictionCell({ answer }) {
  if (answer.unreadable) return unreadableBadge();
  if (answer.empty) return "";
  return labelChip(answer.label);
}

function confidenceCell({ answer }) {
  if (answer.empty) return "";
  return [percent(answer.confidence), " ", answer.unsure ? unsureBadge() : []];
}

// Unsure rows sort first, since they most need checking, and rows with no prediction last.
function confidenceSortKey({ answer }) {
  if (answer.empty) return 2;
  return answer.unsure ? answer.confidence - 1 : answer.confidence;
}

// A menu to pick a label, and a button to confirm the predicted one.
function userLabelCell(row) {
  const fileLabel = mappedFileLabel(row);
  const unchanged = ["", fileLabel ? `(${truncate(fileLabel, 20)})` : "—"];
  const choices = [unchanged, ...sheet.labels.map((label) => [label, label])];
  const description = say(`Label of row ${row.index + 1}`, `第 ${row.index + 1} 行的标签`);
  const select = menu(choices, row.userLabel, (label) => setUserLabel(row, label), { "aria-label": description });
  if (row.answer.empty) return select;

  const title = say("Confirm the prediction", "确认预测结果");
  const button = html("button", { type: "button", class: "quiet agree", title, "aria-label": title }, "✓");
  button.addEventListener("click", () => {
    select.value = row.answer.label;
    setUserLabel(row, row.answer.label);
  });
  return [select, " ", button];
}

function foundTargetsCell(row) {
  if (row.answer.unreadable) return unreadableBadge();
  return predictionsOf(row).map(foundTargetChip);
}

export function commonColumns() {
  return [
    { id: "row", name: "#", sortKey: (row) => row.index, cell: (row) => String(row.index + 1) },
    { id: "text", name: sheet.columns[sheet.textColumn], sortKey: (row) => row.text, cell: textCell },
  ];
}

export const classifierColumns = [
  { id: "answer", name: say("Prediction", "预测"), sortKey: (row) => row.answer.label ?? "", cell: predictionCell },
  { id: "confidence", name: say("Confidence", "置信度"), sortKey: confidenceSortKey, cell: confidenceCell },
  { id: "label", name: say("Your label", "你的标签"), sortKey: labelOf, cell: userLabelCell },
];

export const extractorColumns = [
  { id: "found", name: say("Targets", "对象"), sortKey: (row) => predictionsOf(row).length, cell: foundTargetsCell },
];

const isUnsure = (row) => row.answer.unsure ?? predictionsOf(row).some((prediction) => prediction.unsure);
const contradictsLabel = (row) => !row.answer.empty && labelOf(row) && labelOf(row) !== row.answer.label;

export const commonFilters = [
  { name: say("all rows", "全部"), matches: () => true },
  { name: say("unsure", "不确定"), matches: isUnsure },
];

export const classifierFilters = [
  { name: say("with no label", "没有标签"), matches: (row) => !labelOf(row) },
  { name: say("predicted against their label", "预测与标签不符"), matches: contradictsLabel },
  { name: say("labelled by you", "你标注过的"), matches: (row) => row.userLabel },
];

export const extractorFilters = [
  { name: say("with no target", "没有对象"), matches: (row) => !predictionsOf(row).length },
];

export function predictedLabelFilter(label) {
  return { name: label, matches: (row) => predictionsOf(row).some((prediction) => prediction.label === label) };
}
