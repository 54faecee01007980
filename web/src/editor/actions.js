// What the keys and the buttons do.
/** @import {Editor, Mode} from "./editor.js" */
/** @import {Workspace} from "./workspace.js" */
import { Refusal, titleOf } from "./document/document.js";
import * as edits from "./document/edits.js";
import { freeName } from "./document/node.js";
import { addTree, extract } from "./document/settings.js";
import { get, textOf } from "./document/syntax.js";

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {string[]} keys as `nameOf` spells them; the first is shown
 * @property {(editor: Editor) => unknown} run
 * @property {boolean} [anywhere] also while typing
 */

/** @param {Mode} mode */
const palette = (mode) => (/** @type {Editor} */ editor) => {
  editor.mode = mode;
  editor.workspace.focus("#palette-search");
};

/** @param {string} selector */
const form = (selector) => (/** @type {Editor} */ editor) => {
  editor.panel = "node";
  editor.workspace.focus(selector);
};

/** @param {Parameters<typeof edits.nudge>[2]} way */
const nudge = (way) => (/** @type {Editor} */ editor) =>
  editor.apply((document, ids) => edits.nudge(document, ids, way));

/** @param {1 | -1} step */
const extend = (step) => (/** @type {Editor} */ editor) => {
  const { cursor, selection } = editor;
  const siblings = cursor?.parent?.children ?? [];
  const next = cursor && siblings[siblings.indexOf(cursor) + step];
  if (next)
    editor.select(
      selection.at(-2) === next.id
        ? selection.slice(0, -1)
        : [...selection.filter((id) => id !== next.id), next.id],
    );
};

/**
 * @param {Editor} editor
 * @param {string} title
 * @param {string} wanted
 * @param {typeof extract} edit
 */
function nameTree(editor, title, wanted, edit) {
  const { workspace, document, file } = editor;
  const included = file.included.map(({ name }) => name);
  const answer = (/** @type {string} */ name) => {
    if (included.includes(name)) throw new Refusal(`An included file has a tree "${name}".`);
    if (!editor.apply((document, ids) => edit(document, ids, name)))
      throw new Refusal(workspace.notice.text);
  };
  workspace.ask({
    title,
    value: freeName(wanted, [...document.roots.keys(), ...included]),
    verb: "Create",
    answer,
  });
}

/** @param {Editor} editor */
async function goToTree({ cursor, document, file, workspace }) {
  const name = textOf(get(cursor?.node, "tree"));
  const elsewhere =
    !document.roots.has(name ?? null) && file.included.find((tree) => tree.name === name);
  if (elsewhere) await workspace.open(elsewhere.file);
  workspace.editor?.showTree(name ?? null);
}

/** @param {Editor} editor */
function nextProblem(editor) {
  const { cursor, document, file } = editor;
  const spots = file.notes
    .flatMap(({ node }) => document.spots.get(node ?? 0) ?? [])
    .sort((a, b) => a.rank - b.rank);
  const next = spots.find(({ rank }) => rank > (cursor?.rank ?? -1)) ?? spots[0];
  if (next) editor.select([next.id]);
}

/** @satisfies {Record<string, Action>} */
export const ACTIONS = {
  add: { label: "Add", keys: ["a", "Insert"], run: palette("inside") },
  addAfter: { label: "Add after", keys: ["Shift+a"], run: palette("after") },
  wrap: { label: "Wrap", keys: ["w"], run: palette("wrap") },
  change: { label: "Change kind", keys: ["c"], run: palette("change") },
  unwrap: { label: "Unwrap", keys: ["u"], run: (editor) => editor.apply(edits.unwrap) },
  duplicate: {
    label: "Duplicate",
    keys: ["d", "Ctrl+d"],
    run: (editor) => editor.apply(edits.duplicate),
  },
  remove: {
    label: "Delete",
    keys: ["Delete", "Backspace"],
    run: (editor) => editor.apply(edits.remove),
  },
  extract: {
    label: "Extract",
    keys: ["e"],
    run: (editor) =>
      editor.cursor &&
      nameTree(editor, "Make the branch a tree named", titleOf(editor.cursor.node), extract),
  },
  newTree: {
    label: "New named tree",
    keys: ["Shift+e"],
    run: (editor) =>
      nameTree(editor, "A new tree named", "tree", (document, _, name) => addTree(document, name)),
  },
  goToTree: { label: "Open the named tree, or the main one", keys: ["g"], run: goToTree },
  settings: {
    label: "Go to the settings",
    keys: ["Enter"],
    run: form("#settings [data-field], #form [data-field]"),
  },
  treeSettings: {
    label: "Go to the tree's and file's settings",
    keys: ["Shift+Enter"],
    run: (editor) => {
      editor.panel = "tree";
      editor.workspace.focus("#form .line");
    },
  },
  rename: { label: "Name the node", keys: ["n", "F2"], run: form('[data-field="name"]') },
  up: { label: "Move up", keys: ["Alt+ArrowUp", "Ctrl+ArrowUp"], run: nudge("up") },
  down: { label: "Move down", keys: ["Alt+ArrowDown", "Ctrl+ArrowDown"], run: nudge("down") },
  out: {
    label: "Move out of the parent",
    keys: ["Alt+ArrowLeft", "Ctrl+ArrowLeft"],
    run: nudge("out"),
  },
  into: {
    label: "Move into the node above",
    keys: ["Alt+ArrowRight", "Ctrl+ArrowRight"],
    run: nudge("in"),
  },
  extendUp: { label: "Select the one above too", keys: ["Shift+ArrowUp"], run: extend(-1) },
  extendDown: { label: "Select the one below too", keys: ["Shift+ArrowDown"], run: extend(1) },
  find: { label: "Find a node", keys: ["f"], run: ({ workspace }) => workspace.focus("#find") },
  problem: { label: "Next problem", keys: ["j", "F8"], run: nextProblem },
  undo: { label: "Undo", keys: ["Ctrl+z"], run: (editor) => editor.travel("undo") },
  redo: { label: "Redo", keys: ["Ctrl+Shift+z", "Ctrl+y"], run: (editor) => editor.travel("redo") },
  save: {
    label: "Save",
    keys: ["Ctrl+s"],
    run: ({ workspace }) => workspace.save(),
    anywhere: true,
  },
  tryout: { label: "Try", keys: ["t"], run: ({ tryout }) => tryout.toggle() },
  play: { label: "Run", keys: ["p"], run: ({ tryout }) => tryout.play() },
  step: { label: "Step", keys: ["s"], run: ({ tryout }) => tryout.act("step") },
  reset: { label: "Reset", keys: ["r"], run: ({ tryout }) => tryout.act("reset") },
  help: {
    label: "Keys",
    keys: ["?"],
    run: ({ workspace }) => {
      workspace.showsKeys = true;
      workspace.changed();
    },
  },
};

/**
 * Such as "Ctrl+Shift+z". The Command key counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  const isSign = key.length === 1 && key.toLowerCase() === key.toUpperCase();
  const held = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && !isSign && "Shift"];
  return [...held.filter(Boolean), key.length === 1 ? key.toLowerCase() : key].join("+");
}

/** @param {Event} event */
function isTyping(event) {
  const [target] = event.composedPath();
  const element = target instanceof Text ? target.parentElement : target;
  return (
    element instanceof HTMLElement &&
    (element.isContentEditable || element.matches("input, textarea, select"))
  );
}

/** @param {Workspace} workspace */
export function bindKeys(workspace) {
  const ready = () =>
    !workspace.question && !workspace.showsKeys && workspace.editor?.root && workspace.editor;

  /** @param {KeyboardEvent} event */
  function press(event) {
    const [editor, name] = [ready(), nameOf(event)];
    /** @type {Action | undefined} */
    const action = Object.values(ACTIONS).find(({ keys }) => keys.includes(name));
    // A field has an undo of its own only for what it has not given to the tree yet.
    const undoes = (action === ACTIONS.undo || action === ACTIONS.redo) && !workspace.pending;
    if (!editor || !action || (isTyping(event) && !action.anywhere && !undoes)) return;
    if (name === "Enter" && document.activeElement?.id !== "tree") return;
    event.preventDefault();
    action.run(editor);
  }

  /** @param {ClipboardEvent} event */
  function clip(event) {
    const [editor, { type, clipboardData }] = [ready(), event];
    if (!editor || !clipboardData || isTyping(event)) return;
    if (type !== "paste" && document.activeElement?.id !== "tree" && String(getSelection())) return;
    event.preventDefault();
    if (type === "paste") {
      const text = clipboardData.getData("text/plain");
      editor.apply((document, ids) =>
        edits.insert(document, ids[ids.length - 1], "inside", edits.fromClipboard(text)),
      );
      return;
    }
    clipboardData.setData("text/plain", edits.clipboardText(editor.document, editor.selection));
    if (type === "cut") editor.apply(edits.remove);
  }

  addEventListener("keydown", press, { capture: true });
  addEventListener(
    "keydown",
    ({ key, defaultPrevented }) =>
      key === "Escape" && !defaultPrevented && ready() && workspace.focus(),
  );
  for (const type of /** @type {const} */ (["copy", "cut", "paste"]))
    document.addEventListener(type, clip);
}
