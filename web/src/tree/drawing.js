// A tree that can be panned, zoomed, folded and walked by keyboard, as cards or as an indented list.
// It knows nothing of games or files: its owner gives an outline and says how each node looks.
/** @import {Caption} from "./caption.js" */
/** @import {Look} from "./card.js" */
/** @import {Branch, Place} from "./layout.js" */
import { svg } from "../dom.js";
import { boundsOf, boxOf, layOut } from "./layout.js";
import { Scene } from "./scene.js";
import { Viewport } from "./viewport.js";

/**
 * @typedef {object} Owner Nodes are numbered from 1, which is the root; 0 is none.
 * @property {(node: number) => Caption} captionOf asked when the tree is laid out
 * @property {(node: number) => Look} lookOf asked in each `render`, of the nodes in view
 * @property {() => number} cursor the node that the arrow keys move from
 * @property {(node: number, event: MouseEvent | KeyboardEvent) => void} choose
 *   told of a click, on 0 for the background, and of a move by the keys
 * @property {(byUser: boolean) => void} changed the view moved or was folded: call `render` soon
 * @property {boolean} [dragsNodes] a press on a card is left to the owner, and does not pan
 * @property {string} [prefix] of the cards' ids, which is "node" by default
 */

const PAN_STEP = 80;

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class TreeDrawing {
  /** @type {Branch[]} */
  #outline = [];
  /** @type {Set<number>} */
  #folded = new Set();
  /** @type {Map<number, Place>} The nodes shown, each before its children. */
  #places = new Map();
  #asList = false;
  #frame;
  #owner;
  #scene;

  /**
   * Keys that the owner has taken, with `preventDefault` in a listener that captures, are left alone.
   * @param {HTMLElement} frame an empty element, which the owner sizes and labels
   * @param {Owner} owner
   */
  constructor(frame, owner) {
    this.#frame = frame;
    this.#owner = owner;
    this.#scene = new Scene(owner.prefix ?? "node");
    /** A layer above the cards for the owner's own signs, in the units of `boxOf`. */
    this.overlay = this.#scene.overlay;
    this.viewport = new Viewport(
      frame,
      (byUser) => owner.changed(byUser),
      ({ target }) => !(owner.dragsNodes && target instanceof Element && target.closest(".node")),
    );
    frame.classList.add("drawing");
    frame.setAttribute("role", "tree");
    frame.tabIndex = 0;
    frame.append(svg("svg", { role: "none" }, this.#scene.element));
    frame.addEventListener("click", (click) => this.#click(click));
    frame.addEventListener("keydown", (key) => this.#key(key));
    new ResizeObserver(() => owner.changed(false)).observe(frame);
  }

  /** @returns {ReadonlySet<number>} */
  get folded() {
    return this.#folded;
  }

  get asList() {
    return this.#asList;
  }

  set asList(asList) {
    this.#asList = this.viewport.scrolls = asList;
    this.show(this.#outline, this.#folded);
    this.open();
  }

  /**
   * Lays a tree out. The view stays where it is, or so that `anchor` does.
   * @param {Branch[]} outline
   * @param {Iterable<number>} folded
   * @param {[before: number, after: number]} [anchor] a node's numbers in the last outline and this
   */
  show(outline, folded, anchor = [0, 0]) {
    const before = this.#places.get(anchor[0]);
    [this.#outline, this.#folded] = [outline, new Set(folded)];
    const captionOf = (/** @type {number} */ node) => this.#owner.captionOf(node);
    this.#places = layOut(outline, this.#folded, captionOf, this.#asList);
    this.viewport.bounds = boundsOf(this.#places.values());
    const [after, { scale }] = [this.#places.get(anchor[1]), this.viewport];
    if (before && after) {
      this.viewport.pan(
        this.#asList ? 0 : (before.x - after.x) * scale,
        (before.y - after.y) * scale,
      );
    }
    this.#owner.changed(false);
  }

  /** Shows as much of the tree as fits with its words at their full size. */
  open() {
    this.viewport.fit(1);
  }

  /**
   * Folds or unfolds a node, which stays where it is while the rest moves.
   * @param {number} node
   */
  toggle(node) {
    const folded = new Set(this.#folded);
    if (!folded.delete(node)) folded.add(node);
    this.show(this.#outline, folded, [node, node]);
    this.#owner.changed(true);
  }

  /**
   * Brings a node into view, and its parent too if there is room, unfolding what hides it.
   * @param {number} node
   * @param {boolean} [legibly] whether to come nearer if the words are too small to read
   */
  reveal(node, legibly = true) {
    if (!this.#outline[node - 1]) return;
    if (!this.#places.has(node)) {
      const folded = new Set(this.#folded);
      let above = node;
      while (!this.#places.has(above)) folded.delete((above = this.#outline[above - 1].parent));
      this.show(this.#outline, folded, [above, above]);
    }
    const place = this.#places.get(node);
    if (place) this.viewport.reveal([place.parent ?? place, place].map(boxOf), legibly);
  }

  /**
   * Where a node is, in the drawing's units; nothing if it is folded away.
   * @param {number} node
   */
  boxOf(node) {
    const place = this.#places.get(node);
    return place && boxOf(place);
  }

  /**
   * The node under the pointer, or 0.
   * @param {{clientX: number, clientY: number}} pointer
   * @param {number} [slack] how far outside its card still counts
   */
  nodeAt(pointer, slack = 0) {
    const { x, y } = this.viewport.pointAt(pointer);
    for (const [node, { face, ...at }] of this.#places) {
      const isAcross = x >= at.x - slack && x <= at.x + face.width + slack;
      if (isAcross && Math.abs(y - at.y) <= face.height / 2 + slack) return node;
    }
    return 0;
  }

  /** @param {MouseEvent} click */
  #click(click) {
    const { target } = click;
    if (!(target instanceof Element)) return;
    if (this.viewport.isFar) {
      this.viewport.approach(click);
      return this.#owner.changed(true);
    }
    const node = Number(target.closest(".node")?.getAttribute("data-node") ?? this.nodeAt(click));
    if (target.closest(".toggle")) this.toggle(node);
    else this.#owner.choose(node, click);
  }

  /**
   * @param {number} node
   * @param {[number, number]} direction
   */
  #neighbour(node, [right, down]) {
    const { parent, children } = this.#outline[node - 1];
    if (right !== 0) return right < 0 ? parent : children[0];
    const depth = this.#places.get(node)?.depth;
    const column = [...this.#places].flatMap(([number, at]) =>
      this.#asList || at.depth === depth ? [number] : [],
    );
    return column[column.indexOf(node) + down];
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [node, direction] = [this.#owner.cursor(), ARROWS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    if (this.#outline.length === 0) return;
    if (direction && event.shiftKey) {
      this.viewport.pan(-direction[0] * PAN_STEP, -direction[1] * PAN_STEP);
    } else if (direction || event.key === "Home") {
      const next = direction && node ? this.#neighbour(node, direction) || node : 1;
      this.reveal(next);
      this.#owner.choose(next, event);
    } else if (node && (event.key === "Enter" || event.key === " ")) {
      this.toggle(node);
    } else {
      return;
    }
    this.#owner.changed(true);
    event.preventDefault();
  }

  render() {
    const [{ viewport }, scene, cursor] = [this, this.#scene, this.#owner.cursor()];
    const [{ isFar, matrix }, view] = [viewport, viewport.visible()];
    scene.element.setAttribute("transform", matrix.toString());
    scene.draw(this.#places, (node) => this.#owner.lookOf(node), {
      view,
      isFar,
      asList: this.#asList,
      cursor,
    });
    this.#frame.classList.toggle("far", isFar);
    this.#frame.setAttribute("aria-activedescendant", cursor ? `${scene.prefix}-${cursor}` : "");
  }
}
