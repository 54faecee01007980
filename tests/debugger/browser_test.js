// Usage: browser_test.js PACKAGES BROWSER
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { eventually, launch, savedBy, withGame } from "./browser.js";
import { beside } from "./process.js";

describe("the page", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());
  const test = (name, scene, body) => it(name, () => withGame(browser, scene, body));
  const label = (node) => () => node.getAttribute("aria-label");

  test(
    "searches the agents, and keeps its choice over a refresh",
    "guards",
    async ({ page, shows, field }) => {
      await shows("#agent-count", "240 agents");
      await page.getByLabel("Search agents").fill("guard 217");
      await shows("#agent-count", "1 of 240 agents");
      await page.getByRole("option", { name: "guard 217" }).click();
      await shows("#subject", "guard 217");
      await page.reload();
      await shows("#subject", "guard 217");
      await eventually(() => field("post").inputValue(), "{x = 217, y = 7}");
    },
  );

  test(
    "explains a node that is clicked, and follows an edit",
    "guards",
    async ({ node, set, shows, step }) => {
      await step();
      await node("fight").click();
      await shows(
        "#explanation",
        /fight did not start, because distance < 12 was false, with distance = 40/,
      );
      await set("distance", "9.5");
      await step();
      await shows("#explanation", /^fight succeeded/);
      await node("walk").click();
      await shows("#explanation", /^walk was pre-empted by fight/);
      await eventually(label(node("walk")), "walk, halted");
    },
  );

  test("gives each status a shape of its own", "guards", async ({ node, set, step }) => {
    await step();
    await set("alarm", "true");
    await step();
    const shapes = ["flee", "search", "walk", "chase"].map((name) =>
      node(name).locator("use").getAttribute("href"),
    );
    assert.deepEqual(await Promise.all(shapes), [
      "#mark-failure",
      "#mark-running",
      "#mark-halted",
      "#mark-waiting",
    ]);
  });

  test(
    "refuses code as a value, and keeps what is typed while the game runs",
    "guards",
    async ({ button, field, set, shows }) => {
      await set("distance", "11");
      await button("Resume").click();
      await set("distance", "os.exit()");
      await shows("#problem-text", /^Could not set distance: at column 1: expected a number/);
      await eventually(() => field("arrows").inputValue(), "0");
      assert.equal(await field("distance").inputValue(), "os.exit()");
      await field("distance").press("Escape");
      await eventually(() => field("distance").inputValue(), "1.75");
    },
  );

  test(
    "stops at a breakpoint, and scrubs back from it",
    "guards",
    async ({ page, breakOn, button, field, node, set, shows, step }) => {
      await node("strike").click();
      await breakOn("start");
      await set("distance", "4");
      await step();
      await button("Resume").click();
      await shows("#state", "Paused on the start of strike");
      await shows("#moment", "Tick 11 · 1.10 s");
      await set("hp", "90");
      await shows("#moment", "After tick 11 · 1.10 s");
      await shows("#state", "Paused on the start of strike");
      for (let back = 0; back < 7; back++) await page.getByRole("slider").press("ArrowLeft");
      await shows("#moment", "Tick 5 · 0.50 s");
      await shows("#explanation", /fight resumed at chase.*and set distance = 3\./);
      assert.equal(await label(node("chase"))(), "chase, running");
      // Only Lua 5.4 tells a whole float from an integer.
      const three = process.env.TICKWOOD_LUA?.endsWith("luajit") ? "3" : "3.0";
      assert.equal(await field("distance").inputValue(), three);
      assert.equal(await field("distance").isEditable(), false);
      await button("Latest").click();
      await eventually(label(node("strike")), "strike, running");
      await page.getByRole("tab", { name: "Breakpoints" }).click();
      await page.getByRole("button", { name: /^Remove .*strike on start/ }).click();
      await eventually(() => page.locator(".breaks").count(), 0);
    },
  );

  test(
    "stops and steps by one tick in a game that ticks several times for each poll",
    "hasty",
    async ({ page, breakOn, button, node, shows, step }) => {
      await node("look around").click();
      await page.getByLabel("For which agents").selectOption("for every agent");
      await page.getByLabel("Condition").fill("post.x == 200");
      await breakOn("start");
      await button("Resume").click();
      await shows("#state", "Paused on the start of look around");
      await shows("#subject", "guard 200");
      await shows("#moment", /^Tick 11 /);
      await step(2);
    },
  );

  test("profiles each node", "guards", async ({ page, button, step }) => {
    await step(3);
    await page.getByRole("tab", { name: "Profile" }).click();
    const row = page.getByRole("row", { name: /^walk/ });
    await eventually(() => row.innerText(), /^walk\s+3\s+[\d.]+ [µm]s/);
    await button("Restart").click();
    await eventually(() => row.count(), 0);
  });

  test(
    "saves a recording that another game's page opens and explains",
    "guards",
    async ({ page, button, set, step }) => {
      await step(2);
      await set("hp", "10");
      await step();
      const saved = await savedBy(page, () => button("Save recording").click());
      assert.equal(saved.name, "guard-1.recording.json");
      const file = { name: "a.json", mimeType: "", buffer: saved.buffer };
      await withGame(browser, "markup", async ({ page, button, node, shows }) => {
        await page.setInputFiles("#file", file);
        await shows("#moment", "Tick 3 · 0.30 s");
        await node("flee").click();
        await shows("#explanation", /^flee is running/);
        await page.getByRole("slider").press("ArrowLeft");
        await shows("#explanation", /hp < 25 was false, with hp = 100/);
        await button("Back to the game").click();
        await shows("#subject", /^<img/);
      });
    },
  );

  test(
    "opens the sample of version 1, and names a damaged file",
    "markup",
    async ({ page, node, shows }) => {
      const buffer = readFileSync(beside("version-1.recording.json"));
      await page.setInputFiles("#file", {
        name: "cut.json",
        mimeType: "",
        buffer: buffer.subarray(0, 900),
      });
      await shows("#problem-text", /^cut.json is damaged/);
      await page.setInputFiles("#file", beside("version-1.recording.json"));
      await shows("#subject", "guard 1");
      await node("strike").click();
      await shows("#explanation", /distance < 2 was false, with distance = 9.5/);
    },
  );

  test("can be worked by keyboard alone", "guards", async ({ page, node, sending, shows }) => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press("/", "ArrowDown", "ArrowDown", "Enter");
    await shows("#subject", "guard 2");
    await page.waitForSelector(".node");
    await press("t", "ArrowDown", "ArrowRight", "ArrowDown");
    await shows("#node-name", "fight");
    await press("Enter");
    await eventually(() => node("chase").count(), 0);
    await press("s");
    await shows("#moment", /^Tick 1 /);
    await press("f", "l", "o", "o", "k", "Escape");
    await shows("#node-name", "look around");
    await sending("breakpoint", () => press("b"));
    await shows("#state", "Paused");
    await press("p");
    await shows("#state", "Paused on the start of look around");
    await press(",");
    await shows("#moment", /^Tick 10 /);
  });

  test(
    "pans, zooms, folds and finds in a tree of 1,111 nodes",
    "large",
    async ({ page, button, node, shows, step }) => {
      const count = () => page.locator(".node").count();
      await eventually(count, 11);
      await node("n4").locator(".toggle").click();
      await node("n45").waitFor();
      await button("Expand all").click();
      await step();
      await button("Fit").click();
      const blocks = async () =>
        (await page.getAttribute(".block.running", "d")).split("z").length - 1;
      await eventually(blocks, 1111);
      await page.getByLabel("Find a node").fill("n987");
      await shows("#explanation", /^n987 is running/);

      assert((await count()) < 40, "only the nodes in view are drawn");

      const from = await node("n987").boundingBox();
      const [x, y] = [from.x + 40, from.y + 20];
      assert(x > 200 && x < 1000 && y > 100 && y < 700, "the node is in view");
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(x - 50, y - 70);
      await page.mouse.up();
      const to = await node("n987").boundingBox();
      assert.deepEqual([Math.round(to.x - from.x), Math.round(to.y - from.y)], [-50, -70]);
      await page.mouse.wheel(0, -400);
      await eventually(
        async () => Math.round((await node("n987").boundingBox()).width / to.width),
        2,
      );
    },
  );

  test(
    "follows a reload, and keeps the old tree in the timeline",
    "guards",
    async ({ page, breakOn, node, order, shows, step }) => {
      await step(2);
      await node("flee").click();
      await breakOn("start");
      await order("reload");
      await node("wander").waitFor();
      await shows("#node-name", "flee");
      await step();
      await page.getByRole("slider").press("Home");
      await page.getByRole("slider").press("ArrowRight");
      await page.getByRole("tab", { name: "Breakpoints" }).click();
      await shows("#breakpoint-list", /^guard\/fleeon start, for guard 1/);
      await node("patrol").click();
      await shows("#explanation", /^patrol is running/);
    },
  );

  test(
    "keeps the timeline when the agent is destroyed, and the game ends",
    "guards",
    async ({ button, game, node, order, shows, step }) => {
      await step();
      // The page asks about the node while it still takes the agent to be alive.
      game.kill("SIGSTOP");
      await order("destroy");
      await node("walk").click();
      await shows("#node-name", "walk");
      game.kill("SIGCONT");
      await shows("#explanation", /^walk is waiting/);
      await shows("#subject", "guard 1 (destroyed)");
      await shows("#agent-count", /^239 agents/);
      game.kill();
      await shows("#state", /^The game does not answer/);
      assert.deepEqual(
        [await button("Step").isEnabled(), await button("Save recording").isEnabled()],
        [false, true],
      );
    },
  );

  test("shows markup in names and values as text", "markup", async ({ page, shows, step }) => {
    await step();
    await page.locator("#node-2").click();
    await shows("#explanation", /^<\/text><img src=x onerror=alert\(1\)> is running/);
    await shows("#agents", /^<img src=x/);
    await shows(".entry span", "<img src=x onerror=alert(1)>");
    await page.getByRole("tab", { name: "Profile" }).click();
    await shows("#profile-rows", /<img src=x/);
    assert.equal(await page.locator("img[onerror]").count(), 0);
  });
});
