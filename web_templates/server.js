"use strict";

// What the server last said about its model.
const model = { version: -1, labels: [] };

class ServerError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// A request with a body is a POST. It waits and tries again while the server is overloaded.
async function send(path, body) {
  const key = sessionStorage.getItem("key");
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(`workbench/${path}`, { method: body ? "POST" : "GET", headers, body }).catch(() => {
      throw new ServerError(say("The server does not answer. Is sentio still running?", "服务器没有响应，sentio 还在运行吗？"));
    });
    if (response.ok) return response;
    if (response.status !== 429 || attempt === 8) {
      const refusal = await response.json().catch(() => ({ error: response.statusText }));
      throw new ServerError(refusal.error, response.status);
    }
    await sleep(300 * attempt);
  }
}

const ask = async (path, question) => (await send(path, question && JSON.stringify(question))).json();

async function upload(path, file, options = {}) {
  const kLargest = 64;
  if (file.size > kLargest * 2 ** 20) {
    throw new Error(say(`${file.name} is over the limit of ${kLargest} MiB.`, `${file.name} 超过了 ${kLargest} MiB 的上限。`));
  }
  return (await send(`${path}?${new URLSearchParams({ name: file.name, ...options })}`, file)).json();
}

function showMessage(id, message) {
  byId(id).textContent = message;
  byId(id).hidden = !message;
}

// Wraps an async action so that its error shows in the element `errorId`. It is given a function that says whether
// it is still the latest call.
function latestOnly(errorId, action) {
  let calls = 0;
  return async (...values) => {
    const call = ++calls;
    showMessage(errorId, "");
    await action(() => call === calls, ...values).catch((error) => call === calls && showMessage(errorId, error.message));
  };
}

const kGood = /^(pos|positive|good|happy|joy|正面|正向|积极|好评)$/i;
const kBad = /^(neg|negative|bad|angry|anger|负面|负向|消极|差评)$/i;
const kNeither = /^(neutral|中性|中立|中评)$/i;

// Blue and orange, which eyes that confuse red with green can tell apart.
function colourOf(label) {
  if (kGood.test(label)) return "#2a74c9";
  if (kBad.test(label)) return "#cf5a12";
  if (kNeither.test(label)) return "#6f7782";
  const others = ["#8a56c2", "#17877a", "#c23f7e", "#8a7a10", "#4a5fd0", "#a0522d", "#3d8a2e"];
  return others[Math.max(0, model.labels.indexOf(label)) % others.length];
}

const tint = (label) => `--tint: ${colourOf(label)};`;
const labelChip = (label) => html("span", { class: "swatch", style: tint(label) }, label);
const unsureBadge = () => html("span", { class: "badge" }, say("unsure", "不确定"));

// The text, with a <mark> around each of {offset, length, attributes}. Offsets count code points.
function markedText(text, marks) {
  const letters = Array.from(text);
  const parts = [];
  let done = 0;
  for (const { offset, length, attributes } of marks.toSorted((a, b) => a.offset - b.offset)) {
    if (offset < done) continue;
    parts.push(letters.slice(done, offset).join(""), html("mark", attributes, letters.slice(offset, offset + length).join("")));
    done = offset + length;
  }
  return [...parts, letters.slice(done).join("")];
}

function selectOf(choices, value, onChange, attributes = {}) {
  const select = html("select", attributes, choices.map(([key, name]) => html("option", { value: key }, name)));
  select.value = value;
  select.addEventListener("change", () => onChange(select.value));
  return select;
}

const labelled = (name, control) => html("label", { class: "plain" }, name, " ", control);
