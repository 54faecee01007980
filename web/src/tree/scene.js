// Draws the part of the tree that is in view, so that panning a large one costs no more than a small
// one. Edges, and from afar the nodes too, are joined into one path for each status.
/** @import {Look} from "./card.js" */
/** @import {Box, Place} from "./layout.js" */
import { setChildren, svg } from "../dom.js";
import { Card } from "./card.js";
import { boxOf } from "./layout.js";

/** From the bottom up: siblings share a stretch of line, on which the running one must show. */
const LAYERS = ["stale", "waiting", "halted", "failure", "success", "error", "running"];
/** A badge or a ring reaches this far beyond its card. */
const OVERHANG = 80;

/**
 * @param {Place} from
 * @param {Place} to
 */
function columnEdge(from, to) {
  const bend = to.x - 16;
  const turn = Math.sign(to.y - from.y) * Math.min(8, Math.abs(to.y - from.y));
  const corner = `V${to.y - turn}Q${bend} ${to.y} ${bend + 8} ${to.y}`;
  return `M${from.x + from.face.width} ${from.y}H${bend}${corner}H${to.x}`;
}

/**
 * @param {Place} from
 * @param {Place} to
 */
const rowEdge = (from, to) => `M${from.x + 12} ${from.y + from.face.height / 2}V${to.y}H${to.x}`;

/** @param {Box} box */
const block = ({ x, y, width, height }) => `M${x} ${y}h${width}v${height}h${-width}z`;

/**
 * Whether any of the two nodes, or of the line between them, may be in view.
 * @param {Box} view
 * @param {Place} from
 * @param {Place} to
 */
function crosses(view, from, to) {
  const reach = to.face.height / 2 + OVERHANG;
  return (
    Math.max(from.y, to.y) + reach > view.y &&
    Math.min(from.y, to.y) - reach < view.y + view.height &&
    to.x + to.face.width + OVERHANG > view.x &&
    from.x - OVERHANG < view.x + view.width
  );
}

/** One path for each status. */
class Paths {
  #outlines = LAYERS.map(() => "");

  /** @param {"edge" | "block"} kind */
  constructor(kind) {
    this.paths = LAYERS.map((layer) => svg("path", { class: `${kind} ${layer}` }));
  }

  /**
   * @param {Look} look
   * @param {string} outline
   */
  add({ stale, status }, outline) {
    this.#outlines[stale ? 0 : Math.max(LAYERS.indexOf(status), 1)] += outline;
  }

  flush() {
    this.paths.forEach((path, index) => {
      if (path.getAttribute("d") !== this.#outlines[index])
        path.setAttribute("d", this.#outlines[index]);
    });
    this.#outlines.fill("");
  }
}

export class Scene {
  #edges = new Paths("edge");
  #blocks = new Paths("block");
  #nodes = svg("g");
  /** @type {Map<Place, Card>} */
  #cards = new Map();
  overlay = svg("g", { "aria-hidden": "true" });
  element = svg(
    "g",
    {},
    svg("g", { "aria-hidden": "true" }, ...this.#edges.paths, ...this.#blocks.paths),
    this.#nodes,
    this.overlay,
  );

  /** @param {string} prefix of each card's id */
  constructor(prefix) {
    this.prefix = prefix;
  }

  /**
   * @param {Map<number, Place>} places
   * @param {(node: number) => Look} lookOf
   * @param {{view: Box, isFar: boolean, asList: boolean, cursor: number}} how
   */
  draw(places, lookOf, { view, isFar, asList, cursor }) {
    const [before, edge] = [this.#cards, asList ? rowEdge : columnEdge];
    this.#cards = new Map();
    for (const [node, place] of places) {
      const { parent } = place;
      const inView = crosses(view, place, place);
      const hasEdge = parent && crosses(view, parent, place);
      if (!inView && !hasEdge && node !== cursor) continue;
      const look = lookOf(node);
      if (hasEdge) this.#edges.add(look, edge(parent, place));
      if (inView && isFar) this.#blocks.add(look, block(boxOf(place)));
      // The node with the cursor is there for a screen reader, wherever the view is.
      if (node !== cursor && (!inView || isFar)) continue;
      const card = before.get(place) ?? new Card(node, place, `${this.prefix}-${node}`, asList);
      card.paint(look);
      this.#cards.set(place, card);
    }
    this.#edges.flush();
    this.#blocks.flush();
    setChildren(
      this.#nodes,
      [...this.#cards.values()].map(({ element }) => element),
    );
  }
}
