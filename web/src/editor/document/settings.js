// The edits that forms make: fields, a machine's states and transitions, and named trees.
/** @import {Document} from "./document.js" */
/** @import {Change} from "./edits.js" */
/** @import {Value} from "./syntax.js" */
import { Refusal } from "./document.js";
import { wrap } from "./edits.js";
import { STATE_ORDER, TRANSITION_ORDER, setField } from "./node.js";
import {
  fieldsOf,
  get,
  isList,
  isObject,
  itemsOf,
  make,
  member,
  put,
  renameKey,
  textOf,
  update,
  withMembers,
} from "./syntax.js";
import { inline } from "./writer.js";

const FILE_ORDER = ["$schema", "tickwood", "comment", "include", "keys", "root", "trees"];
const TREE_ORDER = ["comment", "params", "keys", "root"];

/**
 * Here and below, no value removes the field.
 * @param {Document} document
 * @param {number[]} ids
 * @param {string} key
 * @param {Value | undefined} value
 * @returns {Change}
 */
export function set(document, ids, key, value) {
  const change = (/** @type {Value} */ node) => setField(document.catalog, node, key, value);
  const file = ids.reduce(
    (file, id) => update(file, document.spot(id).path, change),
    document.value,
  );
  return { document: document.with(file) };
}

/**
 * @param {Document} document
 * @param {string} key
 * @param {Value | undefined} value
 * @returns {Change}
 */
export const setInFile = (document, key, value) => ({
  document: document.with(put(document.value, key, value, FILE_ORDER)),
});

/**
 * A list with one item changed, added at its end, or without a value removed. None if it is empty.
 * @param {Value | undefined} list
 * @param {number} index
 * @param {Value | undefined} value
 */
export function withItem(list, index, value) {
  list = list && isList(list) ? list : make([]);
  if (value && index < list.members.length) return update(list, [index], () => value);
  const members = value
    ? [...list.members, member(value)]
    : list.members.filter((_, at) => at !== index);
  return members.length > 0 ? withMembers(list, members) : undefined;
}

/**
 * @param {Value} list
 * @param {number} index which changes places with the one before it
 */
export function withEarlier(list, index) {
  const members = [...list.members];
  members.splice(index - 1, 2, members[index], members[index - 1]);
  return withMembers(list, members);
}

/**
 * @param {Value} transition
 * @param {string} key
 * @param {Value | undefined} value
 */
export const inTransition = (transition, key, value) =>
  put(transition, key, value, TRANSITION_ORDER);

/**
 * A new name is passed on to the transitions.
 * @param {Document} document
 * @param {number} id of the state's node
 * @param {string} key
 * @param {Value | undefined} value
 * @returns {Change}
 */
export function setInState(document, id, key, value) {
  const { path, parent, state } = document.spot(id);
  if (!parent || !state) throw new Refusal("That node is no longer a state.");
  let file = update(document.value, path.slice(0, -1), (old) => put(old, key, value, STATE_ORDER));
  if (key !== "name") return { document: document.with(file) };
  const [from, to] = [textOf(get(state, "name")), textOf(value)];
  if (!to || to === "*") throw new Refusal("A state needs a name, other than *.");
  if (parent.children.some((other) => other.id !== id && textOf(get(other.state, "name")) === to))
    throw new Refusal(`The machine already has a state "${to}".`);
  itemsOf(get(parent.node, "transitions")).forEach((transition, index) => {
    for (const end of ["from", "to"].filter((end) => from && textOf(get(transition, end)) === from))
      file = update(file, [...parent.path, "transitions", index, end], () => make(to));
  });
  return { document: document.with(file) };
}

/**
 * @param {Document} document
 * @param {string} name
 */
function expectFree(document, name) {
  if (name.trim() === "") throw new Refusal("A tree needs a name.");
  if (document.roots.has(name)) throw new Refusal(`There is already a tree "${name}".`);
}

/**
 * @param {Document} document
 * @param {string} name
 * @param {Value} [tree]
 * @returns {Change}
 */
export function addTree(document, name, tree = make({ type: "Sequencer" })) {
  expectFree(document, name);
  const trees = get(document.value, "trees");
  const next = setInFile(
    document,
    "trees",
    put(trees && isObject(trees) ? trees : make({}), name, tree),
  );
  return { ...next, select: [(get(tree, "root") ?? tree).id] };
}

/**
 * @param {Document} document
 * @param {string} name
 */
export const usesOf = (document, name) =>
  [...document.spots.values()].filter(({ node }) => textOf(get(node, "tree")) === name);

/**
 * @param {Document} document
 * @param {string} from
 * @param {string} to
 * @returns {Change}
 */
export function renameTree(document, from, to) {
  if (from === to) return { document };
  expectFree(document, to);
  const { document: next } = set(
    document,
    usesOf(document, from).map(({ id }) => id),
    "tree",
    make(to),
  );
  return { document: next.update(["trees"], (trees) => renameKey(trees, from, to)) };
}

/**
 * @param {Document} document
 * @param {string} name
 * @returns {Change}
 */
export function removeTree(document, name) {
  const trees = put(get(document.value, "trees") ?? make({}), name, undefined);
  return setInFile(document, "trees", trees.members.length > 0 ? trees : undefined);
}

/**
 * Sets a named tree's parameters or comment, for which it needs the long form.
 * @param {Document} document
 * @param {string} name
 * @param {string} key
 * @param {Value | undefined} value
 * @returns {Change}
 */
export function setInTree(document, name, key, value) {
  const change = (/** @type {Value} */ tree) => {
    const changed = put(
      get(tree, "root") ? tree : put(make({}), "root", tree),
      key,
      value,
      TREE_ORDER,
    );
    return changed.members.length === 1 && !changed.layout ? changed.members[0].value : changed;
  };
  return { document: document.update(["trees", name], change) };
}

/**
 * Makes a named tree of a branch, or of siblings in a Sequencer, and leaves a use of it. The
 * parameters that the branch reads are passed on.
 * @param {Document} document
 * @param {number[]} ids
 * @param {string} name
 * @returns {Change}
 */
export function extract(document, ids, name) {
  const spots = document.outermost(ids);
  if (spots.length > 1) {
    const { document: next, select = [] } = wrap(document, ids, make({ type: "Sequencer" }));
    if (select.length > 1) throw new Refusal("Select one branch, or several with the same parent.");
    return extract(next, select, name);
  }
  const [{ node, path, tree }] = spots;
  const read = new Set([...inline(node).matchAll(/\$(\w+)/g)].map((match) => match[1]));
  const passed = fieldsOf(document.paramsOf(tree))
    .map(([key]) => key)
    .filter((key) => read.has(key));
  const each = (/** @type {(key: string) => unknown} */ value) =>
    Object.fromEntries(passed.map((key) => [key, value(key)]));
  const use = make(
    passed.length > 0 ? { tree: name, args: each((key) => `$${key}`) } : { tree: name },
  );
  const entry = passed.length > 0 ? put(make({ params: each(() => null) }), "root", node) : node;
  return {
    ...addTree(
      document.update(path, () => use),
      name,
      entry,
    ),
    select: [use.id],
  };
}
