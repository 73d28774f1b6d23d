"use strict";

const kMostBars = 15;

// Targets that differ only in case or number have one key.
function groupOf(row, by) {
  if (by === "target") return { key: row.answer.key, name: row.target.name };
  const name = by === "" ? say("All rows", "全部") : cellText(row.cells[by]).trim() || say("(blank)", "（空）");
  return { key: name, name };
}

function groupsBy(by) {
  const groups = new Map();
  for (const row of sheet.rows.filter(({ answer }) => !answer.empty)) {
    const { key, name } = groupOf(row, by);
    if (!groups.has(key)) groups.set(key, { key, name, total: 0, counts: new Map() });
    const group = groups.get(key);
    group.total++;
    group.counts.set(row.answer.label, (group.counts.get(row.answer.label) ?? 0) + 1);
  }
  return [...groups.values()].sort((a, b) => b.total - a.total);
}

// Each part of a bar opens its rows in the table.
function bar({ key, name, total, counts }, by, labels) {
  const part = (label) => {
    const share = counts.get(label) / total;
    const title = `${name} · ${label}: ${count(counts.get(label))} (${percent(share)})`;
    const button = html("button", { type: "button", title, "aria-label": title, style: `${tint(label)} width: ${percent(share)}` },
      share > 0.12 ? percent(share, 0) : "");
    button.addEventListener("click", () => showGroup(`${name} · ${label}`,
      (row) => row.answer.label === label && groupOf(row, by).key === key));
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
  const choices = [...(model.needs_targets ? [["target", say("target", "对象")]] : []), ["", say("nothing", "不分组")], ...sheet.columns.entries()];
  byId("chart-by").replaceChildren(...choices.map(([value, name]) => html("option", { value }, name)));
  byId("legend").replaceChildren(...(sheet.labels ?? []).map(labelChip));
  drawChart();
}

byId("chart-by").addEventListener("change", drawChart);
