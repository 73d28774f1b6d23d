// What the page does differently for each of the three tasks.

import { byId } from "./dom.js";
import { queryPerReview, queryPerTarget } from "./review_box.js";
import { classifierCard, extractorCard } from "./review_cards.js";
import { rankingBars, shareBars } from "./sheet_bars.js";
import { classifierColumns, classifierFilters, extractorColumns, extractorFilters } from "./sheet_columns.js";
import { groupingByTarget } from "./sheet_groups.js";
import { labelColumnMenu, labelScaleMenu, targetColumnMenu } from "./sheet_menus.js";

// One label for the whole text.
const wholeText = {
  // The ids of the controls that only some tasks show.
  controls: ["by-line-choice", "download-labels", "label-count"],

  // The Reviews and Screenshot tabs.
  needsSelection: false,  // whether the user must select words before a text can be analysed
  readQueries: queryPerReview,
  card: classifierCard,
  maxCards: 20,  // more queries than this open as a spreadsheet

  // The Spreadsheet tab. Menus, groupings, columns and filters are added to those that every task has.
  menus: [labelColumnMenu, labelScaleMenu],
  groupings: [],
  columns: classifierColumns,
  filters: classifierFilters,
  sortBy: "confidence",
};

// One label for each target that the user gives.
const givenTarget = {
  ...wholeText,
  controls: ["target-tools", "download-labels", "label-count"],
  needsSelection: true,
  readQueries: queryPerTarget,
  maxCards: Infinity,
  menus: [targetColumnMenu, labelColumnMenu, labelScaleMenu],
  groupings: [groupingByTarget(shareBars)],
};

// The model finds the targets, and labels each.
const foundTarget = {
  ...wholeText,
  controls: ["by-line-choice"],
  card: extractorCard,
  menus: [],
  groupings: [groupingByTarget(rankingBars)],
  columns: extractorColumns,
  filters: extractorFilters,
  sortBy: "row",
};

// The task of the model that is being served.
export let task = wholeText;

function taskOf(status) {
  if (status.finds_targets) return foundTarget;
  if (status.needs_targets) return givenTarget;
  return wholeText;
}

export function selectTask(status) {
  task = taskOf(status);
  for (const id of [...wholeText.controls, ...givenTarget.controls, ...foundTarget.controls]) {
    byId(id).hidden = !task.controls.includes(id);
  }
}
