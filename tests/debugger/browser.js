// Starts a game and opens its debugger in Chromium or Firefox.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { addJitter } from "./jitter.js";
import { startGame } from "./process.js";

const [packages, usualBrowser] = process.argv.slice(2);
const executablePath = process.env.TICKWOOD_BROWSER || usualBrowser;
const isFirefox = /firefox/.test(executablePath);
const { chromium, firefox } = createRequire(join(packages, "package.json"))("playwright-core");
const PATIENCE_MS = 30_000;

/** Playwright does not hear of Firefox's downloads, so they are looked for in this folder. */
let downloads;

export function launch() {
  if (!isFirefox) return chromium.launch({ executablePath });
  downloads = mkdtempSync(join(tmpdir(), "tickwood-downloads-"));
  process.on("exit", () => rmSync(downloads, { recursive: true }));
  const firefoxUserPrefs = { "browser.download.folderList": 2, "browser.download.dir": downloads };
  // The channel has Playwright speak WebDriver BiDi, which a stock Firefox understands.
  return firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs });
}

/** Does `act`, and returns the JSON file that the page then saves. */
export async function savedBy(page, act) {
  if (!isFirefox) {
    const [download] = await Promise.all([page.waitForEvent("download"), act()]);
    return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()) };
  }
  await act();
  const file = {};
  await eventually(() => {
    file.name = readdirSync(downloads).find((name) => name.endsWith(".json"));
    file.buffer = readFileSync(join(downloads, file.name));
    return typeof JSON.parse(file.buffer);
  }, "object");
  rmSync(join(downloads, file.name));
  return file;
}

/** Waits until `read` gives a text that matches `expected`, or a value equal to it. */
export async function eventually(read, expected) {
  const check = expected instanceof RegExp ? assert.match : assert.deepEqual;
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    try {
      return check(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Runs in the page. Playwright cannot read a request's body in Firefox, so the page keeps them. */
function noteCommands() {
  const { fetch } = globalThis;
  globalThis.commands = [];
  globalThis.fetch = (address, options) => {
    const command = { type: options?.body && JSON.parse(options.body).type };
    globalThis.commands.push(command);
    return fetch(address, options).finally(() => (command.isAnswered = true));
  };
}

function shorthands(page) {
  const commands = () => page.evaluate(() => globalThis.commands);
  /** Does `act`, and waits for the game's answer to the command that it sends. */
  async function sending(type, act) {
    const { length } = await commands();
    await act();
    const isIt = (command) => command.type === type && command.isAnswered;
    await eventually(async () => (await commands()).slice(length).some(isIt), true);
  }
  const button = (name) => page.getByRole("button", { name, exact: true });
  const shows = (selector, text) => eventually(() => page.textContent(selector), text);
  const field = (key) =>
    page.locator(".entry", { has: page.getByTitle(key, { exact: true }) }).locator("input");
  return {
    button,
    shows,
    field,
    commands,
    sending,
    node: (name) => page.locator(`.node[aria-label^="${name},"]`),
    async set(key, text) {
      await field(key).fill(text);
      await sending("set", () => field(key).press("Enter"));
    },
    async step(count = 1) {
      for (let done = 0; done < count; done++) {
        const tick = Number((await page.textContent("#moment")).match(/\d+/)?.[0] ?? 0);
        await button("Step").click();
        await shows("#moment", new RegExp(`^Tick ${tick + 1} `));
        await shows("#state", /^Paused/);
      }
    },
    async breakOn(occasion) {
      const box = page.getByRole("checkbox", { name: occasion });
      await sending("breakpoint", () => box.click());
    },
    async order(what) {
      await page.getByLabel("New key").fill("order");
      await page.getByLabel("Its value").fill(`"${what}"`);
      await button("Add").click();
    },
  };
}

/** Also fails if the page raises, opens an alert, or asks for anything but the game's address. */
export async function withGame(browser, scene, body, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 }, ...options });
  const { game, url } = await (scene instanceof Function ? scene() : startGame(scene));
  const faults = [];
  try {
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("console", (line) => /Security Policy/.test(line.text()) && faults.push(line.text()));
    page.on(
      "request",
      (request) => request.url().startsWith(url.href) || faults.push(request.url()),
    );
    await addJitter(page);
    await page.addInitScript(noteCommands);
    await page.goto(url.href);
    await page.waitForSelector(".node");
    await body({ page, game, url, ...shorthands(page) });
  } finally {
    game.kill("SIGKILL");
    await page.close();
    // A fault in the page is the likely cause of any other failure, so it is reported instead.
    assert.deepEqual(faults, []);
  }
}
