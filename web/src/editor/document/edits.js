// The edits that change a tree's shape. Each returns the next version and what to select in it, or
// throws a Refusal.
/** @import {Document, Spot} from "./document.js" */
/** @import {Child} from "./node.js" */
/** @import {Value} from "./syntax.js" */
import { Refusal, titleOf } from "./document.js";
import { asOne, childrenOf, pruneTransitions, setField, withChildren, withKind } from "./node.js";
import {
  copy,
  get,
  isList,
  isObject,
  make,
  member,
  parse,
  put,
  update,
  withMembers,
} from "./syntax.js";
import { write } from "./writer.js";

/** @typedef {{document: Document, select?: number[]}} Change */
/** @typedef {"inside" | "before" | "after"} Where */

/** @param {Spot} spot */
const isChild = (spot) => spot.parent !== undefined && spot.field === undefined;

/** @param {Child[]} children */
const idsOf = (children) => children.map(({ node }) => node.id);

/**
 * @param {Spot} spot
 * @returns {Child}
 */
function childAt(spot) {
  const siblings = spot.parent ? childrenOf(spot.parent.node) : [];
  return siblings.find(({ node }) => node.id === spot.id) ?? { node: spot.node };
}

/**
 * Whether a node has room for another child.
 * @param {Spot} spot
 */
export const hasRoom = ({ kind, node }) =>
  kind.children !== "none" && (kind.children !== "one" || childrenOf(node).length === 0);

/**
 * Puts what `replace` makes of a node in its place. It takes and gives the whole file, and moves no
 * node that comes earlier, so several can be replaced from the last to the first.
 * @param {Document} document
 * @param {Value} file
 * @param {Spot} spot
 * @param {(old: Child) => Child[]} replace
 */
function splice({ catalog }, file, spot, replace) {
  if (spot.parent && isChild(spot)) {
    return update(file, spot.parent.path, (parent) => {
      const children = childrenOf(parent).flatMap((old) =>
        old.node.id === spot.id ? replace(old) : [old],
      );
      return withChildren(catalog, parent, children);
    });
  }
  const children = replace({ node: get(file, ...spot.path) ?? spot.node });
  if (children.length > 0 || !spot.field)
    return update(file, spot.path, () => asOne(catalog, children));
  return update(file, spot.path.slice(0, -1), (holder) => put(holder, spot.field ?? "", undefined));
}

/**
 * @param {Document} document
 * @param {Spot[]} spots in the order of reading
 */
function without(document, spots) {
  const file = spots.reduceRight(
    (file, spot) => splice(document, file, spot, () => []),
    document.value,
  );
  return document.with(file);
}

/**
 * @param {Document} document
 * @param {Spot[]} moved as they were
 */
function pruned(document, moved) {
  for (const machine of new Set(moved.map(({ state, parent }) => state && parent))) {
    const now = machine && document.spots.get(machine.id);
    if (machine && now)
      document = document.update(now.path, (node) => pruneTransitions(node, machine.node));
  }
  return document;
}

/**
 * Where there is no room, the nodes go after the target, in a new Sequencer if need be.
 * @param {Document} document
 * @param {number} target
 * @param {Where} where
 * @param {Child[]} children
 * @returns {Change}
 */
export function insert(document, target, where, children) {
  const spot = document.spot(target);
  if (where === "inside" && hasRoom(spot)) {
    const adopt = (/** @type {Value} */ node) =>
      withChildren(document.catalog, node, [...childrenOf(node), ...children]);
    return { document: document.update(spot.path, adopt), select: idsOf(children) };
  }
  if (where === "inside" && spot.kind.children === "one" && spot.children[0]) {
    const only = spot.children[0];
    return insert(document, only.id, only.kind.name === "Sequencer" ? "inside" : "after", children);
  }
  const file = splice(document, document.value, spot, (old) =>
    where === "before" ? [...children, old] : [old, ...children],
  );
  return { document: document.with(file), select: idsOf(children) };
}

/**
 * A root leaves an empty Sequencer.
 * @param {Document} document
 * @param {number[]} ids
 * @returns {Change}
 */
export function remove(document, ids) {
  const spots = document.outermost(ids);
  const next = pruned(without(document, spots), spots);
  const [{ parent, rank, tree }] = spots;
  const left = parent?.children.filter(({ id }) => next.spots.has(id)) ?? [];
  const near =
    left.find((spot) => spot.rank > rank) ?? left.at(-1) ?? parent ?? next.roots.get(tree);
  return { document: next, select: near && [near.id] };
}

/**
 * @param {Document} document
 * @param {number[]} ids
 * @param {number} target
 */
export const canMove = (document, ids, target) =>
  document.outermost(ids).every((spot) => spot.parent && !isBelow(document.spot(target), spot));

/**
 * @param {Spot | undefined} spot
 * @param {Spot} ancestor
 * @returns {boolean}
 */
const isBelow = (spot, ancestor) =>
  spot !== undefined && (spot === ancestor || isBelow(spot.parent, ancestor));

/**
 * @param {Document} document
 * @param {number[]} ids
 * @param {number} target
 * @param {Where} where
 * @returns {Change}
 */
export function move(document, ids, target, where) {
  if (!canMove(document, ids, target)) throw new Refusal("A branch cannot move into itself.");
  const spots = document.outermost(ids);
  const { document: next, select } = insert(
    without(document, spots),
    target,
    where,
    spots.map(childAt),
  );
  return { document: pruned(next, spots), select };
}

/**
 * Moves siblings one place: among the others, out of their parent, or into the sibling above.
 * @param {Document} document
 * @param {number[]} ids
 * @param {"up" | "down" | "out" | "in"} way
 * @returns {Change}
 */
export function nudge(document, ids, way) {
  const spots = document.outermost(ids);
  const [{ parent, rank }] = spots;
  if (!parent) throw new Refusal("The root stays where it is.");
  const others = parent.children.filter((spot) => isChild(spot) && !spots.includes(spot));
  const above = others.filter((spot) => spot.rank < rank).at(-1);
  const below = others.find((spot) => spot.rank > spots[spots.length - 1].rank);
  if (way === "up" && above) return move(document, ids, above.id, "before");
  if (way === "down" && below) return move(document, ids, below.id, "after");
  if (way === "out" && parent.parent) return move(document, ids, parent.id, "after");
  if (way === "in" && above && above.kind.children !== "none")
    return move(document, ids, above.id, "inside");
  if (way === "in") throw new Refusal("There is no node above it that takes children.");
  return { document };
}

/**
 * A parent reads its child's weight and priority, so they stay with the place.
 * @param {Document} document
 * @param {Value} from
 * @param {Value} to
 */
function handOver({ catalog }, from, to) {
  for (const { name, type } of catalog.modifierFields) {
    const value = get(from, name);
    if (!value || get(to, name) || (type !== "weight" && type !== "priority")) continue;
    [from, to] = [setField(catalog, from, name, undefined), setField(catalog, to, name, value)];
  }
  return [from, to];
}

/**
 * Siblings go into one new parent, and other nodes each into their own.
 * @param {Document} document
 * @param {number[]} ids
 * @param {Value} wrapper
 * @returns {Change}
 */
export function wrap(document, ids, wrapper) {
  const [{ catalog }, spots] = [document, document.outermost(ids)];
  if (catalog.kindOf(wrapper).children === "none")
    throw new Refusal(`${titleOf(wrapper)} takes no children.`);
  const together =
    spots.length > 1 && spots.every((spot) => isChild(spot) && spot.parent === spots[0].parent);
  /** @type {number[]} */
  const select = [];
  const rest = together ? spots.slice(1) : [];
  const smaller = without(document, rest);
  const file = (together ? [smaller.spot(spots[0].id)] : spots).reduceRight(
    (file, spot) =>
      splice(smaller, file, spot, (old) => {
        const [inner, outer] = together
          ? [old.node, copy(wrapper)]
          : handOver(document, old.node, copy(wrapper));
        select.unshift(outer.id);
        return [
          { ...old, node: withChildren(catalog, outer, [{ node: inner }, ...rest.map(childAt)]) },
        ];
      }),
    smaller.value,
  );
  return { document: pruned(document.with(file), rest), select };
}

/**
 * Puts each node's children in its place.
 * @param {Document} document
 * @param {number[]} ids
 * @returns {Change}
 */
export function unwrap(document, ids) {
  /** @type {number[]} */
  const select = [];
  const spots = document.outermost(ids);
  const file = spots.reduceRight((file, spot) => {
    const children = childrenOf(spot.node);
    if (children.length === 0)
      throw new Refusal(`${titleOf(spot.node)} has no children to put in its place.`);
    if (children.length > 1 && (!isChild(spot) || spot.parent?.kind.children === "one"))
      throw new Refusal(
        `Only one node fits here, and ${titleOf(spot.node)} has ${children.length} children.`,
      );
    select.unshift(...idsOf(children));
    return splice(document, file, spot, (old) =>
      children.length > 1
        ? children
        : [{ ...old, node: handOver(document, old.node, children[0].node)[1] }],
    );
  }, document.value);
  return { document: pruned(document.with(file), spots), select };
}

/**
 * @param {Document} document
 * @param {number[]} ids
 * @param {Value} model
 * @returns {Change}
 */
export function changeKind(document, ids, model) {
  const spots = ids.map((id) => document.spot(id)).sort((a, b) => b.rank - a.rank);
  const change = (/** @type {Value} */ node) => withKind(document.catalog, node, copy(model));
  return {
    document: document.with(
      spots.reduce((file, { path }) => update(file, path, change), document.value),
    ),
  };
}

/**
 * @param {Document} document
 * @param {number[]} ids
 * @returns {Change}
 */
export function duplicate(document, ids) {
  /** @type {number[]} */
  const select = [];
  const file = document.outermost(ids).reduceRight(
    (file, spot) =>
      splice(document, file, spot, (old) => {
        const twin = { node: copy(old.node), state: old.state && copy(old.state) };
        select.unshift(twin.node.id);
        return [old, twin];
      }),
    document.value,
  );
  return { document: document.with(file), select };
}

/**
 * The nodes as a file has them, so that a text editor takes them too.
 * @param {Document} document
 * @param {number[]} ids
 */
export function clipboardText(document, ids) {
  const nodes = document.outermost(ids).map(({ node }) => copy(node));
  const value =
    nodes.length === 1
      ? nodes[0]
      : withMembers(
          make([]),
          nodes.map((node) => member(node)),
        );
  return write({ before: "", value, after: "\n", unit: "  ", eol: "\n" });
}

/**
 * @param {string} text a node, a list of them, or a whole file
 * @returns {Child[]}
 */
export function fromClipboard(text) {
  const refusal = new Refusal(
    "The clipboard holds no nodes. Copy some in an editor's tab, or their JSON.",
  );
  let value;
  try {
    value = copy(parse(text).value);
  } catch {
    throw refusal;
  }
  const nodes = isList(value)
    ? value.members.map((item) => item.value)
    : [get(value, "root") ?? value];
  const isNode = (/** @type {Value} */ node) =>
    isObject(node) ? ["type", "leaf", "tree"].some((key) => get(node, key)) : node.text[0] === '"';
  if (nodes.length === 0 || !nodes.every(isNode)) throw refusal;
  return nodes.map((node) => ({ node }));
}
