// What the page must never get wrong, and how it reads on a real tree beside a game.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { eventually, launch, withGame } from "./browser.js";
import { beside, startCommand, startGame, WITH_COMMAND } from "./process.js";

const HALF_WIDTH = { viewport: { width: 683, height: 768 } };

/** Whether all of an element lies inside the drawing's frame. */
const isInView = (element) =>
  element.evaluate((card) => {
    const [own, frame] = [card, card.closest("#tree")].map((one) => one.getBoundingClientRect());
    const isAcross = own.left >= frame.left && own.right <= frame.right;
    return isAcross && own.top >= frame.top && own.bottom <= frame.bottom;
  });

describe("the page", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser.close());
  const test = (name, scene, body, options) =>
    it(name, () => withGame(browser, scene, body, options));

  test(
    "keeps its timeline, pause and breakpoints over a reload and a look at another agent",
    "guards",
    async (game) => {
      const { page, button, node, shows, step } = game;
      await node("strike").click();
      await game.breakOn("start");
      await step(3);
      await button("Resume").click();
      await button("Pause").click();
      await shows("#state", "Paused");
      const moment = await page.textContent("#moment");
      const isAsItWas = async () => {
        await shows("#subject", "guard 1");
        await shows("#moment", new RegExp(moment.replace(/^\D*/, "")));
        await shows("#state", "Paused");
        await eventually(() => page.locator(".breaks").count(), 1);
        await page.getByRole("slider").press("Home");
        await button("Later").click();
        await shows("#moment", /^Tick 1 /);
        await button("Latest").click();
      };
      await page.reload();
      await isAsItWas();
      await page.getByRole("option", { name: /guard 2 guard/ }).click();
      await shows("#subject", "guard 2");
      await page.getByRole("option", { name: /guard 1 guard/ }).click();
      await isAsItWas();
    },
  );

  test(
    "lists problems, each a click from its agent and node",
    "town",
    async ({ page, node, button, shows }) => {
      await button("Resume").click();
      await page.getByRole("tab", { name: /^Problems/ }).click();
      await page.getByRole("button", { name: /^Éowyn stuck/ }).click();
      await shows("#subject", "Éowyn");
      await shows("#node-name", "wait for the ferry");
      await shows("#explanation", /waits for the event ferry.*has been running for \d/);
      await eventually(
        () => node("wait for the ferry").locator(".badge").textContent(),
        "score 7 · 1 here",
      );
      await page
        .getByRole("button", { name: /^Faramir dithering/ })
        .first()
        .click();
      await shows("#subject", "Faramir");
      await shows("#explanation", /restarted/);
    },
  );

  test(
    "reaches every agent, and watches the one whose name was just typed",
    "town",
    async ({ page, shows }) => {
      await page.getByRole("listbox").press("End");
      await page.getByRole("option", { name: "villager 500" }).click();
      await shows("#subject", "villager 500");
      await page.getByLabel("Search agents").pressSequentially("éowyn");
      await page.keyboard.press("Enter");
      await shows("#subject", "Éowyn");
    },
  );

  test(
    "shows scores, a machine's state, a Scope's keys, fields and deep tables",
    "town",
    async (game) => {
      const { page, button, field, node, shows, step } = game;
      await step(2);
      await eventually(() => node("work").locator(".badge").textContent(), /^in walk · score 5/);
      await node("work").click();
      await shows("#transitions", /in the state walk.*walk -> dig on success/);
      await eventually(() => field("pace").inputValue(), "2");
      await shows("#fields", /actor\.hunger1/);
      for (const key of ["bag", "pouch", "purse"]) await button(`Open ${key}`).click();
      const purse = ".contents .contents .contents";
      await shows(purse, "coins12");
      await game.order("spend");
      await shows(purse, "coins5");
      await step();
      await page.getByRole("slider").press("Home");
      await shows(purse, "coins12");
      await page.reload();
      await shows("#moment", /[Tt]ick 3 /);
      await page.getByRole("slider").press("Home");
      for (const key of ["bag", "pouch", "purse"]) await button(`Open ${key}`).click();
      await shows(purse, "coins12");
    },
  );

  test(
    "writes only what was typed, and warns of a slip",
    "guards",
    async ({ page, button, commands, field, set, shows }) => {
      await set("distance", "11");
      await button("Resume").click();
      await shows("#state", "Running");
      const { length } = await commands();
      await field("distance").focus();
      await eventually(() => field("distance").inputValue(), "1.75");
      await page.keyboard.press("Enter");
      await page.keyboard.press("Escape");
      await page.keyboard.press("?");
      await page.keyboard.press("p");
      await button("Close").click();
      await page.getByLabel("New key").pressSequentially("hp");
      await page.getByLabel("Its value").fill("5");
      await page.keyboard.press("Enter");
      await shows(".warning", /^hp is already set, to 100/);
      const sent = (await commands()).slice(length).map(({ type }) => type);
      assert.deepEqual(sent, ["set"]);
      await shows("#state", "Running");
    },
  );

  test("shows the error that ends a game, in full, after it has ended", "guards", async (game) => {
    const { page, button, field, set, shows } = game;
    await set("hp", '"10"');
    await shows(".warning", /^hp is a number, and this makes it text/);
    await field("hp").press("Enter");
    await eventually(() => page.locator(".warning").count(), 0);
    await button("Step").click();
    await shows("#state", /^The game does not answer/);
    await shows("#problem-text", /^guard 1: .*hp < 25/);
    await shows("#raised", /guard\/flee.*hp < 25/);
    assert.equal(await field("hp").inputValue(), '"10"');
    await button("Show").click();
    await shows("#log pre", /hp < 25/);
  });

  test(
    "says when the agent is paused, or the game suspended",
    "guards",
    async ({ button, game, order, shows }) => {
      await order("pause");
      await button("Resume").click();
      await shows("#state", "The game has paused this agent");
      game.kill("SIGSTOP");
      await shows("#state", /^The game has stopped responding/);
      game.kill("SIGCONT");
      await shows("#state", "The game has paused this agent");
    },
  );

  test(
    "finds a restarted game, its agent and its breakpoints",
    "town",
    async ({ page, breakOn, button, game, node, url, shows, step }) => {
      await page.getByRole("option", { name: "Faramir" }).click();
      await shows("#subject", "Faramir");
      await step(2);
      await node("hide").click();
      await breakOn("halt");
      await eventually(() => page.locator(".breaks").count(), 1);
      await Promise.all([once(game, "exit"), game.kill()]);
      await shows("#state", /^The game does not answer/);
      const again = await startGame("town", url.port, url.pathname.slice(1, -1));
      try {
        await shows("#moment", "No tick yet");
        await shows("#subject", "Faramir");
        await button("Resume").click();
        await shows("#state", "Paused on the halt of hide");
        await shows("#moment", /^Tick 2 /);
      } finally {
        again.game.kill();
      }
    },
  );

  test(
    "queues quick steps, and jumps about a timeline that zooms",
    "guards",
    async ({ page, button, node, shows }) => {
      for (let count = 0; count < 20; count++) await page.keyboard.press("s");
      await shows("#moment", /^Tick 20 /);
      await shows("#state", "Paused");
      await button("Earlier change of branch").click();
      await shows("#moment", /^Tick 17 /);
      await button("Earlier change of branch").click();
      await shows("#moment", /^Tick 11 /);
      assert.equal(await node("look around").getAttribute("aria-label"), "look around, running");
      await button("Show fewer ticks").click();
      await eventually(() => page.getByRole("slider").evaluate(({ min, max }) => max - min), 10);
      await button("Later error").click();
      await shows("#problem-text", "The timeline has no later error.");
    },
  );

  test(
    "follows the running leaf of a wide tree at half width, until the user moves it",
    "wide",
    async (game) => {
      const { page, button, node, step } = game;
      const leaf = (job) => node(`CarryTheHarvestToTheNorthernGranary${job}-5`);
      const height = async () => (await page.locator("#tree").boundingBox()).height;
      for (const job of [0, 1, 2]) {
        await step();
        await eventually(() => isInView(leaf(job)), true);
      }
      const words = await page.locator(".node text:is(.name, .detail)").evaluateAll((texts) =>
        texts.map((text) => ({
          size: parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a,
          spills:
            text.getBBox().x + text.getBBox().width >
            text.parentNode.querySelector(".body").getBBox().width,
          cut: text.textContent.endsWith("…"),
        })),
      );
      assert.deepEqual(
        words.filter(({ size, spills, cut }) => size < 12 || spills || cut),
        [],
      );
      assert((await height()) > 340);
      await button("Details").click();
      await eventually(async () => (await height()) > 580, true);
      await button("List").click();
      await step();
      await eventually(() => isInView(leaf(3)), true);

      await page.mouse.move(300, 300);
      await page.mouse.wheel(0, 40);
      await eventually(() => button("Follow").getAttribute("aria-pressed"), "false");
      await step();
      assert.equal(await leaf(4).count(), 0);
      await button("Follow").click();
      await eventually(() => isInView(leaf(4)), true);
    },
    HALF_WIDTH,
  );

  it("shows a broken edit under --watch until it is mended", WITH_COMMAND, async () => {
    const file = join(mkdtempSync(join(tmpdir(), "tickwood-")), "tree.lua");
    const save = (leaf) => writeFileSync(file, `return require("tickwood").${leaf}`);
    save('Idle():Name("graze")');
    const command = () => startCommand("run", "--watch", "--debug", "--quiet", file);
    await withGame(browser, command, async ({ page, node, shows }) => {
      save("Idle(");
      await shows("#report", /tree\.lua:1: .*\nThe old tree runs on/);
      save('Idle():Name("doze")');
      await node("doze").waitFor();
      await eventually(() => page.locator("#report").count(), 0);
    }).finally(() => rmSync(join(file, ".."), { recursive: true }));
  });

  test("shows a Subtree's inside, a claim and a wind-down", "duel", async ({ node, set, step }) => {
    const badge = (name) => () => node(name).locator(".badge").textContent();
    await step();
    await eventually(badge("Hold"), "holds sword");
    await set("scared", "true");
    await step();
    await eventually(badge("swing"), "winding down");
    assert.equal(await node("duelist").getAttribute("aria-label"), "duelist, running");
  });

  it("is opened on a recording by tickwood replay", WITH_COMMAND, async () => {
    const command = () => startCommand("replay", beside("version-1.recording.json"));
    await withGame(browser, command, async ({ node, shows }) => {
      await shows("#state", "Recording version-1.recording.json");
      await node("strike").click();
      await shows("#explanation", /distance < 2 was false, with distance = 9.5/);
    });
  });
});
