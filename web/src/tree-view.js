// The watched agent's tree: what each node shows, which are folded, and finding one.
/** @import {Model} from "./model.js" */
/** @import {OutlineNode} from "./types.js" */
import { byId, html, mark } from "./dom.js";
import { captionOf } from "./tree/caption.js";
import { TreeDrawing } from "./tree/drawing.js";

/** A tree with more nodes than this opens with only its active branches expanded. */
const SMALL_TREE = 60;
const ZOOM_STEP = 1.3;

export class TreeView {
  /** @type {OutlineNode[]} */
  #outline = [];
  /** @type {unknown} */
  #timeline;
  /** @type {ReturnType<Model["moment"]["activity"]>} */
  #activity = new Map();
  #drawing = new TreeDrawing(byId("tree"), {
    captionOf: (node) => captionOf(this.#outline[node - 1]),
    lookOf: (node) => this.#lookOf(node),
    cursor: () => this.model.selected,
    choose: (node) => node && this.model.select(node, false),
    changed: () => this.model.changed(),
  });

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    const [finder, drawing] = [byId("find", HTMLInputElement), this.#drawing];
    finder.oninput = () => this.#find(finder.value, 0);
    finder.onkeydown = ({ key }) =>
      void (key === "Enter" && this.#find(finder.value, model.selected));
    byId("zoom-in").onclick = () => drawing.viewport.zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => drawing.viewport.zoom(1 / ZOOM_STEP);
    byId("fit").onclick = () => drawing.viewport.fit();
    byId("expand").onclick = () => this.#refold([]);
    byId("show-active").onclick = () => this.#refold(this.#inactive());
    byId("as-list").onclick = () => {
      byId("as-list").ariaPressed = String((drawing.asList = !drawing.asList));
    };
    for (const status of ["running", "success", "failure", "error", "halted"]) {
      byId("legend").append(html("li", {}, mark(status), status));
    }
    byId("legend").append(html("li", {}, "faded: not in this tick"));
  }

  /** The nodes in which nothing runs; or, if nothing runs at all, which the tick did not reach. */
  #inactive() {
    const { statuses } = this.model.moment;
    const activity = statuses[0] === "running" ? undefined : this.model.moment.activity();
    const numbers = this.#outline.map((_, index) => index + 1).slice(1);
    return numbers.filter((node) => statuses[node - 1] !== "running" && !activity?.has(node));
  }

  /** @param {number[]} folded */
  #refold(folded) {
    this.#drawing.show(this.#outline, folded);
    this.#drawing.open();
  }

  /**
   * @param {string} query
   * @param {number} after
   */
  #find(query, after) {
    const wanted = query.trim().toLowerCase();
    const found = this.#outline.flatMap(({ text }, index) =>
      text.toLowerCase().includes(wanted) ? [index + 1] : [],
    );
    byId("find").setAttribute("aria-invalid", String(found.length === 0));
    if (wanted && found[0]) this.model.select(found.find((node) => node > after) ?? found[0], true);
  }

  /**
   * Across a reload, the view stays where it is and the nodes stay as they were folded.
   * @param {OutlineNode[]} outline
   */
  #adopt(outline) {
    const reloaded = this.#timeline === this.model.timeline && this.#outline.length > 0;
    const folded = new Set([...this.#drawing.folded].map((node) => this.#outline[node - 1].path));
    [this.#outline, this.#timeline] = [outline, this.model.timeline];
    if (!reloaded) return this.#refold(outline.length > SMALL_TREE ? this.#inactive() : []);
    this.#drawing.show(
      outline,
      outline.flatMap(({ path }, index) => (folded.has(path) ? [index + 1] : [])),
    );
  }

  /** @param {number} node */
  #lookOf(node) {
    const { model } = this;
    const seen = this.#activity.get(node);
    const status = seen?.status ?? model.moment.statuses[node - 1];
    const stale = status === "waiting" || (!seen && status !== "running");
    const breaks = model.isLiveTree && model.breakpoints.some((set) => set.node === node);
    return {
      status,
      stale,
      order: seen?.order,
      words: stale && status !== "waiting" ? `not visited, last ${status}` : status,
      selected: node === model.selected,
      classes: breaks ? "breaks" : "",
    };
  }

  render() {
    const { model } = this;
    const { moment, selected } = model;
    if (moment.outline !== this.#outline) this.#adopt(moment.outline);
    if (model.reveal && selected) this.#drawing.reveal(selected);
    model.reveal = false;
    this.#activity = moment.activity();
    this.#drawing.render();
  }
}
