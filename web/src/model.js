// All that the page knows, kept up by the game's messages. The views draw it and call its actions.
/** @import {AgentRow, Breakpoint, Message, OutlineNode} from "./types.js" */
import { messageOf } from "./dom.js";
import { isTick, Moment, Timeline } from "./timeline.js";

const PAYLOAD_TOO_LARGE = 413;

export class Model {
  /** The game's, or else "connecting", "lost" or "refused". */
  state = "connecting";
  /** @type {{agents: AgentRow[], matches: number, total: number}} */
  roster = { agents: [], matches: 0, total: 0 };
  /** @type {{id: number, timeline: Timeline, gone: boolean} | undefined} */
  watched;
  /** @type {{name: string, timeline: Timeline} | undefined} Shown in place of the game. */
  recording;
  /** @type {number | undefined} Where the user has scrubbed to; else the latest frame is shown. */
  held;
  /** @type {Breakpoint[]} */
  breakpoints = [];
  /** @type {{outline: OutlineNode[], node: number} | undefined} */
  #selection;
  /** Whether the tree should bring the selected node into view. */
  reveal = false;
  problem = "";
  #query = "";
  /** @type {number | undefined} Where a breakpoint was hit, until the game says it has paused. */
  #hitAt;
  /** @type {number | undefined} */
  #page;
  /** @type {number | undefined} The agent to ask for as soon as the list comes. */
  #wanted = Number(location.hash.slice(1));

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    const events = new EventSource("events");
    events.onmessage = ({ data }) => {
      this.#receive(JSON.parse(data));
      changed();
    };
    events.onerror = () => {
      this.state = events.readyState === EventSource.CLOSED ? "refused" : "lost";
      this.#page = undefined;
      this.#wanted = this.watched && !this.watched.gone ? this.watched.id : this.#wanted;
      changed();
    };
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.type === "hello") {
      this.#page = message.page;
      if (this.#query) this.search(this.#query);
    } else if (message.type === "state") {
      [this.state, this.#hitAt] = [message.state, undefined];
    } else if (message.type === "agents") {
      this.roster = message;
      this.#watchFirst(message.agents[0]?.id);
    } else if (message.type === "watching") {
      this.#beginWatch(message.id, message.name);
    } else if (message.type === "breakpoints") {
      this.breakpoints = message.breakpoints;
    } else if (this.watched) {
      const { timeline } = this.watched;
      if (message.type === "gone") [this.watched.gone, this.breakpoints] = [true, []];
      if (message.type === "profile")
        [timeline.profile, timeline.timed] = [message.rows, message.timed];
      if (message.type === "frame") this.#addFrame(timeline, message);
    }
  }

  /** @param {number | undefined} fallback */
  #watchFirst(fallback) {
    const wanted = this.#wanted;
    if (wanted === undefined || !(wanted || fallback)) return;
    this.#wanted = undefined;
    this.request({ type: "watch", agent: wanted || fallback }).catch(() => {
      if (this.watched) this.watched.gone = true;
      else if (fallback) this.watch(fallback);
      else this.#wanted = 0;
      this.changed();
    });
  }

  /**
   * @param {number} id
   * @param {string} name
   */
  #beginWatch(id, name) {
    if (this.watched?.id === id) return;
    this.watched = { id, timeline: new Timeline(name), gone: false };
    [this.breakpoints, this.#hitAt] = [[], undefined];
    if (!this.recording) this.held = undefined;
    history.replaceState(null, "", `#${id}`);
  }

  /**
   * @param {Timeline} timeline
   * @param {import("./types.js").Frame} frame
   */
  #addFrame(timeline, frame) {
    timeline.add(frame);
    timeline.trim();
    if (this.recording) return;
    if (this.#hitAt !== undefined) {
      // A game may tick several times between two polls, and so run on past the breakpoint.
      if (isTick(frame)) this.held = this.#hitAt;
    } else if (frame.hit) {
      [this.#hitAt, this.held] = [timeline.last, undefined];
      this.select(frame.hit.node, true);
    }
  }

  get connected() {
    return this.#page !== undefined;
  }

  get timeline() {
    return (this.recording ?? this.watched)?.timeline;
  }

  get position() {
    const { timeline } = this;
    return timeline ? Math.min(Math.max(this.held ?? Infinity, timeline.first), timeline.last) : -1;
  }

  get moment() {
    return this.timeline?.at(this.position) ?? NOTHING;
  }

  get isLatest() {
    return this.position === this.timeline?.last;
  }

  /** Whether the page shows an agent that commands can reach. */
  get isLive() {
    return this.connected && !this.recording && this.watched?.gone === false;
  }

  /** Whether the tree shown is the one that the agent runs now. */
  get isLiveTree() {
    return this.isLive && this.moment.outline === this.timeline?.outlines.at(-1);
  }

  /** The selected node's number, or 0. In another tree, the node with its path stands for it. */
  get selected() {
    const { outline } = this.moment;
    const selection = this.#selection;
    if (!selection || selection.outline === outline) return selection?.node ?? 0;
    const { path } = selection.outline[selection.node - 1];
    const node = outline.findIndex((other) => other.path === path) + 1;
    if (node) this.#selection = { outline, node };
    return node;
  }

  /**
   * @param {number} node
   * @param {boolean} reveal
   */
  select(node, reveal) {
    this.#selection = { outline: this.moment.outline, node };
    this.reveal = reveal;
    this.changed();
  }

  /** @param {number | undefined} position */
  scrub(position) {
    const last = this.timeline?.last ?? 0;
    this.held = position === undefined || position >= last ? undefined : position;
    this.changed();
  }

  /** @param {Model["recording"]} recording */
  show(recording) {
    [this.recording, this.held, this.problem] = [recording, undefined, ""];
    this.changed();
  }

  /** @param {string} problem */
  report(problem) {
    this.problem = problem;
    this.changed();
  }

  /**
   * Sends a command, and throws the game's objection.
   * @param {object} command
   */
  async request(command) {
    const body = JSON.stringify({ ...command, page: this.#page });
    const response =
      this.connected && (await fetch("command", { method: "POST", body }).catch(() => false));
    if (typeof response === "boolean") throw new Error("the game does not answer");
    if (response.ok) return response.json();
    if (response.status === PAYLOAD_TOO_LARGE) throw new Error("that is too much to send");
    const isJson = response.headers.get("Content-Type") === "application/json";
    throw new Error(isJson ? (await response.json()).error : await response.text());
  }

  /**
   * Sends a command, and shows the game's objection. Resolves to whether there was none.
   * @param {string} purpose such as "pause"
   * @param {object} command
   */
  async command(purpose, command) {
    const problem = await this.request(command).then(
      () => "",
      (error) => `Could not ${purpose}: ${messageOf(error)}`,
    );
    this.report(problem);
    return !problem;
  }

  /** @param {string} query */
  search(query) {
    this.#query = query;
    this.command("search", { type: "search", query });
  }

  /** @param {number} agent */
  watch(agent) {
    if (this.recording) this.show(undefined);
    if (agent !== this.watched?.id) this.command("watch it", { type: "watch", agent });
  }

  /** @param {"pause" | "resume" | "step"} type */
  control(type) {
    if (type !== "pause") this.scrub(undefined);
    this.command(type, { type });
  }

  /** @param {Breakpoint} breakpoint */
  has({ node, on }) {
    return this.isLiveTree && this.breakpoints.some((set) => set.node === node && set.on === on);
  }

  /**
   * @param {Breakpoint} breakpoint
   * @param {boolean} enabled
   */
  async setBreakpoint({ node, on }, enabled) {
    const before = this.breakpoints;
    const others = before.filter((set) => set.node !== node || set.on !== on);
    // Shown at once, so that the checkbox does not jump back while the game answers.
    this.breakpoints = enabled ? [...others, { node, on }] : others;
    const command = { type: "breakpoint", tree: this.moment.tree, node, on, enabled };
    if (!(await this.command("change the breakpoint", command))) this.breakpoints = before;
  }
}

const NOTHING = new Moment();
