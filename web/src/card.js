// One node of the drawn tree, seen from near enough to read.
/** @import {OutlineNode} from "./types.js" */
import { setText, svg } from "./dom.js";

/**
 * @typedef {object} Place
 * @property {number} x of the node's left side
 * @property {number} y of its middle
 * @property {number} depth
 * @property {Place} [parent]
 * @property {boolean} [expanded] missing for a leaf
 */

/** @typedef {{status: string, order?: number, stale: boolean, selected: boolean, breaks: boolean}} Look */

export const WIDTH = 184;
export const HEIGHT = 48;
const NAME_LETTERS = 19;
const DETAIL_LETTERS = 26;

/**
 * @param {string} text
 * @param {number} length
 */
function shorten(text, length) {
  const letters = [...text.slice(0, 2 * length + 2)];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

/**
 * Its name, and beneath that whatever the name leaves out.
 * @param {OutlineNode} node
 */
function caption(node) {
  const kind = node.type ?? node.kind;
  const head = node.settings ? `${kind}(${node.settings})` : kind;
  const unnamed = node.settings && head.length > NAME_LETTERS ? [node.settings, kind] : [head];
  const modifiers = node.modifiers.map(({ text }) => text).join("");
  const lines = [...(node.label === head ? unnamed : [node.label, head]), modifiers].filter(
    Boolean,
  );
  return lines.map((line, index) => {
    const y = 4.5 + 13 * (index - (lines.length - 1) / 2);
    const text = shorten(line, index === 0 ? NAME_LETTERS : DETAIL_LETTERS);
    return svg("text", { x: 31, y, class: index === 0 ? "name" : "detail" }, text);
  });
}

export class Card {
  #look = "";
  /** @type {Place | undefined} */
  #place;

  /**
   * @param {OutlineNode} node
   * @param {number} number
   */
  constructor(node, number) {
    this.label = node.label;
    this.shape = svg("use", { x: 9, y: -8, width: 16, height: 16, class: "mark" });
    this.order = svg("text", { x: WIDTH - 7, y: -13, class: "order" });
    this.sign = svg("text", { x: WIDTH, y: 4 });
    this.element = svg(
      "g",
      { id: `node-${number}`, role: "treeitem", "data-node": number },
      svg("title", {}, node.text),
      svg("rect", {
        x: -4,
        y: -HEIGHT / 2 - 4,
        width: WIDTH + 8,
        height: HEIGHT + 8,
        rx: 11,
        class: "ring",
      }),
      svg("rect", { y: -HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: 7, class: "body" }),
      this.shape,
      ...caption(node),
      this.order,
      svg("path", { d: `M0 ${-HEIGHT / 2 - 7}l8 8-8 8-8-8z`, class: "breakpoint" }),
    );
    if (node.children.length === 0) return;
    const knob = svg("circle", { cx: WIDTH, r: 9 });
    this.element.append(svg("g", { class: "toggle" }, knob, this.sign));
  }

  /** @param {Place} place */
  place(place) {
    if (place === this.#place) return;
    this.#place = place;
    const { x, y, depth, expanded } = place;
    this.element.setAttribute("transform", `translate(${x} ${y})`);
    this.element.setAttribute("aria-level", String(depth + 1));
    if (expanded !== undefined) this.element.setAttribute("aria-expanded", String(expanded));
    setText(this.sign, expanded ? "−" : "+");
  }

  /**
   * Touches the document only if something has changed, which is what keeps a large tree quick.
   * @param {Look} look
   */
  paint({ status, order, stale, selected, breaks }) {
    const classes = `${stale ? "stale" : status}${breaks ? " breaks" : ""}`;
    const look = `${classes} ${status} ${order} ${selected}`;
    if (look === this.#look) return;
    this.#look = look;
    const words = stale && status !== "waiting" ? `not visited, last ${status}` : status;
    this.element.setAttribute("class", `node ${classes}`);
    this.element.setAttribute("aria-label", `${this.label}, ${words}`);
    this.element.setAttribute("aria-selected", String(selected));
    this.shape.setAttribute("href", `#mark-${status}`);
    setText(this.order, String(order ?? ""));
  }
}
