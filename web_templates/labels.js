// How labels and targets look, on a card and in the table alike.

import { html, percent, say } from "./dom.js";
import { model } from "./model.js";
import { codePointCount, truncate } from "./text.js";

export const isPositive = (label) => /^(pos|positive|good|happy|joy|正面|正向|积极|好评)$/i.test(label);
export const isNegative = (label) => /^(neg|negative|bad|angry|anger|负面|负向|消极|差评)$/i.test(label);
export const isNeutral = (label) => /^(neutral|中性|中立|中评)$/i.test(label);

const kOtherColours = ["#8a56c2", "#17877a", "#c23f7e", "#8a7a10", "#4a5fd0", "#a0522d", "#3d8a2e"];

// Blue and orange stay distinct with red-green colour blindness.
function colourOf(label) {
  if (isPositive(label)) return "#2a74c9";
  if (isNegative(label)) return "#cf5a12";
  if (isNeutral(label)) return "#6f7782";
  return kOtherColours[Math.max(0, model.labels.indexOf(label)) % kOtherColours.length];
}

export const tint = (label) => `--tint: ${colourOf(label)};`;
export const labelChip = (label) => html("span", { class: "swatch", style: tint(label) }, label);
export const unsureBadge = () => html("span", { class: "badge" }, say("unsure", "不确定"));

// The text, with a <mark> around each {offset, length, attributes}. Offsets count code points. Of two marks that
// overlap, the later is skipped.
export function markedText(text, marks) {
  const codePoints = Array.from(text);
  const slice = (begin, end) => codePoints.slice(begin, end).join("");
  const parts = [];
  let position = 0;
  for (const { offset, length, attributes } of marks.toSorted((a, b) => a.offset - b.offset)) {
    if (offset < position) continue;
    parts.push(slice(position, offset), html("mark", attributes, slice(offset, offset + length)));
    position = offset + length;
  }
  parts.push(slice(position));
  return parts;
}

export function targetMark(target, offset, attributes) {
  return { offset, length: codePointCount(target), attributes: { class: "target", ...attributes } };
}

// An extractor gives each target as {target, offset, label, confidence, key, unsure}.
export function foundTargetMark({ target, offset, label, confidence }) {
  return targetMark(target, offset, { style: tint(label), title: `${label} · ${percent(confidence)}` });
}

export function foundTargetChip({ target, label, confidence, unsure }) {
  return html("div", {},
    html("strong", {}, truncate(target, 40)), " ",
    labelChip(label), " ",
    html("span", { class: "soft" }, percent(confidence, 0)), " ",
    unsure ? unsureBadge() : []);
}
