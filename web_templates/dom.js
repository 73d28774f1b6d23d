"use strict";

// Strings among the children become text nodes, so a review or a label is never read as markup.
function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") node.style.cssText = value;  // the page's security policy forbids it as an attribute
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity));
  return node;
}

const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const byId = (id) => document.getElementById(id);
const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

// The address's ?lang= wins over the browser's language.
const chinese = (new URLSearchParams(location.search).get("lang") ?? navigator.language).startsWith("zh");
const say = (english, translation) => (chinese ? translation : english);
