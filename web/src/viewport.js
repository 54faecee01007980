// Pans and zooms a drawing, by dragging, by the wheel, or as the tree view asks.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const MIN_SCALE = 0.0001;
/** Below this, words cannot be read. */
const FAR_SCALE = 0.35;
const NEAR_SCALE = 0.9;
const MAX_SCALE = 2.5;
const MARGIN = 20;
const DRAG_PIXELS = 4;

export class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the press that ended last was a drag, and so no click. */
  dragged = false;
  /** The drawing's width. */
  breadth = 1;

  /**
   * @param {HTMLElement} frame
   * @param {Element} scene
   * @param {() => void} moved
   */
  constructor(frame, scene, moved) {
    this.moved = moved;
    this.frame = frame;
    this.scene = scene;
    frame.addEventListener("pointerdown", (press) => this.#drag(press));
    frame.addEventListener("wheel", (turn) => this.#wheel(turn), { passive: false });
  }

  get isFar() {
    return this.scale < FAR_SCALE;
  }

  /**
   * A tree is far taller than wide, so from afar it is squeezed across only as much as it must be.
   * @param {number} scale
   */
  #across(scale) {
    return Math.max(
      scale,
      Math.min(FAR_SCALE, (this.frame.clientWidth - 2 * MARGIN) / this.breadth),
    );
  }

  /** @returns {Box} the part of the drawing that is in view */
  visible() {
    const [across, { x, y, scale, frame }] = [this.#across(this.scale), this];
    return {
      x: -x / across,
      y: -y / scale,
      width: frame.clientWidth / across,
      height: frame.clientHeight / scale,
    };
  }

  /** @param {PointerEvent} press */
  #drag(press) {
    if (press.button > 1) return;
    const [fromX, fromY] = [this.x, this.y];
    const ended = new AbortController();
    const { signal } = ended;
    this.dragged = false;
    /** @param {PointerEvent} move */
    const follow = (move) => {
      const [right, down] = [move.clientX - press.clientX, move.clientY - press.clientY];
      this.dragged ||= Math.hypot(right, down) > DRAG_PIXELS;
      if (this.dragged) this.#place(fromX + right, fromY + down, this.scale);
    };
    addEventListener("pointermove", follow, { signal });
    addEventListener("pointerup", () => ended.abort(), { signal });
    addEventListener("pointercancel", () => ended.abort(), { signal });
  }

  /** @param {WheelEvent} turn */
  #wheel(turn) {
    turn.preventDefault();
    const { left, top } = this.frame.getBoundingClientRect();
    const pixels = turn.deltaY * (turn.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.zoom(2 ** (-pixels / (turn.ctrlKey ? 100 : 400)), turn.clientX - left, turn.clientY - top);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} scale
   */
  #place(x, y, scale) {
    Object.assign(this, { x, y, scale });
    this.scene.setAttribute(
      "transform",
      `translate(${x} ${y}) scale(${this.#across(scale)} ${scale})`,
    );
    this.moved();
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.#place(this.x + right, this.y + down, this.scale);
  }

  /**
   * Keeps the point (x, y) of the frame where it is.
   * @param {number} factor
   */
  zoom(factor, x = this.frame.clientWidth / 2, y = this.frame.clientHeight / 2) {
    const scale = Math.min(Math.max(this.scale * factor, MIN_SCALE), MAX_SCALE);
    const [wider, taller] = [this.#across(scale) / this.#across(this.scale), scale / this.scale];
    this.#place(x - (x - this.x) * wider, y - (y - this.y) * taller, scale);
  }

  /** @param {MouseEvent} click */
  approach({ clientX, clientY }) {
    const { left, top } = this.frame.getBoundingClientRect();
    this.zoom(NEAR_SCALE / this.scale, clientX - left, clientY - top);
  }

  /**
   * Shows all of the box, or, if that would take less than `least`, its left and the row at y = 0.
   * @param {Box} box
   */
  fit(box, least = MIN_SCALE) {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const whole = Math.min(
      (width - 2 * MARGIN) / box.width,
      (height - 2 * MARGIN) / box.height,
      1.1,
    );
    const scale = Math.max(whole, least);
    const left = Math.max((width - box.width * this.#across(scale)) / 2, MARGIN);
    const middle = box.height * scale > height ? 0 : box.y + box.height / 2;
    this.#place(left - box.x * this.#across(scale), height / 2 - middle * scale, scale);
  }

  /**
   * Brings the box into view, large enough to read.
   * @param {Box} box
   */
  reveal(box) {
    const { clientWidth: width, clientHeight: height } = this.frame;
    const scale = this.scale < 0.5 ? NEAR_SCALE : this.scale;
    const [left, top] = [this.x + box.x * scale, this.y + box.y * scale];
    const fitsAcross = scale === this.scale && left >= 0 && left + box.width * scale <= width;
    const fitsDown = scale === this.scale && top >= 0 && top + box.height * scale <= height;
    const x = fitsAcross ? this.x : width / 2 - (box.x + box.width / 2) * scale;
    const y = fitsDown ? this.y : height / 2 - (box.y + box.height / 2) * scale;
    this.#place(x, y, scale);
  }
}
