// Between what is typed in a field and the value in the file. An empty field has no value.
/** @import {Value} from "../document/syntax.js" */
/** @import {Editor} from "../editor.js" */
import { operandText } from "../captions.js";
import { copy, fieldsOf, isList, make, parse, textOf } from "../document/syntax.js";
import { inline } from "../document/writer.js";
import { KEYWORDS, wordsOf } from "../words.js";

const NUMBER = String.raw`-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`;
const RANGE = new RegExp(String.raw`^\[?(${NUMBER})\s*(?:to|,)\s*(${NUMBER})\]?$`);

/** @param {string} text */
function asJson(text) {
  try {
    return copy(parse(text).value);
  } catch {
    return undefined;
  }
}

/**
 * It keeps its spelling, since Lua tells 2.0 from 2.
 * @param {string} text
 */
const asNumber = (text) =>
  new RegExp(`^${NUMBER}$`).test(text) ? (asJson(text) ?? make(Number(text))) : undefined;

/** @typedef {{show(value: Value): string, read(text: string): Value}} Codec */

/** @type {Codec} */
export const TEXT = { show: (value) => textOf(value) ?? inline(value), read: make };

/** @type {Codec} Any value. Words need no quotes, unless they would be taken for something else. */
export const DATA = {
  show(value) {
    const text = textOf(value);
    return text && text === text.trim() && !text.includes("\n") && !asJson(text) && !asNumber(text)
      ? text
      : inline(value);
  },
  read: (text) => asNumber(text) ?? asJson(text) ?? make(text),
};

/** @type {Codec} A number, a range such as "1 to 2", or an expression. */
export const AMOUNT = {
  show: (value) => (isList(value) ? operandText(value) : TEXT.show(value)),
  read(text) {
    const range = RANGE.exec(text);
    return range ? make([Number(range[1]), Number(range[2])]) : (asNumber(text) ?? make(text));
  },
};

/**
 * The engine judges the expression. A parameter stands in it as a key of the same length.
 * @param {Editor} editor
 * @param {string} text
 * @param {boolean} item whether it is a score, which may read `item`
 */
export async function checkExpression({ file }, text, item) {
  if (!text.trim() || RANGE.test(text.trim())) return undefined;
  const source = text.replace(/\$(?=[A-Za-z_])/g, "_");
  const { message, column = 1 } = await file.ask("expression", { source, item });
  // The engine counts bytes.
  const before = new TextDecoder().decode(new TextEncoder().encode(text).slice(0, column - 1));
  return message ? { message, at: before.length } : undefined;
}

/** @type {(labels: Iterable<string>, detail?: string) => {label: string, detail?: string}[]} */
export const completions = (labels, detail) =>
  [...new Set(labels)].map((label) => ({ label, detail }));

/** @param {Editor} editor */
export const paramWords = ({ document, tree }) =>
  completions(
    fieldsOf(document.paramsOf(tree)).map(([name]) => `$${name}`),
    "parameter",
  );

/** @param {Editor} editor */
export const keyWords = (editor) => [
  ...completions([...wordsOf(editor.document).keys, ...editor.file.game.keys], "key"),
  ...paramWords(editor),
];

/** @param {Editor} editor */
export const leafWords = (editor) => [
  ...completions([...editor.file.catalog.leaves.keys(), ...wordsOf(editor.document).leaves]),
  ...paramWords(editor),
];

/**
 * @param {Editor} editor
 * @param {boolean} [item] whether it is a score, which may read `item`
 */
export const expressionWords = (editor, item) => [
  ...completions(item ? ["item"] : [], "of the list"),
  ...keyWords(editor),
  ...editor.file.catalog.tables.functions.map((label) => ({
    label,
    detail: "function",
    apply: `${label}(`,
    boost: -1,
  })),
  ...KEYWORDS.map((label) => ({ label, boost: -2 })),
];
