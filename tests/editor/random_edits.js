// Seeded edits of every sort that the page can make.
import * as edits from "../../web/src/editor/document/edits.js";
import { newNode } from "../../web/src/editor/document/node.js";
import * as settings from "../../web/src/editor/document/settings.js";
import { get, itemsOf, make, textOf } from "../../web/src/editor/document/syntax.js";

const WORDS = ["a", "b c", 'say "hi"', "x/y~z", "é\n世", "// no", "__proto__", "$walk"];
const VALUES = {
  test: "hp < 2",
  expression: "1 + 2",
  text: "k",
  callback: "f",
  action: "g",
  which: "k",
  list: "k",
  score: "item",
};

export function generator(seed) {
  let state = seed * 7919 + 1;
  return (count) => (state = (state * 48271) % 2147483647) % count;
}

/** Returns a Change, or throws a Refusal. */
export function randomEdit(document, below) {
  const pick = (list) => list[below(list.length)];
  const spots = [...document.spots.values()];
  const spot = pick(spots);
  const near = spot.parent?.children ?? spots;
  const ids = [spot.id, ...[pick(spots).id, pick(near).id].filter(() => below(4) === 0)];
  const where = pick(["inside", "before", "after"]);
  const trees = [...document.roots.keys()].filter((name) => name !== null);

  const fresh = () => {
    const kind = pick(document.catalog.tables.kinds);
    const node = plain(newNode(kind));
    for (const { name, type, optional } of kind.fields)
      if (!optional && type in VALUES) node[name] = VALUES[type];
    return make(below(4) === 0 ? "walk" : node);
  };
  const transition = () => {
    const machine = pick(spots.filter(({ node }) => get(node, "states")));
    if (!machine) return { document };
    const name = () => textOf(get(pick(itemsOf(get(machine.node, "states"))), "name"));
    const list = get(machine.node, "transitions");
    const added = below(3) ? make({ from: name(), to: name(), on: "success" }) : undefined;
    const changed = settings.withItem(list, below(itemsOf(list).length + 1), added);
    return settings.set(document, [machine.id], "transitions", changed);
  };
  const maybe = (data) => (below(3) ? make(data) : undefined);
  const pasted = () => edits.fromClipboard(edits.clipboardText(document, [pick(spots).id]));

  return pick([
    () => edits.insert(document, spot.id, where, [{ node: fresh() }]),
    () => edits.insert(document, spot.id, where, pasted()),
    () => edits.remove(document, ids),
    () => edits.move(document, ids, pick(spots).id, where),
    () => edits.nudge(document, ids, pick(["up", "down", "in", "out"])),
    () => edits.wrap(document, ids, fresh()),
    () => edits.unwrap(document, ids),
    () => edits.changeKind(document, ids, fresh()),
    () => edits.duplicate(document, ids),
    () => settings.extract(document, ids, pick(WORDS)),
    () => settings.set(document, ids, pick(["name", "comment"]), maybe(pick(WORDS))),
    () => settings.set(document, ids, pick(["when", "while"]), maybe("hp > 1")),
    () => settings.setInState(document, spot.id, "name", make(pick(WORDS))),
    () => settings.setInFile(document, "comment", maybe(pick(WORDS))),
    () => (trees[0] ? settings.renameTree(document, pick(trees), pick(WORDS)) : { document }),
    () =>
      trees[0] ? settings.setInTree(document, pick(trees), "comment", maybe("c")) : { document },
    () => settings.set(document, [spot.id], "on_halt", below(3) ? fresh() : undefined),
    transition,
  ])();
}

/** A value as plain data, by a way that does not pass through the writer. */
export function plain({ text, members }) {
  if (text === "[") return members.map(({ value }) => plain(value));
  if (text !== "{") return JSON.parse(text);
  return Object.fromEntries(members.map(({ key, value }) => [key, plain(value)]));
}
