// Dragging nodes, or an offer from the palette, to a place in the tree.
/** @import {Canvas} from "./canvas.js" */
/** @import {Where} from "./document/edits.js" */
/** @import {Offer} from "./offers.js" */
import { html, svg } from "../dom.js";
import { titleOf } from "./document/document.js";
import { canMove, move } from "./document/edits.js";
import { pick } from "./offers.js";

/** @typedef {{target: number, where: Where}} Drop */

const [START_PIXELS, SLACK, EDGE_PIXELS, EDGE_SPEED] = [5, 10, 28, 10];
/** The share of a card's height, at its top and at its bottom, that means beside it. */
const RIM = 0.25;

export class Drag {
  /** The click that ends a drag is not a click. */
  justEnded = false;

  /** @param {Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    canvas.frame.addEventListener("pointerdown", (press) => this.#pressNode(press));
  }

  /** @param {PointerEvent} press */
  #pressNode(press) {
    const { editor, spots, drawing } = this.canvas;
    const spot = spots[drawing.nodeAt(press) - 1];
    if (!editor?.file.editable || !spot?.parent || drawing.viewport.isFar) return;
    const ids = editor.selection.includes(spot.id) ? editor.selection : [spot.id];
    const label = ids.length > 1 ? `${ids.length} nodes` : titleOf(spot.node);
    const fits = (/** @type {number} */ target) => canMove(editor.document, ids, target);
    this.#follow(press, label, fits, ({ target, where }) =>
      editor.apply((document) => move(document, ids, target, where)),
    );
  }

  /**
   * @param {PointerEvent} press
   * @param {Offer} offer
   */
  pressOffer(press, offer) {
    const { editor } = this.canvas;
    if (editor)
      this.#follow(
        press,
        offer.name,
        () => true,
        (drop) => pick(editor, offer, drop),
        !offer.node,
      );
  }

  /**
   * @param {PointerEvent} pointer
   * @param {boolean} onto whether only the node counts, and not the side of it
   * @returns {Drop | undefined}
   */
  #dropAt(pointer, onto) {
    const { drawing, spots, frame } = this.canvas;
    const node = drawing.nodeAt(pointer) || drawing.nodeAt(pointer, SLACK);
    const [box, spot] = [drawing.boxOf(node), spots[node - 1]];
    if (!box || !frame.contains(document.elementFromPoint(pointer.clientX, pointer.clientY)))
      return undefined;
    const down = (drawing.viewport.pointAt(pointer).y - box.y) / box.height;
    const within =
      spot.kind.children !== "none" && (!spot.parent || (down > RIM && down < 1 - RIM));
    return { target: spot.id, where: onto || within ? "inside" : down < 0.5 ? "before" : "after" };
  }

  /** @param {Drop | undefined} drop */
  #show(drop) {
    const { drawing, numbers } = this.canvas;
    const box = drop && drawing.boxOf(numbers.get(drop.target) ?? 0);
    if (!box) return drawing.overlay.replaceChildren();
    const { x, y, width, height } = box;
    const line = { x, y: (drop.where === "before" ? y - 6 : y + height + 6) - 1, width, height: 2 };
    const ring = { x: x - 3, y: y - 3, width: width + 6, height: height + 6, rx: 9 };
    drawing.overlay.replaceChildren(
      svg("rect", { class: "drop", ...(drop.where === "inside" ? ring : line) }),
    );
  }

  /** @param {PointerEvent} pointer */
  #scroll({ clientX, clientY }) {
    const { left, right, top, bottom } = this.canvas.frame.getBoundingClientRect();
    if (clientX < left || clientX > right || clientY < top || clientY > bottom) return;
    /** @type {(at: number, low: number, high: number) => number} */
    const push = (at, low, high) =>
      EDGE_SPEED * (Number(at < low + EDGE_PIXELS) - Number(at > high - EDGE_PIXELS));
    const [across, down] = [push(clientX, left, right), push(clientY, top, bottom)];
    if (across || down) this.canvas.drawing.viewport.pan(across, down);
  }

  /**
   * @param {PointerEvent} press
   * @param {string} label
   * @param {(target: number) => boolean} fits
   * @param {(drop: Drop) => unknown} finish
   */
  #follow(press, label, fits, finish, onto = false) {
    if (press.button !== 0) return;
    const [ghost, listening] = [html("div", { class: "ghost" }), new AbortController()];
    const options = { signal: listening.signal, capture: true };
    let pointer = press;
    const place = () => {
      const drop = this.#dropAt(pointer, onto);
      return drop && fits(drop.target) ? drop : undefined;
    };
    const draw = () => {
      if (listening.signal.aborted) return;
      this.#scroll(pointer);
      const drop = place();
      const target = drop && this.canvas.editor?.document.spots.get(drop.target);
      this.#show(drop);
      ghost.textContent =
        drop && target ? `${label} ${onto ? "on" : drop.where} ${titleOf(target.node)}` : label;
      ghost.style.translate = `${pointer.clientX + 14}px ${pointer.clientY + 14}px`;
      requestAnimationFrame(draw);
    };
    const end = () => {
      listening.abort();
      this.justEnded = ghost.isConnected;
      setTimeout(() => (this.justEnded = false));
      ghost.remove();
      this.#show(undefined);
    };
    /** @param {PointerEvent} moved */
    const track = (moved) => {
      pointer = moved;
      if (
        ghost.isConnected ||
        Math.hypot(moved.clientX - press.clientX, moved.clientY - press.clientY) < START_PIXELS
      )
        return;
      document.body.append(ghost);
      draw();
    };
    const release = () => {
      const drop = ghost.isConnected && place();
      end();
      if (drop) finish(drop);
    };
    addEventListener("pointermove", track, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", end, options);
    addEventListener("keydown", ({ key }) => key === "Escape" && end(), options);
  }
}
