// One version of a tree file, and where each of its nodes is.
/** @import {Catalog, Kind} from "./catalog.js" */
/** @import {Path, Source, Value} from "./syntax.js" */
import { fieldsOf, get, isObject, itemsOf, parse, textOf, update } from "./syntax.js";
import { write } from "./writer.js";

/**
 * @typedef {object} Spot A node in its place.
 * @property {number} id
 * @property {number} rank in the order of reading
 * @property {Value} node
 * @property {Kind} kind
 * @property {Path} path
 * @property {string | null} tree the named tree that it is in; null for the file's root
 * @property {Spot | undefined} parent
 * @property {Spot[]} children then the nodes that its fields hold
 * @property {Value} [state] the state of a machine that it is
 * @property {string} [field] the field that holds it, if it is no child
 */

/** An edit that cannot be made. Its message is for the user. */
export class Refusal extends Error {}

/** @param {Value} node */
export const titleOf = (node) =>
  textOf(node) ??
  ["name", "tree"].map((key) => textOf(get(node, key))).find((text) => text !== undefined) ??
  (get(node, "type") && (get(node, "child") || get(node, "children"))
    ? undefined
    : textOf(get(node, "leaf"))) ??
  textOf(get(node, "type")) ??
  "leaf";

/**
 * How the server names a node, as in RFC 6901.
 * @param {Path} path
 */
export const pointerOf = (path) =>
  path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

/**
 * @param {Value} node
 * @returns {Path[]}
 */
function childPaths(node) {
  if (get(node, "states"))
    return itemsOf(get(node, "states")).map((_, index) => ["states", index, "node"]);
  if (get(node, "children"))
    return itemsOf(get(node, "children")).map((_, index) => ["children", index]);
  return [["child"]];
}

export class Document {
  /** @type {Map<number, Spot>} */
  spots = new Map();
  /** @type {Map<string | null, Spot>} */
  roots = new Map();
  /** @type {string | undefined} */
  #text;
  /** @type {Map<string, Spot> | undefined} */
  #byPointer;

  /**
   * @param {Source} source
   * @param {Catalog} catalog
   */
  constructor(source, catalog) {
    this.source = source;
    this.value = source.value;
    this.catalog = catalog;
    this.holders = catalog.modifierFields.filter(({ type }) => type === "node");
    const root = get(this.value, "root");
    if (root) this.roots.set(null, this.#note(root, ["root"], null, undefined));
    for (const [name, tree] of fieldsOf(get(this.value, "trees"))) {
      const inner = get(tree, "root");
      const path = inner ? ["trees", name, "root"] : ["trees", name];
      this.roots.set(name, this.#note(inner ?? tree, path, name, undefined));
    }
  }

  /**
   * @param {string} text
   * @param {Catalog} catalog
   */
  static read(text, catalog) {
    const source = parse(text);
    if (!isObject(source.value)) throw new SyntaxError("a tree file is an object");
    return new Document(source, catalog);
  }

  /**
   * @param {Value} node
   * @param {Path} path
   * @param {string | null} tree
   * @param {Spot | undefined} parent
   */
  #note(node, path, tree, parent) {
    const kind = this.catalog.kindOf(node);
    /** @type {Spot} */
    const spot = {
      id: node.id,
      rank: this.spots.size,
      node,
      kind,
      path,
      tree,
      parent,
      children: [],
    };
    this.spots.set(spot.id, spot);
    if (!isObject(node)) return spot;
    /** @type {(steps: Path, extra: Partial<Spot>) => unknown} */
    const visit = (steps, extra) => {
      const child = get(node, ...steps);
      return (
        child &&
        spot.children.push(Object.assign(this.#note(child, [...path, ...steps], tree, spot), extra))
      );
    };
    for (const steps of childPaths(node))
      visit(steps, steps[0] === "states" ? { state: get(node, "states", steps[1]) } : {});
    for (const { name } of kind.fields.filter(({ type }) => type === "trees"))
      for (const [key] of fieldsOf(get(node, name))) visit([name, key], { field: key });
    for (const { name } of this.holders) {
      visit([name], { field: name });
      itemsOf(get(node, "modifiers")).forEach((_, at) =>
        visit(["modifiers", at, name], { field: name }),
      );
    }
    return spot;
  }

  get text() {
    return (this.#text ??= write(this.source));
  }

  /** @param {number} id */
  spot(id) {
    const spot = this.spots.get(id);
    if (!spot) throw new Refusal("That node is no longer there.");
    return spot;
  }

  /** @param {string} pointer */
  at(pointer) {
    this.#byPointer ??= new Map(
      [...this.spots.values()].map((spot) => [pointerOf(spot.path), spot]),
    );
    return this.#byPointer.get(pointer);
  }

  /**
   * These nodes in the order of reading, without those that lie below another of them.
   * @param {number[]} ids
   */
  outermost(ids) {
    const chosen = new Set(ids);
    /** @type {(spot: Spot | undefined) => boolean} */
    const within = (spot) => spot !== undefined && (chosen.has(spot.id) || within(spot.parent));
    const spots = [...chosen].map((id) => this.spot(id)).filter((spot) => !within(spot.parent));
    return spots.sort((a, b) => a.rank - b.rank);
  }

  /** @param {string | null} tree */
  paramsOf(tree) {
    const entry = tree === null ? undefined : get(this.value, "trees", tree);
    return get(entry, "root") && get(entry, "params");
  }

  /** @param {Value} value */
  with(value) {
    return value === this.value ? this : new Document({ ...this.source, value }, this.catalog);
  }

  /**
   * @param {Path} path
   * @param {(old: Value) => Value} change
   */
  update(path, change) {
    return this.with(update(this.value, path, change));
  }
}
