// The table of rows. Only one page of it is in the document at a time, so that large files stay responsive.

import { optionElements, showMessage } from "./controls.js";
import { byId, html, say } from "./dom.js";
import { commonColumns, commonFilters, predictedLabelFilter } from "./sheet_columns.js";
import { cellText, sheet } from "./sheet_state.js";
import { task } from "./task.js";
import { formatCount, truncate } from "./text.js";

const kRowsPerPage = 25;

const view = {
  sortBy: "",
  descending: false,
  isInGroup: null,  // set by a click on the chart
  sortedRows: [],
  matchingRows: [],
  first: 0,  // where in matchingRows the page starts
};

const allColumns = () => [...commonColumns(), ...task.columns];
const allFilters = () => [...commonFilters, ...task.filters, ...sheet.labels.map(predictedLabelFilter)];

function sortOrderOf(columnId) {
  if (view.sortBy !== columnId) return "none";
  return view.descending ? "descending" : "ascending";
}

function headerCell({ id, name }) {
  const button = html("button", { type: "button", class: "bare", id: `sort-${id}` }, name);
  button.addEventListener("click", () => {
    sortTable(id, sortOrderOf(id) === "ascending");
    byId(button.id).focus();  // sorting has replaced the button
  });
  return html("th", { scope: "col", "aria-sort": sortOrderOf(id) }, button);
}

function showPage(first) {
  view.first = first;
  const total = view.matchingRows.length;
  const end = Math.min(total, first + kRowsPerPage);
  const columns = allColumns();
  const header = html("tr", {}, columns.map(headerCell));
  const body = view.matchingRows.slice(first, end).map((row) =>
    html("tr", {}, columns.map(({ id, cell }) => html("td", { class: id }, cell(row)))));
  byId("rows").replaceChildren(header, ...body);
  byId("previous").disabled = first === 0;
  byId("next").disabled = end === total;
  if (total) {
    byId("place").textContent = `${formatCount(first + 1)}–${formatCount(end)} / ${formatCount(total)}`;
  } else {
    byId("place").textContent = say("No row matches.", "没有符合条件的行。");
  }
}

export function redrawTable() {
  showPage(view.first);
}

// Cached, because every keystroke searches every row.
function searchableText(row) {
  row.searchableText ??= row.cells.map(cellText).join("\n").toLowerCase();
  return row.searchableText;
}

function filterTable() {
  const filter = allFilters()[byId("show").value];
  const search = byId("search").value.trim().toLowerCase();
  let rows = view.sortedRows.filter(filter.matches);
  if (view.isInGroup) rows = rows.filter(view.isInGroup);
  if (search) rows = rows.filter((row) => searchableText(row).includes(search));
  view.matchingRows = rows;
  showPage(0);
}

function compare(a, b) {
  if (a < b) return -1;
  return a > b ? 1 : 0;
}

function sortTable(columnId, descending) {
  const column = allColumns().find(({ id }) => id === columnId);
  const keys = sheet.rows.map(column.sortKey);
  const sign = descending ? -1 : 1;
  view.sortBy = columnId;
  view.descending = descending;
  view.sortedRows = sheet.rows.toSorted((a, b) => sign * compare(keys[a.index], keys[b.index]));
  filterTable();
}

export function filterByGroup(name, isInGroup) {
  view.isInGroup = isInGroup;
  showMessage("clear-group", `${truncate(name, 60)} ×`);
  filterTable();
  byId("clear-group").focus();
}

function clearGroup() {
  view.isInGroup = null;
  showMessage("clear-group", "");
}

export function resetTable() {
  byId("search").value = "";
  byId("show").replaceChildren(...optionElements(allFilters().map(({ name }, index) => [index, name])));
  clearGroup();
  sortTable(task.sortBy, false);
}

export function setUpTable() {
  byId("search").addEventListener("input", filterTable);
  byId("show").addEventListener("change", filterTable);
  byId("clear-group").addEventListener("click", () => {
    clearGroup();
    filterTable();
  });
  byId("previous").addEventListener("click", () => showPage(view.first - kRowsPerPage));
  byId("next").addEventListener("click", () => showPage(view.first + kRowsPerPage));
}
