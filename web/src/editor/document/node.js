// Changes to one node's own entry: its fields and its list of children.
/** @import {Catalog, Kind} from "./catalog.js" */
/** @import {Member, Value} from "./syntax.js" */
import { Refusal, titleOf } from "./document.js";
import {
  get,
  isList,
  isObject,
  itemsOf,
  make,
  member,
  put,
  textOf,
  withMembers,
} from "./syntax.js";

/**
 * @typedef {object} Child A node with what moves along with it.
 * @property {Value} node
 * @property {Member} [member] which has its comments
 * @property {Value} [state]
 */

export const STATE_ORDER = ["name", "comment", "final", "node"];
export const TRANSITION_ORDER = ["from", "to", "when", "on", "comment"];

/** What a new node's required fields start as. The others have no value that is often right. */
const STARTING = new Map(
  Object.entries({
    seconds: 1,
    count: 2,
    chance: 0.5,
    weight: 1,
    priority: 1,
    boolean: true,
    flag: true,
  }),
);

/** @param {string} type */
export const startingValue = (type) =>
  type === "node" ? { type: "Sequencer" } : STARTING.get(type);

/** @param {Kind} kind */
export function newNode(kind) {
  const required = kind.fields.filter(({ optional, type }) => !optional && STARTING.has(type));
  const fields = Object.fromEntries(required.map(({ name, type }) => [name, STARTING.get(type)]));
  return make(kind.name === "Action" ? { leaf: "" } : { type: kind.name, ...fields });
}

/**
 * @param {string} wanted
 * @param {(string | null | undefined)[]} taken
 */
export function freeName(wanted, taken) {
  let name = wanted;
  for (let number = 2; taken.includes(name); number++) name = `${wanted} ${number}`;
  return name;
}

/**
 * Sets a field, or without a value removes it. A bare name becomes an object, and back.
 * @param {Catalog} catalog
 * @param {Value} node
 * @param {string} key
 * @param {Value | undefined} value
 * @returns {Value}
 */
export function setField(catalog, node, key, value) {
  if (!value && !get(node, key)) return node;
  const object = isObject(node) ? node : { ...make({ leaf: textOf(node) ?? "" }), id: node.id };
  return shortest(put(object, key, value, catalog.order(object)));
}

/**
 * A leaf that has nothing but its name is just that, unless it was typed otherwise.
 * @param {Value} node
 */
function shortest(node) {
  const [only, other] = node.members;
  const bare = !other && only?.key === "leaf" && textOf(only.value) !== undefined;
  return bare && !node.layout ? { ...only.value, id: node.id } : node;
}

/**
 * @param {Value} node
 * @returns {Child[]}
 */
export function childrenOf(node) {
  const [states, children] = [get(node, "states"), get(node, "children")];
  if (states && isList(states)) {
    return states.members.map((member) => {
      const state = isObject(member.value) ? member.value : undefined;
      return { node: get(state, "node") ?? make({ type: "Idle" }), member, state };
    });
  }
  if (children && isList(children))
    return children.members.map((member) => ({ node: member.value, member }));
  const only = node.members.find(({ key }) => key === "child");
  return only ? [{ node: only.value, member: only }] : [];
}

/**
 * @param {Child} child
 * @param {Value} value
 * @param {Value | undefined} list that it is going into
 * @returns {Member}
 */
function listed({ member: old }, value, list) {
  if (!old) return member(value);
  return list?.members.includes(old)
    ? { ...old, value }
    : { ...old, value, key: undefined, head: "", loose: true };
}

/**
 * @param {Child[]} children
 * @param {Value | undefined} list
 */
function asStates(children, list) {
  const stays = (/** @type {Child} */ { member }) => member && list?.members.includes(member);
  const taken = children.filter(stays).map(({ state }) => textOf(get(state, "name")));
  return children.map((child) => {
    let state = put(child.state ?? make({}), "node", child.node, STATE_ORDER);
    if (!stays(child)) {
      const name = freeName(textOf(get(state, "name")) ?? titleOf(child.node), taken);
      taken.push(name);
      state = put(state, "name", make(name), STATE_ORDER);
    }
    return listed(child, state, list);
  });
}

/**
 * Gives a node these children, in the form that its kind wants. Several under a decorator go into
 * a Sequencer.
 * @param {Catalog} catalog
 * @param {Value} node
 * @param {Child[]} children
 * @returns {Value}
 */
export function withChildren(catalog, node, children) {
  const takes = catalog.kindOf(node).children;
  if (takes === "one" && children.length > 1 && children.length >= childrenOf(node).length)
    return withChildren(catalog, node, [{ node: asOne(catalog, children) }]);
  const single =
    children.length === 1 && (takes === "one" ? !get(node, "children") : get(node, "child"));
  const key = takes === "states" ? "states" : single ? "child" : "children";
  const old = get(node, key);
  /** @type {Value | undefined} */
  let value = children[0]?.node;
  if (value && key !== "child") {
    const members =
      key === "states"
        ? asStates(children, old)
        : children.map((child) => listed(child, child.node, old));
    value = withMembers(old && isList(old) ? old : make([]), members);
  }
  for (const form of ["child", "children", "states"])
    node = setField(catalog, node, form, form === key ? value : undefined);
  if (key !== "child" || old || !children[0].member) return node;
  const { lead, gap, remark } = children[0].member;
  return {
    ...node,
    members: node.members.map((own) => (own.key === key ? { ...own, lead, gap, remark } : own)),
  };
}

/**
 * For a place that holds one node.
 * @param {Catalog} catalog
 * @param {Child[]} children
 */
export const asOne = (catalog, children) =>
  children.length === 1
    ? children[0].node
    : withChildren(catalog, make({ type: "Sequencer" }), children);

/**
 * Drops the transitions to and from the states that a machine has lost.
 * @param {Value} machine
 * @param {Value} before
 */
export function pruneTransitions(machine, before) {
  const names = (/** @type {Value} */ node) =>
    itemsOf(get(node, "states")).map((state) => textOf(get(state, "name")));
  const [left, list] = [names(machine), get(machine, "transitions")];
  const lost = names(before).filter((name) => !left.includes(name));
  if (!list || lost.length === 0) return machine;
  const kept = list.members.filter(
    ({ value }) => !["from", "to"].some((end) => lost.includes(textOf(get(value, end)))),
  );
  if (kept.length === list.members.length) return machine;
  return put(machine, "transitions", kept.length > 0 ? withMembers(list, kept) : undefined);
}

/**
 * Makes a node one like `model`. It keeps its name, comment, modifiers and children, and the
 * settings that both kinds have.
 * @param {Catalog} catalog
 * @param {Value} node
 * @param {Value} model
 */
export function withKind(catalog, node, model) {
  const [kind, children] = [catalog.kindOf(model), childrenOf(node)];
  if (kind.children === "none" && children.length > 0)
    throw new Refusal(`${titleOf(model)} takes no children. Move or delete them first.`);
  const given = isObject(model) ? model : make({ leaf: textOf(model) });
  const names = ["type", "tree", "leaf"].filter((key) => textOf(get(given, key)));
  const holds = kind.children === "states" ? ["states", "transitions"] : ["child", "children"];
  const kept = [...catalog.common, ...holds, ...names, ...kind.fields.map(({ name }) => name)];
  let changed = isObject(node) ? node : { ...make({ leaf: textOf(node) ?? "" }), id: node.id };
  for (const { key = "" } of changed.members)
    if (!kept.includes(key)) changed = put(changed, key, undefined);
  for (const { key = "", value } of given.members)
    if (names.includes(key) || !get(changed, key))
      changed = put(changed, key, value, catalog.order(given));
  const one = kind.children === "one" && children.length > 1;
  return withChildren(
    catalog,
    shortest(changed),
    one ? [{ node: asOne(catalog, children) }] : children,
  );
}
