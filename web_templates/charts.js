import { html, svg } from "./dom.js";

// Round ticks that cover the values, and a linear scale onto the pixels `from` to `to`.
function axis(values, from, to) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const roughStep = (high - low || Math.abs(high) || 1) / 5;
  const unit = 10 ** Math.floor(Math.log10(roughStep));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= roughStep);
  const first = Math.floor(low / step + 1e-9);
  const count = Math.max(1, Math.ceil(high / step - 1e-9) - first);
  const ticks = Array.from({ length: count + 1 }, (_, i) => Number(((first + i) * step).toPrecision(10)));
  return { ticks, scale: (value) => from + ((value - ticks[0]) / (count * step)) * (to - from) };
}

// Each series is {name, style, points: [[x, y, tooltip]]}. A point with a tooltip gets a dot.
export function lineChart(series, { xName, xFormat = String, yFormat = String }) {
  const [width, height] = [440, 260];
  const [left, right, top, bottom] = [48, 420, 30, 218];
  const allPoints = series.flatMap(({ points }) => points);
  const xAxis = axis(allPoints.map(([x]) => x), left, right);
  const yAxis = axis(allPoints.map(([, y]) => y), bottom, top);

  function xTick(value) {
    return svg("text", { x: xAxis.scale(value), y: bottom + 18, "text-anchor": "middle" }, xFormat(value));
  }

  function yTick(value) {
    const y = yAxis.scale(value);
    return [
      svg("line", { class: "grid", x1: left, x2: right, y1: y, y2: y }),
      svg("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, yFormat(value)),
    ];
  }

  function dot([x, y, tooltip]) {
    return svg("circle", { cx: xAxis.scale(x), cy: yAxis.scale(y), r: 3.5 }, svg("title", {}, tooltip));
  }

  function curve({ name, style, points }, index) {
    const corners = points.map(([x, y]) => `${xAxis.scale(x)},${yAxis.scale(y)}`);
    return svg("g", { class: `series ${style}` },
      svg("text", { x: left + 130 * index, y: 14 }, `— ${name}`),
      svg("path", { d: `M${corners.join("L")}` }),
      points.filter(([, , tooltip]) => tooltip).map(dot));
  }

  return svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": series.map(({ name }) => name) },
    yAxis.ticks.map(yTick),
    xAxis.ticks.map(xTick),
    svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, xName),
    series.map(curve));
}

// The first cell of each row is its heading. A cell is a value to print, or a finished <td>.
export function table(header, rows) {
  function cell(content, column) {
    if (content instanceof Node) return content;
    return html(column === 0 ? "th" : "td", {}, String(content));
  }

  return html("table", {},
    html("tr", {}, header.map((name) => html("th", {}, name))),
    rows.map((row) => html("tr", {}, row.map(cell))));
}
