// Takes unsaved edits from the page of a server that has ended to that of a new one. A browser
// keeps each port's storage apart, so the old page opens the new one and they talk.
/** @import {Draft} from "./drafts.js" */

const OURS = /^http:\/\/(127\.0\.0\.1|localhost):\d+$/;

/**
 * Throws if the address is no editor's.
 * @param {string} address as the server printed it, for the editor or the debugger
 * @param {() => [string, Draft][]} drafts by file
 * @param {(files: string[]) => void} taken is told those that the new page has
 */
export function handOver(address, drafts, taken) {
  const [, origin = "", token] = /(http:\/\/[^/\s]+)\/([\w-]+)/.exec(address) ?? [];
  if (!OURS.test(origin)) throw new Error("An editor's address starts with http://127.0.0.1:");
  const page = open(`${origin}/${token}/edit${location.hash}`);
  if (!page) throw new Error("The browser would not open a tab. Allow that, or use Download.");
  addEventListener("message", function hear({ source, origin: from, data }) {
    if (source !== page || from !== origin) return;
    if (data === "ready") return page.postMessage(drafts(), origin);
    removeEventListener("message", hear);
    taken(data);
  });
}

/** @param {(file: string, draft: Draft) => Promise<boolean>} take tells whether it could */
export function takeOver(take) {
  const { opener } = window;
  addEventListener("message", async ({ source, origin, data }) => {
    if (!opener || source !== opener || !OURS.test(origin)) return;
    const files = [];
    for (const [file, draft] of data) if (await take(file, draft)) files.push(file);
    opener.postMessage(files, origin);
  });
  opener?.postMessage("ready", "*");
}
