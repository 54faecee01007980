// Usage: bench.js PACKAGES CHROMIUM [NODES]. Times the editor on a large tree, in a running game.
import { once } from "node:events";
import { launch } from "../debugger/browser.js";
import { withPages } from "./page.js";
import { inFolder } from "./server.js";

const NODES = Number(process.argv[4] ?? 1000);
const [AGENTS, ROUNDS] = [100, 9];

/** A tree in which "walk" runs, ahead of branches of ten nodes. */
function largeTree() {
  const step = (branch, index) =>
    index % 2
      ? { type: "Wait", name: `pause ${branch}.${index}`, seconds: [1, 2] }
      : { leaf: "wake", name: `step ${branch}.${index}`, when: `stamina > ${index}` };
  const branch = (_, number) => ({
    type: "Sequencer",
    name: `plan ${number}`,
    children: Array.from({ length: 9 }, (_, index) => step(number, index)),
  });
  const children = ["walk", ...Array.from({ length: NODES / 10 }, branch)];
  return JSON.stringify(
    { tickwood: 1, root: { type: "Sequencer", name: "day", children } },
    null,
    2,
  );
}

function report(what, times) {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  console.log(
    `${what.padEnd(48)} median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms`,
  );
}

/** In the page: notes when the frame that first has a node, or that follows a key, has been drawn. */
function keepTimes() {
  const drawn = () =>
    new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
  window.opened = new Promise((done) => {
    const observer = new MutationObserver(
      () => document.querySelector(".node") && [observer.disconnect(), done(drawn())],
    );
    observer.observe(document, { childList: true, subtree: true });
  });
  const time = ({ timeStamp }) => (window.shown = drawn().then((now) => now - timeStamp));
  addEventListener("keydown", time, { capture: true });
}

async function measure(folder, open) {
  folder.write("a.json", largeTree());
  const { url, lines } = await folder.play("a.json", AGENTS);
  const { page, press, use, enter, checked, shows } = await open(url);
  await page.addInitScript(keepTimes);
  const times = { open: [], duplicate: [], setting: [], undo: [], save: [] };
  const shown = async (list, action) => {
    await action();
    list.push(await page.evaluate(() => window.shown));
    await checked();
  };
  for (let round = 0; round < ROUNDS; round++) {
    await page.reload();
    times.open.push(await page.evaluate(() => window.opened));
    await checked();
    await press("ArrowRight", "ArrowDown");
    await shown(times.duplicate, () => press("d"));
    await press("n");
    await shown(times.setting, () => enter("another plan"));
    await shown(times.undo, () => press("Control+z"));
    await press("Control+z", "Home", "ArrowRight");
    await use("c", round % 2 ? "walk" : "run");
    await checked();
    const [started, start] = [once(lines, "line"), performance.now()];
    await press("Control+s");
    await started;
    times.save.push(performance.now() - start);
    await shows("#notice", /^Saved/);
  }
  console.log(`${NODES} nodes, ${AGENTS} agents, ${ROUNDS} rounds, by the wall clock`);
  report("Opening the page, until the tree is drawn", times.open);
  report("Duplicating a branch, until it is drawn", times.duplicate);
  report("Changing a setting, until it is drawn", times.setting);
  report("Undo, until it is drawn", times.undo);
  report("Saving, until an agent starts the new leaf", times.save);
}

const browser = await launch();
try {
  await inFolder((folder) => withPages(browser, (open) => measure(folder, open)));
} finally {
  await browser.close();
}
