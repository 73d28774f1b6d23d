"use strict";

// More reviews than this open as a table.
const kMostCards = 20;

// Of the text in the box: {target, offset}, with the offset in code points.
let chosenTargets = [];

const lengthOf = (text) => Array.from(text).length;

// A word is tinted as the label that it speaks for: the answer, or else the runner-up.
function wordMarks({ scores, words }) {
  const strongest = Math.max(0.5, ...words.map(({ weight }) => Math.abs(weight)));
  return words.filter(({ weight }) => Math.abs(weight) > strongest / 12).map(({ offset, length, weight }) => ({
    offset,
    length,
    attributes: {
      class: weight > 0 ? "for" : "against",
      style: `${tint(scores[weight > 0 ? 0 : 1].label)} --strength: ${percent(0.1 + 0.45 * Math.abs(weight) / strongest)}`,
      title: `${weight > 0 ? "+" : ""}${weight.toFixed(2)}`,
    },
  }));
}

function scoreBars(scores) {
  return html("div", { class: "scores" }, scores.map(({ label, score }) => [
    html("span", {}, label),
    html("progress", { value: score, "aria-label": label, style: tint(label) }),
    html("data", { value: score }, percent(score)),
  ]));
}

// The answer shows at once, and its words are coloured when they have been weighed.
function answerCard(question, answer) {
  const { text, target, offset } = question;
  const { label } = answer.scores[0];
  const own = target ? [{ offset, length: lengthOf(target), attributes: { class: "target", style: `${tint(label)} --strength: 0%` } }] : [];
  const shown = html("p", { class: "text" }, markedText(text, own));
  const remarks = html("p", { class: "soft" },
    answer.cut ? say("The model read only the start of this text. ", "模型只读了文本的开头。") : [],
    model.is_calibrated ? [] : say("This model's scores are not calibrated. ", "此模型的分数未经校准。"));
  ask("analyse", { ...question, explain: true }).then((full) => {
    if (full.words) return shown.replaceChildren(...markedText(text, [...own, ...wordMarks(full)]));
    remarks.append(say("The text is too long to colour its words.", "文本过长，未标出关键词。"));
  }, (error) => remarks.append(error.message));
  return html("article", { class: "card answer" },
    html("div", { class: "controls" }, html("h2", {}, target ? `${target}: ` : [], labelChip(label)), answer.unsure ? unsureBadge() : []),
    shown, scoreBars(answer.scores), remarks, attentionView(question));
}

function unreadableCard({ text }) {
  return html("article", { class: "card answer" },
    html("p", { class: "text" }, text),
    html("p", { class: "notice" }, say(
      "The model cannot read this text, so it gives no label. It does not know the script, or the words.",
      "模型不认识这种文字或这些词，读不懂这条文本，因此不给出标签。")));
}

function cardFor(question, answer) {
  if (answer.unreadable) return unreadableCard(question);
  return model.finds_targets ? foundCard(question, answer) : answerCard(question, answer);
}

async function cardsFor(questions) {
  if (!questions.length) throw new Error(say("Type a review first.", "请先输入评论。"));
  const answers = await Promise.all(questions.map((question) => ask("analyse", question)));
  return questions.map((question, index) => cardFor(question, answers[index]));
}

const isWritten = (text) => /[^\s\p{Default_Ignorable_Code_Point}]/u.test(text);

function questionsInBox() {
  const text = byId("review").value;
  if (!model.needs_targets) return (byId("by-line").checked ? text.split("\n") : [text]).filter(isWritten).map((one) => ({ text: one }));
  if (isWritten(text) && !chosenTargets.length && !addSelectedTarget()) {
    throw new Error(say("Select the words that you want to ask about.", "请先选中想了解的词。"));
  }
  return chosenTargets.map((target) => ({ text, ...target }));
}

const analyse = latestOnly("error", async (isLatest) => {
  byId("results").replaceChildren();
  const questions = questionsInBox();
  if (questions.length > kMostCards && !model.needs_targets) {
    return openSheet(new File([questions.map((question) => `${JSON.stringify(question)}\n`).join("")], "reviews.jsonl"));
  }
  const cards = await cardsFor(questions);
  if (isLatest()) byId("results").replaceChildren(...cards);
});

function showTargets(targets) {
  chosenTargets = targets;
  byId("targets").replaceChildren(...targets.map((one) => {
    const chip = html("button", { type: "button", class: "quiet", "aria-label": `${say("Remove", "移除")} ${one.target}` }, `${one.target} ×`);
    chip.addEventListener("click", () => showTargets(targets.filter((other) => other !== one)));
    return chip;
  }));
}

function addSelectedTarget() {
  const { value, selectionStart, selectionEnd } = byId("review");
  const selected = value.slice(selectionStart, selectionEnd);
  const target = selected.trim();
  if (!target) return false;
  const offset = lengthOf(value.slice(0, selectionStart + selected.indexOf(target)));
  showTargets([...chosenTargets.filter((other) => other.offset !== offset), { target, offset }]);
  return true;
}

// Ctrl + Enter in its text box submits it too.
function onSubmit(formId, action) {
  byId(formId).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
  byId(formId).addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId(formId).requestSubmit();
  });
}

onSubmit("form", analyse);
byId("add-target").addEventListener("click", () => {
  addSelectedTarget();
  analyse();
});
byId("review").addEventListener("input", () => {
  const letters = Array.from(byId("review").value);
  showTargets(chosenTargets.filter(({ target, offset }) => letters.slice(offset, offset + lengthOf(target)).join("") === target));
});
