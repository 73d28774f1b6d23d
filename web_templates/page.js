// The entry point: sets up the tabs, then polls the server for a new model or a training run.

import { onSubmit, showMessage } from "./controls.js";
import { byId, html, isChinese, say } from "./dom.js";
import { setUpFiles } from "./files.js";
import { model } from "./model.js";
import { learningCurves, reportCards } from "./report.js";
import { setUpReviews } from "./reviews.js";
import { setUpScreenshot } from "./screenshot.js";
import { getJson, hasApiKey, setApiKey, sleep } from "./server.js";
import { setUpSheet } from "./sheet.js";
import { setUpTabs, showTab } from "./tabs.js";
import { selectTask } from "./task.js";
import { formatCount } from "./text.js";

const kPollMilliseconds = 1000;

function trainingCards(training) {
  if (!training) return [];
  const epoch = (training.curves.at(-1)?.epoch ?? 0).toFixed(1);
  const seconds = formatCount(training.seconds_ago);
  const notice = html("p", { class: "notice wide" }, say(
    `A newer run is at epoch ${epoch}, as of ${seconds} s ago.`,
    `新的训练已进行到第 ${epoch} 轮（${seconds} 秒前）。`));
  return [notice, ...learningCurves(training)];
}

async function fetchReportCards() {
  const report = await getJson("report");
  if (report) return reportCards(report);
  const message = say("There is no report: this model was not trained here.", "此模型不是在这里训练的，没有报告。");
  return [html("p", { class: "soft" }, message)];
}

async function showModel(status) {
  const hasModel = status.version > 0;
  let cards = [];
  if (hasModel) cards = await fetchReportCards();
  const isFirstStatus = model.version < 0;
  Object.assign(model, status);
  selectTask(status);
  byId("model").textContent = status.id;
  byId("sample").hidden = !status.is_sample;
  byId("starter").hidden = !status.is_starter;
  byId("report").replaceChildren(...cards);
  byId("main").hidden = false;
  if (isFirstStatus) {
    showTab(hasModel ? "reviews" : "about");
    byId("review").focus();
  }
}

function problemInWords({ problem }) {
  if (!problem) return "";
  return `${say("The newest model was refused", "最新的模型未被采用")}: ${problem}`;
}

function askForApiKey() {
  byId("key-form").hidden = false;
  byId("key-error").hidden = !hasApiKey();
  byId("key").focus();
}

async function refresh() {
  try {
    const status = await getJson("status");
    byId("key-form").hidden = true;
    showMessage("problem", problemInWords(status));
    if (status.version !== model.version) await showModel(status);
    byId("training").replaceChildren(...trainingCards(status.training));
  } catch (error) {
    if (error.status === 401) {
      askForApiKey();
    } else {
      showMessage("problem", error.message);
    }
  }
}

async function poll() {
  await refresh();
  while (true) {
    await sleep(kPollMilliseconds);
    const isWaitingForKey = !byId("key-form").hidden;
    if (!document.hidden && !isWaitingForKey) await refresh();
  }
}

function setUpLanguage() {
  if (isChinese) {
    document.documentElement.lang = "zh-CN";
    for (const element of document.querySelectorAll("[data-zh]")) element.textContent = element.dataset.zh;
  }
  byId("language").addEventListener("click", () => {
    location.search = isChinese ? "lang=en" : "lang=zh";
  });
}

function setUpApiKey() {
  onSubmit("key-form", () => {
    setApiKey(byId("key").value.trim());
    refresh();
  });
}

setUpLanguage();
setUpApiKey();
setUpTabs();
setUpReviews();
setUpSheet();
setUpScreenshot();
setUpFiles();
poll();
