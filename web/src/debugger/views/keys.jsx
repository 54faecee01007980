// The shortcuts that work anywhere on the page, and the dialog that lists them.
/** @import {Model} from "../model.js" */
/** @import {Panels} from "./panels.jsx" */
import { byId } from "../../dom.js";
import { Legend } from "./tree-pane.jsx";

/** @type {Record<string, string | undefined>} The button that each key presses. */
const CLICKS = {
  p: "pause",
  s: "step",
  ",": "earlier",
  ".": "later",
  "<": "earlier-change",
  ">": "later-change",
  e: "later-error",
  E: "earlier-error",
  l: "latest",
  "+": "zoom-in",
  "=": "zoom-in",
  "-": "zoom-out",
  0: "fit",
  v: "as-list",
  r: "follow",
  1: "show-agents",
  2: "show-details",
  3: "show-timeline",
  "?": "help",
};

/** @type {[keys: string, meaning: string][]} */
const HELP = [
  ["P", "Pause or resume the game"],
  ["S", "Step until the agent has ticked"],
  [", . L", "Earlier, later, latest"],
  ["< >", "Earlier, later change of branch"],
  ["Shift+E E", "Earlier, later error"],
  ["/ F", "Search agents, find a node"],
  ["T Escape", "Go to the tree; leave a field"],
  ["Arrows", "Move in the tree; with Shift, pan"],
  ["Enter", "Collapse or expand the node"],
  ["B", "Break on the node's start"],
  ["+ − 0", "Zoom in, zoom out, fit"],
  ["V R", "Show as a list; follow the running leaf"],
  ["1 2 3", "Fold the agents, the details, the timeline"],
];

/** @param {EventTarget | null} target */
const takesText = (target) =>
  target instanceof HTMLInputElement
    ? !["checkbox", "range"].includes(target.type)
    : target instanceof HTMLElement &&
      (target.isContentEditable || target.matches("select, textarea"));

/**
 * @param {KeyboardEvent} event
 * @param {Model} model
 * @param {Panels} panels
 */
export function onShortcut(event, model, panels) {
  const key = event.shiftKey && event.key === "E" ? "E" : event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  if (takesText(event.target) && key !== "escape") return;
  const button = CLICKS[key];
  if (button) {
    byId(button).click();
  } else if (key === "escape" || key === "t") {
    byId("tree").focus();
  } else if (key === "f") {
    byId("find").focus();
  } else if (key === "/") {
    panels.open("left", "agent-list");
    // A folded panel is drawn in the next frame.
    const focus = () => document.getElementById("search")?.focus();
    focus();
    if (document.activeElement?.id !== "search") requestAnimationFrame(focus);
  } else if (key === "b" && model.selected && model.isLiveTree) {
    model.toggleBreakpoint("start");
  } else {
    return;
  }
  event.preventDefault();
}

export const Keys = () => (
  <dialog id="keys" aria-labelledby="keys-title">
    <h2 id="keys-title">Keys</h2>
    <dl>
      {HELP.map(([keys, meaning]) => [
        <dt>{keys.split(" ").map((key) => [<kbd>{key}</kbd>, " "])}</dt>,
        <dd>{meaning}</dd>,
      ])}
    </dl>
    <Legend />
    <form method="dialog">
      <button>Close</button>
    </form>
  </dialog>
);
