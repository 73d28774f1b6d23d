// The controls that say how to read a file. Each takes `found`, the server's reply about the file; `options`, which
// it was read with; and `change`, which reads it again with some options changed. In options, columns count from 1.

import { menu, withCaption } from "./controls.js";
import { html, say } from "./dom.js";
import { model } from "./model.js";
import { confirmDiscardingLabels } from "./sheet_state.js";

const kNoColumn = ["", "—"];

const columnChoices = (found) => found.columns.map((name, index) => [String(index + 1), name]);

// A reply with a doubt names no columns, so the menu then keeps what the user chose.
function selectedColumn(foundIndex, option) {
  return typeof foundIndex === "number" ? foundIndex + 1 : option;
}

function selectedTextColumns(found, options) {
  if (found.texts) return found.texts.map((index) => String(index + 1));
  return options.text_column?.split(",") ?? [];
}

// A menu for each column that the review is read from, and an empty one to add another.
export function textColumnMenus(found, options, change) {
  const selected = selectedTextColumns(found, options);

  function textColumnMenu(column, position) {
    const choices = columnChoices(found).filter(([number]) => number === column || !selected.includes(number));
    const choose = (value) => {
      const columns = selected.toSpliced(position, 1, value).filter(Boolean);
      change({ text_column: columns.length ? columns.join(",") : undefined });
    };
    const id = position === 0 ? "text-column" : `text-column-${position + 1}`;
    const caption = position === 0 ? say("Reviews", "评论列") : say("joined with", "连同");
    return withCaption(caption, menu([kNoColumn, ...choices], column, choose, { id }));
  }

  const menus = selected.map(textColumnMenu);
  if (selected.length < found.columns.length) menus.push(textColumnMenu("", selected.length));
  return menus;
}

export function targetColumnMenu(found, options, change) {
  const choices = [kNoColumn, ...columnChoices(found)];
  const selected = selectedColumn(found.target, options.target_column ?? "");
  const select = menu(choices, selected, (value) => change({ target_column: value }), { id: "target-column" });
  return withCaption(say("Targets", "对象列"), select);
}

export function labelColumnMenu(found, options, change) {
  // Columns that sentio wrote are left out, so that predictions do not become labels.
  const isPrediction = (name) => /^(predicted_label|confidence|score_)/.test(name);
  const choices = [["none", say("none", "无")], ...columnChoices(found).filter(([, name]) => !isPrediction(name))];
  const selected = selectedColumn(found.label, options.label_column ?? "none");
  const select = menu(choices, selected, (value) => change({ label_column: value }), { id: "label-column" });
  return withCaption(say("Its own labels", "已有标签列"), select);
}

// Offered only when the file has labels that the model lacks, since those may be ratings.
export function labelScaleMenu(found, options, change) {
  const hasUnknownLabels = found.rows.some(([, label]) => label && !model.labels.includes(label));
  if (!hasUnknownLabels && !options.label_map) return [];
  const choices = [
    ["", say("written", "原样")],
    ["stars", say("ratings", "评分")],
    ...[5, 10, 100].map((top) => [`stars/${top}`, say(`ratings out of ${top}`, `${top} 分制评分`)]),
  ];
  const select = menu(choices, options.label_map ?? "", (value) => change({ label_map: value }), { id: "label-scale" });
  return withCaption(say("read as", "读作"), select);
}

export function verbatimCheckbox(found, options, change) {
  const box = html("input", { type: "checkbox", id: "sheet-verbatim" });
  box.checked = Boolean(options.verbatim);
  box.addEventListener("change", () => {
    const confirmed = confirmDiscardingLabels();
    if (confirmed) {
      change({ verbatim: box.checked ? true : undefined });
    } else {
      box.checked = !box.checked;
    }
  });
  return html("label", { class: "plain" }, box, " ", say("Every row as it stands", "每行照原样读取"));
}
