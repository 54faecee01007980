// Usage: browser_test.js PACKAGES CHROMIUM COMMAND...
// Drives the debugger of a game that COMMAND runs, such as a Lua under Wine.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { eventually, launch } from "../debugger/browser.js";
import { addJitter } from "../debugger/jitter.js";

const [command, ...words] = process.argv.slice(4);
const game = spawn(command, [...words, "tests/hosts/debugged_game.lua"], {
  stdio: ["ignore", "pipe", "inherit"],
});
const lines = [];
createInterface(game.stdout).on("line", (line) => lines.push(line.trim()));
const ended = once(game, "exit");
const browser = await launch();
try {
  await eventually(() => lines[0] ?? "", /^http:/);
  const page = await browser.newPage();
  await addJitter(page);
  const running = (name) => page.waitForSelector(`.node[aria-label^="${name}, running"]`);
  await page.goto(lines[0]);
  await running("patrol");

  const hp = page.locator(".entry", { has: page.getByTitle("hp", { exact: true }) }).locator("input");
  await hp.fill("10");
  await hp.press("Enter");
  await running("flee");

  // The game must outlive a page that has gone, and take another.
  await page.reload();
  await running("flee");
  await hp.fill("0");
  await hp.press("Enter");
  await eventually(() => lines[1], "the guard has fallen");
  assert.deepEqual(await ended, [0, null]);
  console.log("debugger in Chromium: 1 passed");
} finally {
  game.kill();
  await browser.close();
}
