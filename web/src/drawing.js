// Draws the part of the tree that is in view, so that panning a large one costs no more than a small
// one. Edges, and from afar the nodes too, are joined into one path for each status.
/** @import {Look, Place} from "./card.js" */
/** @import {OutlineNode} from "./types.js" */
/** @import {Viewport} from "./viewport.js" */
import { Card, HEIGHT, WIDTH } from "./card.js";
import { byId, setChildren, svg } from "./dom.js";

/** From the bottom up: siblings share a stretch of line, on which the running one must show. */
const LAYERS = ["stale", "halted", "failure", "success", "error", "running"];

/**
 * @param {Place} from
 * @param {Place} to
 */
function edge(from, to) {
  const bend = to.x - 16;
  const turn = Math.sign(to.y - from.y) * Math.min(8, Math.abs(to.y - from.y));
  const corner = `V${to.y - turn}Q${bend} ${to.y} ${bend + 8} ${to.y}`;
  return `M${from.x + WIDTH} ${from.y}H${bend}${corner}H${to.x}`;
}

/** @param {Place} place */
const block = ({ x, y }) => `M${x} ${y - HEIGHT / 2}h${WIDTH}v${HEIGHT}h${-WIDTH}z`;

/** One path for each status. */
class Paths {
  #outlines = LAYERS.map(() => "");

  /** @param {"edge" | "block"} kind */
  constructor(kind) {
    this.paths = LAYERS.map((layer) => svg("path", { class: `${kind} ${layer}` }));
    byId("paths").append(...this.paths);
  }

  /**
   * @param {Look} look
   * @param {string} outline
   */
  add({ stale, status }, outline) {
    this.#outlines[stale ? 0 : LAYERS.indexOf(status)] += outline;
  }

  flush() {
    this.paths.forEach((path, index) => {
      if (path.getAttribute("d") !== this.#outlines[index])
        path.setAttribute("d", this.#outlines[index]);
    });
    this.#outlines.fill("");
  }
}

export class Drawing {
  #edges = new Paths("edge");
  #blocks = new Paths("block");
  /** @type {Map<OutlineNode, Card>} */
  #cards = new Map();

  /**
   * @param {OutlineNode[]} outline
   * @param {Map<number, Place>} places
   * @param {Viewport} viewport
   * @param {(node: number) => Look} lookOf
   */
  draw(outline, places, viewport, lookOf) {
    const view = viewport.visible();
    /**
     * @param {Place} from
     * @param {Place} to
     */
    const crossesView = (from, to) =>
      Math.max(from.y, to.y) > view.y - HEIGHT &&
      Math.min(from.y, to.y) < view.y + view.height + HEIGHT &&
      to.x > view.x - WIDTH - HEIGHT &&
      from.x < view.x + view.width + HEIGHT;

    const before = this.#cards;
    this.#cards = new Map();
    for (const [number, place] of places) {
      const [node, look, inView] = [outline[number - 1], lookOf(number), crossesView(place, place)];
      if (place.parent && crossesView(place.parent, place))
        this.#edges.add(look, edge(place.parent, place));
      if (inView && viewport.isFar) this.#blocks.add(look, block(place));
      // The selected node is there for a screen reader, wherever the view is.
      if (!look.selected && (!inView || viewport.isFar)) continue;
      const card = before.get(node) ?? new Card(node, number);
      card.place(place);
      card.paint(look);
      this.#cards.set(node, card);
    }
    this.#edges.flush();
    this.#blocks.flush();
    byId("scene").classList.toggle("far", viewport.isFar);
    setChildren(
      byId("nodes"),
      [...this.#cards.values()].map((card) => card.element),
    );
  }
}
