// The list of the watched agent's breakpoints.
/** @import {Model} from "./model.js" */
import { byId, html } from "./dom.js";

export class BreakpointsView {
  #drawn = "";

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
  }

  /** @param {import("./types.js").Breakpoint} breakpoint */
  #row(breakpoint) {
    const { model } = this;
    const path = model.moment.outline[breakpoint.node - 1]?.path ?? "";
    const name = html("button", { class: "link" }, path);
    const remove = html("button", { "aria-label": `Remove ${path} on ${breakpoint.on}` }, "Remove");
    name.onclick = () => model.select(breakpoint.node, true);
    remove.onclick = () => model.setBreakpoint(breakpoint, false);
    return html(
      "li",
      { class: "spread" },
      name,
      html("span", { class: "note" }, breakpoint.on),
      remove,
    );
  }

  render() {
    const { model } = this;
    const breakpoints = model.isLiveTree
      ? [...model.breakpoints].sort((a, b) => a.node - b.node)
      : [];
    const drawn = JSON.stringify([model.moment.tree, breakpoints]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    byId("no-breakpoints").hidden = breakpoints.length > 0;
    byId("breakpoint-list").replaceChildren(...breakpoints.map((one) => this.#row(one)));
  }
}
