"use strict";

// Each row is a token, and is darker where that token looks.
function heatMap({ queries, keys, weights }) {
  const cell = Math.max(5, Math.min(22, Math.floor(600 / keys.length)));
  const margin = cell >= 10 ? 84 : 0;
  const size = (count) => margin + cell * count;
  const canvas = html("canvas", {
    width: 2 * size(keys.length),
    height: 2 * size(queries.length),
    style: `width: ${size(keys.length)}px`,
    role: "img",
    "aria-label": say("Attention from each token to each other", "各词元之间的注意力"),
  });
  const pen = canvas.getContext("2d");
  const theme = getComputedStyle(document.body);
  pen.scale(2, 2);
  pen.font = `${Math.min(13, cell)}px ${theme.fontFamily}`;
  pen.textBaseline = "middle";
  pen.fillStyle = theme.getPropertyValue("--accent");
  const greatest = Math.max(...weights.map((row) => Math.max(...row)));
  weights.forEach((row, y) => row.forEach((weight, x) => {
    pen.globalAlpha = 0.04 + 0.96 * weight / greatest;
    pen.fillRect(size(x), size(y), cell - 1, cell - 1);
  }));
  pen.globalAlpha = margin ? 1 : 0;
  pen.fillStyle = theme.color;
  pen.textAlign = "right";
  queries.forEach((name, y) => pen.fillText(name, margin - 5, size(y + 0.5), margin - 5));
  pen.rotate(-Math.PI / 2);
  pen.textAlign = "left";
  keys.forEach((name, x) => pen.fillText(name, 5 - margin, size(x + 0.5), margin - 5));
  return canvas;
}

// The text's tokens, shaded by one row of the weights.
function shadedTokens({ queries, keys, weights }) {
  const tokens = keys.map((key) => html("span", {}, key));
  const shade = (row) => {
    const greatest = Math.max(...weights[row]);
    tokens.forEach((token, index) => {
      token.style.setProperty("--strength", percent(0.6 * weights[row][index] / greatest));
      token.title = percent(weights[row][index]);
    });
  };
  shade(0);
  const choice = labelled(say("Seen from", "观察点"), selectOf(queries.map((name, row) => [row, `${row + 1}: ${name}`]), 0, shade));
  return [queries.length > 1 ? html("div", { class: "controls" }, choice) : [], html("div", { class: "tokens" }, tokens)];
}

// A fold that draws the attention for one question, by layer and head.
function attentionView(question) {
  const controls = html("div", { class: "controls" });
  const picture = html("div", {});
  const view = html("details", { class: "attention" }, html("summary", {}, say("Attention", "注意力")), controls, picture);
  const place = { layer: 0, head: 0 };
  const picker = (key, name) => {
    const select = selectOf([], "", (value) => draw({ [key]: Number(value) }), { name: key });
    controls.append(labelled(name, select));
    return (count) => {
      place[key] = Math.min(place[key], count - 1);
      select.replaceChildren(...Array.from({ length: count }, (_, i) => html("option", { value: i }, String(i + 1))));
      select.value = place[key];
    };
  };
  const setLayers = picker("layer", say("Layer", "层"));
  const setHeads = picker("head", say("Head", "头"));
  let draws = 0;

  async function draw(change) {
    const mine = ++draws;
    const map = await ask("attention", { ...question, ...Object.assign(place, change) }).catch((error) => error);
    if (mine !== draws) return;
    controls.hidden = !map.layers;
    if (!map.layers) return picture.replaceChildren(map.message ?? say("This model has no attention.", "此模型没有注意力层。"));
    setLayers(map.layers);
    setHeads(map.heads);
    const part = html("p", { class: "soft" }, say("Only a part of this long text is drawn.", "文本较长，只显示其中一部分。"));
    picture.replaceChildren(...[shadedTokens(map), map.queries.length > 1 ? heatMap(map) : [], map.is_part ? part : []].flat(2));
  }

  view.addEventListener("toggle", () => draw({}), { once: true });
  return view;
}
