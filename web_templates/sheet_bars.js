// Two bar charts of groups, which come largest first as {key, name, total, counts}, with a count for each label.
// A click on a bar calls onClick(group, label).

import { html, percent, say } from "./dom.js";
import { isNegative, isNeutral, isPositive, tint } from "./labels.js";
import { formatCount, truncate } from "./text.js";

const kMaxGroups = 15;
const kMaxRanked = 10;
const kMinShareWithCaption = 0.12;

function segment(group, label, width, caption, onClick) {
  const count = group.counts.get(label);
  const title = `${group.name} · ${label}: ${formatCount(count)} (${percent(count / group.total)})`;
  const style = `${tint(label)} width: ${percent(width)}`;
  const button = html("button", { type: "button", title, "aria-label": title, style }, caption);
  button.addEventListener("click", () => onClick(group, label));
  return button;
}

function chartRow(name, segments, total) {
  return [
    html("span", {}, truncate(name, 40)),
    html("div", { class: "bar" }, segments),
    html("data", { value: total, class: "soft" }, formatCount(total)),
  ];
}

// A stacked bar for each group, which shows the share of each label.
export function shareBars(groups, labels, onClick) {
  const nodes = [];
  for (const group of groups.slice(0, kMaxGroups)) {
    const segments = labels.filter((label) => group.counts.has(label)).map((label) => {
      const share = group.counts.get(label) / group.total;
      const caption = share > kMinShareWithCaption ? percent(share, 0) : "";
      return segment(group, label, share, caption, onClick);
    });
    nodes.push(...chartRow(group.name, segments, group.total));
  }
  if (groups.length > kMaxGroups) {
    const rest = formatCount(groups.length - kMaxGroups);
    nodes.push(html("p", { class: "soft" }, say(`and ${rest} smaller groups`, `另有 ${rest} 个较小的分组`)));
  }
  return nodes;
}

function rankingTitle(label) {
  if (isPositive(label)) return say("Most praised", "最受好评");
  if (isNegative(label)) return say("Most blamed", "最受批评");
  return label;
}

function topGroups(groups, label) {
  const withLabel = groups.filter((group) => group.counts.has(label));
  return withLabel.toSorted((a, b) => b.counts.get(label) - a.counts.get(label)).slice(0, kMaxRanked);
}

// For each label but neutral, positive first, the groups that got it most often. All the bars share one scale.
export function rankingBars(groups, labels, onClick) {
  if (!groups.length) return [];
  const rankedLabels = labels.filter((label) => !isNeutral(label)).toSorted((a, b) => isPositive(b) - isPositive(a));
  const rankings = rankedLabels.map((label) => ({ label, top: topGroups(groups, label) }));
  const maxCount = Math.max(...rankings.map(({ label, top }) => top[0]?.counts.get(label) ?? 0));
  const nodes = [];
  for (const { label, top } of rankings) {
    nodes.push(html("h3", {}, rankingTitle(label)));
    for (const group of top) {
      const count = group.counts.get(label);
      nodes.push(...chartRow(group.name, segment(group, label, count / maxCount, "", onClick), count));
    }
  }
  return nodes;
}
