"use strict";

const kMostBars = 15;

// What a row says, as [{key, name, label}]: one for its answer, under the name of its group.
function mentionsIn(row, by) {
  const { answer } = row;
  if (answer.empty) return [];
  if (by === "target") return [{ key: answer.key, name: row.target.name, label: answer.label }];
  const name = by === "" ? say("All rows", "全部") : cellText(row.cells[by]).trim() || say("(blank)", "（空）");
  return [{ key: name, name, label: answer.label }];
}

function groupsBy(by) {
  const groups = new Map();
  for (const row of sheet.rows) {
    for (const { key, name, label } of mentionsIn(row, by)) {
      if (!groups.has(key)) groups.set(key, { key, name, total: 0, counts: new Map() });
      const group = groups.get(key);
      group.total++;
      group.counts.set(label, (group.counts.get(label) ?? 0) + 1);
    }
  }
  return [...groups.values()].sort((a, b) => b.total - a.total);
}

// Each part of a bar opens its rows in the table. A bar is `whole` mentions wide.
function bar({ key, name, total, counts }, by, labels, whole = total) {
  const part = (label) => {
    const share = counts.get(label) / total;
    const title = `${name} · ${label}: ${count(counts.get(label))} (${percent(share)})`;
    const width = counts.get(label) / whole;
    const button = html("button", { type: "button", title, "aria-label": title, style: `${tint(label)} width: ${percent(width)}` },
      width > 0.12 ? percent(share, 0) : "");
    button.addEventListener("click", () => showGroup(`${name} · ${label}`,
      (row) => mentionsIn(row, by).some((mention) => mention.key === key && mention.label === label)));
    return button;
  };
  return [html("span", {}, excerpt(name, 40)), html("div", { class: "bar" }, labels.filter((label) => counts.has(label)).map(part)),
    html("data", { value: total, class: "soft" }, count(total))];
}

function drawChart() {
  const by = byId("chart-by").value;
  const groups = groupsBy(by);
  const rest = groups.length - kMostBars;
  byId("chart").replaceChildren(...groups.slice(0, kMostBars).flatMap((group) => bar(group, by, sheet.labels)),
    rest > 0 ? html("p", { class: "soft" }, say(`and ${count(rest)} smaller groups`, `另有 ${count(rest)} 个较小的分组`)) : "");
}

function resetChart() {
  const hasTargets = model.needs_targets || model.finds_targets;
  const choices = [...(hasTargets ? [["target", say("target", "对象")]] : []), ["", say("nothing", "不分组")], ...sheet.columns.entries()];
  byId("chart-by").replaceChildren(...choices.map(([value, name]) => html("option", { value }, name)));
  byId("legend").replaceChildren(...(sheet.labels ?? []).map(labelChip));
  drawChart();
}

byId("chart-by").addEventListener("change", drawChart);
