"use strict";

const analyseImageText = latestOnly("image-error", async (isLatest) => {
  const text = byId("image-text").value;
  byId("image-results").replaceChildren();
  if (model.needs_targets) {  // which are chosen on the first tab
    byId("review").value = text;
    showTargets([]);
    showTab("reviews");
    return analyse();
  }
  const cards = await cardsFor(isWritten(text) ? [{ text }] : []);
  if (isLatest()) byId("image-results").replaceChildren(...cards);
});

const openImage = latestOnly("image-error", async (isLatest, file) => {
  showTab("screenshot");
  byId("image-found").hidden = true;
  byId("image-results").replaceChildren();
  showMessage("image-status", say("Reading the image…", "正在识别…"));
  const found = await upload("screenshot", file).finally(() => isLatest() && showMessage("image-status", ""));
  if (!isLatest()) return;
  const leftOut = found.left_out.join(" · ");
  showMessage("image-status", leftOut && say(`Left out, as no part of a review: ${leftOut}`, `已略去与评论无关的内容：${leftOut}`));
  byId("image-text").value = found.text;
  byId("image-found").hidden = false;
  if (!model.needs_targets) await analyseImageText();
});

onSubmit("image-form", analyseImageText);
