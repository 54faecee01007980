// Carries the timelines and breakpoints over a reload of the page, in the tab's own storage.
/** @import {Frame, TraceRecord} from "../types.js" */
/** @import {Breakpoint} from "./messages.js" */
/** @import {Watched} from "./model.js" */
import { Timeline } from "./timeline.js";

const KEY = "tickwood-timelines";
const BREAKPOINTS_KEY = "tickwood-breakpoints";
const MOST_FRAMES = 20_000;

/**
 * Most records come again in every tick, so each is written once and then named by its number.
 * @param {Watched[]} watches
 * @param {number} most frames of each
 */
function pack(watches, most) {
  /** @type {Map<string, number>} */
  const known = new Map();
  /** @param {TraceRecord} record */
  const numberOf = (record) => {
    const text = JSON.stringify(record);
    if (!known.has(text)) known.set(text, known.size);
    return known.get(text);
  };
  /** @param {Timeline} timeline which is empty until the agent's first frame has come */
  const ending = (timeline) =>
    timeline.frames.length > 0
      ? timeline.whole(Math.max(timeline.first, timeline.last - most))
      : [];
  const packed = watches.map(({ timeline, ...rest }) => ({
    ...rest,
    name: timeline.agent,
    frames: ending(timeline).map((frame) => ({
      ...frame,
      type: undefined,
      records: frame.records.map(numberOf),
    })),
  }));
  return `{"records":[${[...known.keys()].join()}],"watches":${JSON.stringify(packed)}}`;
}

/**
 * Keeps as much of the end of each timeline as there is room for.
 * @param {Watched[]} watches the one that is shown comes last
 */
export function keep(watches) {
  for (let most = MOST_FRAMES; most >= 1; most = Math.floor(most / 4)) {
    try {
      return sessionStorage.setItem(KEY, pack(watches, most));
    } catch {
      // The storage is full, or the user has turned it off.
    }
  }
}

/** @returns {Watched[]} */
export function recall() {
  try {
    const { records, watches } = JSON.parse(sessionStorage.getItem(KEY) ?? "");
    sessionStorage.removeItem(KEY);
    return watches.map((/** @type {any} */ { name, frames, ...rest }) => {
      const timeline = new Timeline(name);
      for (const frame of /** @type {(Omit<Frame, "records"> & {records: number[]})[]} */ (
        frames
      )) {
        timeline.add({ ...frame, records: frame.records.map((number) => records[number]) });
      }
      return { ...rest, timeline };
    });
  } catch {
    return [];
  }
}

/** @typedef {{run: string, breakpoints: Breakpoint[]}} Armed The breakpoints of a run of the game. */

/** @param {Armed} armed */
export function keepBreakpoints(armed) {
  try {
    sessionStorage.setItem(BREAKPOINTS_KEY, JSON.stringify(armed));
  } catch {
    // The game still has them, unless it restarts meanwhile.
  }
}

/** @returns {Armed} */
export function recallBreakpoints() {
  try {
    return JSON.parse(sessionStorage.getItem(BREAKPOINTS_KEY) ?? "");
  } catch {
    return { run: "", breakpoints: [] };
  }
}
