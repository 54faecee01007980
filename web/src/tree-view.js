// The tree, laid out from left to right: collapsing, finding, and moving about by keyboard.
/** @import {Place} from "./card.js" */
/** @import {Model} from "./model.js" */
/** @import {OutlineNode} from "./types.js" */
import { hierarchy, tree } from "d3-hierarchy";
import { HEIGHT, WIDTH } from "./card.js";
import { byId, html, mark } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Viewport } from "./viewport.js";

/** A tree with more nodes than this opens with only its active branches expanded. */
const SMALL_TREE = 60;
const READABLE_SCALE = 0.6;
const ZOOM_STEP = 1.3;
const PAN_STEP = 80;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class TreeView {
  #frame = byId("tree");
  #viewport = new Viewport(this.#frame, byId("scene"), () => this.model.changed());
  #drawing = new Drawing();
  /** @type {OutlineNode[]} */
  #outline = [];
  /** @type {unknown} */
  #timeline;
  /** @type {Set<number>} */
  #collapsed = new Set();
  /** @type {Map<number, Place>} The nodes shown, each before its children. */
  #places = new Map();

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.#frame.addEventListener("click", (click) => this.#click(click));
    this.#frame.addEventListener("keydown", (key) => this.#key(key));
    const finder = byId("find", HTMLInputElement);
    finder.oninput = () => this.#find(finder.value, 0);
    finder.onkeydown = ({ key }) =>
      void (key === "Enter" && this.#find(finder.value, model.selected));
    byId("zoom-in").onclick = () => this.#viewport.zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.#viewport.zoom(1 / ZOOM_STEP);
    byId("fit").onclick = () => this.#fit();
    byId("expand").onclick = () => this.#refold(new Set());
    byId("show-active").onclick = () => this.#refold(this.#inactive());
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
    return new Set(
      numbers.filter((node) => statuses[node - 1] !== "running" && !activity?.has(node)),
    );
  }

  /** @param {Set<number>} collapsed */
  #refold(collapsed) {
    this.#collapsed = collapsed;
    this.#layOut();
    this.#fit(READABLE_SCALE);
    this.model.changed();
  }

  #layOut() {
    this.#places = new Map();
    /** @param {number} node */
    const shown = (node) => (this.#collapsed.has(node) ? [] : this.#outline[node - 1].children);
    /** @type {import("d3-hierarchy").TreeLayout<number>} */
    const layout = tree();
    layout
      .nodeSize([HEIGHT + 10, WIDTH + 40])
      .separation((a, b) => (a.parent === b.parent ? 1 : 1.25));
    this.#viewport.breadth = WIDTH;
    if (this.#outline.length === 0) return;
    layout(hierarchy(1, shown)).eachBefore(({ data: node, x: y, y: x, depth }) => {
      const { parent, children } = this.#outline[node - 1];
      const expanded = children.length > 0 ? !this.#collapsed.has(node) : undefined;
      this.#places.set(node, { x, y, depth, expanded, parent: this.#places.get(parent) });
      this.#viewport.breadth = Math.max(this.#viewport.breadth, x + WIDTH);
    });
  }

  /** @param {number} [least] */
  #fit(least) {
    let [top, bottom] = [0, 0];
    for (const { y } of this.#places.values())
      [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
    const width = this.#viewport.breadth;
    this.#viewport.fit({ x: 0, y: top - HEIGHT / 2, width, height: bottom - top + HEIGHT }, least);
  }

  /** @param {number} node */
  #toggle(node) {
    const before = this.#places.get(node);
    if (!this.#collapsed.delete(node)) this.#collapsed.add(node);
    this.#layOut();
    // The node stays under the pointer, and the rest moves.
    const after = this.#places.get(node);
    if (before && after) this.#viewport.pan(0, (before.y - after.y) * this.#viewport.scale);
    this.model.changed();
  }

  /** @param {number} node */
  #reveal(node) {
    if (!this.#places.has(node)) {
      for (
        let above = this.#outline[node - 1].parent;
        above;
        above = this.#outline[above - 1].parent
      ) {
        this.#collapsed.delete(above);
      }
      this.#layOut();
    }
    const at = this.#places.get(node);
    if (at) this.#viewport.reveal({ x: at.x, y: at.y - HEIGHT / 2, width: WIDTH, height: HEIGHT });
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

  /** @param {MouseEvent} click */
  #click(click) {
    const { target } = click;
    if (this.#viewport.dragged || !(target instanceof Element)) return;
    if (this.#viewport.isFar) return this.#viewport.approach(click);
    const node = Number(target.closest(".node")?.getAttribute("data-node"));
    if (node && target.closest(".toggle")) this.#toggle(node);
    else if (node) this.model.select(node, false);
  }

  /**
   * @param {number} node
   * @param {[number, number]} direction
   */
  #neighbour(node, [right, down]) {
    const { parent, children } = this.#outline[node - 1];
    if (right !== 0) return right < 0 ? parent : children[0];
    const x = this.#places.get(node)?.x;
    const column = [...this.#places].filter(([, at]) => at.x === x).map(([number]) => number);
    return column[column.indexOf(node) + down];
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { model } = this;
    const [node, direction] = [model.selected, ARROWS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || this.#outline.length === 0) return;
    if (direction && event.shiftKey) {
      this.#viewport.pan(-direction[0] * PAN_STEP, -direction[1] * PAN_STEP);
    } else if (direction) {
      model.select(node ? this.#neighbour(node, direction) || node : 1, true);
    } else if (event.key === "Home") {
      model.select(1, true);
    } else if (node && (event.key === "Enter" || event.key === " ")) {
      this.#toggle(node);
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * Across a reload, the view stays where it is and the nodes stay as they were folded.
   * @param {OutlineNode[]} outline
   */
  #adopt(outline) {
    const reloaded = this.#timeline === this.model.timeline && this.#outline.length > 0;
    const folded = new Set([...this.#collapsed].map((node) => this.#outline[node - 1].path));
    [this.#outline, this.#timeline] = [outline, this.model.timeline];
    if (!reloaded) return this.#refold(outline.length > SMALL_TREE ? this.#inactive() : new Set());
    this.#collapsed = new Set(
      outline.flatMap(({ path }, index) => (folded.has(path) ? [index + 1] : [])),
    );
    this.#layOut();
  }

  render() {
    const { model } = this;
    const { moment, selected } = model;
    if (moment.outline !== this.#outline) this.#adopt(moment.outline);
    if (model.reveal && selected) this.#reveal(selected);
    model.reveal = false;

    const activity = moment.activity();
    const breaking = new Set(model.isLiveTree ? model.breakpoints.map(({ node }) => node) : []);
    this.#drawing.draw(this.#outline, this.#places, this.#viewport, (node) => {
      const seen = activity.get(node);
      const status = seen?.status ?? moment.statuses[node - 1];
      return {
        status,
        order: seen?.order,
        stale: status === "waiting" || (!seen && status !== "running"),
        selected: node === selected,
        breaks: breaking.has(node),
      };
    });
    this.#frame.setAttribute("aria-activedescendant", selected ? `node-${selected}` : "");
  }
}
