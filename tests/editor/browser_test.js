// Usage: browser_test.js PACKAGES CHROMIUM
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { eventually, launch } from "../debugger/browser.js";
import { hands, withPages } from "./page.js";
import { inFolder } from "./server.js";

const file = (root) => `${JSON.stringify({ tickwood: 1, root }, null, 2)}\n`;
const day = (...children) => file({ type: "Sequencer", name: "day", children });

describe("the editor", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());
  const test = (name, body) =>
    it(name, { skip: !name.includes(process.env.TICKWOOD_ONLY ?? "") }, () =>
      inFolder((folder) => withPages(browser, (open) => body(folder, open))),
    );

  test("a guard is built from nothing by keyboard, and tried", async (folder, open) => {
    const { page, node, use, press, enter, fill, choice, complete, shows, save, checked, picture } =
      await open((await folder.edit("guard.json")).url);
    await picture("guard-0");
    await use("c", "reactivesel");
    await use("a", "flee");
    await use("a", "while");
    await page.keyboard.type("hp < < 25");
    await shows("#form .fault", /expected/);
    await shows(".line .fault", "<");
    await picture("guard-1");
    await press("Control+a");
    await enter("hp < 25");
    await use("a", "chase");
    await use("a", "shoot");
    await use("w", "cool", "1 to 2");
    await press("Shift+ArrowUp");
    await use("w", "Sequencer");
    await use("n", "fight");
    await use("a", "while");
    await page.keyboard.type("distance < 12 and h");
    await complete();
    await picture("guard-2");
    await enter(" > 50");
    await use("Shift+a", "patrol");
    await use("w", "repeater");
    await save();
    assert.equal(
      folder.read("guard.json"),
      `{
  "tickwood": 1,
  "root": {
    "type": "ReactiveSelector",
    "name": "guard",
    "children": [
      {"leaf": "flee", "while": "hp < 25"},
      {
        "type": "Sequencer",
        "name": "fight",
        "while": "distance < 12 and hp > 50",
        "children": [
          "chase",
          {
            "type": "Cooldown",
            "seconds": [1, 2],
            "child": "shoot"
          }
        ]
      },
      {
        "type": "Repeater",
        "children": [
          "patrol"
        ]
      }
    ]
  }
}
`,
    );

    await press("s");
    await shows("#try .problem", /hp/);
    await picture("guard-3");
    await fill("Value of hp", "80");
    await fill("Value of distance", "5");
    await choice("Answer of chase").selectOption("succeeds");
    await node("flee").click();
    await press("s");
    await shows("#explanation", /hp < 25 was false, with hp = 80/);
    await eventually(() => node("shoot").getAttribute("aria-label"), "shoot, running");
    await checked();
    await picture("guard-4");
  });

  test("a shopkeeper's machine is built by mouse", async (folder, open) => {
    folder.write(
      "leaves.lua",
      "return {\n  -- Stands behind the counter.\n  serve = function() end,\n  -- Sweeps the floor.\n  sweep = function() end,\n  -- Goes home to bed.\n  sleep = function() end,\n}\n",
    );
    const { page, node, button, choice, drag, fill, enter, save, shows, checked, picture } =
      await open((await folder.edit("shop.json", "--leaves", "leaves.lua")).url);
    const offer = (name) =>
      page.locator("#offers [role=option]", { has: page.getByText(name, { exact: true }) });
    await button("Change kind").click();
    await offer("StateMachine").click();
    await shows("#notes", /has no states/);
    await picture("shop-0");
    await drag(offer("serve"), node("shop"), 0.5);
    await drag(offer("sleep"), node("serve"), 0.9);
    await drag(offer("sweep"), node("serve"), 0.1);
    await button("Add a transition").click();
    await choice("Cause").selectOption("when");
    await choice("when is given by").selectOption("event");
    await fill("when", "bell");
    await fill("State", "open");
    await node("serve").click();
    await button("Add a transition").click();
    await choice("To").selectOption("open");
    await node("shop").click();
    await button("Add a transition").click();
    await choice("From").last().selectOption("(any)");
    await choice("To").last().selectOption("sleep");
    await choice("Cause").last().selectOption("when");
    await enter("hour >= 20");
    await checked();
    await picture("shop-1");
    await node("sleep").click();
    await page.getByLabel("final").check();
    await page.getByLabel("Comment").fill("Until <b>morning</b>.");
    await drag(node("sleep"), node("serve"), 0.1);
    await save();
    await picture("shop-2");
    const { states, transitions } = JSON.parse(folder.read("shop.json")).root;
    assert.deepEqual(states, [
      { name: "open", node: "sweep" },
      { name: "sleep", final: true, node: { leaf: "sleep", comment: "Until <b>morning</b>." } },
      { name: "serve", node: "serve" },
    ]);
    assert.deepEqual(transitions, [
      { from: "open", to: "serve", when: { type: "Received", event: "bell" } },
      { from: "serve", to: "open", on: "success" },
      { from: "*", to: "sleep", when: "hour >= 20" },
    ]);
  });

  test("a villager's needs share a named tree with parameters", async (folder, open) => {
    const { page, node, use, press, enter, fill, shows, save, checked, picture } = await open(
      (await folder.edit("villager.json")).url,
    );
    await use("c", "prioritysel");
    await use("a", "walk to");
    await fill("New argument", "place");
    await enter("$place");
    await use("a", "wait", "$time");
    await use("a", "set", "$need");
    await fill("value", "0");
    await press("Shift+ArrowUp", "Shift+ArrowUp");
    await use("e", "satisfy");
    await press("g", "Shift+Enter");
    for (const [name, value] of [
      ["place", ""],
      ["need", ""],
      ["time", "2"],
    ]) {
      await fill("New parameter", name);
      await enter(value);
    }
    await checked();
    await picture("villager-0");
    await press("g");
    await node("satisfy").click();
    await shows("#form .problem", /needs a value for/);
    await fill("argument place", "inn");
    await fill("argument need", "hunger");
    await use("a", "priority", "hunger");
    await press("d");
    await fill("argument place", "bed");
    await fill("argument need", "tiredness");
    await fill("argument time", "8");
    await fill("priority", "tiredness * 2");
    await press("Alt+ArrowUp");
    await save();
    await checked();
    await picture("villager-1");
    await page.setViewportSize({ width: 683, height: 768 });
    await press("t");
    await page.locator("#explanation").waitFor();
    await picture("villager-2");
    const { stdout } = folder.tickwood(
      "run",
      "villager.json",
      "--stub",
      "--set",
      "hunger=5",
      "--set",
      "tiredness=3",
    );
    assert.match(stdout, /tick 9 \(9 ?s\): success/);
  });

  test("a clean-up and a Subtree's choices are nodes like any other", async (folder, open) => {
    const { node, use, press, fill, button, save, checked, picture } = await open(
      (await folder.edit("a.json")).url,
    );
    await use("a", "swing");
    await use("a", "uninterruptible");
    await use("a", "on halt");
    await use("c", "stagger");
    await press("ArrowLeft");
    await use("a", "subtree", "job");
    await fill("New choice", "mine");
    await node("mine").click();
    await use("a", "dig");
    await press("Shift+Enter");
    await button("Declare the 1 key in use").click();
    await node("Subtree").click();
    await save();
    await checked();
    await picture("held");
    assert.deepEqual(JSON.parse(folder.read("a.json")).root, {
      type: "Sequencer",
      name: "a",
      keys: { job: "any" },
      children: [
        { leaf: "swing", uninterruptible: true, on_halt: "stagger" },
        {
          type: "Subtree",
          which: "job",
          trees: { mine: { type: "Sequencer", children: ["dig"] } },
        },
      ],
    });
  });

  test("an import is rearranged, run with an event, and saved as ours", async (folder, open) => {
    const original =
      '{"root": "1", "nodes": {"1": {"id": "1", "name": "MemSequence", "children": ["2", "3"]}, "2": {"id": "2", "name": "bark"}, "3": {"id": "3", "name": "bite"}}}';
    folder.write("dog.json", original);
    const { page, node, use, press, button, shows, picture } = await open(
      (await folder.edit("dog.json")).url,
    );
    await shows("#banners", /another editor's format/);
    await use("f", "bite");
    await press("Escape", "Control+x");
    await use("a", "waitfor", "knock");
    await press("Control+v");
    await node("bark").click({ modifiers: ["Control"] });
    await use("w", "inverter");
    await press("u");
    await node("bark").click();
    await press("Alt+ArrowDown");
    await button("List").click();
    await press("p");
    await eventually(() => node("WaitFor").getAttribute("aria-label"), /running/);
    await press("p");
    await button("knock").click();
    await press("s");
    await eventually(() => node("WaitFor").getAttribute("aria-label"), /success/);
    await picture("import");
    await use("Control+s", "../ours");
    await shows("dialog .fault", /letters/);
    await page.getByRole("dialog").getByRole("textbox").fill("ours");
    await press("Enter");
    await eventually(() => page.title(), /^ours\.json/);
    const { children } = JSON.parse(folder.read("ours.json")).root;
    assert.deepEqual(children, [
      { type: "Sequencer", children: ["bite", "bark"] },
      { type: "WaitFor", event: "knock" },
    ]);
    assert.equal(folder.read("dog.json"), original);
  });

  test("a save changes the running game, whose agents carry on", async (folder, open) => {
    folder.write("a.json", day("wake", "walk"));
    const { url, lines } = await folder.play("a.json");
    const started = [];
    lines.on("line", (line) => started.push(line));
    const { page, node, use, press, choice, shows, save, picture } = await open(url);
    await eventually(() => node("walk").getAttribute("aria-label"), "walk, running");
    started.length = 0;
    await node("walk").click();
    await use("a", "fly");
    await shows("#notes", /unknown name "fly"/);
    await save(/^Kept as a draft/);
    await picture("game-0");
    await use("c", "run");
    await save(/reloaded in 2 agents/);
    await press("ArrowUp", "Delete");
    await save(/reloaded in 2 agents/);
    await eventually(() => started, ["run"]);
    await eventually(() => node("run").getAttribute("aria-label"), "run, running");

    const watching = await open(new URL(".", url).href);
    assert.equal(
      await watching.page.getByRole("link", { name: "Editor" }).evaluate(({ href }) => href),
      url,
    );
    await watching.page.close();

    await choice("File").selectOption("weather (Lua)");
    await node("Wait").click();
    await shows("#origin", /game\.lua:\d+/);
    await press("Delete");
    await shows("#notice", /read-only/);
    await picture("game-1");
    await use("Control+s", "weather.json");
    await eventually(() => page.title(), /^weather\.json/);
    assert.equal(JSON.parse(folder.read("weather.json")).root.type, "Repeater");
  });

  test("edits outlast a reload and the server, and go between tabs", async (folder, open) => {
    folder.write("a.json", day("wake"));
    const first = await folder.edit("a.json");
    const one = await open(first.url);
    await one.use("a", "eat");
    await one.page.reload();
    await one.node("eat").click();
    await eventually(() => folder.read("a.json.draft"), /"eat"/);
    await first.end();
    await one.use("a", "sleep");
    await one.shows("#banners", /The server has ended/);
    await one.press("Shift+ArrowUp", "Control+c");

    const two = await open((await folder.edit("a.json", "--port", new URL(first.url).port)).url);
    await two.node("wake").click();
    await two.press("Control+v");
    await two.save();
    assert.equal(folder.read("a.json"), day("wake", "eat", "sleep", "eat", "sleep"));
    await two.press("Control+z", "Control+z");
    await two.save();
    assert.equal(folder.read("a.json"), day("wake", "eat"), "the draft that the server had");
    await two.press("Control+z");
    await two.save();
    assert.equal(folder.read("a.json"), day("wake"));
  });

  test("edits made after the game has ended are taken to another port", async (folder, open) => {
    folder.write("a.json", day("wake"));
    const first = await folder.play("a.json");
    const second = await folder.play("a.json");
    const { page, use, button, enter, shows, picture } = await open(first.url);
    await first.end();
    await use("a", "walk");
    await button("Go on at a new address").click();
    await enter("a.json");
    await shows("dialog .fault", /starts with/);
    await picture("ended");
    await page.getByRole("dialog").getByRole("textbox").fill(`Editor: ${second.url}`);
    const [next] = await Promise.all([page.waitForEvent("popup"), button("Open").click()]);
    await shows("#notice", "Your edits are in the new tab.");
    assert.equal(await page.evaluate("localStorage.length"), 0);
    await hands(next).save(/reloaded in 2 agents/);
    assert.equal(folder.read("a.json"), day("wake", "walk"));
  });

  test("one tab's undo or save leaves another's edits in the draft", async (folder, open) => {
    folder.write("a.json", day("wake"));
    const { url } = await folder.edit("a.json");
    const [one, two] = [await open(url), await open(url)];
    await two.use("a", "sleep");
    await eventually(() => folder.read("a.json.draft"), /"sleep"/);
    await one.use("a", "nap");
    await eventually(() => folder.read("a.json.draft"), /"nap"/);
    await one.press("Control+z");
    await eventually(() => folder.read("a.json.draft"), /"sleep"/);
    await one.use("a", "eat");
    await eventually(() => folder.read("a.json.draft"), /"eat"/);
    await one.save();
    await two.shows("#banners", /changed on the disk/);
    await eventually(() => folder.read("a.json.draft"), /"sleep"/);
  });

  test("a hunter picks the weakest of those that it sees", async (folder, open) => {
    const { page, node, use, press, enter, fill, field, complete, shows, save } = await open(
      (await folder.edit("hunter.json")).url,
    );
    await use("a", "pickbest", "actor.seen");
    await shows("#notes", /needs the field "key"/);
    await fill("key", "target");
    await field("score").click();
    await page.keyboard.type("-ite");
    await complete();
    await enter(".hp");
    await use("a", "attack");
    await save();
    assert.deepEqual(JSON.parse(folder.read("hunter.json")).root.children, [
      { type: "PickBest", list: "actor.seen", key: "target", score: "-item.hp" },
      "attack",
    ]);
    await press("t");
    await fill("Value of actor.seen", '{{name = "orc", hp = 9}, {name = "elf", hp = 5}}');
    await node("PickBest").click();
    await press("s");
    await shows("#explanation", /chose elf/);
  });

  test("a file that changes on the disk is never overwritten unasked", async (folder, open) => {
    folder.write("a.json", '{\n"tickwood": 1,\n"root" "<img src=x>"\n}');
    const { node, use, button, shows, save, picture } = await open(
      (await folder.edit("a.json")).url,
      "#broken",
    );
    await shows("#broken [aria-current=true]", '"root" "<img src=x>"');
    await picture("disk-0");
    folder.write("a.json", day("<img src=x>"));
    await node("<img src=x>").waitFor();
    folder.write("a.json", day("theirs"));
    await node("theirs").click();
    await use("a", "mine");
    folder.write("a.json", day("newer"));
    await save(/^Not saved/);
    await picture("disk-1");
    assert.equal(folder.read("a.json"), day("newer"));
    await button("Overwrite it with mine").click();
    await shows("#notice", /^Saved/);
    assert.equal(folder.read("a.json"), day("theirs", "mine"));
  });
});
