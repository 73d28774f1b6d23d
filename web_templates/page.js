"use strict";

const kTabs = ["reviews", "sheet", "screenshot", "about"];

function showTab(name) {
  for (const other of kTabs) {
    byId(other).hidden = other !== name;
    byId(`tab-${other}`).setAttribute("aria-selected", other === name);
    byId(`tab-${other}`).tabIndex = other === name ? 0 : -1;
  }
}

function showTraining(training) {
  const news = training && html("p", { class: "notice wide" }, say(
    `A newer run is at epoch ${(training.curves.at(-1)?.epoch ?? 0).toFixed(1)}, as of ${count(training.seconds_ago)} s ago.`,
    `新的训练已进行到第 ${(training.curves.at(-1)?.epoch ?? 0).toFixed(1)} 轮（${count(training.seconds_ago)} 秒前）。`));
  byId("training").replaceChildren(...(training ? [news, ...learningCurves(training)] : []));
}

async function showModel(status) {
  const report = status.version ? await ask("report") : null;
  const isFirst = model.version < 0;
  Object.assign(model, status);
  byId("model").textContent = status.id;
  byId("sample").hidden = !status.is_sample;
  byId("target-tools").hidden = !status.needs_targets;
  for (const id of ["download-labels", "label-count"]) byId(id).hidden = Boolean(status.finds_targets);
  byId("by-line-choice").hidden = Boolean(status.needs_targets);
  const none = html("p", { class: "soft" }, say("There is no report: sentio has not trained this model.", "此模型不是由 sentio 训练的，没有报告。"));
  byId("report").replaceChildren(...(report ? reportCards(report) : status.version ? [none] : []));
  byId("main").hidden = false;
  if (isFirst) showTab(status.version ? "reviews" : "about");
  if (isFirst) byId("review").focus();
}

async function refresh() {
  try {
    const status = await ask("status");
    byId("key-form").hidden = true;
    showMessage("problem", status.problem && `${say("The newest model was refused", "最新的模型未被采用")}: ${status.problem}`);
    if (status.version !== model.version) await showModel(status);
    showTraining(status.training);
  } catch (error) {
    if (error.status !== 401) return showMessage("problem", error.message);
    byId("key-form").hidden = false;
    byId("key-error").hidden = !sessionStorage.getItem("key");
    byId("key").focus();
  }
}

async function keepRefreshing() {
  for (await refresh(); ; await sleep(1000)) {
    if (!document.hidden && byId("key-form").hidden) await refresh();
  }
}

function openFile(file) {
  (file.type.startsWith("image/") || !byId("screenshot").hidden ? openImage : openSheet)(file);
}

function listenForFiles() {
  for (const [id, open] of [["sheet-file", openSheet], ["image-file", openImage]]) {
    byId(id).addEventListener("change", ({ target }) => {
      if (target.files.length) open(target.files[0]);
      target.value = "";
    });
  }
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") openFile(event.dataTransfer.files[0]);
    });
  }
  // Cells copied from a spreadsheet come with a picture of themselves.
  addEventListener("paste", (event) => {
    const { files } = event.clipboardData;
    if (!files.length || (event.target.matches?.("textarea, input") && event.clipboardData.getData("text/plain"))) return;
    event.preventDefault();
    openFile(files[0]);
  });
}

function listenToTabs() {
  kTabs.forEach((name, index) => {
    byId(`tab-${name}`).addEventListener("click", () => showTab(name));
    byId(`tab-${name}`).addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!step) return;
      const next = kTabs.at((index + step) % kTabs.length);
      showTab(next);
      byId(`tab-${next}`).focus();
    });
  });
}

if (chinese) {
  document.documentElement.lang = "zh-CN";
  for (const node of document.querySelectorAll("[data-zh]")) node.textContent = node.dataset.zh;
}
byId("language").addEventListener("click", () => { location.search = `lang=${chinese ? "en" : "zh"}`; });
onSubmit("key-form", () => {
  // A header carries bytes, so a key that is not ASCII goes as its UTF-8.
  sessionStorage.setItem("key", String.fromCharCode(...new TextEncoder().encode(byId("key").value.trim())));
  refresh();
});
listenToTabs();
listenForFiles();
keepRefreshing();
