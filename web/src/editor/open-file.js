// A file that is open: its versions, its problems, and how it stands to the disk.
/** @import {Tables} from "./document/catalog.js" */
/** @import {Draft} from "./drafts.js" */
/** @import {Server} from "./server.js" */
import { messageOf } from "../dom.js";
import { Catalog } from "./document/catalog.js";
import { Document } from "./document/document.js";
import { History } from "./document/history.js";
import { store, stored } from "./drafts.js";
import { soon } from "./server.js";

/**
 * @typedef {object} Opened The server's answer to `open`.
 * @property {"edit" | "import" | "built" | "outside" | "broken"} mode
 * @property {string} name
 * @property {Tables} catalog
 * @property {string} revision
 * @property {string} [text]
 * @property {Draft} [draft]
 * @property {string} [tree] the one that was asked for
 * @property {string} [problem]
 * @property {number} [line]
 * @property {Record<string, string>} [origins]
 */

/** @typedef {{message: string, warning?: boolean, node?: number}} Note */
/** @typedef {{name: string, file: string, params?: string}} IncludedTree */
/** @typedef {{id: number, name: string}} Runner */

const [CHECK_MS, KEEP_MS] = [120, 400];

export class OpenFile {
  history = new History();
  /** @type {Note[]} */
  notes = [];
  /** @type {IncludedTree[]} */
  included = [];
  /** @type {{agents: Runner[], count: number, keys: string[]}} */
  game = { agents: [], count: 0, keys: [] };
  finished = true;
  /** @type {Document | undefined} The version that `notes` and `finished` are about. */
  checked;
  /** @type {string | undefined} The revision on the disk, if it is not the one that was edited. */
  conflict;
  /** Why the draft could not be written. */
  draftFault = "";
  /** Whether the edits would outlast this page. */
  safe = true;
  /** Odd while a save is on its way. News from across one is stale. */
  #saves = 0;

  /**
   * @param {string} id
   * @param {Opened} opened
   * @param {Server} server
   * @param {() => void} changed
   */
  constructor(id, opened, server, changed) {
    this.id = id;
    this.opened = opened;
    this.changed = changed;
    this.catalog = new Catalog(opened.catalog);
    /** @type {(command: string, fields?: object) => Promise<any>} */
    this.ask = (command, fields) =>
      server.ask(command, { file: id, imported: opened.mode === "import", ...fields });
    this.base = opened.revision;
    this.saved = this.document = Document.read(
      opened.mode === "broken" ? "{}" : (opened.text ?? ""),
      this.catalog,
    );
    this.checkSoon = soon(CHECK_MS, () => this.#check());
    this.keepSoon = soon(KEEP_MS, () => this.#keep());
    if (this.editable) this.#restore([opened.draft, stored(id)]);
    if (opened.mode !== "broken" && opened.mode !== "built") this.checkSoon();
  }

  get editable() {
    return this.opened.mode === "edit" || this.opened.mode === "import";
  }

  get dirty() {
    return this.document.text !== this.saved.text;
  }

  /**
   * Either may be the newer, so each is a step that Undo goes back through.
   * @param {(Draft | undefined)[]} drafts the server's, then the browser's
   */
  #restore(drafts) {
    const { mode, name, revision } = this.opened;
    for (const draft of drafts) {
      const { source, text } = this.document;
      if (!draft || draft.text === text) continue;
      try {
        this.document = Document.read(draft.text, this.catalog);
      } catch (error) {
        this.draftFault = `${name}.draft is damaged, and the next edit replaces it: ${messageOf(error)}`;
        continue;
      }
      this.history.note({ source, selection: [], tree: null });
      this.base = mode === "edit" && this.dirty ? draft.base : revision;
      this.conflict = this.base === revision ? undefined : revision;
    }
    if (this.dirty) this.show(this.document);
  }

  /** @returns {Draft | undefined} */
  get draft() {
    return this.dirty ? { base: this.base, text: this.document.text } : undefined;
  }

  #store() {
    store("sessionStorage", this.id, this.draft);
    this.safe = store("localStorage", this.id, this.draft);
  }

  /** @param {Document} document */
  show(document) {
    this.document = document;
    this.#store();
    this.keepSoon();
    this.checkSoon();
  }

  async #keep() {
    const { document } = this;
    try {
      await this.ask("keep", this.draft);
      this.draftFault = "";
      if (document === this.document) {
        store("localStorage", this.id);
        this.safe = true;
      }
    } catch (error) {
      this.draftFault = `Your edits are only in this browser, because ${messageOf(error)}.`;
    }
    this.changed();
  }

  async #check() {
    const { document } = this;
    const answer = await this.ask("check", { text: document.text }).catch(() => undefined);
    if (!answer) return;
    /** @type {(Note & {pointer?: string})[]} */
    const notes = answer.notes;
    this.notes = notes.map((note) => ({ ...note, node: document.at(note.pointer ?? "")?.id }));
    [this.finished, this.included, this.checked] = [answer.finished, answer.trees, document];
    this.changed();
  }

  /** @returns {Promise<{outcome: string, reloaded?: number, reason?: string}>} */
  async save() {
    const { document } = this;
    if (this.#saves % 2 === 1) return { outcome: "busy" };
    this.#saves++;
    try {
      const answer = await this.ask("save", { text: document.text, base: this.base });
      if (answer.outcome === "conflict") this.conflict = answer.revision;
      if (answer.outcome !== "saved") return answer;
      [this.saved, this.base, this.conflict] = [document, answer.revision, undefined];
      this.show(this.document);
      return answer;
    } finally {
      this.#saves++;
    }
  }

  /** Whether the file on the disk is no longer the one that was edited. */
  async hasChanged() {
    const saves = this.#saves;
    const { revision, drafted, ...game } = await this.ask("news");
    this.game = game;
    if (saves % 2 === 1 || saves !== this.#saves) return false;
    this.conflict = revision !== this.base ? revision : undefined;
    // Another tab drops the draft when it saves, or undoes its last edit.
    if (this.dirty && !drafted)
      this.ask("keep", { ...this.draft, refill: true }).catch(this.keepSoon);
    return this.conflict !== undefined;
  }

  /** The version on the disk, which from now on counts as the saved one. */
  async reread() {
    const [{ document }, /** @type {Opened} */ opened] = [this, await this.ask("open")];
    if (opened.mode !== this.opened.mode)
      throw new Error(opened.problem ?? "it is now in another format");
    if (document !== this.document) throw new Error("an edit was made meanwhile");
    [this.saved, this.base, this.conflict] = [
      Document.read(opened.text ?? "", this.catalog),
      opened.revision,
      undefined,
    ];
    return this.saved;
  }
}
