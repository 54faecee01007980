// Buttons for the actions, and the dialogs.
/** @import {ComponentChildren} from "preact" */
/** @import {Action} from "../actions.js" */
/** @import {Editor} from "../editor.js" */
/** @import {Question, Workspace} from "../workspace.js" */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../dom.js";
import { ACTIONS } from "../actions.js";

const ARROWS = new Map(
  Object.entries({ ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" }),
);

/** @param {Action} action */
const keyOf = ({ keys }) =>
  keys[0]
    .split("+")
    .map((key) => ARROWS.get(key) ?? (key.length === 1 ? key.toUpperCase() : key))
    .join("+");

/** @param {{editor: Editor, action: Action, label?: string, primary?: boolean, pressed?: boolean, disabled?: boolean}} props */
export function Button({ editor, action, label = action.label, primary, pressed, disabled }) {
  /** @param {MouseEvent} click */
  const run = ({ detail }) => {
    // After a click the keys go on working in the tree; one who came by Tab stays.
    if (detail > 0) editor.workspace.focus();
    action.run(editor);
  };
  return (
    <button
      class={primary ? "primary" : ""}
      title={keyOf(action)}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={run}
    >
      {label}
    </button>
  );
}

/** @param {{title: string, close: () => unknown, children: ComponentChildren}} props */
function Dialog({ title, close, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.select();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={close}>
      <h3>{title}</h3>
      {children}
    </dialog>
  );
}

/** @param {{workspace: Workspace, question: Question}} props */
export function Ask({ workspace, question: { title, value, verb, answer } }) {
  const [[name, setName], [fault, setFault]] = [useState(value), useState("")];
  const close = () => workspace.ask(undefined);
  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    try {
      await answer(name.trim());
      close();
    } catch (error) {
      setFault(messageOf(error));
    }
  }
  return (
    <Dialog title={title} close={close}>
      <form onSubmit={submit}>
        <input
          aria-label={title}
          required
          value={name}
          onInput={({ currentTarget }) => setName(currentTarget.value)}
        />
        {fault && (
          <p class="fault" role="alert">
            {fault}
          </p>
        )}
        <div class="chips">
          <button class="primary">{verb}</button>
          <button type="button" onClick={close}>
            Cancel
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** @param {{workspace: Workspace}} props */
export function Keys({ workspace }) {
  const close = () => {
    workspace.showsKeys = false;
    workspace.focus();
  };
  const rows = [
    ["Arrows", "Go through the tree"],
    ["Space", "Fold or unfold"],
    ["Ctrl+C, X, V", "Copy, cut, paste"],
    ["Escape", "Back to the tree"],
    ["Ctrl+Space", "Complete"],
    ...Object.values(ACTIONS).map((action) => [keyOf(action), action.label]),
  ];
  return (
    <Dialog title="Keys" close={close}>
      <dl class="keys">
        {rows.map(([key, label]) => (
          <div key={key}>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{label}</dd>
          </div>
        ))}
      </dl>
      <button onClick={close}>Close</button>
    </Dialog>
  );
}
