// One node of the drawn tree, seen from near enough to read.
/** @import {Place} from "./layout.js" */
import { setText, svg } from "../dom.js";
import { widthOf } from "./caption.js";

/**
 * @typedef {object} Look What may change on a card without moving any.
 * @property {string} status gives the sign, `#mark-STATUS`, and the class of the card and its edge
 * @property {boolean} [stale] faded, with the class `stale` in place of the status
 * @property {boolean} [selected]
 * @property {string} [classes] more of them; `breaks` shows a breakpoint
 * @property {string} [words] for a screen reader, after the name; the status by default
 * @property {number} [order] a small number on the top edge
 * @property {string} [badge] a few letters on the top right corner
 */

const BADGE_HEIGHT = 16;

export class Card {
  #look = "";
  #shape = svg("use", { x: 8, y: -8, width: 16, height: 16, class: "mark" });
  #order = svg("text", { class: "order" });
  #badge = svg("g", { class: "badge" });
  #place;
  #asRow;

  /**
   * @param {number} node
   * @param {Place} place
   * @param {string} id
   * @param {boolean} asRow
   */
  constructor(node, place, id, asRow) {
    const { x, y, depth, expanded, caption, face } = place;
    const { width, height, lines } = face;
    const [top, ring] = [-height / 2, asRow ? 2 : 4];
    this.#place = place;
    this.#asRow = asRow;
    this.#order.setAttribute("x", "16");
    this.#order.setAttribute("y", String(top + 3));
    this.element = svg(
      "g",
      { id, role: "treeitem", "data-node": node, "aria-level": depth + 1 },
      svg("title", {}, caption.title ?? caption.name),
      svg("rect", {
        x: -ring,
        y: top - ring,
        width: width + 2 * ring,
        height: height + 2 * ring,
        rx: 7 + ring,
        class: "ring",
      }),
      svg("rect", { y: top, width, height, rx: 7, class: "body" }),
      this.#shape,
      ...lines.map(({ text, role, x, y }) => svg("text", { x, y, class: role }, text)),
      this.#order,
      this.#badge,
      svg("path", { d: `M0 ${asRow ? -7 : top - 6}l7 7-7 7-7-7z`, class: "breakpoint" }),
    );
    this.element.setAttribute("transform", `translate(${x} ${y})`);
    if (expanded === undefined) return;
    this.element.setAttribute("aria-expanded", String(expanded));
    const sign = svg("text", { x: width, y: 4 }, expanded ? "−" : "+");
    this.element.append(svg("g", { class: "toggle" }, svg("circle", { cx: width, r: 8 }), sign));
  }

  /** @param {string} text */
  #paintBadge(text) {
    if (text === this.#badge.textContent) return;
    if (!text) return this.#badge.replaceChildren();
    const { face } = this.#place;
    const [width, height] = [widthOf(text, "badge") + 12, BADGE_HEIGHT];
    const x = this.#asRow ? face.width + 12 : Math.max(face.width - width - 10, 28);
    const y = (this.#asRow ? 0 : -face.height / 2 - 2) - height / 2;
    this.#badge.replaceChildren(
      svg("rect", { x, y, width, height, rx: height / 2 }),
      svg("text", { x: x + width / 2, y: y + 12 }, text),
    );
  }

  /**
   * Touches the document only if something has changed, which is what keeps a large tree quick.
   * @param {Look} look
   */
  paint({ status, stale, selected = false, classes = "", words = status, order, badge = "" }) {
    const look = [status, stale, selected, classes, words, order, badge].join();
    if (look === this.#look) return;
    this.#look = look;
    this.element.setAttribute("class", `node ${stale ? "stale" : status} ${classes}`.trim());
    this.element.setAttribute("aria-label", `${this.#place.caption.name}, ${words}`);
    this.element.setAttribute("aria-selected", String(selected));
    this.#shape.setAttribute("href", `#mark-${status}`);
    setText(this.#order, String((!this.#asRow && order) || ""));
    this.#paintBadge(badge);
  }
}
