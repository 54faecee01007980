// What the user is working on: a file, one of its trees and some of its nodes.
/** @import {Change} from "./document/edits.js" */
/** @import {OpenFile} from "./open-file.js" */
import { Document, Refusal } from "./document/document.js";
import { Tryout } from "./tryout.js";

/** @typedef {"inside" | "after" | "wrap" | "change"} Mode What a pick from the palette does. */

export class Editor {
  /** @type {string | null} The named tree that is shown; null for the file's root. */
  tree = null;
  /** @type {number[]} The last has the cursor. */
  selection = [];
  /** @type {Mode} */
  mode = "inside";
  /** @type {"node" | "tree"} */
  panel = "node";
  /** @type {string | undefined} A modifier that has a field in the form, but no value yet. */
  offered;
  /** Whether the drawing should bring the cursor into view. */
  reveal = false;

  /**
   * @param {OpenFile} file
   * @param {import("./workspace.js").Workspace} workspace
   */
  constructor(file, workspace) {
    this.file = file;
    this.workspace = workspace;
    this.tryout = new Tryout(this);
    this.#settle([], file.opened.tree ?? null);
  }

  get document() {
    return this.file.document;
  }

  get root() {
    return this.document.roots.get(this.tree);
  }

  get cursor() {
    return this.document.spots.get(this.selection.at(-1) ?? 0);
  }

  /**
   * Keeps to nodes and a tree that exist.
   * @param {number[]} selection
   * @param {string | null} tree
   */
  #settle(selection, tree) {
    const { roots, spots } = this.document;
    const last = spots.get(selection.at(-1) ?? 0);
    this.tree = last ? last.tree : roots.has(tree) ? tree : ([...roots.keys()][0] ?? null);
    this.selection = selection.filter((id) => spots.get(id)?.tree === this.tree);
    if (this.selection.length === 0 && this.root) this.selection = [this.root.id];
    this.workspace.changed();
  }

  /** @param {number[]} ids */
  select(ids, reveal = true) {
    this.workspace.flush();
    [this.reveal, this.offered, this.panel] = [reveal, undefined, "node"];
    this.#settle(ids, this.tree);
    this.tryout.look();
  }

  /** @param {string | null} tree */
  showTree(tree) {
    const { panel } = this;
    this.select([this.document.roots.get(tree)?.id ?? 0], false);
    this.panel = panel;
  }

  #now() {
    return { source: this.document.source, selection: this.selection, tree: this.tree };
  }

  /**
   * Makes one edit, which one Undo takes back. Returns whether it was allowed.
   * @param {(document: Document, selection: number[]) => Change} edit
   */
  apply(edit) {
    this.workspace.flush();
    try {
      if (!this.file.editable)
        throw new Refusal("This tree is read-only here. Save a copy to edit it.");
      const { document, select } = edit(this.document, this.selection);
      this.workspace.tell("");
      if (document.text !== this.document.text) this.adopt(document, select);
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.workspace.tell(error.message, true);
      return false;
    }
  }

  /**
   * @param {Document} document
   * @param {number[]} [select]
   */
  adopt(document, select) {
    this.file.history.note(this.#now());
    this.file.show(document);
    if (select) [this.reveal, this.offered] = [true, undefined];
    this.#settle(select ?? this.selection, this.tree);
    this.tryout.look();
  }

  /** @param {"undo" | "redo"} way */
  travel(way) {
    this.workspace.flush();
    const moment = this.file.history[way](this.#now());
    if (!moment) return;
    this.file.show(new Document(moment.source, this.file.catalog));
    [this.reveal, this.offered] = [true, undefined];
    this.workspace.tell("");
    this.#settle(moment.selection, moment.tree);
    this.tryout.look();
  }
}
