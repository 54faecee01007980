// What each kind of node takes. The server derives it from the table of kinds.
/** @import {Value} from "./syntax.js" */
import { get, textOf } from "./syntax.js";

/**
 * @typedef {object} Field
 * @property {string} name in the file
 * @property {string} type one of the checks in lua/tickwood/base/arguments.lua
 * @property {boolean} [optional]
 * @property {string[]} [choices]
 * @property {string} [summary]
 */

/**
 * @typedef {object} Kind
 * @property {string} name
 * @property {string} family
 * @property {"none" | "one" | "any" | "states"} children
 * @property {string} summary
 * @property {Field[]} fields
 * @property {boolean} [bound] it is one of the game's functions
 */

/** @typedef {{name: string, summary: string, fields: Field[]}} Modifier */

/**
 * @typedef {object} Leaf One of the game's.
 * @property {string} name
 * @property {Kind["children"] | "optional"} children a Template may take some
 * @property {string} summary
 */

/**
 * @typedef {object} Tables
 * @property {Kind[]} kinds
 * @property {Modifier[]} modifiers
 * @property {Record<string, string>} aliases
 * @property {Leaf[]} leaves
 * @property {string[]} functions
 * @property {string[]} keyTypes
 */

/** @type {Field} */
const ARGS = { name: "args", type: "args", optional: true };
/** @type {Kind} */
const USE = {
  name: "tree",
  family: "tree",
  children: "none",
  summary: "",
  fields: [{ name: "tree", type: "tree" }, ARGS],
};
/** @type {Field[]} */
const LEAF_FIELDS = [{ name: "leaf", type: "action" }, ARGS];
/** A leaf from BehaviorTree.CPP has ports for arguments, and would ignore any others. */
const PORTED_FIELDS = [LEAF_FIELDS[0], { ...ARGS, name: "ports" }];

/** Only files that were imported have these. */
export const IMPORTED = ["ports", "input", "output", "title"];

export class Catalog {
  /** @param {Tables} tables */
  constructor(tables) {
    this.tables = tables;
    this.kinds = new Map(tables.kinds.map((kind) => [kind.name, kind]));
    this.leaves = new Map(tables.leaves.map((leaf) => [leaf.name, leaf]));
    this.modifierFields = tables.modifiers.flatMap((modifier) => modifier.fields);
    /** The fields that stay when a node changes its kind. */
    this.common = [
      "name",
      "comment",
      "keys",
      ...this.modifierFields.map(({ name }) => name),
      "modifiers",
    ];
  }

  /**
   * @param {Value} node
   * @returns {Kind} with the fields that this node may have
   */
  kindOf(node) {
    if (get(node, "tree")) return USE;
    const type = textOf(get(node, "type"));
    const kind = type === undefined ? undefined : this.kinds.get(this.tables.aliases[type] ?? type);
    if (kind) return kind.bound ? { ...kind, fields: LEAF_FIELDS } : kind;
    if (type !== undefined)
      return { name: type, family: "imported", children: "any", summary: "", fields: [ARGS] };
    const leaf = this.leaves.get(textOf(node) ?? textOf(get(node, "leaf")) ?? "");
    const held = get(node, "children") || get(node, "child") ? "any" : "none";
    const children = leaf?.children === "optional" ? "any" : (leaf?.children ?? held);
    const summary = leaf?.summary ?? "";
    const fields = get(node, "ports") ? PORTED_FIELDS : LEAF_FIELDS;
    return { name: "Action", family: "leaf", children, summary, fields, bound: true };
  }

  /**
   * The order in which a node's fields are written.
   * @param {Value} node
   */
  order(node) {
    const { bound, fields } = this.kindOf(node);
    const first = ["type", "tree", ...(bound ? ["leaf"] : []), "name", "comment"];
    const own = [...fields.map(({ name }) => name), ...IMPORTED];
    return [
      ...new Set([...first, ...own, ...this.common, "child", "children", "states", "transitions"]),
    ];
  }
}
