// The Screenshot tab.

import { latestOnly, onSubmit, showMessage } from "./controls.js";
import { byId, say } from "./dom.js";
import { setReviewText } from "./review_box.js";
import { analyseReviews, fetchCards } from "./reviews.js";
import { upload } from "./server.js";
import { showTab } from "./tabs.js";
import { task } from "./task.js";
import { hasVisibleText } from "./text.js";

const analyseImageText = latestOnly("image-error", async (isLatest) => {
  const text = byId("image-text").value;
  byId("image-results").replaceChildren();
  if (task.needsSelection) {  // only the Reviews tab has the controls to select words
    setReviewText(text);
    showTab("reviews");
    await analyseReviews();
    return;
  }
  const cards = await fetchCards(hasVisibleText(text) ? [{ text }] : []);
  if (isLatest()) byId("image-results").replaceChildren(...cards);
});

export const openImage = latestOnly("image-error", async (isLatest, file) => {
  showTab("screenshot");
  byId("image-found").hidden = true;
  byId("image-results").replaceChildren();
  showMessage("image-status", say("Reading the image…", "正在识别…"));
  const found = await upload("screenshot", file).finally(() => {
    if (isLatest()) showMessage("image-status", "");
  });
  if (!isLatest()) return;
  const leftOut = found.left_out.join(" · ");
  if (leftOut) {
    showMessage("image-status", say(`Left out, as no part of a review: ${leftOut}`, `已略去与评论无关的内容：${leftOut}`));
  }
  byId("image-text").value = found.text;
  byId("image-found").hidden = false;
  if (!task.needsSelection) await analyseImageText();
});

export function setUpScreenshot() {
  onSubmit("image-form", analyseImageText);
}
