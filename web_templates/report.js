"use strict";

const card = (title, note, content) =>
  html("section", { class: "card" }, html("h2", {}, title), html("p", { class: "soft" }, note), content);
const interval = (part) => part.accuracy_interval.map((end) => percent(end)).join(say(" to ", " 至 "));
const withInterval = (part) => `${percent(part.accuracy)} (${interval(part)})`;
const shortPercent = (share) => `${Number((100 * share).toFixed(1))}%`;

function headline(report) {
  const { rows, scored_on: where, mixed, distinct, unseen, rows_seen_in_training: seen, rows_seen_in_validation: tuned } = report;
  const line = (kind, english, translation) => html("p", { class: kind }, say(english, translation));
  const [majority, f1] = [percent(report.majority_baseline), report.macro_f1.toFixed(3)];
  const without = unseen ? say(` Without them: ${withInterval(unseen)}.`, `去掉它们后为 ${withInterval(unseen)}。`) : "";
  return html("section", { class: "card wide" },
    html("div", { class: "headline" }, say(`${percent(report.accuracy)} accurate`, `准确率 ${percent(report.accuracy)}`)),
    line("soft", `95% interval ${interval(report)}, on ${rows} rows: ${where}.`, `95% 区间 ${interval(report)}，共 ${rows} 行（${where}）。`),
    line("soft", `Always answering “${report.majority_label}” scores ${majority}. Macro-F1 is ${f1}.`,
      `总是回答“${report.majority_label}”的准确率为 ${majority}。宏平均 F1 为 ${f1}。`),
    mixed ? line("soft", `On the ${mixed.rows} rows of texts whose targets differ in label: ${withInterval(mixed)}.`,
      `同一文本中各对象标签不同的 ${mixed.rows} 行：${withInterval(mixed)}。`) : [],
    distinct ? line("soft", `Counting each repeated text once, on ${distinct.rows} rows: ${withInterval(distinct)}.`,
      `重复的文本只计一次，共 ${distinct.rows} 行：${withInterval(distinct)}。`) : [],
    seen ? line("notice", `${seen} of these rows also stood in training.${without}`, `其中 ${seen} 行也出现在训练集中。${without}`) : [],
    tuned ? line("notice", `${tuned} also stood in the valid split, which picked the epoch.`, `${tuned} 行也出现在用于选择轮次的验证集中。`) : []);
}

function extractorHeadline(report) {
  const { texts, texts_with_no_target: bare, scored_on: where, texts_seen_in_training: seen, texts_seen_in_validation: tuned } = report;
  const row = (name, { precision, recall, f1 }) => [name, percent(precision), percent(recall), percent(f1)];
  return html("section", { class: "card wide" },
    html("div", { class: "headline" }, `F1 ${percent(report.labelled_spans.f1)}`),
    html("p", { class: "soft" }, say(`On ${texts} texts, ${bare} of them with no target: ${where}.`, `共 ${texts} 条文本，其中 ${bare} 条没有对象（${where}）。`)),
    table(say(["What must be right", "Precision", "Recall", "F1"], ["判定标准", "精确率", "召回率", "F1"]),
      [row(say("The span", "对象位置"), report.spans), row(say("The span and its label", "对象位置及标签"), report.labelled_spans)]),
    seen || tuned ? html("p", { class: "notice" },
      say(`${seen} of these texts also stood in training, and ${tuned} in validation.`, `其中 ${seen} 条也出现在训练集中，${tuned} 条出现在验证集中。`)) : []);
}

function byLabel({ labels }) {
  const rows = labels.map((one) => [one.label, percent(one.precision), percent(one.recall), one.f1.toFixed(3), one.rows]);
  return card(say("By label", "各标签"),
    say("Precision: how often this answer is right. Recall: how many such rows it finds.", "精确率：这个答案有多可靠。召回率：这类行找到了多少。"),
    table(say(["Label", "Precision", "Recall", "F1", "Rows"], ["标签", "精确率", "召回率", "F1", "行数"]), rows));
}

function confusion({ labels, confusion }) {
  const shaded = (rows, share) =>
    html("td", { style: `background: color-mix(in srgb, var(--accent) ${45 * share}%, transparent)` }, String(rows));
  const rows = confusion.map((counts, i) => [labels[i].label, ...counts.map((one) => shaded(one, one / (labels[i].rows || 1)))]);
  return card(say("Confusion", "混淆矩阵"), say("Each row is a true label, and each column an answer.", "每行是真实标签，每列是模型的答案。"),
    table(["", ...labels.map((one) => one.label)], rows));
}

function byLength(report) {
  const rows = report.by_length.map((bin) => [bin.tokens.join("–"), percent(bin.accuracy), interval(bin), bin.rows]);
  return card(say("By length", "按长度"), say("A token is an English word, a Chinese character or a mark.", "一个词元是一个英文单词、汉字或标点。"),
    table(say(["Tokens", "Accuracy", "95% interval", "Rows"], ["词元数", "准确率", "95% 区间", "行数"]), rows));
}

function calibration({ calibration: { bins, expected_calibration_error: error } }) {
  const points = bins.map((bin) => [bin.confidence, bin.accuracy, `${percent(bin.accuracy)} / ${bin.rows}`]);
  const least = Math.floor(10 * Math.min(0.5, bins[0].confidence)) / 10;
  const gap = (100 * error).toFixed(1);
  return card(say("Calibration", "校准"), say(`Confidence and accuracy differ by ${gap} points on average.`, `置信度与准确率平均相差 ${gap} 个百分点。`),
    lineChart([
      { name: say("accuracy", "准确率"), style: "first", points },
      { name: say("ideal", "理想"), style: "guide", points: [[least, least], [1, 1]] },
    ], { xName: say("confidence", "置信度"), xFormat: shortPercent, yFormat: shortPercent }));
}

function learningCurves({ curves = [], best_epoch: best }) {
  const series = (key, name, style, format) => ({
    name,
    style,
    points: curves.filter((line) => key in line).map((line) => [line.epoch, line[key], format?.(line[key])]),
  });
  const [xName, valid] = say(["epoch", "valid"], ["轮次", "验证"]);
  const losses = [series("train_loss", say("train", "训练"), "first"), series("valid_loss", valid, "second", (v) => v.toFixed(4))];
  const byF1 = curves.some((line) => "valid_f1" in line);
  const accuracy = series(byF1 ? "valid_f1" : "valid_accuracy", valid, "second", percent);
  const drawn = (all) => all.filter((one) => one.points.length);
  return [
    curves.length && card(say("Loss in training", "训练损失"),
      say("Training adds noise, so its loss may stand above valid's.", "训练时加入了噪声，其损失可能高于验证损失。"), lineChart(drawn(losses), { xName })),
    accuracy.points.length && card(byF1 ? say("F1 in training", "验证 F1") : say("Accuracy in training", "验证准确率"),
      best ? say(`The model kept is that of epoch ${best}.`, `保留的是第 ${best} 轮的模型。`) : "", lineChart([accuracy], { xName, yFormat: shortPercent })),
  ].filter(Boolean);
}

// What the figures below would hide.
function warnings({ rows, labels, too_few_rows: tooFewRows, beats_guessing: beatsGuessing, rarely_found: rare = [], unreadable }) {
  const rarelyFound = labels.filter(({ label }) => rare.includes(label)).map(({ label, recall, rows: all }) => say(
    `It almost never finds “${label}”: ${Math.round(recall * all)} of ${all} rows.`,
    `它几乎找不到“${label}”：${all} 行中只找到 ${Math.round(recall * all)} 行。`));
  const doubt = tooFewRows
    ? say(`These ${rows} rows are too few to show that the model is better than guessing.`, `只有 ${rows} 行，不足以说明模型比瞎猜更好。`)
    : say(`This model has learnt nothing that these ${rows} rows can show: it is no better than guessing.`,
      `从这 ${rows} 行看，模型什么也没学到：它并不比瞎猜更好。`);
  return [
    beatsGuessing === false && doubt,
    ...rarelyFound,
    unreadable && say(`It cannot read ${unreadable} of the texts, and would give them no label.`, `有 ${unreadable} 条文本它读不懂，预测时不会给出标签。`),
  ].filter(Boolean).map((text) => html("p", { class: "notice wide" }, text));
}

function reportCards(report) {
  if (!report.rows) return [say("Too few rows to score the model.", "行数太少，无法评估模型。")];
  const parts = report.spans ? [extractorHeadline, byLabel] : [headline, byLabel, confusion, byLength, calibration];
  return [warnings, ...parts, learningCurves].flatMap((part) => part(report));
}
