// Runs the tests' game in a process of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** The caller kills `game`. */
export async function startGame(scene) {
  const game = spawn(process.env.TICKWOOD_LUA, ["game.lua", scene], {
    cwd: beside("."),
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [url] = await Promise.race([
    once(createInterface(game.stdout), "line"),
    once(game, "exit"),
  ]);
  return { game, url: new URL(url) };
}
