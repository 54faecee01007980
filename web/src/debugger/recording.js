// Timelines as files. A file may come from anyone, so all that the page relies on is checked.
import { messageOf } from "../dom.js";
import { Timeline } from "./timeline.js";

const FORMAT = "tickwood-recording";
const VERSION = 1;
const MAX_BYTES = 256 * 2 ** 20;
const MAX_DEPTH = 256;
const STATUSES = ["waiting", "running", "success", "failure", "error"];

/** @param {Timeline} timeline */
export function writeRecording(timeline) {
  const { agent, profile, timed } = timeline;
  const head = JSON.stringify({ format: FORMAT, version: VERSION, agent, timed, profile });
  const frames = timeline
    .whole()
    .map(({ outline, statuses, started, gap, hit, error, records, board, tables }) =>
      JSON.stringify({ outline, statuses, started, gap, hit, error, records, board, tables }),
    );
  return `${head.slice(0, -1)},"frames":[\n${frames.join(",\n")}\n]}\n`;
}

/**
 * @param {unknown} holds
 * @param {string} fault
 */
function expect(holds, fault) {
  if (!holds) throw new Error(fault);
}

/**
 * @param {any} list
 * @param {string} name
 * @param {(item: any, index: number) => unknown} isSound
 */
function expectEach(list, name, isSound) {
  expect(Array.isArray(list), `\`${name}\` is not a list`);
  for (let index = 0; index < list.length; index++) {
    if (list[index] && isSound(list[index], index)) continue;
    throw new Error(`entry ${index + 1} of \`${name}\` is wrong`);
  }
}

/** @param {unknown} value */
const isText = (value) => typeof value === "string";

/**
 * @param {any} value
 * @param {number} least
 * @param {number} most
 */
const isBetween = (value, least, most) =>
  Number.isInteger(value) && value >= least && value <= most;

/** @param {any} outline */
function checkOutline(outline) {
  /** @type {number[][]} */
  const children = [[]];
  const depths = [0];
  expectEach(outline, "outline", (node, index) => {
    if (!isBetween(node.parent, Math.min(index, 1), index)) return false;
    children.push([]);
    children[node.parent].push(index + 1);
    depths.push(depths[node.parent] + 1);
    expectEach(node.modifiers, "modifiers", (modifier) => isText(modifier.text));
    expectEach(node.transitions ?? [], "transitions", ({ from, text }) =>
      [from, text].every(isText),
    );
    const texts = [node.kind, node.label, node.text, node.path, node.settings];
    return (
      depths[node.parent] <= MAX_DEPTH &&
      [
        ...texts,
        node.type ?? "",
        node.where ?? "",
        node.name ?? "",
        node.state ?? "",
        node.written ?? "",
      ].every(isText)
    );
  });
  expect(outline.length > 0, "`outline` is empty");
  expectEach(outline, "outline", (node, index) => {
    return JSON.stringify(node.children) === JSON.stringify(children[index + 1]);
  });
}

/**
 * @param {any} frame
 * @param {number} size the number of nodes in its tree
 */
function checkFrame(frame, size) {
  expectEach(frame.records, "records", ({ type, node, detail, value }) => {
    if (type === "tick") return Number.isInteger(value);
    if (type === "event") return true;
    return (
      isText(type) && isBetween(node, 1, size) && (type !== "result" || STATUSES.includes(detail))
    );
  });
  expectEach(frame.board ?? [], "board", ({ level, scope = 1, key, text = "" }) => {
    return isBetween(level, 0, Infinity) && isBetween(scope, 1, size) && [key, text].every(isText);
  });
  expectEach(frame.tables ?? [], "tables", ({ table, rows }) => {
    if (rows) expectEach(rows, "rows", ({ key, text = "" }) => [key, text].every(isText));
    return Number.isInteger(table);
  });
  expectEach(frame.started ?? [], "started", ({ time }) => Number.isFinite(time));
  expect(isText(frame.error ?? ""), "`error` is not text");
  if (frame.outline || frame.statuses) {
    expectEach(frame.statuses, "statuses", (status) => STATUSES.includes(status));
    expect(frame.statuses.length === size, "`statuses` does not have one entry for each node");
  }
  expect(
    !frame.hit || (isBetween(frame.hit.node, 1, size) && isText(frame.hit.on)),
    "`hit` is wrong",
  );
}

/** @param {any} data */
function toTimeline(data) {
  expect(isText(data.agent), "it names no agent");
  expect(Array.isArray(data.frames) && data.frames[0]?.outline, "it does not begin with a tree");
  const timeline = new Timeline(data.agent);
  let size = 0;
  for (const frame of data.frames) {
    try {
      expect(frame, "it is empty");
      if (frame.outline !== undefined) checkOutline(frame.outline);
      size = frame.outline?.length ?? size;
      checkFrame(frame, size);
    } catch (error) {
      throw new Error(`in frame ${timeline.frames.length + 1}, ${messageOf(error)}`);
    }
    timeline.add({ ...frame, tree: undefined, moved: undefined });
  }
  expectEach(data.profile, "profile", ({ node, calls, seconds }) => {
    return isBetween(node, 1, size) && isBetween(calls, 0, Infinity) && Number.isFinite(seconds);
  });
  return Object.assign(timeline, { profile: data.profile, timed: data.timed !== false });
}

/**
 * Editors on Windows may save it again as UTF-16.
 * @param {Uint8Array} bytes
 */
function encodingOf([first, second]) {
  if (first === 0xff || second === 0) return "utf-16le";
  return first === 0xfe || first === 0 ? "utf-16be" : "utf-8";
}

/**
 * Throws an error that names the file and its fault.
 * @param {Blob} file
 * @param {string} name
 */
export async function readRecording(file, name) {
  expect(file.size > 0, `${name} is empty.`);
  expect(file.size <= MAX_BYTES, `${name} is larger than a recording can be, 256 MiB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  let data;
  try {
    data = JSON.parse(new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes));
  } catch (error) {
    throw new Error(`${name} is damaged, or is not a recording: ${messageOf(error)}`);
  }
  expect(data?.format === FORMAT, `${name} is not a recording; "Save recording" makes one.`);
  expect(isBetween(data.version, 1, Infinity), `${name} is damaged: it has no version.`);
  expect(
    data.version <= VERSION,
    `${name} is a recording of version ${data.version}; open it with a later Tickwood.`,
  );
  try {
    return toTimeline(data);
  } catch (error) {
    throw new Error(`${name} is damaged: ${messageOf(error)}.`);
  }
}
