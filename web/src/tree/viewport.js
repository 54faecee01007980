// The part of a drawing that is in view. d3-zoom takes the user's drags, wheel and pinches.
/** @import {Box} from "./layout.js" */
import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";

const [MIN_SCALE, MAX_SCALE] = [0.0001, 2.5];
/** Below this, words cannot be read. */
const FAR_SCALE = 0.35;
const MARGIN = 20;
const DRAG_PIXELS = 4;

/** @param {WheelEvent} turn */
const pixelsOf = ({ deltaMode }) => (deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);

export class Viewport {
  /** @type {Box} All of the drawing. */
  bounds = { x: 0, y: 0, width: 1, height: 1 };
  /** Whether the wheel scrolls, as in a list, and zooms only with Ctrl. */
  scrolls = false;
  /** @type {import("d3-zoom").ZoomBehavior<HTMLElement, unknown>} */
  #zoom = zoom();
  #frame;

  /**
   * @param {HTMLElement} frame
   * @param {(byUser: boolean) => void} moved
   * @param {(press: Event) => boolean} pans whether a press may begin a drag of the view
   */
  constructor(frame, moved, pans) {
    this.#frame = frame;
    this.#zoom
      .scaleExtent([MIN_SCALE, MAX_SCALE])
      .clickDistance(DRAG_PIXELS)
      .wheelDelta((turn) => (-turn.deltaY * pixelsOf(turn)) / (turn.ctrlKey ? 100 : 400))
      .filter((event) => {
        if (event.type === "wheel") return event.ctrlKey || !this.scrolls;
        return event.button === 1 || (!event.button && pans(event));
      })
      .constrain((to) => (this.#across(to.k) > to.k ? this.#centred(to) : to))
      .on("zoom", ({ sourceEvent }) => moved(Boolean(sourceEvent)));
    select(frame).call(this.#zoom).on("dblclick.zoom", null);
    /** @param {WheelEvent} turn */
    const scroll = (turn) => {
      if (!this.scrolls || turn.ctrlKey) return;
      turn.preventDefault();
      this.pan(-turn.deltaX * pixelsOf(turn), -turn.deltaY * pixelsOf(turn));
      moved(true);
    };
    frame.addEventListener("wheel", scroll, { passive: false });
  }

  get scale() {
    return zoomTransform(this.#frame).k;
  }

  get isFar() {
    return this.scale < FAR_SCALE;
  }

  /**
   * A tree is far taller than wide, so from afar it is squeezed across only as much as it must be.
   * @param {number} scale
   */
  #across(scale) {
    const whole = (this.#frame.clientWidth - 2 * MARGIN) / this.bounds.width;
    return Math.max(scale, Math.min(FAR_SCALE, whole));
  }

  /** @param {{y: number, k: number}} transform */
  #centred({ y, k }, across = k) {
    const x = this.#frame.clientWidth / 2 - (this.bounds.x + this.bounds.width / 2) * across;
    return zoomIdentity.translate(x, y).scale(k);
  }

  /** From the drawing's units to the frame's pixels. */
  get matrix() {
    const at = zoomTransform(this.#frame);
    const across = this.#across(at.k);
    const { x } = across > at.k ? this.#centred(at, across) : at;
    return new DOMMatrix([across, 0, 0, at.k, x, at.y]);
  }

  /** @returns {Box} the part of the drawing that is in view */
  visible() {
    const [{ a, d, e, f }, { clientWidth, clientHeight }] = [this.matrix, this.#frame];
    return { x: -e / a, y: -f / d, width: clientWidth / a, height: clientHeight / d };
  }

  /**
   * The point of the drawing that is under the pointer.
   * @param {{clientX: number, clientY: number}} pointer
   */
  pointAt({ clientX, clientY }) {
    const { left, top } = this.#frame.getBoundingClientRect();
    return this.matrix.inverse().transformPoint({ x: clientX - left, y: clientY - top });
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  #place(x, y, scale) {
    select(this.#frame).call(this.#zoom.transform, zoomIdentity.translate(x, y).scale(scale));
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const { x, y, k } = zoomTransform(this.#frame);
    this.#place(x + right, y + down, k);
  }

  /** @param {number} factor */
  zoom(factor) {
    select(this.#frame).call(this.#zoom.scaleBy, factor);
  }

  /**
   * Comes near enough to read, keeping what is under the pointer there.
   * @param {{clientX: number, clientY: number}} pointer
   */
  approach(pointer) {
    const [{ x, y }, { left, top }] = [this.pointAt(pointer), this.#frame.getBoundingClientRect()];
    this.#place(pointer.clientX - left - x, pointer.clientY - top - y, 1);
  }

  /**
   * Shows the whole drawing, or, if that would take a scale below `least`, its root.
   * @param {number} [least]
   */
  fit(least = MIN_SCALE) {
    const [{ clientWidth: width, clientHeight: height }, box] = [this.#frame, this.bounds];
    const whole = Math.min((width - 2 * MARGIN) / box.width, (height - 2 * MARGIN) / box.height);
    const scale = Math.max(Math.min(whole, 1), least);
    const left = this.scrolls ? MARGIN : Math.max((width - box.width * scale) / 2, MARGIN);
    const middle = box.height * scale > height ? 0 : box.y + box.height / 2;
    const y = this.scrolls ? MARGIN - box.y * scale : height / 2 - middle * scale;
    this.#place(left - box.x * scale, y, scale);
  }

  /**
   * Moves no further than it takes to bring each box into view in turn, so the last always is.
   * @param {Box[]} boxes
   * @param {boolean} legibly whether to come nearer if the words are too small to read
   */
  reveal(boxes, legibly) {
    const { clientWidth: width, clientHeight: height } = this.#frame;
    const from = zoomTransform(this.#frame);
    const scale = legibly && from.k < 0.7 ? 1 : from.k;
    /** @type {(offset: number, start: number, size: number, room: number) => number} */
    const slide = (offset, start, size, room) =>
      Math.max(Math.min(offset, room - MARGIN - (start + size) * scale), MARGIN - start * scale);
    let { x, y } = from;
    for (const box of boxes) {
      if (scale !== from.k) [x, y] = [MARGIN, height / 2 - (box.y + box.height / 2) * scale];
      [x, y] = [slide(x, box.x, box.width, width), slide(y, box.y, box.height, height)];
    }
    if (x !== from.x || y !== from.y || scale !== from.k) this.#place(x, y, scale);
  }
}
