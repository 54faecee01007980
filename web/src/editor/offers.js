// What the palette offers, and what picking one does.
/** @import {Modifier} from "./document/catalog.js" */
/** @import {Where} from "./document/edits.js" */
/** @import {Value} from "./document/syntax.js" */
/** @import {Editor} from "./editor.js" */
import { spoken } from "./captions.js";
import { changeKind, insert, wrap } from "./document/edits.js";
import { newNode, startingValue } from "./document/node.js";
import { set, withItem } from "./document/settings.js";
import { copy, fieldsOf, get, itemsOf, make, parse, put, textOf } from "./document/syntax.js";
import { wordsOf } from "./words.js";

/**
 * @typedef {object} Offer
 * @property {string} name
 * @property {string} group
 * @property {string} summary
 * @property {() => Value} [node]
 * @property {Modifier} [modifier]
 */

const GROUPS = new Map(
  Object.entries({ composite: "Composites", decorator: "Decorators", leaf: "Built-in leaves" }),
);

/**
 * The parameters of a named tree, in this file or an included one.
 * @param {Editor} editor
 * @param {string} tree
 */
export function paramsOf({ document, file }, tree) {
  const text = file.included.find(({ name }) => name === tree)?.params;
  return fieldsOf(document.paramsOf(tree) ?? (text ? parse(text).value : undefined));
}

/**
 * Only another use can tell which arguments a leaf takes.
 * @param {Editor} editor
 * @param {string} name
 */
function leafLike({ document }, name) {
  const isUse = (/** @type {{node: Value}} */ { node }) =>
    textOf(get(node, "leaf")) === name && get(node, "args");
  const args = get([...document.spots.values()].find(isUse)?.node, "args");
  return args ? put(make({ leaf: name }), "args", copy(args)) : make(name);
}

/**
 * @param {Editor} editor
 * @returns {Offer[]}
 */
function allOffers(editor) {
  const { document, file } = editor;
  const { tables, leaves } = file.catalog;
  const leafNames = new Set([
    ...leaves.keys(),
    ...(leaves.size > 0 ? [] : wordsOf(document).leaves),
  ]);
  const trees = [...document.roots.keys(), ...file.included.map(({ name }) => name)];
  const treeOffer = (/** @type {string} */ name) => ({
    name,
    group: "Named trees",
    summary: textOf(get(document.value, "trees", name, "comment")) ?? "",
    node: () => make({ tree: name }),
  });
  return [
    ...[...leafNames].sort().map((name) => ({
      name,
      group: leaves.size > 0 ? "The game's leaves" : "Leaves in this file",
      summary: leaves.get(name)?.summary ?? "",
      node: () => leafLike(editor, name),
    })),
    ...trees.flatMap((name) => (name === null || name === editor.tree ? [] : [treeOffer(name)])),
    ...[...GROUPS].flatMap(([family, group]) =>
      tables.kinds
        .filter((kind) => kind.family === family)
        .map((kind) => ({
          name: kind.name,
          group,
          summary: kind.summary,
          node: () => newNode(kind),
        })),
    ),
    ...tables.modifiers.map((modifier) => ({
      name: spoken(modifier.fields[0].name),
      group: "Modifiers",
      summary: modifier.summary,
      modifier,
    })),
  ];
}

/**
 * Those that suit the mode; with a query, the best match first.
 * @param {Editor} editor
 * @param {string} query
 * @returns {Offer[]}
 */
export function offersFor(editor, query) {
  const { mode, file } = editor;
  const offers = allOffers(editor).filter(({ node }) =>
    mode === "wrap"
      ? node && file.catalog.kindOf(node()).children !== "none"
      : node || mode !== "change",
  );
  const [typed, wanted] = [query.trim(), query.trim().toLowerCase()];
  if (!wanted) return offers;
  const rankOf = (/** @type {Offer} */ { name, summary }) => {
    const [lower, all] = [name.toLowerCase(), `${name} ${summary}`.toLowerCase()];
    const words = name.split(/[ _]|(?=[A-Z])/);
    const fits = [
      name === typed,
      lower === wanted,
      lower.startsWith(wanted),
      words.some((word) => word.toLowerCase().startsWith(wanted)),
      wanted.split(/\s+/).every((word) => all.includes(word)),
    ];
    return fits.indexOf(true);
  };
  const found = offers.filter((offer) => rankOf(offer) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
  if (mode === "wrap" || found.some(({ name }) => name === typed)) return found;
  const fresh = {
    name: typed,
    group: "New leaf",
    summary: "A leaf that the game has yet to define.",
    node: () => make(typed),
  };
  // In a sketch most words are new leaves, so "eat" comes before Repeater.
  const place = file.catalog.leaves.size > 0 ? -1 : found.findIndex((offer) => rankOf(offer) > 3);
  found.splice(place < 0 ? found.length : place, 0, fresh);
  return found;
}

/**
 * A second one of a kind goes into the node's list of modifiers.
 * @param {Editor} editor
 * @param {Modifier} modifier
 */
export function addModifier(editor, { fields: [{ name, type }] }) {
  const [start, node] = [startingValue(type), editor.cursor?.node];
  const list = get(node, "modifiers");
  const again = editor.selection.length === 1 && get(node, name);
  if (again) {
    const longer = withItem(list, itemsOf(list).length, make({ [name]: start ?? "true" }));
    editor.apply((document, ids) => set(document, ids, "modifiers", longer));
  } else if (start !== undefined) {
    editor.apply((document, ids) => set(document, ids, name, make(start)));
  } else {
    editor.offered = name;
  }
  editor.panel = "node";
  const held = type === "node" && editor.cursor?.children.at(-1);
  if (held) editor.select([held.id]);
  editor.workspace.focus(
    held || type === "flag"
      ? "#tree"
      : `${again ? ".listed:last-of-type " : ""}[data-field="${name}"]`,
  );
}

/**
 * @param {Editor} editor
 * @param {Offer} offer
 * @param {{target: number, where: Where}} [drop] if it was dragged to a place
 */
export function pick(editor, { node, modifier }, drop) {
  const { mode } = editor;
  editor.mode = "inside";
  if (modifier && drop) editor.select([drop.target]);
  if (modifier) return addModifier(editor, modifier);
  const done = editor.apply((document, ids) => {
    const value = node?.() ?? make("");
    if (drop) return insert(document, drop.target, drop.where, [{ node: value }]);
    if (mode === "wrap") return wrap(document, ids, value);
    if (mode === "change") return changeKind(document, ids, value);
    return insert(document, ids[ids.length - 1], mode, [{ node: value }]);
  });
  // The keyboard goes on in the first setting that the kind needs.
  const needs = (/** @type {NonNullable<Editor["cursor"]>} */ { kind, node }) =>
    kind.fields.find(
      ({ name, optional }) =>
        !optional &&
        !((name === "leaf" || name === "tree") && (textOf(node) || textOf(get(node, name)))),
    );
  const needed = done && editor.cursor && needs(editor.cursor);
  editor.panel = "node";
  editor.workspace.focus(needed ? `[data-field="${needed.name}"]` : "#tree");
}
