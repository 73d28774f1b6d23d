// A card shows the server's answer to one query. A query is {text}, or {text, target, offset}.

import { attentionView } from "./attention.js";
import { html, percent, say } from "./dom.js";
import { foundTargetChip, foundTargetMark, labelChip, markedText, targetMark, tint, unsureBadge } from "./labels.js";
import { model } from "./model.js";
import { postJson } from "./server.js";

// A word with a positive weight takes the predicted label's colour, and one with a negative weight the runner-up's.
function wordMarks({ scores, words }) {
  const [predicted, runnerUp] = scores;
  const maxWeight = Math.max(0.5, ...words.map(({ weight }) => Math.abs(weight)));
  const notableWords = words.filter(({ weight }) => Math.abs(weight) > maxWeight / 12);
  return notableWords.map(({ offset, length, weight }) => {
    const supports = weight > 0;
    const { label } = supports ? predicted : runnerUp;
    const strength = percent(0.1 + 0.45 * Math.abs(weight) / maxWeight);
    const attributes = {
      class: supports ? "for" : "against",
      style: `${tint(label)} --strength: ${strength}`,
      title: `${supports ? "+" : ""}${weight.toFixed(2)}`,
    };
    return { offset, length, attributes };
  });
}

function scoreBars(scores) {
  return html("div", { class: "scores" }, scores.map(({ label, score }) => [
    html("span", {}, label),
    html("progress", { value: score, "aria-label": label, style: tint(label) }),
    html("data", { value: score }, percent(score)),
  ]));
}

export function classifierCard(query, answer) {
  const { text, target, offset } = query;
  const { label } = answer.scores[0];
  const heading = html("h2", {}, target ? `${target}: ` : [], labelChip(label));
  const targetMarks = target ? [targetMark(target, offset, { style: `${tint(label)} --strength: 0%` })] : [];
  const review = html("p", { class: "text" }, markedText(text, targetMarks));
  const remarks = html("p", { class: "soft" });
  if (answer.cut) remarks.append(say("The model read only the start of this text. ", "模型只读了文本的开头。"));
  if (!model.is_calibrated) remarks.append(say("This model's scores are not calibrated. ", "此模型的分数未经校准。"));

  function showExplanation(explained) {
    if (explained.words) {
      review.replaceChildren(...markedText(text, [...targetMarks, ...wordMarks(explained)]));
    } else {
      remarks.append(say("The text is too long to colour its words.", "文本过长，未标出关键词。"));
    }
  }

  // An explanation is much slower than a prediction, so the card does not wait for it.
  postJson("analyse", { ...query, explain: true }).then(showExplanation, (error) => remarks.append(error.message));

  return html("article", { class: "card answer" },
    html("div", { class: "controls" }, heading, answer.unsure ? unsureBadge() : []),
    review,
    scoreBars(answer.scores),
    remarks,
    attentionView(query));
}

export function extractorCard(query, { targets }) {
  const chips = targets.length ? targets.map(foundTargetChip) : say("No target was found.", "未发现评价对象。");
  return html("article", { class: "card answer" },
    html("p", { class: "text" }, markedText(query.text, targets.map(foundTargetMark))),
    html("div", { class: "controls found" }, chips),
    attentionView(query));
}

export function unreadableCard({ text }) {
  return html("article", { class: "card answer" },
    html("p", { class: "text" }, text),
    html("p", { class: "notice" }, say(
      "The model cannot read this text, so it gives no label. It does not know the script, or the words.",
      "模型不认识这种文字或这些词，读不懂这条文本，因此不给出标签。")));
}
