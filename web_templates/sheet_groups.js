// The ways to group predictions in the chart. A grouping is {value, name, groupOf, bars}: its entry in the menu, a
// function from a row and one of its predictions to their group's {key, name}, and the chart that suits it.

import { say } from "./dom.js";
import { shareBars } from "./sheet_bars.js";
import { cellText, predictionsOf } from "./sheet_state.js";

export function groupingByTarget(bars) {
  const groupOf = (row, prediction) => ({ key: prediction.key, name: prediction.target });
  return { value: "target", name: say("target", "对象"), groupOf, bars };
}

export function groupingByColumn(columnName, column) {
  function groupOf(row) {
    const name = cellText(row.cells[column]).trim() || say("(blank)", "（空）");
    return { key: name, name };
  }

  return { value: String(column), name: columnName, groupOf, bars: shareBars };
}

export const noGrouping = {
  value: "",
  name: say("nothing", "不分组"),
  groupOf: () => ({ key: "", name: say("All rows", "全部") }),
  bars: shareBars,
};

function increment(counts, key) {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

// Largest first. A group is named by its most common spelling.
export function countGroups(rows, grouping) {
  const groups = new Map();
  for (const row of rows) {
    for (const prediction of predictionsOf(row)) {
      const { key, name } = grouping.groupOf(row, prediction);
      if (!groups.has(key)) groups.set(key, { key, name, total: 0, counts: new Map(), spellings: new Map() });
      const group = groups.get(key);
      group.total += 1;
      increment(group.counts, prediction.label);
      increment(group.spellings, name);
      if (group.spellings.get(name) > group.spellings.get(group.name)) group.name = name;
    }
  }
  return [...groups.values()].sort((a, b) => b.total - a.total);
}
