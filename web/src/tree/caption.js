// The words on a card, and the size that they need.
/** @import {OutlineNode} from "../types.js" */

/**
 * @typedef {object} Caption
 * @property {string} name wrapped, so that all of it shows
 * @property {string[]} details each in at most two lines
 * @property {string} [title] what the pointer shows when it rests on the card
 */

/** @typedef {{text: string, role: "name" | "detail", x: number, y: number}} Line */
/** @typedef {{width: number, height: number, lines: Line[]}} Face Its y counts from the middle. */

const FONTS = { name: "600 13px", detail: "12px", badge: "600 12px" };
const LINE_HEIGHT = 15;
const [LEFT, RIGHT, ABOVE, GAP] = [28, 14, 7, 10];
const ROW_HEIGHT = 22;
const WRAP_AT = { name: 250, detail: 190, row: 420 };
/** Only a name that is a whole paragraph is cut. */
const MOST_LINES = { name: 8, detail: 2 };
const MOST_REMEMBERED = 20_000;

/** @type {CanvasRenderingContext2D | null | undefined} */
let pen;
let family = "";
/** @type {Map<string, number>} */
const widths = new Map();

/**
 * @param {string} text
 * @param {keyof FONTS} role
 */
export function widthOf(text, role) {
  const known = widths.get(role + text);
  if (known !== undefined) return known;
  pen ??= document.createElement("canvas").getContext("2d");
  family ||= getComputedStyle(document.body).fontFamily;
  if (!pen) return text.length * 8;
  if (widths.size > MOST_REMEMBERED) widths.clear();
  pen.font = `${FONTS[role]} ${family}`;
  const width = Math.ceil(pen.measureText(text).width);
  widths.set(role + text, width);
  return width;
}

/**
 * How much of the text fits: up to the end of a word if it can, also inside camelCase.
 * @param {string} text
 * @param {Line["role"]} role
 * @param {number} room
 */
function firstLine(text, role, room) {
  const letters = [...text.slice(0, room)];
  if (text.length <= room && widthOf(text, role) <= room) return text;
  let [fits, overflows] = [1, letters.length];
  while (overflows - fits > 1) {
    const middle = (fits + overflows) >> 1;
    if (widthOf(letters.slice(0, middle).join(""), role) <= room) fits = middle;
    else overflows = middle;
  }
  const line = letters.slice(0, fits).join("");
  const words = line.match(/^.{6,}[ ,()]/u) ?? line.match(/^.{6,}([_/.-]|\p{Ll}(?=\p{Lu}))/u);
  return words?.[0] ?? line;
}

/**
 * @param {string} text
 * @param {Line["role"]} role
 * @param {number} room
 * @param {number} most lines
 */
function wrap(text, role, room, most) {
  const lines = [];
  let rest = text;
  while (rest && lines.length < most) {
    const line = firstLine(rest, role, room);
    rest = rest.slice(line.length).trimStart();
    lines.push(line.trimEnd() + (rest && lines.length === most - 1 ? "…" : ""));
  }
  return lines.map((line) => ({ text: line, role }));
}

/**
 * A card, with the details beneath the name.
 * @param {Caption} caption
 * @returns {Face}
 */
export function cardFace({ name, details }) {
  const names = wrap(name, "name", WRAP_AT.name, MOST_LINES.name);
  const room = Math.max(WRAP_AT.detail, ...names.map(({ text }) => widthOf(text, "name")));
  const all = [
    ...names,
    ...details.flatMap((text) => wrap(text, "detail", room, MOST_LINES.detail)),
  ];
  const widest = Math.max(30, ...all.map(({ text, role }) => widthOf(text, role)));
  const top = 4.5 - (LINE_HEIGHT * (all.length - 1)) / 2;
  return {
    width: LEFT + widest + RIGHT,
    height: LINE_HEIGHT * Math.max(all.length, 1) + 2 * ABOVE,
    lines: all.map((line, index) => ({ ...line, x: LEFT, y: top + LINE_HEIGHT * index })),
  };
}

/**
 * A row of the indented list, with the details beside the name.
 * @param {Caption} caption
 * @returns {Face}
 */
export function rowFace({ name, details }) {
  const parts = [
    ...wrap(name, "name", 2 * WRAP_AT.row, 1),
    ...wrap(details.join(" "), "detail", WRAP_AT.row, 1),
  ];
  let x = LEFT;
  const lines = parts.map((part) => {
    const line = { ...part, x, y: 4.5 };
    x += widthOf(part.text, part.role) + GAP;
    return line;
  });
  return { width: x - GAP + RIGHT, height: ROW_HEIGHT, lines };
}

/**
 * A node's name, and beneath that whatever the name leaves out.
 * @param {Pick<OutlineNode, "kind" | "type" | "label" | "text" | "settings" | "modifiers">} node
 * @returns {Caption}
 */
export function captionOf({ kind, type = kind, label, text, settings, modifiers }) {
  const head = settings ? `${type}(${settings})` : type;
  const isLong = head.length > 28;
  const lines = label !== head ? [label, head] : isLong && settings ? [type, settings] : [head];
  const details = [...lines.slice(1), modifiers.map((modifier) => modifier.text).join("")];
  return { name: lines[0], details: details.filter(Boolean), title: text };
}
