import { say } from "./dom.js";

const kMaxAttempts = 8;
const kMaxUploadMebibytes = 64;

class ServerError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const hasApiKey = () => Boolean(sessionStorage.getItem("key"));

// A header holds bytes, so a key that is not ASCII is stored as its UTF-8.
export function setApiKey(key) {
  sessionStorage.setItem("key", String.fromCharCode(...new TextEncoder().encode(key)));
}

async function fetchOnce(path, body) {
  const key = sessionStorage.getItem("key");
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  try {
    return await fetch(`workbench/${path}`, { method: body ? "POST" : "GET", headers, body });
  } catch {
    throw new ServerError(say("The server does not answer. Is sentio still running?", "服务器没有响应，sentio 还在运行吗？"));
  }
}

// A POST if there is a body, otherwise a GET. Retries with backoff while the server is overloaded.
export async function request(path, body) {
  for (let attempt = 1; ; attempt++) {
    const response = await fetchOnce(path, body);
    if (response.ok) return response;
    if (response.status !== 429 || attempt === kMaxAttempts) {
      const { error } = await response.json().catch(() => ({ error: response.statusText }));
      throw new ServerError(error, response.status);
    }
    await sleep(300 * attempt);
  }
}

export async function getJson(path) {
  const response = await request(path);
  return response.json();
}

export async function postJson(path, value) {
  const response = await request(path, JSON.stringify(value));
  return response.json();
}

export async function upload(path, file, options = {}) {
  if (file.size > kMaxUploadMebibytes * 2 ** 20) {
    throw new Error(say(
      `${file.name} is over the limit of ${kMaxUploadMebibytes} MiB.`,
      `${file.name} 超过了 ${kMaxUploadMebibytes} MiB 的上限。`));
  }
  const response = await request(`${path}?${new URLSearchParams({ name: file.name, ...options })}`, file);
  return response.json();
}
