// The shortcuts that work anywhere on the page, and the tabs.
/** @import {Model} from "./model.js" */
import { byId } from "./dom.js";

/** @type {Record<string, string | undefined>} */
const CLICKS = {
  p: "pause",
  s: "step",
  ",": "earlier",
  ".": "later",
  l: "latest",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
  "?": "help",
};

/** @type {Record<string, string | undefined>} */
const FOCUSES = { "/": "search", f: "find", t: "tree" };

/** @param {Model} model */
export function bindShortcuts(model) {
  addEventListener("keydown", (event) => {
    const { target } = event;
    const key = event.key.toLowerCase();
    const typing = target instanceof HTMLInputElement && ["text", "search"].includes(target.type);
    if (typing && key === "escape" && target.type === "search") byId("tree").focus();
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const [click, focus] = [CLICKS[key], FOCUSES[key]];
    const breakpoint = { node: model.selected, on: "start" };
    if (click) byId(click).click();
    else if (focus) byId(focus).focus();
    else if (key === "b" && breakpoint.node && model.isLiveTree) {
      model.setBreakpoint(breakpoint, !model.has(breakpoint));
    } else return;
    event.preventDefault();
  });
}

/** @param {Model} model */
export function bindTabs(model) {
  const tabs = [...byId("tabs").querySelectorAll("button")];
  /** @param {HTMLElement} chosen */
  const choose = (chosen) => {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls") ?? "").hidden = tab !== chosen;
    }
    chosen.focus();
    model.changed();
  };
  tabs.forEach((tab, index) => {
    tab.onclick = () => choose(tab);
    tab.onkeydown = ({ key }) => {
      if (key === "ArrowRight") choose(tabs[(index + 1) % tabs.length]);
      if (key === "ArrowLeft") choose(tabs[(index + tabs.length - 1) % tabs.length]);
    };
  });
}
