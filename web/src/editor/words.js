// The names that a file uses, for completion and for the try-out's panel.
/** @import {Field} from "./document/catalog.js" */
/** @import {Document} from "./document/document.js" */
/** @import {Value} from "./document/syntax.js" */
import { fieldsOf, get, itemsOf, textOf } from "./document/syntax.js";

export const KEYWORDS = ["and", "or", "not", "true", "false", "nil"];

/** The types whose text is no expression. */
const PLAIN = new Set([
  "text",
  "any",
  "boolean",
  "flag",
  "mapping",
  "args",
  "tree",
  "action",
  "callback",
  "node",
  "trees",
]);
/** Strings are matched so as to be passed over, and a call so as to be told from a key. */
const NAMES = /"[^"]*"|'[^']*'|\d[\w.]*|[$.:]?[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*\s*\(?/g;

/** @param {Field} field */
export const isComputed = ({ type, choices }) => !PLAIN.has(type) && !choices;

/** @param {Field} field */
export const isKey = ({ name, type }) => type === "text" && ["key", "list", "item"].includes(name);

/** @type {WeakMap<Document, {keys: Set<string>, events: Set<string>, leaves: Set<string>}>} */
const known = new WeakMap();

/** @param {Document} document */
function gather(document) {
  const words = { keys: new Set(), events: new Set(), leaves: new Set() };
  /** @type {(set: Set<string>, value: Value | undefined) => unknown} */
  const add = (set, value) => /^[^$]/.test(textOf(value) ?? "") && set.add(textOf(value) ?? "");

  /** @param {Value | undefined} operand */
  function read(operand) {
    for (const name of textOf(operand)?.match(NAMES) ?? []) {
      const key = /^(actor\.\w+|[A-Za-z_]\w*)[\w.]*\s*$/.exec(name)?.[1];
      if (key && key !== "all" && key !== "actor" && key !== "item" && !KEYWORDS.includes(key))
        words.keys.add(key);
    }
    if (operand?.text === "{") note(operand, document.catalog.kindOf(operand).fields);
  }

  /** @type {(holder: Value, fields: Field[]) => void} */
  function note(holder, fields) {
    for (const field of fields) {
      const value = get(holder, field.name);
      if (!value) continue;
      if (isKey(field)) add(words.keys, value);
      else if (field.name === "event") add(words.events, value);
      else if (field.type === "action" || field.type === "callback") add(words.leaves, value);
      else if (isComputed(field)) read(value);
    }
  }

  for (const { node, kind } of document.spots.values()) {
    add(words.leaves, node);
    note(node, kind.fields);
    for (const holder of [node, ...itemsOf(get(node, "modifiers"))])
      note(holder, document.catalog.modifierFields);
    for (const transition of itemsOf(get(node, "transitions"))) read(get(transition, "when"));
    for (const [key] of fieldsOf(get(node, "keys"))) words.keys.add(key);
  }
  return words;
}

/** @param {Document} document */
export function wordsOf(document) {
  const words = known.get(document) ?? gather(document);
  known.set(document, words);
  return words;
}
