import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { captionOf } from "../../web/src/editor/captions.js";
import { Catalog } from "../../web/src/editor/document/catalog.js";
import { Document, Refusal } from "../../web/src/editor/document/document.js";
import * as edits from "../../web/src/editor/document/edits.js";
import { History } from "../../web/src/editor/document/history.js";
import * as settings from "../../web/src/editor/document/settings.js";
import { make, parse } from "../../web/src/editor/document/syntax.js";
import { generator, plain, randomEdit } from "./random_edits.js";
import { beside, inFolder } from "./server.js";

const SEEDS = Number(process.env.TICKWOOD_SEEDS ?? 40);
const MINER = readFileSync(beside("../../examples/json/miner.json"), "utf8");
const BY_HAND = readFileSync(beside("by_hand.jsonc"), "utf8");
const DATA = JSON.parse(MINER);
const SAMPLES = [
  MINER,
  BY_HAND,
  BY_HAND.replaceAll("\n", "\r\n"),
  JSON.stringify(DATA),
  JSON.stringify(DATA, null, 4),
];

const catalog = await inFolder(async (folder) => {
  const { ask } = await folder.edit("new.json");
  const { files } = await ask("files");
  return new Catalog((await ask("open", { file: files[0].id })).catalog);
});

const open = (text) => Document.read(text, catalog);
const id = (document, pointer) => document.at(pointer).id;
const rootOf = (change) => plain(change.document.value).root;
const withRoot = (root, more) => open(JSON.stringify({ tickwood: 1, root, ...more }));

/** The lines that an edit removes and adds, between the first and the last that differ. */
function diff(before, { document }) {
  const [old, now] = [before.text, document.text].map((text) => text.split("\n"));
  while (old.length > 0 && old[0] === now[0]) [old.shift(), now.shift()];
  while (old.length > 0 && old.at(-1) === now.at(-1)) [old.pop(), now.pop()];
  return [...old.map((line) => `-${line}`), ...now.map((line) => `+${line}`)];
}

test("any run of edits, undone, gives the first file, and what is saved as finished loads", () =>
  inFolder(async (folder) => {
    folder.write("a.json", MINER);
    const { ask } = await folder.edit("a.json");
    const file = (await ask("files")).files[0].id;
    let base = (await ask("open", { file })).revision;
    const outcomes = { saved: [], unfinished: [] };
    for (let seed = 0; seed < SEEDS; seed++) {
      const [below, history, texts] = [
        generator(seed),
        new History(),
        [SAMPLES[seed % SAMPLES.length]],
      ];
      let document = open(texts[0]);
      const now = () => ({ source: document.source, selection: [], tree: null });
      while (texts.length <= 25) {
        let change;
        try {
          change = randomEdit(document, below);
        } catch (error) {
          if (error instanceof Refusal) continue;
          throw error;
        }
        history.note(now());
        ({ document } = change);
        const [{ text }, note] = [document, `seed ${seed}, edit ${texts.push(document.text) - 1}`];
        assert.deepEqual(plain(parse(text).value), plain(document.value), note);
        assert.equal(open(text).text, text, note);
        assert.equal(open(text).spots.size, document.spots.size, note);
        assert.ok(
          (change.select ?? []).every((id) => document.spots.has(id)),
          note,
        );
        assert.ok(!texts[0].includes("\r") || !/[^\r]\n/.test(text), note);
        if (below(6) > 0) continue;
        const [before, answer] = [folder.read("a.json"), await ask("save", { file, text, base })];
        base = answer.revision ?? base;
        assert.equal(folder.read("a.json"), answer.outcome === "saved" ? text : before, note);
        const name = `${seed}-${texts.length}.json`;
        outcomes[answer.outcome].push(name);
        folder.write(name, text);
      }
      for (const [way, expected] of [
        ["undo", texts.slice(0, -1).reverse()],
        ["redo", texts.slice(1)],
      ]) {
        for (const text of expected) {
          document = new Document(history[way](now()).source, catalog);
          assert.equal(document.text, text, `seed ${seed}`);
        }
        assert.equal(history[way](now()), undefined);
      }
    }
    assert.ok(outcomes.saved.length > SEEDS / 2 && outcomes.unfinished.length > 0);
    const { status, stderr } = folder.tickwood("check", "--stub", ...outcomes.saved);
    assert.equal(status, 0, stderr);
    assert.equal(folder.tickwood("check", "--stub", ...outcomes.unfinished).stdout, "");
  }));

test("a save needs the token and the page's own origin", () =>
  inFolder(async (folder) => {
    folder.write("a.json", MINER);
    const { ask, url } = await folder.edit("a.json");
    const file = (await ask("files")).files[0].id;
    const base = (await ask("open", { file })).revision;
    const body = JSON.stringify({ edit: "save", file, base, text: BY_HAND });
    const post = async (path, headers) =>
      (await fetch(new URL(path, url), { method: "POST", body, headers })).status;
    assert.deepEqual(
      [await post("/command"), await post("command", { Origin: "null" })],
      [403, 403],
    );
    assert.equal(folder.read("a.json"), MINER);
    assert.deepEqual([await post("command"), folder.read("a.json")], [200, BY_HAND]);
  }));

test("one edit is a diff of a few lines", () => {
  const miner = open(MINER);
  assert.deepEqual(
    diff(miner, settings.set(miner, [id(miner, "/trees/dig/children/0")], "when", make("awake"))),
    [
      '-        {"type": "Wait", "name": "swing the pick", "seconds": 1},',
      '+        {"type": "Wait", "name": "swing the pick", "seconds": 1, "when": "awake"},',
    ],
  );
  assert.deepEqual(
    diff(
      miner,
      edits.insert(miner, id(miner, "/root/children/0"), "after", [{ node: make("yawn") }]),
    ),
    ['+      "yawn",'],
  );
  assert.deepEqual(
    diff(miner, edits.wrap(miner, [id(miner, "/root/children/1")], make({ type: "Inverter" }))),
    [
      '-      {"type": "Set", "key": "gold", "value": 0},',
      "+      {",
      '+        "type": "Inverter",',
      '+        "child": {"type": "Set", "key": "gold", "value": 0}',
      "+      },",
    ],
  );
});

test("a file typed by hand keeps its spacing, and comments move with their nodes", () => {
  const guard = open(BY_HAND);
  assert.deepEqual(
    diff(guard, settings.set(guard, [id(guard, "/root/children/3")], "name", make("nap"))),
    ['+\t\t\t"name": "nap",'],
  );
  const { text } = edits.move(
    guard,
    [id(guard, "/root/children/0")],
    id(guard, "/root/children/4"),
    "inside",
  ).document;
  assert.match(
    text,
    /"\\u0062",\n\t+\/\/ First, stay alive\.\n\t+{"leaf": "flee", "while": "hp < 25"}, \/\/ at once\n/,
  );
  assert.deepEqual(text.match(/\/[/*].{4}/g).sort(), BY_HAND.match(/\/[/*].{4}/g).sort());
});

test("a field that is set and cleared leaves the text as it was", () => {
  const guard = open(BY_HAND);
  const ids = [id(guard, "/root/children/1"), id(guard, "/root/children/3")];
  const { document } = settings.set(guard, ids, "when", make("x"));
  assert.equal(settings.set(document, ids, "when", undefined).document.text, BY_HAND);
});

test("a state takes its transitions along when it is renamed, moved or deleted", () => {
  const miner = open(MINER);
  const hiding = id(miner, "/root/children/2/states/2/node");
  const ends = (change) =>
    rootOf(change).children[2].transitions.flatMap(({ from, to }) => [from, to]);
  assert.equal(
    ends(settings.setInState(miner, hiding, "name", make("safe"))).filter((end) => end === "safe")
      .length,
    2,
  );
  assert.throws(() => settings.setInState(miner, hiding, "name", make("digging")), Refusal);
  assert.equal(ends(edits.nudge(miner, [hiding], "up")).length, 10);
  assert.equal(ends(edits.remove(miner, [hiding])).length, 6);
  assert.equal(ends(edits.nudge(miner, [hiding], "out")).length, 6);
});

test("a second child of a decorator, or a sibling of the root, gets a Sequencer", () => {
  const document = withRoot({ type: "Inverter", child: "a" });
  const add = (where) =>
    rootOf(edits.insert(document, id(document, "/root"), where, [{ node: make("b") }]));
  assert.deepEqual(add("inside").child, { type: "Sequencer", children: ["a", "b"] });
  assert.deepEqual(add("before").children, ["b", { type: "Inverter", child: "a" }]);
});

test("a priority stays where the parent reads it, through wrap and unwrap", () => {
  const root = { type: "PrioritySelector", children: [{ leaf: "a", priority: 2 }] };
  const document = withRoot(root);
  const wrapped = edits.wrap(document, [id(document, "/root/children/0")], make({ type: "Retry" }));
  assert.deepEqual(rootOf(wrapped).children, [
    { type: "Retry", priority: 2, child: { leaf: "a" } },
  ]);
  assert.deepEqual(rootOf(edits.unwrap(wrapped.document, wrapped.select)), root);
});

test("a change of kind keeps what both kinds have, and never drops children", () => {
  const document = withRoot({
    type: "Cooldown",
    name: "n",
    seconds: 7,
    after: "any",
    when: "x",
    child: "a",
  });
  const change = (model) =>
    rootOf(edits.changeKind(document, [id(document, "/root")], make(model)));
  assert.deepEqual(change({ type: "Timeout", seconds: 1 }), {
    type: "Timeout",
    name: "n",
    seconds: 7,
    when: "x",
    child: "a",
  });
  assert.deepEqual(change({ type: "StateMachine" }).states, [{ name: "a", node: "a" }]);
  assert.throws(() => change({ type: "Idle" }), Refusal);
});

test("an extracted branch is passed the parameters that it reads", () => {
  const miner = open(MINER);
  const { trees } = plain(
    settings.extract(miner, [id(miner, "/trees/sell/root/children/1")], "pay").document.value,
  );
  assert.deepEqual(trees.sell.root.children[1], { tree: "pay", args: { price: "$price" } });
  assert.deepEqual(trees.pay.params, { price: null });
});

test("a branch cannot move into itself, and other text is not pasted", () => {
  const miner = open(MINER);
  assert.throws(
    () =>
      edits.move(
        miner,
        [id(miner, "/root/children/2")],
        id(miner, "/root/children/2/states/0/node"),
        "after",
      ),
    Refusal,
  );
  for (const text of ["", "hello", "12", "[]", '{"a": 1}', "[".repeat(1e5)])
    assert.throws(() => edits.fromClipboard(text), Refusal);
});

test("an imported leaf's ports are shown as its arguments", () => {
  const document = withRoot({ leaf: "bark", ports: { to: "{a}" } });
  const root = id(document, "/root");
  assert.equal(captionOf(document.spot(root), document.catalog).name, "bark: to = {a}");
});

test("the command refuses what it cannot edit, and blames no line of its own", () =>
  inFolder((folder) => {
    for (const path of [".", "missing/a.json", "a.txt"]) {
      const { status, stderr } = folder.tickwood("edit", path);
      assert.equal(status, 1);
      assert.match(stderr, /^tickwood: (cannot edit|there is no file) /);
    }
  }));
