"use strict";

const card = (title, note, content) =>
  html("section", { class: "card" }, html("h2", {}, title), html("p", { class: "soft" }, note), content);
const interval = (part) => part.accuracy_interval.map((end) => percent(end)).join(" to ");
const shortPercent = (share) => `${Number((100 * share).toFixed(1))}%`;

function headline(report) {
  const { rows_seen_in_training: seen, rows_seen_in_validation: tuned } = report;
  const without = report.unseen ? ` Without them: ${percent(report.unseen.accuracy)} (${interval(report.unseen)}).` : "";
  return html("section", { class: "card wide" },
    html("div", { class: "headline" }, `${percent(report.accuracy)} accurate`),
    html("p", { class: "soft" }, `95% interval ${interval(report)}, on ${report.rows} rows: ${report.scored_on}.`),
    html("p", { class: "soft" }, `Always answering “${report.majority_label}” scores ` +
      `${percent(report.majority_baseline)}. Macro-F1 is ${report.macro_f1.toFixed(3)}.`),
    seen ? html("p", { class: "notice" }, `${seen} of these rows also stood in training.${without}`) : [],
    tuned ? html("p", { class: "notice" }, `${tuned} also stood in the valid split, which picked the epoch.`) : []);
}

function byLabel({ labels }) {
  const rows = labels.map((one) => [one.label, percent(one.precision), percent(one.recall), one.f1.toFixed(3), one.rows]);
  return card("By label", "Precision: how often this answer is right. Recall: how many such rows it finds.",
    table(["Label", "Precision", "Recall", "F1", "Rows"], rows));
}

function confusion({ labels, confusion }) {
  const shaded = (count, share) =>
    html("td", { style: `background: color-mix(in srgb, var(--accent) ${45 * share}%, transparent)` }, String(count));
  const rows = confusion.map((counts, i) =>
    [labels[i].label, ...counts.map((count) => shaded(count, count / (labels[i].rows || 1)))]);
  return card("Confusion", "Each row is a true label, and each column an answer.",
    table(["", ...labels.map((one) => one.label)], rows));
}

function byLength(report) {
  const rows = report.by_length.map((bin) => [bin.tokens.join("–"), percent(bin.accuracy), interval(bin), bin.rows]);
  return card("By length", "A token is an English word, a Chinese character or a mark.",
    table(["Tokens", "Accuracy", "95% interval", "Rows"], rows));
}

function calibration({ calibration: { bins, expected_calibration_error: error } }) {
  const points = bins.map((bin) => [bin.confidence, bin.accuracy, `${bin.rows} rows, ${percent(bin.accuracy)} right`]);
  const least = Math.floor(10 * Math.min(0.5, bins[0].confidence)) / 10;
  return card("Calibration", `Confidence and accuracy differ by ${(100 * error).toFixed(1)} points on average.`,
    lineChart([
      { name: "accuracy", style: "first", points },
      { name: "ideal", style: "guide", points: [[least, least], [1, 1]] },
    ], { xName: "confidence", xFormat: shortPercent, yFormat: shortPercent }));
}

function learningCurves({ curves = [], best_epoch: best }) {
  const series = (key, name, style, format) => ({
    name,
    style,
    points: curves.filter((line) => key in line).map((line) => [line.epoch, line[key], format?.(line[key])]),
  });
  const losses = [series("train_loss", "train", "first"), series("valid_loss", "valid", "second", (v) => v.toFixed(4))];
  const accuracy = series("valid_accuracy", "valid", "second", percent);
  if (!accuracy.points.length) return [];
  return [
    card("Loss in training", "Training adds noise, so its loss may stand above valid's.",
      lineChart(losses, { xName: "epoch" })),
    card("Accuracy in training", best ? `The model kept is that of epoch ${best}.` : "",
      lineChart([accuracy], { xName: "epoch", yFormat: shortPercent })),
  ];
}

const report = JSON.parse(byId("data").textContent);
const parts = [headline, byLabel, confusion, byLength, calibration, learningCurves];
byId("report").append(...(report.rows ? parts.flatMap((part) => part(report)) : ["Too few rows to score the model."]));
