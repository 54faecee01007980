// A timeline as stretches in which the agent did one thing, and the frames that are worth a sign.
/** @import {Frame} from "../types.js" */
/** @import {Timeline} from "./timeline.js" */
import { errorOf, isTick, leafOf } from "./timeline.js";

/** @typedef {{label: string, path: string, from: number, hue: number}} Band It lasts until the next. */
/** @typedef {{sign: string, at: number, failed: boolean}} Sign */

const HUES = [210, 35, 140, 290, 60, 180, 350, 255, 95];

/**
 * @param {Frame} frame
 * @param {boolean} isFirst
 */
function signOf(frame, isFirst) {
  if (errorOf(frame)) return "!";
  return frame.hit
    ? "◆"
    : frame.outline && !isFirst && !frame.moved?.chosen
      ? "↻"
      : frame.gap
        ? "…"
        : "";
}

export class Bands {
  /** @type {Band[]} */
  bands = [];
  /** @type {Sign[]} */
  signs = [];
  /** @type {Map<string, number>} A leaf keeps its hue, so that bands too narrow for words still show a pattern. */
  #hues = new Map();
  #next = 0;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
  }

  /** @param {string} path */
  #hueFor(path) {
    if (!this.#hues.has(path)) this.#hues.set(path, this.#hues.size % HUES.length);
    const own = this.#hues.get(path) ?? 0;
    return HUES[HUES[own] === this.bands.at(-1)?.hue ? (own + 1) % HUES.length : own];
  }

  /** Takes in the frames that have come, and lets go of those that were dropped. */
  update() {
    const { first, last, frames, outlines } = this.timeline;
    for (let at = Math.max(this.#next, first); at <= last; at++) {
      const frame = frames[at - first];
      const { label = "", path = "" } = outlines[at - first][leafOf(frame.records) - 1] ?? {};
      if (isTick(frame) && path !== this.bands.at(-1)?.path) {
        this.bands.push({ label, path, from: at, hue: this.#hueFor(path) });
      }
      const sign = signOf(frame, at === first);
      if (sign) this.signs.push({ sign, at, failed: sign === "!" });
    }
    this.#next = last + 1;
    while (this.bands[1]?.from <= first) this.bands.shift();
    while (this.signs[0]?.at < first) this.signs.shift();
    return this;
  }

  /**
   * The position of the nearest error, or change of branch, before or after one.
   * @param {"error" | "change"} what
   * @param {number} position
   * @param {1 | -1} direction
   */
  nearest(what, position, direction) {
    const places =
      what === "change"
        ? this.bands.map(({ from }) => Math.max(from, this.timeline.first))
        : this.signs.flatMap(({ at, failed }) => (failed ? [at] : []));
    return (direction > 0 ? places : places.reverse()).find(
      (at) => (at - position) * direction > 0,
    );
  }
}
