// Usage: debugged_test.js PROGRAM TREE_FILE. Tries examples/c/debugged.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test } from "node:test";

const [program, tree] = process.argv.slice(2);

test("the C host runs its leaves in the file's tree", () => {
  assert.match(execFileSync(program, [tree, "40"], { encoding: "utf8" }), /took 30 steps/);
});

test("it serves the debugger's page", async () => {
  const game = spawn(program, [tree, "6000"], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [url] = await Promise.race([once(createInterface(game.stdout), "line"), once(game, "exit")]);
    assert.match(await (await fetch(url)).text(), /<title.*>Tickwood/);
  } finally {
    game.kill();
  }
});
