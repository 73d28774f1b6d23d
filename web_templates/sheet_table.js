"use strict";

const kRowsInPage = 25;

// What the table shows. Only one page of it is ever in the document.
const view = { sortBy: "", descending: false, group: null, sorted: [], rows: [], first: 0 };

const excerpt = (text, length) => (text.length > length ? `${text.slice(0, length).toWellFormed().replace(/\uFFFD$/, "")}…` : text);
const labelOf = (row) => row.corrected || (sheet.renamed.get(row.own) ?? row.own);

function correct(row, label) {
  row.corrected = label;
  sheet.hasUnsavedLabels = true;
  showLabelCount();
}

// Only what a person picks or confirms here becomes a label.
function labelCell(row) {
  const own = sheet.renamed.get(row.own) ?? row.own;
  const choices = [["", own ? `(${excerpt(own, 20)})` : "—"], ...sheet.labels.map((label) => [label, label])];
  const select = selectOf(choices, row.corrected, (label) => correct(row, label), { "aria-label": say(`Label of row ${row.index + 1}`, `第 ${row.index + 1} 行的标签`) });
  const title = say("Confirm the prediction", "确认预测结果");
  const agree = html("button", { type: "button", class: "quiet agree", title, "aria-label": title }, "✓");
  agree.addEventListener("click", () => correct(row, select.value = row.answer.label));
  return [select, " ", row.answer.empty ? [] : agree];
}

function textCell({ text, target, answer }) {
  const marks = target ? [{ offset: target.offset, length: lengthOf(target.name), attributes: { class: "target", style: tint(answer.label) } }] : targetMarks(answer.targets ?? []);
  if (text.length <= 400) return markedText(text, marks);
  return html("details", {}, html("summary", {}, excerpt(text, 200)), markedText(text, marks));
}

function predictionCell(answer) {
  if (answer.unreadable) return html("span", { class: "badge" }, say("cannot read", "读不懂"));
  return answer.empty ? "" : labelChip(answer.label);
}

const labelColumns = () => [
  { id: "answer", name: say("Prediction", "预测"), key: (row) => row.answer.label ?? "", cell: ({ answer }) => predictionCell(answer) },
  {
    id: "confidence",
    name: say("Confidence", "置信度"),
    key: ({ answer }) => (answer.confidence ?? 2) - (answer.unsure ? 1 : 0),
    cell: ({ answer }) => (answer.empty ? "" : [percent(answer.confidence), " ", answer.unsure ? unsureBadge() : []]),
  },
  { id: "label", name: say("Your label", "你的标签"), key: labelOf, cell: labelCell },
];

const foundColumn = () =>
  ({ id: "found", name: say("Targets", "对象"), key: (row) => verdictsOf(row).length, cell: (row) => (row.answer.unreadable ? predictionCell(row.answer) : targetChips(verdictsOf(row))) });

const tableColumns = () => [
  { id: "row", name: "#", key: (row) => row.index, cell: (row) => String(row.index + 1) },
  { id: "text", name: sheet.columns[sheet.textColumn], key: (row) => row.text, cell: textCell },
  ...(model.finds_targets ? [foundColumn()] : labelColumns()),
];

function headingOf({ id, name }) {
  const button = html("button", { type: "button", class: "bare", id: `sort-${id}` }, name);
  button.addEventListener("click", () => {
    sortTable(id, view.sortBy === id && !view.descending);
    byId(button.id).focus();
  });
  const order = view.descending ? "descending" : "ascending";
  return html("th", { scope: "col", "aria-sort": view.sortBy === id ? order : "none" }, button);
}

function showPage(first) {
  const { length } = view.rows;
  const end = Math.min(length, first + kRowsInPage);
  const columns = tableColumns();
  view.first = first;
  byId("rows").replaceChildren(html("tr", {}, columns.map(headingOf)),
    ...view.rows.slice(first, end).map((row) => html("tr", {}, columns.map(({ id, cell }) => html("td", { class: id }, cell(row))))));
  byId("previous").disabled = first === 0;
  byId("next").disabled = end === length;
  byId("place").textContent = length ? `${count(first + 1)}–${count(end)} / ${count(length)}` : say("No row matches.", "没有符合条件的行。");
}

const labelFilters = () => [
  [say("with no label", "没有标签"), (row) => !labelOf(row)],
  [say("predicted against their label", "预测与标签不符"), (row) => !row.answer.empty && labelOf(row) && labelOf(row) !== row.answer.label],
  [say("labelled by you", "你标注过的"), (row) => row.corrected],
];

const filters = () => [
  [say("all rows", "全部"), () => true],
  [say("unsure", "不确定"), (row) => row.answer.unsure ?? verdictsOf(row).some(({ unsure }) => unsure)],
  ...(model.finds_targets ? [[say("with no target", "没有对象"), (row) => !verdictsOf(row).length]] : labelFilters()),
  ...(sheet.labels ?? []).map((label) => [label, (row) => verdictsOf(row).some((verdict) => verdict.label === label)]),
];

function filterTable() {
  const sought = byId("search").value.trim().toLowerCase();
  const [, isShown] = filters()[byId("show").value];
  const holdsSought = (row) => (row.searchable ??= row.cells.map(cellText).join("\n").toLowerCase()).includes(sought);
  view.rows = view.sorted.filter((row) => isShown(row) && (!view.group || view.group(row)) && (!sought || holdsSought(row)));
  showPage(0);
}

function sortTable(sortBy, descending) {
  const keys = sheet.rows.map(tableColumns().find(({ id }) => id === sortBy).key);
  const sign = descending ? -1 : 1;
  const sorted = sheet.rows.toSorted((a, b) => sign * ((keys[a.index] > keys[b.index]) - (keys[a.index] < keys[b.index])));
  Object.assign(view, { sortBy, descending, sorted });
  filterTable();
}

function showGroup(name, holds) {
  view.group = holds;
  showMessage("clear-group", name && `${excerpt(name, 60)} ×`);
  filterTable();
  if (holds) byId("clear-group").focus();
}

function resetTable() {
  byId("search").value = "";
  byId("show").replaceChildren(...filters().map(([name], value) => html("option", { value }, name)));
  view.group = null;
  showMessage("clear-group", "");
  sortTable(model.finds_targets ? "row" : "confidence", false);
}

byId("search").addEventListener("input", filterTable);
byId("show").addEventListener("change", filterTable);
byId("clear-group").addEventListener("click", () => showGroup("", null));
byId("previous").addEventListener("click", () => showPage(view.first - kRowsInPage));
byId("next").addEventListener("click", () => showPage(view.first + kRowsInPage));
