// The Reviews tab.

import { latestOnly, onSubmit } from "./controls.js";
import { byId, say } from "./dom.js";
import { addSelectionAsTarget, dropStaleTargets } from "./review_box.js";
import { unreadableCard } from "./review_cards.js";
import { postJson } from "./server.js";
import { openSheet } from "./sheet.js";
import { task } from "./task.js";

function cardFor(query, answer) {
  if (answer.unreadable) return unreadableCard(query);
  return task.card(query, answer);
}

export async function fetchCards(queries) {
  if (!queries.length) throw new Error(say("Type a review first.", "请先输入评论。"));
  const answers = await Promise.all(queries.map((query) => postJson("analyse", query)));
  return queries.map((query, index) => cardFor(query, answers[index]));
}

export const analyseReviews = latestOnly("error", async (isLatest) => {
  byId("results").replaceChildren();
  const queries = task.readQueries();
  if (queries.length > task.maxCards) {
    const lines = queries.map((query) => `${JSON.stringify(query)}\n`);
    await openSheet(new File([lines.join("")], "reviews.jsonl"));
    return;
  }
  const cards = await fetchCards(queries);
  if (isLatest()) byId("results").replaceChildren(...cards);
});

export function setUpReviews() {
  onSubmit("form", analyseReviews);
  byId("add-target").addEventListener("click", () => {
    addSelectionAsTarget();
    analyseReviews();
  });
  byId("review").addEventListener("input", dropStaleTargets);
}
