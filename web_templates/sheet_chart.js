"use strict";

const kMostBars = 15;

// What a row says: a label for each of its targets, or one for its text. Spellings of one target share a key.
function verdictsOf({ answer, target }) {
  return answer.empty ? [] : answer.targets ?? [{ label: answer.label, key: answer.key, target: target?.name }];
}

function groupOf(row, verdict, by) {
  if (by === "target") return { key: verdict.key, name: verdict.target };
  const name = by === "" ? say("All rows", "全部") : cellText(row.cells[by]).trim() || say("(blank)", "（空）");
  return { key: name, name };
}

// Each is named by its commonest spelling.
function groupsBy(by) {
  const groups = new Map();
  const tally = (counts, key) => counts.set(key, (counts.get(key) ?? 0) + 1).get(key);
  for (const row of sheet.rows) {
    for (const verdict of verdictsOf(row)) {
      const { key, name } = groupOf(row, verdict, by);
      if (!groups.has(key)) groups.set(key, { key, name, total: 0, counts: new Map(), spellings: new Map() });
      const group = groups.get(key);
      group.total++;
      tally(group.counts, verdict.label);
      if (tally(group.spellings, name) > group.spellings.get(group.name)) group.name = name;
    }
  }
  return [...groups.values()].sort((a, b) => b.total - a.total);
}

// It opens its rows in the table.
function barPart({ key, name, total, counts }, by, label, width, caption) {
  const title = `${name} · ${label}: ${count(counts.get(label))} (${percent(counts.get(label) / total)})`;
  const button = html("button", { type: "button", title, "aria-label": title, style: `${tint(label)} width: ${percent(width)}` }, caption);
  button.addEventListener("click", () => showGroup(`${name} · ${label}`,
    (row) => verdictsOf(row).some((verdict) => verdict.label === label && groupOf(row, verdict, by).key === key)));
  return button;
}

const chartRow = (name, parts, total) =>
  [html("span", {}, excerpt(name, 40)), html("div", { class: "bar" }, parts), html("data", { value: total, class: "soft" }, count(total))];

function sharesOf(group, by) {
  return chartRow(group.name, sheet.labels.filter((label) => group.counts.has(label)).map((label) => {
    const share = group.counts.get(label) / group.total;
    return barPart(group, by, label, share, share > 0.12 ? percent(share, 0) : "");
  }), group.total);
}

function drawChart() {
  const by = byId("chart-by").value;
  const groups = groupsBy(by);
  if (model.finds_targets && by === "target" && groups.length) return byId("chart").replaceChildren(...rankings(groups));
  const rest = groups.length - kMostBars;
  byId("chart").replaceChildren(...groups.slice(0, kMostBars).flatMap((group) => sharesOf(group, by)),
    rest > 0 ? html("p", { class: "soft" }, say(`and ${count(rest)} smaller groups`, `另有 ${count(rest)} 个较小的分组`)) : "");
}

function showUnreadable() {
  const rows = count(sheet.rows.filter((row) => row.answer.unreadable).length);
  showMessage("unreadable", rows === "0" ? "" : say(
    `The model cannot read ${rows} of the ${count(sheet.rows.length)} rows. They have no label, and the shares leave them out.`,
    `${count(sheet.rows.length)} 行中有 ${rows} 行模型读不懂，它们没有标签，也不计入比例。`));
}

function resetChart() {
  showUnreadable();
  const choices = [...(model.needs_targets || model.finds_targets ? [["target", say("target", "对象")]] : []), ["", say("nothing", "不分组")], ...sheet.columns.entries()];
  byId("chart-by").replaceChildren(...choices.map(([value, name]) => html("option", { value }, name)));
  byId("legend").replaceChildren(...(sheet.labels ?? []).map(labelChip));
  drawChart();
}

byId("chart-by").addEventListener("change", drawChart);
