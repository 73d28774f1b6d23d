"use strict";

const chinese = navigator.language.startsWith("zh");
const say = (english, translation) => (chinese ? translation : english);
let latestRequest = 0;

function showError(message) {
  byId("error").textContent = message;
  byId("error").hidden = !message;
}

function showScores(scores) {
  byId("label").textContent = scores[0].label;
  byId("scores").replaceChildren(...scores.flatMap(({ label, score }) => [
    html("span", {}, label),
    html("progress", { value: score, "aria-label": label }),
    html("data", { value: score }, percent(score)),
  ]));
}

async function call(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error(say("The server does not answer. Is sentio still running?", "服务器没有响应，sentio 还在运行吗？"));
  });
  const body = await response.json();
  if (response.ok) return body;
  throw new Error(body.error_type === "Empty" ? say("Type a review first.", "请先输入评论。") : body.error);
}

async function analyse(event) {
  event.preventDefault();
  const request = ++latestRequest;
  const options = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ inputs: byId("review").value }),
  };
  const outcome = await call("predict", options).catch((error) => error);
  if (request !== latestRequest) return;
  const failed = outcome instanceof Error;
  showError(failed ? outcome.message : "");
  byId("result").hidden = failed;
  if (!failed) showScores(outcome);
}

if (chinese) {
  document.documentElement.lang = "zh-CN";
  for (const node of document.querySelectorAll("[data-zh]")) node.textContent = node.dataset.zh;
}
byId("form").addEventListener("submit", analyse);
byId("review").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
});
call("info").then((info) => {
  byId("model").textContent = info.model_id;
  byId("sample").hidden = !info.is_sample;
}, (error) => showError(error.message));
