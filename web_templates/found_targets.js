"use strict";

// What the page shows of an extractor's answers. Each target is {target, offset, label, confidence, key, unsure}.

const kMostRanked = 10;

const targetMarks = (targets) => targets.map(({ target, offset, label, confidence }) => ({
  offset,
  length: lengthOf(target),
  attributes: { class: "target", style: tint(label), title: `${label} · ${percent(confidence)}` },
}));

const targetChips = (targets) => targets.map(({ target, label, confidence, unsure }) =>
  html("div", {}, html("strong", {}, excerpt(target, 40)), " ", labelChip(label), " ",
    html("span", { class: "soft" }, percent(confidence, 0)), " ", unsure ? unsureBadge() : []));

function foundCard(question, { targets }) {
  return html("article", { class: "card answer" },
    html("p", { class: "text" }, markedText(question.text, targetMarks(targets))),
    html("div", { class: "controls found" }, targets.length ? targetChips(targets) : say("No target was found.", "未发现评价对象。")),
    attentionView(question));
}

function titleOfRanking(label) {
  if (kGood.test(label)) return say("Most praised", "最受好评");
  return kBad.test(label) ? say("Most blamed", "最受批评") : label;
}

// For each label that takes a side, the targets that got it most often. All the bars share one scale.
function rankings(groups) {
  const labels = sheet.labels.filter((label) => !kNeither.test(label)).sort((a, b) => kGood.test(b) - kGood.test(a));
  const top = (label) => groups.filter(({ counts }) => counts.has(label)).sort((a, b) => b.counts.get(label) - a.counts.get(label)).slice(0, kMostRanked);
  const most = Math.max(...labels.map((label) => top(label)[0]?.counts.get(label) ?? 0));
  return labels.flatMap((label) => [
    html("h3", {}, titleOfRanking(label)),
    ...top(label).flatMap((group) => chartRow(group.name, [barPart(group, "target", label, group.counts.get(label) / most, "")], group.counts.get(label))),
  ]);
}
