// The files on offer, the one that is shown, and saving it.
import { messageOf } from "../dom.js";
import { store } from "./drafts.js";
import { Editor } from "./editor.js";
import { handOver, takeOver } from "./handover.js";
import { OpenFile } from "./open-file.js";
import { Server } from "./server.js";

/**
 * @typedef {object} Question Asks for a name.
 * @property {string} title
 * @property {string} value
 * @property {string} verb
 * @property {(name: string) => unknown} answer throws if the name will not do
 */

const [POLL_MS, POLLS_FOR_NEWS] = [250, 4];

/** @type {(count: number, word: string) => string} */
export const plural = (count, word) => `${count} ${word}${count === 1 ? "" : "s"}`;

export class Workspace {
  /** @type {{id: string, name: string}[]} */
  files = [];
  /** @type {Map<string, Editor>} */
  editors = new Map();
  /** @type {Editor | undefined} */
  editor;
  notice = { text: "", isFault: false };
  /** @type {Question | undefined} */
  question;
  showsKeys = false;
  /** @type {string | undefined} A selector for what gets the focus once it is drawn. */
  wanted;
  /** @type {(() => void) | undefined} Takes what is typed in a field that has not been left yet. */
  pending;

  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.server = new Server(changed);
  }

  /** @param {string} text */
  tell(text, isFault = false) {
    this.notice = { text, isFault };
    this.changed();
  }

  focus(selector = "#tree") {
    this.wanted = selector;
    this.changed();
  }

  /** @param {Question | undefined} question */
  ask(question) {
    this.question = question;
    if (question) this.changed();
    else this.focus();
  }

  flush() {
    const { pending } = this;
    this.pending = undefined;
    pending?.();
  }

  /** @param {() => Promise<unknown>} job */
  async #attempt(job, failure = "") {
    try {
      await job();
    } catch (error) {
      this.tell(failure + messageOf(error), true);
    }
    this.changed();
  }

  async #list() {
    this.files = (await this.server.ask("files")).files;
  }

  async start() {
    await this.#attempt(async () => {
      await this.#list();
      const wanted = this.files.find(
        ({ name }) => `#${encodeURIComponent(name)}` === location.hash,
      );
      if (this.files.length === 0) throw new Error("The game offers no tree to edit.");
      await this.open((wanted ?? this.files[0]).id);
    });
    takeOver(async (id, draft) => {
      if (!this.files.some((file) => file.id === id)) return false;
      store("sessionStorage", id, draft);
      await this.open(id, true);
      return this.editors.get(id)?.document.text === draft.text;
    });
    for (let polls = 0; ; polls++) {
      if (!document.hidden) await this.#poll(polls % POLLS_FOR_NEWS === 0).catch(() => {});
      await new Promise((done) => setTimeout(done, POLL_MS));
    }
  }

  /** @param {boolean} forNews */
  async #poll(forNews) {
    const { editor } = this;
    if (editor && forNews) {
      const changed = await editor.file.hasChanged();
      if (changed && !editor.file.editable) await this.open(editor.file.id, true);
      else if (changed && !editor.file.dirty && !this.pending) await this.takeTheirs(editor);
      if (editor.file.draftFault && editor.file.dirty) editor.file.keepSoon();
      this.changed();
    }
    if (editor?.file.editable) await editor.tryout.follow();
  }

  /** @param {string} id */
  open(id, afresh = false) {
    this.flush();
    return this.#attempt(async () => {
      await this.#list();
      let editor = this.editors.get(id);
      if (!editor || afresh || !editor.file.editable) {
        const opened = await this.server.ask("open", { file: id });
        editor = new Editor(new OpenFile(id, opened, this.server, this.changed), this);
        this.editors.set(id, editor);
      } else {
        editor.file.checkSoon();
      }
      if (this.editor) this.editor.tryout.playing = false;
      this.editor = editor;
      const { dirty, opened } = editor.file;
      history.replaceState(null, "", `#${encodeURIComponent(opened.name)}`);
      this.tell(dirty ? "Your unsaved edits are back." : "");
      this.focus();
    });
  }

  /** @param {Editor} editor */
  takeTheirs(editor) {
    const { name } = editor.file.opened;
    return this.#attempt(async () => {
      editor.adopt(await editor.file.reread());
      this.tell(`${name} changed on the disk, and was opened again. Undo goes back.`);
    }, `${name} changed on the disk, and cannot be opened again: `);
  }

  save(overwrite = false) {
    this.flush();
    const file = this.editor?.file;
    if (!file || file.opened.mode === "broken") return;
    if (file.opened.mode !== "edit") return this.saveAs();
    if (overwrite && file.conflict) file.base = file.conflict;
    // A game that is stopped in a debugger of its own answers only when it goes on.
    this.tell("Saving…");
    return this.#attempt(async () => {
      const { outcome, reloaded, reason } = await file.save();
      const agents = reloaded ? `, and reloaded in ${plural(reloaded, "agent")}` : "";
      const kept = `Kept as a draft. ${file.opened.name} stays as it was until the problems are mended.`;
      const text = { saved: `Saved${agents}.`, unfinished: kept, conflict: "Not saved." }[outcome];
      if (text) this.tell(`${text} ${reason ?? ""}`.trim(), outcome !== "saved" || Boolean(reason));
      await this.#list();
    }, "Not saved: ");
  }

  /**
   * @param {Omit<Question, "answer">} question
   * @param {boolean} withText
   */
  #create(question, withText) {
    const { editor } = this;
    if (!editor) return;
    const answer = async (/** @type {string} */ name) => {
      const { file } = editor;
      const text = withText ? file.document.text : undefined;
      const { id } = await file.ask("create", { name: name.replace(/(\.json)?$/, ".json"), text });
      if (withText && file.dirty) editor.adopt(file.saved);
      await this.open(id, true);
    };
    this.ask({ ...question, answer });
  }

  newFile() {
    this.#create({ title: "A new file in the same folder", value: "", verb: "Create" }, false);
  }

  saveAs() {
    this.flush();
    const name = this.editor?.file.opened.name ?? "";
    const stem = name.replace(/^.*\/|\.\w+$| \(Lua\)$/g, "");
    const value = name.endsWith(".json") ? `${stem} 2.json` : `${stem}.json`;
    this.#create({ title: "Save in Tickwood's format, as", value, verb: "Save" }, true);
  }

  /** For when the server has ended, and a new one has another address. */
  moveOn() {
    this.flush();
    /** @returns {[string, import("./drafts.js").Draft][]} */
    const drafts = () =>
      [...this.editors].flatMap(([id, { file }]) => (file.draft ? [[id, file.draft]] : []));
    const taken = (/** @type {string[]} */ ids) => {
      for (const id of ids) store("localStorage", id);
      const left = drafts().length - ids.length;
      const stay = `That server could not open ${plural(left, "file")}, whose edits stay here.`;
      this.tell(left > 0 ? stay : "Your edits are in the new tab.", left > 0);
    };
    const answer = (/** @type {string} */ address) => handOver(address, drafts, taken);
    this.ask({ title: "The new server's address", value: "", verb: "Open", answer });
  }

  /** For when the server cannot write. */
  download() {
    this.flush();
    const file = this.editor?.file;
    if (!file) return;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([file.document.text], { type: "application/json" }));
    link.download = file.opened.name.replace(/^.*\//, "").replace(/(\.\w+)?$/, ".json");
    link.click();
    URL.revokeObjectURL(link.href);
  }
}
