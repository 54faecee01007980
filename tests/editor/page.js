// Opens the editor in Chromium, and does in it what a designer does.
import assert from "node:assert/strict";
import { join } from "node:path";
import { eventually } from "../debugger/browser.js";
import { addJitter } from "../debugger/jitter.js";

const PATIENCE_MS = 30_000;

export function hands(page) {
  const { keyboard, mouse } = page;
  const node = (name) => page.locator(`.node[aria-label^="${name}"]`).first();
  const shows = (selector, text) => eventually(() => page.textContent(selector), text);
  const press = async (...keys) => {
    for (const key of keys) await keyboard.press(key);
  };
  const enter = async (...texts) => {
    for (const text of texts) await keyboard.insertText(text).then(() => keyboard.press("Enter"));
  };
  const field = (name) => page.getByRole("textbox", { name, exact: true });
  const checked = () => page.waitForSelector('#notes[aria-busy="false"]', { state: "attached" });
  return {
    page,
    node,
    shows,
    press,
    enter,
    field,
    checked,
    button: (name) => page.getByRole("button", { name, exact: true }),
    choice: (name) => page.getByRole("combobox", { name, exact: true }),
    /** Presses a key, and then types each text and Enter. */
    use: (key, ...texts) => press(key).then(() => enter(...texts)),
    async fill(name, text) {
      await field(name).click();
      await press("Control+a");
      await enter(text);
    },
    /** A list that is out of date is shown as disabled, and Tab would leave the field. */
    async complete() {
      await page.waitForSelector(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
      await press("Tab");
    },
    /** `down` is how far down the target's card it is dropped, from 0 to 1. */
    async drag(source, target, down) {
      await source.hover();
      await mouse.down();
      const { x, y, width, height } = await target.locator(".body").boundingBox();
      await mouse.move(x + width / 2, y + height * down, { steps: 3 });
      await mouse.up();
    },
    async save(expected = /^Saved/) {
      await press("Control+s");
      await shows("#notice", expected);
    },
    /** Set TICKWOOD_PICTURES to a folder to see what the tests see. */
    async picture(name) {
      if (!process.env.TICKWOOD_PICTURES) return;
      await page.screenshot({ path: join(process.env.TICKWOOD_PICTURES, `${name}.png`) });
    },
  };
}

/** Also fails if a page raises, opens an alert, or breaks its security policy. */
export async function withPages(browser, body) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  const faults = [];
  context.setDefaultTimeout(PATIENCE_MS);
  await addJitter(context);
  async function open(url, ready = ".node") {
    const page = await context.newPage();
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("dialog", (dialog) => faults.push(dialog.message()));
    page.on("console", (line) => /Security Policy/.test(line.text()) && faults.push(line.text()));
    await page.goto(url);
    await page.waitForSelector(ready);
    return hands(page);
  }
  try {
    await body(open);
  } catch (error) {
    for (const page of context.pages()) await hands(page).picture("failure");
    throw error;
  } finally {
    await context.close();
    // A fault in the page is the likely cause of any other failure, so it is reported instead.
    assert.deepEqual(faults, []);
  }
}
