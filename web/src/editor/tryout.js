// The tree as it runs: in a try-out on the server, or in one of the game's agents.
/** @import {Editor} from "./editor.js" */
import { messageOf } from "../dom.js";
import { pointerOf } from "./document/document.js";

/** @typedef {{status: string, stale?: boolean, order?: number}} Seen */
/** @typedef {{name: string, typed?: boolean, answer: string, answers: string[], own?: string}} Stub */

/**
 * @typedef {object} View
 * @property {number} ticks
 * @property {number} time
 * @property {string} status
 * @property {Record<string, string>} keys
 * @property {Stub[]} stubs
 * @property {string} [fault] what the last tick raised
 * @property {string} [explanation] of the node with the cursor
 */

const TAB = Math.random().toString(36).slice(2);
const LEAST_PAUSE_MS = 16;

export class Tryout {
  open = false;
  playing = false;
  dt = 0.1;
  /** @type {View | undefined} */
  view;
  /** @type {Map<number, Seen>} */
  looks = new Map();
  /** Why the tree cannot be tried. */
  refusal = "";
  /** @type {string | null} The tree that is tried, which stays while others are looked at. */
  tree = null;
  /** @type {number | undefined} The game's agent whose running nodes are shown; 0 for none. */
  agent;
  /** @type {Set<number | undefined>} */
  running = new Set();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #looking = false;
  #run = 0;

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  toggle() {
    [this.open, this.playing, this.tree] = [!this.open, false, this.editor.tree];
    this.editor.workspace.changed();
    this.look();
  }

  /**
   * Commands wait for one another, so that quick presses all count.
   * @param {string} action
   * @param {object} [fields]
   */
  act(action, fields) {
    if (!this.open) this.toggle();
    if (action === "reset") this.tree = this.editor.tree;
    return (this.#queue = this.#queue.then(() => this.#send(action, fields)));
  }

  /**
   * @param {string} action
   * @param {object} [fields]
   */
  async #send(action, fields) {
    const { document, file, cursor, workspace } = this.editor;
    if (!document.roots.has(this.tree)) this.tree = this.editor.tree;
    const node = cursor && pointerOf(cursor.path);
    if (action === "look") this.#looking = false;
    try {
      const request = { action, tab: TAB, text: document.text, tree: this.tree, node, dt: this.dt };
      const { looks, ...view } = await file.ask("try", { ...request, ...fields });
      [this.view, this.refusal] = [view, ""];
      this.looks = new Map(
        Object.entries(looks).map(([pointer, seen]) => [document.at(pointer)?.id ?? 0, seen]),
      );
      if (view.fault && action === "step") this.playing = false;
    } catch (error) {
      if (fields) workspace.tell(messageOf(error), true);
      else this.refusal = messageOf(error);
    }
    workspace.changed();
  }

  /** Follows an edit, or a move of the cursor. */
  look() {
    if (!this.open || this.#looking) return;
    this.#looking = true;
    this.act("look");
  }

  /** Runs in real time, or stops. A tree that is being edited waits until it loads again. */
  async play() {
    if (!this.open) this.toggle();
    const run = ++this.#run;
    this.playing = !this.playing;
    this.editor.workspace.changed();
    while (this.playing && run === this.#run) {
      const pause = Math.max(this.dt * 1000, LEAST_PAUSE_MS);
      await Promise.all([this.act("step"), new Promise((done) => setTimeout(done, pause))]);
    }
  }

  /** The game's agent that is followed. */
  get followed() {
    const { agents } = this.editor.file.game;
    return this.agent === 0 ? undefined : (agents.find(({ id }) => id === this.agent) ?? agents[0]);
  }

  /** The game runs the saved version, whose nodes have kept their ids through the edits since. */
  async follow() {
    const [{ file }, agent] = [this.editor, !this.open && this.followed];
    const { saved } = file;
    /** @type {string[]} */
    const pointers = agent ? (await file.ask("running", { agent: agent.id })).pointers : [];
    const running = new Set(pointers.map((pointer) => saved.at(pointer)?.id));
    if (running.size === this.running.size && [...running].every((id) => this.running.has(id)))
      return;
    this.running = running;
    this.editor.workspace.changed();
  }
}
