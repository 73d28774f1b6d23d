import { byId, html } from "./dom.js";

// An empty message hides the element.
export function showMessage(id, message) {
  byId(id).textContent = message;
  byId(id).hidden = !message;
}

// Wraps an async action so that its error shows in the element `errorId`. The action's first argument is isLatest(),
// which turns false when a newer call starts, so that a slow reply never overwrites a newer one.
export function latestOnly(errorId, action) {
  let latestCall = 0;
  return async (...values) => {
    latestCall += 1;
    const thisCall = latestCall;
    const isLatest = () => thisCall === latestCall;
    showMessage(errorId, "");
    try {
      await action(isLatest, ...values);
    } catch (error) {
      if (isLatest()) showMessage(errorId, error.message);
    }
  };
}

// Ctrl + Enter submits too, since Enter in a text area starts a new line.
export function onSubmit(formId, action) {
  const form = byId(formId);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}

// Each choice is [value, caption].
export const optionElements = (choices) => choices.map(([value, caption]) => html("option", { value }, caption));

export function menu(choices, value, onChange, attributes = {}) {
  const select = html("select", attributes, optionElements(choices));
  select.value = value;
  select.addEventListener("change", () => onChange(select.value));
  return select;
}

export const withCaption = (caption, control) => html("label", { class: "plain" }, caption, " ", control);
