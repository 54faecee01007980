// Runs the tests' game in a process of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Resolves once it has printed its address. The caller kills `game`. */
async function start(program, words) {
  const game = spawn(program, words, { cwd: beside("."), stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await Promise.race([
    once(createInterface(game.stdout), "line"),
    once(game, "exit"),
  ]);
  return { game, url: new URL(String(line).replace(/^.*(?=http:)/, "")) };
}

export const startGame = (...words) => start(process.env.TICKWOOD_LUA, ["game.lua", ...words]);

const command = join(process.env.TICKWOOD_BUILD, "lua", "repl", "tickwood");

export const startCommand = (...words) => start(command, words);

/** The options of a test that needs the command. */
export const WITH_COMMAND = { skip: !existsSync(command) && "the command is not built" };
