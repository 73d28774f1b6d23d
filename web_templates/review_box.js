// The text box of the Reviews tab, and the targets chosen in it.

import { byId, html, say } from "./dom.js";
import { codePointCount, hasVisibleText } from "./text.js";

// Each is {target, offset}, with the offset in code points.
let chosenTargets = [];

function targetButton(chosen) {
  const attributes = { type: "button", class: "quiet", "aria-label": `${say("Remove", "移除")} ${chosen.target}` };
  const button = html("button", attributes, `${chosen.target} ×`);
  button.addEventListener("click", () => setTargets(chosenTargets.filter((other) => other !== chosen)));
  return button;
}

function setTargets(targets) {
  chosenTargets = targets;
  byId("targets").replaceChildren(...targets.map(targetButton));
}

export function setReviewText(text) {
  byId("review").value = text;
  setTargets([]);
}

export function addSelectionAsTarget() {
  const { value, selectionStart, selectionEnd } = byId("review");
  const selection = value.slice(selectionStart, selectionEnd);
  const target = selection.trim();
  if (!target) return;
  const offset = codePointCount(value.slice(0, selectionStart + selection.indexOf(target)));
  setTargets([...chosenTargets.filter((other) => other.offset !== offset), { target, offset }]);
}

// An edit may have changed a target's words, or moved them.
export function dropStaleTargets() {
  const codePoints = Array.from(byId("review").value);
  setTargets(chosenTargets.filter(({ target, offset }) =>
    codePoints.slice(offset, offset + codePointCount(target)).join("") === target));
}

export function queryPerReview() {
  const { value } = byId("review");
  const texts = byId("by-line").checked ? value.split("\n") : [value];
  return texts.filter(hasVisibleText).map((text) => ({ text }));
}

// If no target has been chosen, the selected words become one.
export function queryPerTarget() {
  const text = byId("review").value;
  if (hasVisibleText(text) && !chosenTargets.length) {
    addSelectionAsTarget();
    if (!chosenTargets.length) throw new Error(say("Select the words that you want to ask about.", "请先选中想了解的词。"));
  }
  return chosenTargets.map(({ target, offset }) => ({ text, target, offset }));
}
