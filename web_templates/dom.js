// report.html inlines dom.js, charts.js and report.js as one module, without their import lines. So these three
// import only each other, on one line and without renaming, and their top-level names must differ.

// Strings among the children become text nodes, so a review or a label is never parsed as markup.
function fillElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") {
      element.style.cssText = value;  // the Content-Security-Policy forbids setting it as an attribute
    } else {
      element.setAttribute(name, value);
    }
  }
  element.append(...children.flat(Infinity));
  return element;
}

export function html(tag, attributes, ...children) {
  return fillElement(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return fillElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export const byId = (id) => document.getElementById(id);
export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

// ?lang= in the URL overrides the browser's language.
export const isChinese = (new URLSearchParams(location.search).get("lang") ?? navigator.language).startsWith("zh");
export const say = (english, chinese) => (isChinese ? chinese : english);
