// Runs `tickwood edit`, or a game that offers the editor, in a folder of its own.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const TICKWOOD = join(process.env.TICKWOOD_BUILD, "lua/repl/tickwood");

class Folder {
  path = mkdtempSync(join(tmpdir(), "tickwood-editor-"));
  children = [];

  write = (name, text) => writeFileSync(join(this.path, name), text);
  read = (name) => readFileSync(join(this.path, name), "utf8");
  tickwood = (...words) =>
    spawnSync(TICKWOOD, words, { cwd: this.path, encoding: "utf8", timeout: 120_000 });
  edit = (...words) => this.#serve(TICKWOOD, ["edit", ...words]);
  play = (...words) => this.#serve(process.env.TICKWOOD_LUA, [beside("game.lua"), ...words]);

  async #serve(program, words) {
    const child = spawn(program, words, { cwd: this.path, stdio: ["ignore", "pipe", "inherit"] });
    this.children.push(child);
    const lines = createInterface(child.stdout);
    const [line] = await Promise.race([once(lines, "line"), once(child, "exit")]);
    const url = line.match(/http:\/\/127\.0\.0\.1:\S+/)[0];
    const ask = async (edit, fields) => {
      const body = JSON.stringify({ edit, ...fields });
      const answer = await (await fetch(new URL("command", url), { method: "POST", body })).json();
      if (answer.error) throw new Error(answer.error);
      return answer;
    };
    const end = () => Promise.all([once(child, "exit"), child.kill("SIGKILL")]);
    return { url, ask, end, lines };
  }
}

export async function inFolder(body) {
  const folder = new Folder();
  try {
    return await body(folder);
  } finally {
    for (const child of folder.children) child.kill("SIGKILL");
    rmSync(folder.path, { recursive: true, force: true });
  }
}
