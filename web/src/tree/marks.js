// The small shapes on a card, for a status or a sort of node. Each is used as `#mark-NAME`.
import { svg } from "../dom.js";

const FILLED = { fill: "currentColor" };

const path = (/** @type {string} */ d, more = {}) => svg("path", { d, ...more });
const dot = (more = {}) => svg("circle", { cx: 8, cy: 8, r: 3.5, ...more });

export function defineMarks() {
  const shapes = {
    running: path("M5 3.5v9l7.5-4.5z", FILLED),
    success: path("M3 8.5l3.5 3.5L13 4.5"),
    failure: path("M4 4l8 8M12 4l-8 8"),
    error: path("M8 2.5v6.5M8 13v.2"),
    halted: path("M4.5 4.5h7v7h-7z", FILLED),
    waiting: path("M6 8h4"),
    composite: path("M2 8h11M13 3H7v10h6"),
    decorator: path("M8 3l5 5-5 5-5-5z"),
    leaf: dot(),
    bound: dot(FILLED),
    machine: path("M3 5h10l-3-3M13 11H3l3 3"),
    tree: path("M4 12l8-8M6 4h6v6"),
  };
  const symbols = Object.entries(shapes).map(([name, shape]) =>
    svg("symbol", { id: `mark-${name}`, viewBox: "0 0 16 16" }, shape),
  );
  document.body.prepend(svg("svg", { class: "symbols", "aria-hidden": "true" }, ...symbols));
}
