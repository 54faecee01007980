// What a node's card says.
/** @import {Caption} from "../tree/caption.js" */
/** @import {Catalog, Field} from "./document/catalog.js" */
/** @import {Spot} from "./document/document.js" */
/** @import {Value} from "./document/syntax.js" */
import { fieldsOf, get, isList, isObject, itemsOf, textOf } from "./document/syntax.js";
import { inline } from "./document/writer.js";

/** @param {string} name */
export const spoken = (name) => name.replaceAll("_", " ");

/**
 * A test or a number, as a designer would say it.
 * @param {Value} value
 * @returns {string}
 */
export function operandText(value) {
  if (isList(value) && value.members.length === 2) return itemsOf(value).map(inline).join(" to ");
  const event = textOf(get(value, "event"));
  if (event !== undefined) return `event ${event}`;
  return (
    textOf(value) ?? textOf(get(value, "leaf")) ?? textOf(get(value, "expression")) ?? inline(value)
  );
}

/**
 * @param {Value} node
 * @param {Field} field
 * @returns {string[]}
 */
function settingText(node, { name, type, optional, summary }) {
  const value = get(node, name);
  if (!value) return optional ? [] : [`${name}?`];
  if (type === "trees") return [];
  if (type === "any") return [inline(value)];
  if (type === "args" || type === "mapping")
    return isObject(value)
      ? fieldsOf(value).map(([key, item]) => `${key} = ${textOf(item) ?? inline(item)}`)
      : [inline(value)];
  if (value.text === "true") return [spoken(name)];
  return [
    (optional && summary ? `${spoken(name)} = ` : "") +
      operandText(value) +
      (name === "seconds" && /\d$|\]$/.test(inline(value)) ? " s" : ""),
  ];
}

/** @param {Value} transition */
export function causeText(transition) {
  const [on, when] = [textOf(get(transition, "on")), get(transition, "when")];
  return on ? `on ${on}` : `when ${when ? operandText(when) : "?"}`;
}

/**
 * @param {Value} node
 * @param {Catalog} catalog
 */
function modifierLines(node, catalog) {
  return [node, ...itemsOf(get(node, "modifiers"))].flatMap((holder) =>
    catalog.modifierFields.flatMap(({ name, type }) => {
      const value = type !== "node" && get(holder, name);
      return value
        ? [
            spoken(name) +
              (type === "flag" && value.text === "true" ? "" : ` ${operandText(value)}`),
          ]
        : [];
    }),
  );
}

/**
 * The transitions out of a state, or with "*" out of any.
 * @param {Value | undefined} machine
 * @param {string | undefined} from
 */
const exits = (machine, from) =>
  itemsOf(get(machine, "transitions"))
    .filter((transition) => textOf(get(transition, "from")) === from)
    .map(
      (transition) =>
        `${from === "*" ? "any " : ""}→ ${textOf(get(transition, "to"))} ${causeText(transition)}`,
    );

/**
 * @param {Spot} spot
 * @param {Catalog} catalog
 * @returns {Caption}
 */
export function captionOf({ node, kind, state, parent, field }, catalog) {
  const called = textOf(node) ?? textOf(get(node, kind.bound ? "leaf" : "tree"));
  const sort = called === undefined && !kind.bound ? kind.name : called || "leaf?";
  const own = kind.fields.filter(({ name }) => name !== (kind.bound ? "leaf" : "tree"));
  const settings = own.flatMap((field) => settingText(node, field)).join(", ");
  const head = [kind.bound && kind.name !== "Action" ? kind.name : "", sort]
    .filter(Boolean)
    .join(" ");
  const [name, stateName] = [textOf(get(node, "name")), textOf(get(state, "name"))];
  const names = [stateName, name].filter((text) => text !== undefined);
  const whole = settings ? `${head}: ${settings}` : head;
  const lines =
    names.length > 0
      ? [...names, whole]
      : whole.length > 26 && settings
        ? [head, settings]
        : [whole];
  const details = [
    ...lines.slice(1).filter((line) => line !== lines[0]),
    ...modifierLines(node, catalog),
    ...exits(node, "*"),
    ...(state ? exits(parent?.node, stateName) : []),
    ...(get(state, "final")?.text === "true" ? ["final"] : []),
  ];
  const title = textOf(get(node, "comment")) ?? kind.summary;
  return {
    name: (field ? `${spoken(field)}: ` : "") + lines[0],
    details,
    title: title || undefined,
  };
}

/**
 * Which sign the card has.
 * @param {Spot} spot
 */
export const signOf = ({ kind }) =>
  kind.children === "states"
    ? "machine"
    : kind.bound
      ? "bound"
      : kind.family === "imported"
        ? "composite"
        : kind.family;
