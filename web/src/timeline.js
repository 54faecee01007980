// One agent's frames, and its state at any of them.
/** @import {BoardEntry, Frame, OutlineNode, ProfileRow, TraceRecord} from "./types.js" */

const MAX_FRAMES = 20_000;
const MAX_WEIGHT = 1_000_000;

/** @param {Frame} frame */
export const isTick = (frame) => frame.records[0]?.type === "tick";

/** @param {BoardEntry} entry */
export const entryId = (entry) => `${entry.level} ${entry.key}`;

/** @param {Frame} frame */
const weightOf = (frame) =>
  frame.records.length + (frame.board?.length ?? 0) + (frame.statuses?.length ?? 0);

/** What the frames up to some point add up to. */
export class Moment {
  /** @type {OutlineNode[]} */
  outline = [];
  /** @type {number | undefined} */
  tree;
  /** @type {string[]} */
  statuses = [];
  /** @type {Map<string, BoardEntry>} */
  board = new Map();
  /** @type {TraceRecord[]} Those of the last tick, and any since. */
  records = [];

  /** @param {Frame} frame */
  apply(frame) {
    if (frame.outline) [this.outline, this.tree, this.records] = [frame.outline, frame.tree, []];
    if (isTick(frame)) this.records = frame.records;
    else if (frame.records.length > 0) this.records = this.records.concat(frame.records);
    for (const { type, node, detail } of frame.records) {
      if (node && type === "result") this.statuses[node - 1] = String(detail);
      if (node && type === "halt") this.statuses[node - 1] = "waiting";
    }
    if (frame.statuses) [this.statuses, this.board] = [[...frame.statuses], new Map()];
    for (const entry of frame.board ?? []) {
      if (entry.text === undefined) this.board.delete(entryId(entry));
      else this.board.set(entryId(entry), entry);
    }
  }

  copy() {
    const own = { statuses: [...this.statuses], board: new Map(this.board) };
    return Object.assign(new Moment(), this, own);
  }

  /** The nodes that the last tick touched: how each ended, and its place in the order of visits. */
  activity() {
    /** @type {Map<number, {status: string, order?: number}>} */
    const nodes = new Map();
    let visits = 0;
    for (const { type, node = 0, detail } of this.records) {
      const order = type === "visit" ? ++visits : nodes.get(node)?.order;
      if (type === "visit") nodes.set(node, { status: "waiting", order });
      if (type === "halt") nodes.set(node, { status: "halted", order });
      if (type === "result") nodes.set(node, { status: String(detail), order });
    }
    // A Reset or a Restore since then has the last word.
    for (const [node, seen] of nodes) {
      if (seen.status !== "halted") seen.status = this.statuses[node - 1] ?? "waiting";
    }
    return nodes;
  }
}

/** Positions count frames from the first ever added, so they hold when old frames are dropped. */
export class Timeline {
  /** @type {Frame[]} */
  frames = [];
  /** @type {OutlineNode[][]} The tree that each frame's records speak of. */
  outlines = [];
  first = 0;
  /** @type {ProfileRow[]} Of the last tree. */
  profile = [];
  timed = true;
  #weight = 0;
  #before = new Moment();
  #cached = { position: -1, moment: new Moment() };

  /** @param {string} agent */
  constructor(agent) {
    this.agent = agent;
  }

  get last() {
    return this.first + this.frames.length - 1;
  }

  /** @param {Frame} frame */
  add(frame) {
    if (frame.outline) this.profile = [];
    this.frames.push(frame);
    this.outlines.push(frame.outline ?? this.outlines.at(-1) ?? []);
    this.#weight += weightOf(frame);
  }

  /** Drops the oldest frames once there are too many. */
  trim() {
    while (this.frames.length > MAX_FRAMES || (this.#weight > MAX_WEIGHT && this.frames[1])) {
      const frame = this.frames[0];
      this.#before.apply(frame);
      this.#weight -= weightOf(frame);
      this.frames.shift();
      this.outlines.shift();
      this.first++;
    }
  }

  /**
   * The result is good until the next call.
   * @param {number} position
   */
  at(position) {
    if (position < this.#cached.position || this.#cached.position < this.first - 1) {
      this.#cached = { position: this.first - 1, moment: this.#before.copy() };
    }
    const cached = this.#cached;
    while (cached.position < position) {
      cached.moment.apply(this.frames[++cached.position - this.first]);
    }
    return cached.moment;
  }

  /**
   * What Explain needs: the tick at `position`, after the last one that touched the node.
   * @param {number} position
   * @param {number} node
   */
  evidence(position, node) {
    const { records, outline } = this.at(position);
    /** @param {TraceRecord} record */
    const touches = (record) => record.node === node && ["visit", "halt"].includes(record.type);
    if (records.some(touches)) return records;
    for (let index = position - this.first; this.outlines[index] === outline; index--) {
      const frame = this.frames[index];
      if (isTick(frame) && frame.records.some(touches)) return frame.records.concat(records);
    }
    return records;
  }

  /** The frames, of which the first stands by itself even if earlier ones were dropped. */
  whole() {
    const { outline, statuses, board } = this.at(this.first);
    const first = {
      ...this.frames[0],
      outline,
      statuses: [...statuses],
      board: [...board.values()],
    };
    return [first, ...this.frames.slice(1)];
  }
}
