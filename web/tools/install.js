// Usage: install.js NPM LOCK_FILE FOLDER. Installs the locked packages outside the source tree.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

const [npm, lock, folder] = process.argv.slice(2);
const installed = join(folder, "installed.json");

if (!existsSync(installed) || !readFileSync(installed).equals(readFileSync(lock))) {
  mkdirSync(folder, { recursive: true });
  rmSync(installed, { force: true });
  for (const name of ["package.json", "package-lock.json"]) {
    copyFileSync(join(dirname(lock), name), join(folder, name));
  }
  const flags = ["--omit=dev", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
  const { status } = spawnSync(npm, ["ci", "--fetch-retries=0", ...flags], {
    cwd: folder,
    stdio: "inherit",
  });
  if (status !== 0) process.exit(1);
  copyFileSync(lock, installed);
}
