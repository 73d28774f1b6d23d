import { menu, optionElements, withCaption } from "./controls.js";
import { html, percent, say } from "./dom.js";
import { postJson } from "./server.js";

const kPixelRatio = 2;  // keeps the canvas sharp on high-density screens

// A row for each query token and a column for each key token. A stronger colour is a greater weight.
function heatMap({ queries, keys, weights }) {
  const cellSize = Math.max(5, Math.min(22, Math.floor(600 / keys.length)));
  const hasRoomForTokens = cellSize >= 10;
  const margin = hasRoomForTokens ? 84 : 0;
  const position = (cells) => margin + cellSize * cells;
  const canvas = html("canvas", {
    width: kPixelRatio * position(keys.length),
    height: kPixelRatio * position(queries.length),
    style: `width: ${position(keys.length)}px`,
    role: "img",
    "aria-label": say("Attention from each token to each other", "各词元之间的注意力"),
  });
  const context = canvas.getContext("2d");
  const theme = getComputedStyle(document.body);
  context.scale(kPixelRatio, kPixelRatio);

  context.fillStyle = theme.getPropertyValue("--accent");
  const maxWeight = Math.max(...weights.map((row) => Math.max(...row)));
  for (const [y, row] of weights.entries()) {
    for (const [x, weight] of row.entries()) {
      context.globalAlpha = 0.04 + 0.96 * weight / maxWeight;
      context.fillRect(position(x), position(y), cellSize - 1, cellSize - 1);
    }
  }
  if (!hasRoomForTokens) return canvas;

  const textWidth = margin - 5;
  context.globalAlpha = 1;
  context.fillStyle = theme.color;
  context.font = `${Math.min(13, cellSize)}px ${theme.fontFamily}`;
  context.textBaseline = "middle";
  context.textAlign = "right";
  queries.forEach((token, y) => context.fillText(token, textWidth, position(y + 0.5), textWidth));
  context.rotate(-Math.PI / 2);
  context.textAlign = "left";
  keys.forEach((token, x) => context.fillText(token, -textWidth, position(x + 0.5), textWidth));
  return canvas;
}

// The key tokens, shaded by the weights of one query token, and a menu to choose it.
function shadedTokens({ queries, keys, weights }) {
  const spans = keys.map((token) => html("span", {}, token));

  function shade(row) {
    const maxWeight = Math.max(...weights[row]);
    for (const [column, span] of spans.entries()) {
      span.style.setProperty("--strength", percent(0.6 * weights[row][column] / maxWeight));
      span.title = percent(weights[row][column]);
    }
  }

  shade(0);
  const tokens = html("div", { class: "tokens" }, spans);
  if (queries.length <= 1) return [tokens];
  const choices = queries.map((token, row) => [row, `${row + 1}: ${token}`]);
  return [html("div", { class: "controls" }, withCaption(say("Seen from", "观察点"), menu(choices, 0, shade))), tokens];
}

function pictureOf(map) {
  const parts = shadedTokens(map);
  if (map.queries.length > 1) parts.push(heatMap(map));
  if (map.is_part) {
    parts.push(html("p", { class: "soft" }, say("Only a part of this long text is drawn.", "文本较长，只显示其中一部分。")));
  }
  return parts;
}

// Offers 1 to `count`, and keeps the selection as far as it can.
function fillNumberMenu(select, count) {
  const selected = Math.min(Number(select.value), count - 1);
  select.replaceChildren(...optionElements(Array.from({ length: count }, (_, i) => [i, String(i + 1)])));
  select.value = selected;
}

// A <details> element that fetches the attention weights only when it is opened.
export function attentionView(query) {
  const layerMenu = menu([], "", draw, { name: "layer" });
  const headMenu = menu([], "", draw, { name: "head" });
  const controls = html("div", { class: "controls" },
    withCaption(say("Layer", "层"), layerMenu),
    withCaption(say("Head", "头"), headMenu));
  const picture = html("div", {});
  let latestCall = 0;

  function showInstead(message) {
    controls.hidden = true;
    picture.replaceChildren(message);
  }

  function showMap(map) {
    if (!map.layers) {
      showInstead(say("This model has no attention.", "此模型没有注意力层。"));
      return;
    }
    controls.hidden = false;
    fillNumberMenu(layerMenu, map.layers);
    fillNumberMenu(headMenu, map.heads);
    picture.replaceChildren(...pictureOf(map));
  }

  async function draw() {
    latestCall += 1;
    const thisCall = latestCall;
    const layer = Number(layerMenu.value);
    const head = Number(headMenu.value);
    try {
      const map = await postJson("attention", { ...query, layer, head });
      if (thisCall === latestCall) showMap(map);
    } catch (error) {
      if (thisCall === latestCall) showInstead(error.message);
    }
  }

  const summary = html("summary", {}, say("Attention", "注意力"));
  const view = html("details", { class: "attention" }, summary, controls, picture);
  view.addEventListener("toggle", draw, { once: true });
  return view;
}
