// Where each shown node goes: in columns from left to right, or in the rows of an indented list.
/** @import {Caption, Face} from "./caption.js" */
import { hierarchy, tree } from "d3-hierarchy";
import { cardFace, rowFace } from "./caption.js";

/** @typedef {{parent: number, children: number[]}} Branch Node `n` is at index `n - 1`. */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/**
 * @typedef {object} Place
 * @property {number} x of the node's left side
 * @property {number} y of its middle
 * @property {number} depth
 * @property {Face} face
 * @property {Caption} caption
 * @property {Place} [parent]
 * @property {boolean} [expanded] missing for a leaf
 */

const COLUMN_GAP = 36;
const [SIBLING_GAP, COUSIN_GAP] = [12, 20];
const [INDENT, ROW_GAP] = [24, 4];

/**
 * @param {Place} place
 * @returns {Box}
 */
export const boxOf = ({ x, y, face: { width, height } }) => ({
  x,
  y: y - height / 2,
  width,
  height,
});

/** @param {import("d3-hierarchy").HierarchyNode<Place>} root */
function inColumns(root) {
  /** @type {number[]} */
  const widths = [];
  for (const { depth, data } of root) widths[depth] = Math.max(widths[depth] ?? 0, data.face.width);
  const lefts = [0];
  widths.forEach((width, depth) => lefts.push(lefts[depth] + width + COLUMN_GAP));
  /** @type {import("d3-hierarchy").TreeLayout<Place>} */
  const layout = tree();
  layout.nodeSize([1, 1]).separation((a, b) => {
    const gap = a.parent === b.parent ? SIBLING_GAP : COUSIN_GAP;
    return (a.data.face.height + b.data.face.height) / 2 + gap;
  });
  for (const { data, depth, x } of layout(root)) [data.x, data.y] = [lefts[depth], Math.round(x)];
}

/** @param {Iterable<Place>} places */
function inRows(places) {
  let y = 0;
  for (const place of places) {
    [place.x, place.y] = [place.depth * INDENT, y];
    y += place.face.height + ROW_GAP;
  }
}

/**
 * @param {Branch[]} outline
 * @param {Set<number>} folded
 * @param {(node: number) => Caption} captionOf
 * @param {boolean} asList
 * @returns {Map<number, Place>} the nodes shown, each before its children
 */
export function layOut(outline, folded, captionOf, asList) {
  /** @type {Map<number, Place>} */
  const places = new Map();
  /** @type {Map<Place | undefined, Place[]>} */
  const below = new Map();
  const waiting = outline.length > 0 ? [1] : [];
  for (let node; (node = waiting.pop());) {
    const { children } = outline[node - 1];
    const [parent, caption] = [places.get(outline[node - 1].parent), captionOf(node)];
    const face = (asList ? rowFace : cardFace)(caption);
    const expanded = children.length > 0 ? !folded.has(node) : undefined;
    const place = {
      x: 0,
      y: 0,
      depth: parent ? parent.depth + 1 : 0,
      face,
      caption,
      parent,
      expanded,
    };
    places.set(node, place);
    below.set(place, []).get(parent)?.push(place);
    for (let index = children.length - 1; expanded && index >= 0; index--)
      waiting.push(children[index]);
  }
  const root = places.get(1);
  if (asList) inRows(places.values());
  else if (root) inColumns(hierarchy(root, (place) => below.get(place)));
  return places;
}

/**
 * The smallest box that holds the nodes.
 * @param {Iterable<Place>} places
 * @returns {Box}
 */
export function boundsOf(places) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const place of places) {
    const { x, y, width, height } = boxOf(place);
    [left, right] = [Math.min(left, x), Math.max(right, x + width)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y + height)];
  }
  if (left > right) return { x: 0, y: 0, width: 1, height: 1 };
  return { x: left, y: top, width: right - left, height: bottom - top };
}
