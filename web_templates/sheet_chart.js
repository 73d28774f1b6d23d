import { optionElements, showMessage } from "./controls.js";
import { byId, say } from "./dom.js";
import { labelChip } from "./labels.js";
import { countGroups, groupingByColumn, noGrouping } from "./sheet_groups.js";
import { predictionsOf, sheet } from "./sheet_state.js";
import { filterByGroup } from "./sheet_table.js";
import { task } from "./task.js";
import { formatCount } from "./text.js";

// In the order of the menu.
let groupings = [];

function drawChart() {
  const grouping = groupings[byId("chart-by").selectedIndex];

  function showRowsOfBar(group, label) {
    const isInBar = (row) => predictionsOf(row).some((prediction) =>
      prediction.label === label && grouping.groupOf(row, prediction).key === group.key);
    filterByGroup(`${group.name} · ${label}`, isInBar);
  }

  const groups = countGroups(sheet.rows, grouping);
  byId("chart").replaceChildren(...grouping.bars(groups, sheet.labels, showRowsOfBar));
}

function unreadableNotice() {
  const unreadableRows = sheet.rows.filter((row) => row.answer.unreadable);
  if (!unreadableRows.length) return "";
  const unreadable = formatCount(unreadableRows.length);
  const total = formatCount(sheet.rows.length);
  return say(
    `The model cannot read ${unreadable} of the ${total} rows. They have no label, and the shares leave them out.`,
    `${total} 行中有 ${unreadable} 行模型读不懂，它们没有标签，也不计入比例。`);
}

export function resetChart() {
  showMessage("unreadable", unreadableNotice());
  groupings = [...task.groupings, noGrouping, ...sheet.columns.map(groupingByColumn)];
  byId("chart-by").replaceChildren(...optionElements(groupings.map(({ value, name }) => [value, name])));
  byId("legend").replaceChildren(...sheet.labels.map(labelChip));
  drawChart();
}

export function setUpChart() {
  byId("chart-by").addEventListener("change", drawChart);
}
