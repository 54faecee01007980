// All that the page knows, kept up by the game's messages. The views draw it and call its actions.
/** @import {Frame, OutlineNode} from "../types.js" */
/** @import {Breakpoint, Message, Notice, Problem} from "./messages.js" */
import { messageOf } from "../dom.js";
import { Connection } from "./connection.js";
import { keep, keepBreakpoints, recall, recallBreakpoints } from "./keepsake.js";
import { readRecording } from "./recording.js";
import { Roster } from "./roster.js";
import { errorOf, Moment, Timeline } from "./timeline.js";

/**
 * @typedef {object} Watched An agent that the page shows, or has shown.
 * @property {number} id
 * @property {string} run of the game, in which alone `id` means that agent
 * @property {Timeline} timeline
 * @property {boolean} gone
 */

/** @typedef {{text: string, notice?: Notice}} Alert */

const MOST_TIMELINES = 8;
const MOST_NOTICES = 50;
const NOTHING = new Moment();

export class Model {
  /** What the game last said of itself. */
  game = { state: "running", agentPaused: false, run: "", report: "", editable: false };
  roster = new Roster(this);
  /** @type {Watched[]} The one that was shown last comes last. */
  #watches = recall();
  /** @type {Watched | undefined} */
  watched = this.#watches.at(-1);
  /** @type {{name: string, timeline: Timeline} | undefined} Shown in place of the game. */
  recording;
  /** @type {number | undefined} Where the user has scrubbed to; else the latest frame is shown. */
  held;
  #armed = recallBreakpoints();
  /** @type {{problems: Problem[], total: number, monitored: boolean}} */
  problems = { problems: [], total: 0, monitored: true };
  /** @type {{tree: number, counts: Map<number, number>} | undefined} */
  census;
  /** @type {Map<string, Notice>} Of this run and earlier ones, the latest last. */
  notices = new Map();
  /** @type {Alert | undefined} */
  alert;
  /** @type {"" | "chosen" | "hit"} Why the tree should bring the selected node into view. */
  reveal = "";
  /** @type {{outline: OutlineNode[], node: number} | undefined} */
  #selection;
  /** @type {{agent: number, path: string, node?: number} | undefined} To select once it has come. */
  #sought;
  /** Whether to watch the first agent as soon as there is one. */
  #wantsAny = false;
  /** Whether the next frame is the first since the game was asked for the agent. */
  #joining = false;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.connection = new Connection((message) => this.#receive(message), changed);
    addEventListener("pagehide", () => {
      keepBreakpoints(this.#armed);
      keep(this.#watches);
    });
  }

  /** @param {Message} message */
  #receive(message) {
    const { watched, game } = this;
    if (message.type === "hello") {
      game.editable = message.editable === true;
      this.#greet(message.run, message.recording);
    } else if (message.type === "state") {
      [game.state, game.agentPaused] = [message.state, Boolean(message.agent_paused)];
    } else if (message.type === "agents") {
      this.roster.receive(message);
      this.#watchAny();
    } else if (message.type === "watching") {
      this.#beginWatch(message.id, message.name);
    } else if (message.type === "breakpoints") {
      this.#armed = { run: game.run, breakpoints: message.breakpoints };
    } else if (message.type === "problems") {
      this.problems = message;
    } else if (message.type === "census") {
      const counts = new Map(message.counts.map(({ node, count }) => [node, count]));
      this.census = { tree: message.tree, counts };
    } else if (message.type === "notices") {
      game.report = message.report ?? "";
      for (const notice of message.notices) this.#hear(notice);
    } else if (watched && message.type === "gone") {
      watched.gone = true;
    } else if (watched && message.type === "profile") {
      [watched.timeline.profile, watched.timeline.timed] = [message.rows, message.timed];
    } else if (watched && message.type === "frame") {
      this.#addFrame(watched.timeline, message);
    }
  }

  /**
   * Asks for the agent that was shown: by its number in the same run of the game, else by its name.
   * A new run is also given the last one's breakpoints.
   * @param {string} run
   * @param {string | undefined} recording the name of a file that the game offers
   */
  async #greet(run, recording) {
    const { watched } = this;
    [this.game.run, this.census] = [run, undefined];
    this.roster.ask();
    if (recording !== undefined) return this.open(recording, this.#fetchRecording());
    if (this.#armed.run !== run && this.breakpoints.length > 0) {
      this.command("restore the breakpoints", { type: "restore_breakpoints", ...this.#armed });
    }
    if (watched && watched.run !== run) {
      this.command("find the agent", { type: "seek", name: watched.timeline.agent });
      return;
    }
    const agent = watched?.id ?? Number(location.hash.slice(1));
    const request = agent ? this.connection.request({ type: "watch", agent }) : Promise.reject();
    await request.catch(() => {
      if (watched) watched.gone = true;
      else this.#wantsAny = true;
    });
    this.#watchAny();
    this.changed();
  }

  async #fetchRecording() {
    return (await this.connection.send({ type: "recording" })).blob();
  }

  #watchAny() {
    const [first] = this.roster.listing.agents;
    if (!this.#wantsAny || !first) return;
    this.#wantsAny = false;
    this.command("watch it", { type: "watch", agent: first.id });
  }

  /**
   * @param {number} id
   * @param {string} name
   */
  #beginWatch(id, name) {
    const { run } = this.game;
    const known = this.#watches.find((other) => other.id === id && other.run === run);
    const watched = known ?? { id, run, timeline: new Timeline(name), gone: false };
    if (watched !== this.watched && !this.recording) this.held = undefined;
    this.#watches = [...this.#watches.filter((other) => other !== known), watched];
    this.#watches = this.#watches.slice(-MOST_TIMELINES);
    [this.watched, this.#joining, this.#wantsAny] = [watched, true, false];
    history.replaceState(null, "", `#${id}`);
  }

  /**
   * @param {Timeline} timeline
   * @param {Frame & {time?: number}} frame
   */
  #addFrame(timeline, frame) {
    if (this.#joining) timeline.rejoin(frame, frame.time);
    else timeline.add(frame);
    this.#joining = false;
    timeline.trim();
    if (this.recording) return;
    if (frame.hit) {
      this.held = undefined;
      this.select(frame.hit.node, "hit");
    } else if (this.watched && !this.selected && errorOf(frame)) {
      this.select(errorOf(frame)?.node ?? 0, "hit");
    }
    this.#selectSought();
  }

  /** @param {Notice} notice */
  #hear(notice) {
    const key = `${this.game.run} ${notice.id}`;
    if (!this.notices.has(key)) {
      const [line] = notice.text.split("\n");
      this.alert = { text: notice.name ? `${notice.name}: ${line}` : line, notice };
    }
    this.notices.set(key, notice);
    for (const old of [...this.notices.keys()].slice(0, -MOST_NOTICES)) this.notices.delete(old);
  }

  get breakpoints() {
    return this.#armed.breakpoints;
  }

  get timeline() {
    return (this.recording ?? this.watched)?.timeline;
  }

  get position() {
    const { timeline } = this;
    return timeline ? Math.min(Math.max(this.held ?? Infinity, timeline.first), timeline.last) : -1;
  }

  get frame() {
    return this.timeline?.frames[this.position - this.timeline.first];
  }

  get moment() {
    return this.timeline?.at(this.position) ?? NOTHING;
  }

  get isLatest() {
    return this.position === this.timeline?.last;
  }

  /** Whether the page shows an agent that commands can reach. */
  get isLive() {
    const { connection, recording, watched, game } = this;
    return connection.isOpen && !recording && watched?.run === game.run && !watched.gone;
  }

  /** Whether the values shown are those that the agent has now. */
  get isPresent() {
    return this.isLive && this.isLatest;
  }

  /** Whether the tree shown is the one that the agent runs now. */
  get isLiveTree() {
    return this.isLive && this.moment.outline === this.timeline?.outlines.at(-1);
  }

  /** The selected node's number in the tree that is shown, or 0. */
  get selected() {
    const [{ outline }, selection] = [this.moment, this.#selection];
    if (!selection || selection.outline === outline) return selection?.node ?? 0;
    const node = this.timeline?.translator(selection.outline, outline)(selection.node) ?? 0;
    if (node) this.#selection = { outline, node };
    return node;
  }

  /**
   * @param {number} node
   * @param {Model["reveal"]} [reveal]
   */
  select(node, reveal = "") {
    this.#selection = { outline: this.moment.outline, node };
    this.reveal = reveal;
    this.changed();
  }

  /**
   * Goes to a node of an agent, as it is now.
   * @param {{agent?: number, path?: string, node?: number}} place without `agent`, the one watched
   */
  visit({ agent = this.watched?.id, path = "", node }) {
    if (agent === undefined) return;
    this.#sought = { agent, path, node };
    this.watch(agent);
    this.scrub(undefined);
    this.#selectSought();
  }

  #selectSought() {
    const [sought, { outline }] = [this.#sought, this.moment];
    if (!sought || sought.agent !== this.watched?.id || outline.length === 0) return;
    const { path, node = 0 } = sought;
    const found =
      outline[node - 1]?.path === path ? node : outline.findIndex((at) => at.path === path) + 1;
    this.#sought = undefined;
    if (found) this.select(found, "chosen");
  }

  /** @param {number | undefined} position */
  scrub(position) {
    const last = this.timeline?.last ?? 0;
    this.held = position === undefined || position >= last ? undefined : position;
    this.changed();
  }

  /** @param {Model["recording"]} recording */
  show(recording) {
    [this.recording, this.held, this.alert] = [recording, undefined, undefined];
    this.changed();
  }

  /**
   * Shows a recording, or says what is wrong with it.
   * @param {string} name
   * @param {Blob | Promise<Blob>} file
   */
  async open(name, file) {
    try {
      this.show({ name, timeline: await readRecording(await file, name) });
    } catch (error) {
      this.say(messageOf(error));
    }
  }

  /** @param {string} text empty to take the alert away */
  say(text) {
    this.alert = text ? { text } : undefined;
    this.changed();
  }

  /**
   * Sends a command, and shows the game's objection. Resolves to the answer if there was none.
   * @param {string} purpose such as "pause"
   * @param {object} command
   */
  async command(purpose, command) {
    const before = this.alert;
    try {
      const answer = await this.connection.request(command);
      if (this.alert === before && !before?.notice) this.say("");
      return answer;
    } catch (error) {
      this.say(`Could not ${purpose}: ${messageOf(error)}`);
    }
  }

  /** @param {number} agent */
  watch(agent) {
    if (this.recording) this.show(undefined);
    if (agent === this.watched?.id && this.watched.run === this.game.run) return;
    this.command("watch it", { type: "watch", agent });
  }

  /** @param {"pause" | "resume" | "step"} type */
  control(type) {
    if (type !== "pause") this.scrub(undefined);
    this.command(type, { type });
  }

  /**
   * The breakpoints on a node of the tree that is shown, which may be an earlier one.
   * @returns {Map<number, Breakpoint[]>}
   */
  breakpointsByNode() {
    const [byNode, { timeline }] = [new Map(), this];
    if (!timeline || !this.isLive || this.breakpoints.length === 0) return byNode;
    const translate = timeline.translator(timeline.outlines.at(-1) ?? [], this.moment.outline);
    for (const breakpoint of this.breakpoints) {
      const node = breakpoint.node && translate(breakpoint.node);
      if (node) byNode.set(node, [...(byNode.get(node) ?? []), breakpoint]);
    }
    return byNode;
  }

  /**
   * Sets a breakpoint on the selected node, or removes those that it has for that occasion.
   * @param {string} on
   * @param {{all?: boolean, condition?: string}} [options]
   */
  toggleBreakpoint(on, options) {
    const { selected: node, moment } = this;
    const set = (this.breakpointsByNode().get(node) ?? []).filter((other) => other.on === on);
    if (set.length > 0) return Promise.all(set.map((one) => this.removeBreakpoint(one)));
    const command = { type: "breakpoint", tree: moment.tree, node, on, ...options };
    return this.command("set the breakpoint", command);
  }

  /** @param {Breakpoint} breakpoint */
  removeBreakpoint({ id }) {
    return this.command("remove the breakpoint", { type: "remove_breakpoint", id });
  }
}
