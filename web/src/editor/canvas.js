// The debugger's drawing, showing the tree that is being edited.
/** @import {Look} from "../tree/card.js" */
/** @import {Spot} from "./document/document.js" */
/** @import {Editor} from "./editor.js" */
/** @import {Note} from "./open-file.js" */
import { html } from "../dom.js";
import { TreeDrawing } from "../tree/drawing.js";
import { ACTIONS } from "./actions.js";
import { captionOf, signOf } from "./captions.js";
import { Drag } from "./drag.js";

/** The view shrinks this far by itself to hold the whole tree. */
const LEAST_SCALE = 0.75;

export class Canvas {
  frame = html("div", {
    id: "tree",
    "aria-label": "Behaviour tree",
    "aria-multiselectable": "true",
  });
  /** @type {Editor | undefined} */
  editor;
  /** @type {Spot[]} Node `n` of the drawing is at index `n - 1`. */
  spots = [];
  /** @type {Map<number, number>} By id. */
  numbers = new Map();
  /** @type {Map<number | undefined, Note>} */
  #notes = new Map();
  /** @type {Set<number>} By id, so that they stay folded through edits and in other trees. */
  #folded = new Set();
  /** @type {Set<number>} */
  #selected = new Set();
  /** @type {string | undefined} */
  #subject;
  #frameAsked = false;
  /** Until the user moves the view, it is kept around the tree. */
  #follows = true;
  #chosenByKey = false;
  drawing = new TreeDrawing(this.frame, {
    captionOf: (node) => this.#captionOf(this.spots[node - 1]),
    lookOf: (node) => this.#lookOf(this.spots[node - 1]),
    cursor: () => this.numbers.get(this.editor?.cursor?.id ?? 0) ?? 0,
    choose: (node, event) => node && this.#choose(this.spots[node - 1], event),
    changed: (byUser) => this.#moved(byUser),
    dragsNodes: true,
  });
  drag = new Drag(this);

  constructor() {
    new ResizeObserver(() => this.#keepInView()).observe(this.frame);
    this.frame.addEventListener("dblclick", (click) => {
      const spot = this.spots[this.drawing.nodeAt(click) - 1];
      if (
        !spot ||
        !this.editor ||
        (click.target instanceof Element && click.target.closest(".toggle"))
      )
        return;
      (spot.kind.family === "tree" ? ACTIONS.goToTree : ACTIONS.settings).run(this.editor);
    });
  }

  /** @param {Spot} spot */
  #captionOf(spot) {
    return this.editor ? captionOf(spot, this.editor.file.catalog) : { name: "", details: [] };
  }

  /**
   * @param {Spot} spot
   * @returns {Look}
   */
  #lookOf(spot) {
    const [tryout, note, selected] = [
      this.editor?.tryout,
      this.#notes.get(spot.id),
      this.#selected.has(spot.id),
    ];
    const seen = tryout?.open ? tryout.looks.get(spot.id) : undefined;
    const ran = seen && seen.status !== "waiting" ? seen : undefined;
    const status =
      ran?.status ?? (!tryout?.open && tryout?.running.has(spot.id) ? "running" : signOf(spot));
    const isFirst = spot.state && spot.parent?.children[0] === spot;
    const tone = note && (note.warning ? "warning" : "problem");
    const badge = note ? (note.warning ? "?" : "!") : isFirst ? "start" : "";
    return {
      status,
      stale: ran?.stale,
      order: ran?.order,
      selected,
      badge,
      classes: tone,
      words: [ran?.status ?? (status === "running" ? status : spot.kind.name), note?.message]
        .filter(Boolean)
        .join(", "),
    };
  }

  /**
   * @param {Spot} spot
   * @param {MouseEvent | KeyboardEvent} event
   */
  #choose({ id, parent }, event) {
    const { editor } = this;
    if (!editor || this.drag.justEnded) return;
    const { selection, cursor } = editor;
    this.#chosenByKey = event instanceof KeyboardEvent;
    const siblings = parent?.children.map((sibling) => sibling.id) ?? [];
    const [from, to] = [siblings.indexOf(cursor?.id ?? 0), siblings.indexOf(id)];
    const others = selection.filter((other) => other !== id);
    if (event.shiftKey && from >= 0) {
      const between = siblings.slice(Math.min(from, to), Math.max(from, to) + 1);
      editor.select([...new Set([...others, ...between])], false);
    } else if (event.ctrlKey || event.metaKey || event.shiftKey) {
      editor.select(
        others.length < selection.length && others.length > 0 ? others : [...others, id],
        false,
      );
    } else {
      editor.select([id], false);
    }
  }

  /** @param {number} factor */
  zoom(factor) {
    this.#follows = false;
    this.drawing.viewport.zoom(factor);
  }

  /** @param {boolean} byUser */
  #moved(byUser) {
    // The arrow keys only bring the next node into view.
    this.#follows &&= !byUser || this.#chosenByKey;
    this.#chosenByKey &&= !byUser;
    if (this.#frameAsked) return;
    this.#frameAsked = true;
    requestAnimationFrame(() => {
      this.#frameAsked = false;
      this.drawing.render();
    });
  }

  /**
   * @param {Editor} editor
   * @param {Spot} root
   */
  #layOut(editor, root) {
    const before = this.numbers;
    this.spots.forEach(({ id }, index) =>
      this.#folded[this.drawing.folded.has(index + 1) ? "add" : "delete"](id),
    );
    this.spots = [...editor.document.spots.values()].filter(({ tree }) => tree === root.tree);
    this.numbers = new Map(this.spots.map(({ id }, index) => [id, index + 1]));
    const numberOf = (/** @type {Spot | undefined} */ spot) => this.numbers.get(spot?.id ?? 0) ?? 0;
    const outline = this.spots.map(({ parent, children }) => ({
      parent: numberOf(parent),
      children: children.map(numberOf),
    }));
    // The edited node's parent stays where it is on the screen, and the rest makes room.
    let anchor = editor.cursor?.parent ?? editor.cursor;
    while (anchor && !before.has(anchor.id)) anchor = anchor.parent;
    const folded = this.spots.filter(({ id }) => this.#folded.has(id)).map(numberOf);
    this.drawing.show(outline, folded, [before.get(anchor?.id ?? 0) ?? 0, numberOf(anchor)]);
  }

  /** @param {Editor | undefined} editor */
  render(editor) {
    const root = editor?.root;
    if (!editor || !root || !this.frame.isConnected) return;
    this.editor = editor;
    const subject = JSON.stringify([editor.file.id, editor.tree]);
    if (root !== this.spots[0] || subject !== this.#subject) {
      this.#layOut(editor, root);
      if (subject !== this.#subject) {
        [this.#subject, this.#follows] = [subject, true];
        this.drawing.open();
      }
      this.#keepInView();
    }
    if (editor.reveal) this.drawing.reveal(this.numbers.get(editor.cursor?.id ?? 0) ?? 0);
    editor.reveal = false;
    this.#selected = new Set(editor.selection);
    const notes = [...editor.file.notes].sort((a, b) => Number(!a.warning) - Number(!b.warning));
    this.#notes = new Map(notes.map((note) => [note.node, note]));
    this.drawing.render();
  }

  #keepInView() {
    const [{ viewport }, { clientWidth, clientHeight }] = [this.drawing, this.frame];
    const [all, view] = [viewport.bounds, viewport.visible()];
    const across = all.x >= view.x && all.x + all.width <= view.x + view.width;
    const down = all.y >= view.y && all.y + all.height <= view.y + view.height;
    const fits = all.width * LEAST_SCALE < clientWidth && all.height * LEAST_SCALE < clientHeight;
    if (!this.#follows || (across && down && viewport.scale === 1)) return;
    if (fits) viewport.fit(LEAST_SCALE);
    else this.drawing.reveal(this.numbers.get(this.editor?.cursor?.id ?? 0) ?? 0, false);
  }
}
