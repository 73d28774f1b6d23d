"use strict";

// Round ticks that cover the values, and a map from them to the pixels `from` to `to`.
function axis(values, from, to) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const rough = (high - low || Math.abs(high) || 1) / 5;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough);
  const first = Math.floor(low / step + 1e-9);
  const count = Math.max(1, Math.ceil(high / step - 1e-9) - first);
  const ticks = Array.from({ length: count + 1 }, (_, i) => Number(((first + i) * step).toPrecision(10)));
  return { ticks, at: (value) => from + ((value - ticks[0]) / (count * step)) * (to - from) };
}

// Each series is {name, style, points: [[x, y, tooltip]]}. A point with a tooltip gets a dot.
function lineChart(series, { xName, xFormat = String, yFormat = String }) {
  const [width, height, left, right, top, bottom] = [440, 260, 48, 420, 30, 218];
  const points = series.flatMap((one) => one.points);
  const x = axis(points.map((point) => point[0]), left, right);
  const y = axis(points.map((point) => point[1]), bottom, top);
  const draw = ({ name, style, points }, index) => svg("g", { class: `series ${style}` },
    svg("text", { x: left + 130 * index, y: 14 }, `— ${name}`),
    svg("path", { d: `M${points.map(([a, b]) => `${x.at(a)},${y.at(b)}`).join("L")}` }),
    points.filter((point) => point[2]).map(([a, b, tip]) =>
      svg("circle", { cx: x.at(a), cy: y.at(b), r: 3.5 }, svg("title", {}, tip))));
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": series.map((one) => one.name) },
    y.ticks.map((tick) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y.at(tick), y2: y.at(tick) }),
      svg("text", { x: left - 6, y: y.at(tick) + 4, "text-anchor": "end" }, yFormat(tick)),
    ]),
    x.ticks.map((tick) => svg("text", { x: x.at(tick), y: bottom + 18, "text-anchor": "middle" }, xFormat(tick))),
    svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, xName),
    series.map(draw));
}

// The first cell of each row is its heading. A cell is a string, or a node that stands for the whole cell.
function table(header, rows) {
  const cell = (content, index) => (content instanceof Node ? content : html(index ? "td" : "th", {}, String(content)));
  return html("table", {},
    html("tr", {}, header.map((name) => html("th", {}, name))),
    rows.map((row) => html("tr", {}, row.map(cell))));
}
