import { lineChart, table } from "./charts.js";
import { html, percent, say } from "./dom.js";

const paragraph = (style, english, chinese) => html("p", { class: style }, say(english, chinese));
const interval = (subset) => subset.accuracy_interval.map((end) => percent(end)).join(say(" to ", " 至 "));
const accuracyWithInterval = (subset) => `${percent(subset.accuracy)} (${interval(subset)})`;
const shortPercent = (share) => `${Number((100 * share).toFixed(1))}%`;

function card(title, note, content) {
  return html("section", { class: "card" }, html("h2", {}, title), html("p", { class: "soft" }, note), content);
}

function headlineCard(headline, content) {
  return html("section", { class: "card wide" }, html("div", { class: "headline" }, headline), content);
}

function subsetAccuracies({ mixed, distinct }) {
  const lines = [];
  if (mixed) {
    lines.push(paragraph("soft",
      `On the ${mixed.rows} rows of texts whose targets differ in label: ${accuracyWithInterval(mixed)}.`,
      `同一文本中各对象标签不同的 ${mixed.rows} 行：${accuracyWithInterval(mixed)}。`));
  }
  if (distinct) {
    lines.push(paragraph("soft",
      `Counting each repeated text once, on ${distinct.rows} rows: ${accuracyWithInterval(distinct)}.`,
      `重复的文本只计一次，共 ${distinct.rows} 行：${accuracyWithInterval(distinct)}。`));
  }
  return lines;
}

function leakageNotices({ unseen, rows_seen_in_training: inTraining, rows_seen_in_validation: inValidation }) {
  const lines = [];
  if (inTraining) {
    let without = "";
    if (unseen) {
      without = say(` Without them: ${accuracyWithInterval(unseen)}.`, `去掉它们后为 ${accuracyWithInterval(unseen)}。`);
    }
    lines.push(paragraph("notice",
      `${inTraining} of these rows also stood in training.${without}`,
      `其中 ${inTraining} 行也出现在训练集中。${without}`));
  }
  if (inValidation) {
    lines.push(paragraph("notice",
      `${inValidation} also stood in the valid split, which picked the epoch.`,
      `${inValidation} 行也出现在用于选择轮次的验证集中。`));
  }
  return lines;
}

function classifierHeadline(report) {
  const { rows, scored_on: split, majority_label: majorityLabel } = report;
  const accuracy = percent(report.accuracy);
  const baseline = percent(report.majority_baseline);
  const macroF1 = report.macro_f1.toFixed(3);
  return headlineCard(say(`${accuracy} accurate`, `准确率 ${accuracy}`), [
    paragraph("soft",
      `95% interval ${interval(report)}, on ${rows} rows: ${split}.`,
      `95% 区间 ${interval(report)}，共 ${rows} 行（${split}）。`),
    paragraph("soft",
      `Always answering “${majorityLabel}” scores ${baseline}. Macro-F1 is ${macroF1}.`,
      `总是回答“${majorityLabel}”的准确率为 ${baseline}。宏平均 F1 为 ${macroF1}。`),
    subsetAccuracies(report),
    leakageNotices(report),
  ]);
}

function extractorHeadline(report) {
  const { texts, texts_with_no_target: withoutTarget, scored_on: split } = report;
  const { texts_seen_in_training: inTraining, texts_seen_in_validation: inValidation } = report;
  const row = (name, { precision, recall, f1 }) => [name, percent(precision), percent(recall), percent(f1)];
  const content = [
    paragraph("soft",
      `On ${texts} texts, ${withoutTarget} of them with no target: ${split}.`,
      `共 ${texts} 条文本，其中 ${withoutTarget} 条没有对象（${split}）。`),
    table(say(["What must be right", "Precision", "Recall", "F1"], ["判定标准", "精确率", "召回率", "F1"]), [
      row(say("The span", "对象位置"), report.spans),
      row(say("The span and its label", "对象位置及标签"), report.labelled_spans),
    ]),
  ];
  if (inTraining || inValidation) {
    content.push(paragraph("notice",
      `${inTraining} of these texts also stood in training, and ${inValidation} in validation.`,
      `其中 ${inTraining} 条也出现在训练集中，${inValidation} 条出现在验证集中。`));
  }
  return headlineCard(`F1 ${percent(report.labelled_spans.f1)}`, content);
}

function metricsByLabel({ labels }) {
  const header = say(["Label", "Precision", "Recall", "F1", "Rows"], ["标签", "精确率", "召回率", "F1", "行数"]);
  const body = labels.map(({ label, precision, recall, f1, rows }) =>
    [label, percent(precision), percent(recall), f1.toFixed(3), rows]);
  const note = say(
    "Precision: how often this answer is right. Recall: how many such rows it finds.",
    "精确率：这个答案有多可靠。召回率：这类行找到了多少。");
  return card(say("By label", "各标签"), note, table(header, body));
}

function shadedCell(count, total) {
  const strength = 45 * (count / (total || 1));
  const style = `background: color-mix(in srgb, var(--accent) ${strength}%, transparent)`;
  return html("td", { style }, String(count));
}

function confusionMatrix({ labels, confusion }) {
  const header = ["", ...labels.map(({ label }) => label)];
  const body = confusion.map((counts, i) =>
    [labels[i].label, ...counts.map((count) => shadedCell(count, labels[i].rows))]);
  const note = say("Each row is a true label, and each column an answer.", "每行是真实标签，每列是模型的答案。");
  return card(say("Confusion", "混淆矩阵"), note, table(header, body));
}

function accuracyByLength({ by_length: bins }) {
  const header = say(["Tokens", "Accuracy", "95% interval", "Rows"], ["词元数", "准确率", "95% 区间", "行数"]);
  const body = bins.map((bin) => [bin.tokens.join("–"), percent(bin.accuracy), interval(bin), bin.rows]);
  const note = say("A token is an English word, a Chinese character or a mark.", "一个词元是一个英文单词、汉字或标点。");
  return card(say("By length", "按长度"), note, table(header, body));
}

function reliabilityDiagram({ calibration }) {
  const { bins } = calibration;
  const points = bins.map((bin) => [bin.confidence, bin.accuracy, `${percent(bin.accuracy)} / ${bin.rows}`]);
  const lowest = Math.floor(10 * Math.min(0.5, bins[0].confidence)) / 10;
  const chart = lineChart([
    { name: say("accuracy", "准确率"), style: "first", points },
    { name: say("ideal", "理想"), style: "guide", points: [[lowest, lowest], [1, 1]] },
  ], { xName: say("confidence", "置信度"), xFormat: shortPercent, yFormat: shortPercent });
  const gap = (100 * calibration.expected_calibration_error).toFixed(1);
  const note = say(`Confidence and accuracy differ by ${gap} points on average.`, `置信度与准确率平均相差 ${gap} 个百分点。`);
  return card(say("Calibration", "校准"), note, chart);
}

function pointsOf(curves, metric, tooltipOf) {
  const entries = curves.filter((entry) => metric in entry);
  return entries.map((entry) => [entry.epoch, entry[metric], tooltipOf?.(entry[metric])]);
}

function lossCurves(curves) {
  const series = [
    { name: say("train", "训练"), style: "first", points: pointsOf(curves, "train_loss") },
    { name: say("valid", "验证"), style: "second", points: pointsOf(curves, "valid_loss", (loss) => loss.toFixed(4)) },
  ];
  const chart = lineChart(series.filter(({ points }) => points.length), { xName: say("epoch", "轮次") });
  const note = say("Training adds noise, so its loss may stand above valid's.", "训练时加入了噪声，其损失可能高于验证损失。");
  return card(say("Loss in training", "训练损失"), note, chart);
}

function validationCurve(title, points, bestEpoch) {
  const series = { name: say("valid", "验证"), style: "second", points };
  const chart = lineChart([series], { xName: say("epoch", "轮次"), yFormat: shortPercent });
  const note = bestEpoch ? say(`The model kept is that of epoch ${bestEpoch}.`, `保留的是第 ${bestEpoch} 轮的模型。`) : "";
  return card(title, note, chart);
}

export function learningCurves({ curves = [], best_epoch: bestEpoch }) {
  if (!curves.length) return [];
  const cards = [lossCurves(curves)];
  const f1 = pointsOf(curves, "valid_f1", percent);
  const accuracy = pointsOf(curves, "valid_accuracy", percent);
  if (f1.length) {
    cards.push(validationCurve(say("F1 in training", "验证 F1"), f1, bestEpoch));
  } else if (accuracy.length) {
    cards.push(validationCurve(say("Accuracy in training", "验证准确率"), accuracy, bestEpoch));
  }
  return cards;
}

function baselineWarning({ rows, too_few_rows: tooFewRows }) {
  if (tooFewRows) {
    return say(
      `These ${rows} rows are too few to show that the model is better than guessing.`,
      `只有 ${rows} 行，不足以说明模型比瞎猜更好。`);
  }
  return say(
    `This model has learnt nothing that these ${rows} rows can show: it is no better than guessing.`,
    `从这 ${rows} 行看，模型什么也没学到：它并不比瞎猜更好。`);
}

function lowRecallWarning({ label, recall, rows }) {
  const found = Math.round(recall * rows);
  return say(
    `It almost never finds “${label}”: ${found} of ${rows} rows.`,
    `它几乎找不到“${label}”：${rows} 行中只找到 ${found} 行。`);
}

// These come first, because a good headline figure can hide them.
function warnings(report) {
  const { labels, rarely_found: rarelyFound = [], unreadable } = report;
  const messages = [];
  if (report.beats_guessing === false) messages.push(baselineWarning(report));
  messages.push(...labels.filter(({ label }) => rarelyFound.includes(label)).map(lowRecallWarning));
  if (unreadable) {
    messages.push(say(
      `It cannot read ${unreadable} of the texts, and would give them no label.`,
      `有 ${unreadable} 条文本它读不懂，预测时不会给出标签。`));
  }
  return messages.map((message) => html("p", { class: "notice wide" }, message));
}

const kClassifierSections = [classifierHeadline, metricsByLabel, confusionMatrix, accuracyByLength, reliabilityDiagram];
const kExtractorSections = [extractorHeadline, metricsByLabel];

export function reportCards(report) {
  if (!report.rows) return [say("Too few rows to score the model.", "行数太少，无法评估模型。")];
  // report.html has no server to ask for the task, so the report's own keys decide.
  const sections = report.unit === "found_target" ? kExtractorSections : kClassifierSections;
  return [warnings, ...sections, learningCurves].flatMap((section) => section(report));
}
