// One agent's frames, and its state at any of them.
/** @import {BoardEntry, Frame, OutlineNode, ProfileRow, Row, TableChange, TraceRecord} from "../types.js" */

const MAX_FRAMES = 20_000;
const MAX_TREES = 50;
const MAX_WEIGHT = 1_000_000;

/** @param {Frame} frame */
export const isTick = (frame) => frame.records[0]?.type === "tick";

/** @param {BoardEntry} entry */
export const entryId = ({ level, scope, key }) => `${scope ? `scope ${scope}` : level} ${key}`;

/** @param {{records: TraceRecord[]}} frame or a moment */
export const errorOf = (frame) => frame.records.find(({ type }) => type === "error");

/**
 * The first node that a tick left running without going below it, or else the last that it reached.
 * @param {TraceRecord[]} records
 */
export function leafOf(records) {
  let reached = 0;
  for (const { type, node = 0, detail } of records) {
    if (type === "visit") reached = node;
    if (type === "result" && detail === "running" && node === reached) break;
  }
  return reached;
}

/**
 * A record's value or number, much as Lua would write it.
 * @param {any} value
 */
function textOf(value) {
  if (typeof value === "number") return String(Number(value.toPrecision(6)));
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object") return String(value ?? "nil");
  return String(value?.number ?? value?.name ?? "an object");
}

/** @param {Frame} frame */
const weightOf = (frame) =>
  frame.records.length +
  (frame.board?.length ?? 0) +
  (frame.statuses?.length ?? 0) +
  (frame.tables ?? []).reduce((sum, { rows }) => sum + 1 + (rows?.length ?? 0), 0);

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
  /** @type {Map<number, {rows: Map<string, Row>, more?: boolean}>} Those that its keys lead to. */
  tables = new Map();
  /** @type {TraceRecord[]} Those of the last tick, and any since. */
  records = [];
  /** @type {TraceRecord | undefined} The first of the last tick, which outlasts a reload. */
  tick;
  /** @type {Frame["hit"]} The breakpoint that the latest records set off. */
  hit;
  /** @type {string | undefined} What the last tick raised, in full. */
  error;
  /** @type {Map<number, string>} Each node's priority or weight, when it was last worked out. */
  scores = new Map();

  /** @param {Frame} frame */
  apply(frame) {
    if (frame.outline) [this.outline, this.tree, this.records] = [frame.outline, frame.tree, []];
    if (frame.outline) this.scores = new Map();
    if (frame.outline || frame.records.length > 0) this.hit = frame.hit;
    if (frame.outline || isTick(frame) || frame.error) this.error = frame.error;
    if (isTick(frame)) [this.records, this.tick] = [frame.records, frame.records[0]];
    else if (frame.records.length > 0) this.records = this.records.concat(frame.records);
    for (const { type, node, detail, number } of frame.records) {
      if (node && type === "score") this.scores.set(node, textOf(number));
      if (node && type === "result") this.statuses[node - 1] = String(detail);
      if (node && type === "halt") this.statuses[node - 1] = "waiting";
    }
    if (frame.statuses) [this.statuses, this.board] = [[...frame.statuses], new Map()];
    if (frame.statuses) this.tables = new Map();
    for (const change of frame.tables ?? []) this.#changeTable(change);
    for (const entry of frame.board ?? []) {
      if (entry.text === undefined) this.board.delete(entryId(entry));
      else this.board.set(entryId(entry), entry);
    }
  }

  /** @param {TableChange} change */
  #changeTable({ table, rows: changed, more }) {
    if (!changed) return void this.tables.delete(table);
    const rows = this.tables.get(table)?.rows ?? new Map();
    for (const row of changed) {
      if (row.text === undefined) rows.delete(row.key);
      else rows.set(row.key, row);
    }
    this.tables.set(table, { rows, more });
  }

  copy() {
    const tables = structuredClone(this.tables);
    const own = { board: new Map(this.board), scores: new Map(this.scores), tables };
    return Object.assign(new Moment(), this, own, { statuses: [...this.statuses] });
  }

  /**
   * The state that a running machine is in, or has just gone to; or 0.
   * @param {number} machine
   */
  stateOf(machine) {
    if (this.statuses[machine - 1] !== "running") return 0;
    const { children } = this.outline[machine - 1];
    const own = this.records.filter(({ type, node }) => type === "transition" && node === machine);
    const visit = this.records.find(
      ({ type, node = 0 }) => type === "visit" && children.includes(node),
    );
    const running = children.find((child) => this.statuses[child - 1] === "running");
    return running ?? (Number(own.at(-1)?.detail) || visit?.node) ?? 0;
  }

  /** For each node that holds a claim or winds down, the words for that. */
  duties() {
    /** @type {Map<number, string[]>} */
    const duties = new Map();
    for (const { type, node = 0, key } of this.records) {
      const words = type === "claim" ? `holds ${key}` : type === "leaving" && "winding down";
      const known = duties.get(node) ?? [];
      if (words && this.statuses[node - 1] === "running" && !known.includes(words)) {
        duties.set(node, [...known, words]);
      }
    }
    return duties;
  }

  /** What the last tick's expressions read from the game's own objects, such as `actor.hp`. */
  fieldsRead() {
    const parts = this.records.filter(({ type }) => type === "part");
    return new Map(parts.map(({ key, value }) => [String(key), textOf(value)]));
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
  /** @type {Frame[]} The latest of those that brought a tree. */
  #trees = [];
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
    if (frame.outline) this.#trees = [...this.#trees.slice(-MAX_TREES), frame];
    this.frames.push(frame);
    this.outlines.push(frame.outline ?? this.outlines.at(-1) ?? []);
    this.#weight += weightOf(frame);
  }

  /**
   * Adds the first frame after the agent was out of sight, which repeats what the page has.
   * @param {Frame} frame
   * @param {number | undefined} time the agent's clock
   */
  rejoin(frame, time) {
    if (this.frames.length === 0) return this.add(frame);
    const [{ tree, hit, tick: known }, [fresh]] = [this.at(this.last), frame.records];
    const isRepeat = fresh && fresh.value === known?.value;
    const follows = fresh && !isRepeat && Number(fresh.value) === Number(known?.value ?? 0) + 1;
    this.add({
      ...frame,
      ...(frame.tree === tree && { outline: undefined, tree: undefined, moved: undefined }),
      ...(isRepeat && { records: [], hit }),
      gap: (known && !follows && time !== known.number) || undefined,
    });
  }

  /**
   * Gives, for a node of one tree, the node that stands for it in another, or 0: by Reload's own
   * matching between two trees of this timeline, and else by its path.
   * @param {OutlineNode[]} from
   * @param {OutlineNode[]} to
   * @returns {(node: number) => number}
   */
  translator(from, to) {
    if (from === to) return (node) => node;
    const [start, end] = [from, to].map((outline) =>
      this.#trees.findIndex((frame) => frame.outline === outline),
    );
    const [low, high] = [Math.min(start, end), Math.max(start, end)];
    const steps = this.#trees.slice(low + 1, high + 1);
    if (
      low < 0 ||
      steps.some(({ moved }, at) => !moved || moved.from !== this.#trees[low + at].tree)
    ) {
      return (node) => to.findIndex(({ path }) => path === from[node - 1].path) + 1;
    }
    const moves = steps.map(({ moved }) => moved?.nodes ?? []);
    if (start < end) return (node) => moves.reduce((at, nodes) => nodes[at - 1] ?? 0, node);
    return (node) => moves.reduceRight((at, nodes) => at && nodes.indexOf(at) + 1, node);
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

  /**
   * When a node last started and how often it has, in the unbroken run of frames up to `position`.
   * @param {number} position
   * @param {number} node
   */
  runsOf(position, node) {
    /** @type {{from?: number, starts: number, since?: number}} */
    const runs = { starts: 0 };
    const outline = this.outlines[position - this.first];
    for (let index = position - this.first; this.outlines[index] === outline; index--) {
      const frame = this.frames[index];
      const time = isTick(frame) ? Number(frame.records[0].number) : undefined;
      for (const record of frame.records) {
        if (record.node !== node || record.type !== "start") continue;
        [runs.starts, runs.since] = [runs.starts + 1, runs.since ?? time];
      }
      runs.since ??= frame.started?.find((entry) => entry.node === node)?.time;
      runs.from = time ?? runs.from;
      if (frame.gap) break;
    }
    return runs.from === undefined ? undefined : runs;
  }

  /** The frames from one on, which stands by itself even though earlier ones are left out. */
  whole(from = this.first) {
    const { outline, tree, statuses, board, tables } = this.at(from);
    const kept = [...tables].map(([table, { rows, more }]) => ({
      table,
      rows: [...rows.values()],
      more,
    }));
    const first = {
      ...this.frames[from - this.first],
      outline,
      tree,
      statuses: [...statuses],
      board: [...board.values()],
      ...(tables.size > 0 && { tables: kept }),
    };
    return [first, ...this.frames.slice(from - this.first + 1)];
  }
}
