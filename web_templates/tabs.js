import { byId } from "./dom.js";

const kTabs = ["reviews", "sheet", "screenshot", "about"];
const kStepOfKey = { ArrowLeft: -1, ArrowRight: 1 };

export function showTab(name) {
  for (const tab of kTabs) {
    const isSelected = tab === name;
    byId(tab).hidden = !isSelected;
    byId(`tab-${tab}`).setAttribute("aria-selected", isSelected);
    byId(`tab-${tab}`).tabIndex = isSelected ? 0 : -1;
  }
}

export function setUpTabs() {
  for (const [index, tab] of kTabs.entries()) {
    const button = byId(`tab-${tab}`);
    button.addEventListener("click", () => showTab(tab));
    button.addEventListener("keydown", ({ key }) => {
      const step = kStepOfKey[key];
      if (!step) return;
      const next = kTabs.at((index + step) % kTabs.length);
      showTab(next);
      byId(`tab-${next}`).focus();
    });
  }
}
