// The blackboard, its parents and its Scopes. Each value is a field: Enter sets what was typed.
/** @import {BoardEntry, OutlineNode} from "../../types.js" */
/** @import {Model} from "../model.js" */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { entryId } from "../timeline.js";
import { byKey, Contents } from "./contents.jsx";

/**
 * @param {BoardEntry} entry
 * @param {OutlineNode[]} outline
 */
function boardName({ level, scope }, outline) {
  if (scope) return `Scope ${outline[scope - 1]?.path ?? ""}`;
  return ["Its own", "Parent"][level] ?? `Parent ${level}`;
}

/**
 * Sets a key. If the game warns instead, the same once more goes through.
 * @param {Model} model
 */
function useSetter(model) {
  const [warning, setWarning] = useState({ text: "", about: "" });
  const forget = () => setWarning({ text: "", about: "" });
  /** @param {{level: number, scope?: number, key: string, text: string, adding?: boolean}} edit */
  const set = async (edit) => {
    const about = JSON.stringify(edit);
    const command = { type: "set", ...edit, anyway: about === warning.about };
    const answer = await model.command(`set ${edit.key}`, command);
    if (answer?.warning) setWarning({ text: answer.warning, about });
    else forget();
    return Boolean(answer) && !answer.warning;
  };
  const note = warning.text && (
    <p class="warning" role="alert">
      {warning.text} Press Enter again to set it anyway.
    </p>
  );
  return { set, forget, note };
}

/**
 * One key. It follows the game until something is typed, and only what was typed is ever set.
 * @param {{model: Model, entry: BoardEntry, editable: boolean, covered: boolean}} props
 */
function Entry({ model, entry, editable, covered }) {
  const { level, scope, key, text = "" } = entry;
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  const typed = useRef(false);
  const [isOpen, setOpen] = useState(false);
  const { set, forget, note } = useSetter(model);
  useLayoutEffect(() => {
    const input = field.current;
    if (!input || typed.current || input.value === text) return;
    input.value = text;
    if (input === document.activeElement) input.select();
  });
  const abandon = () => {
    typed.current = false;
    forget();
  };
  /** @param {KeyboardEvent & {currentTarget: HTMLInputElement}} event */
  const pressed = async ({ key: name, currentTarget: { value } }) => {
    if (name !== "Enter" || !typed.current) return;
    if (await set({ level, scope, key, text: value })) abandon();
  };
  const opens = editable ? text.startsWith("{") : entry.table !== undefined;
  return (
    <>
      <div class={covered ? "entry covered" : "entry"}>
        {opens && (
          <button
            class="opener"
            aria-label={`Open ${key}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        )}
        <span title={key}>{key}</span>
        <input
          ref={field}
          aria-label={key}
          title={text}
          readOnly={!editable}
          spellcheck={false}
          autocomplete="off"
          onFocus={({ currentTarget }) => currentTarget.select()}
          onInput={() => (typed.current = true)}
          onBlur={abandon}
          onKeyDown={pressed}
        />
      </div>
      {note}
      {opens && isOpen && (
        <Contents model={model} place={{ level, scope, key, path: [] }} table={entry.table} />
      )}
    </>
  );
}

/** @param {{model: Model}} props */
function AddKey({ model }) {
  const { set, note } = useSetter(model);
  /** @param {SubmitEvent & {currentTarget: HTMLFormElement}} event */
  const add = async (event) => {
    const form = event.currentTarget;
    const [key, text] = [...form.querySelectorAll("input")].map(({ value }) => value);
    event.preventDefault();
    if (await set({ level: 0, key, text, adding: true })) form.reset();
  };
  return (
    <>
      <form id="add-key" onSubmit={add}>
        <input id="new-key" placeholder="key" aria-label="New key" autocomplete="off" required />
        <input
          id="new-value"
          placeholder="value"
          aria-label="Its value"
          autocomplete="off"
          required
        />
        <button>Add</button>
      </form>
      {note}
    </>
  );
}

/** @param {{model: Model}} props */
export function Board({ model }) {
  const { moment } = model;
  const editable = model.isPresent;
  const entries = [...moment.board.values()].sort(
    (a, b) => (a.scope ?? 0) - (b.scope ?? 0) || a.level - b.level || byKey(a.key, b.key),
  );
  const nearer = new Set();
  const rows = entries.flatMap((entry, index) => {
    const [name, before] = [boardName(entry, moment.outline), entries[index - 1]];
    const covered = !entry.scope && nearer.has(entry.key);
    const key = `${model.watched?.id} ${entryId(entry)}`;
    const row = <Entry key={key} {...{ model, entry, editable, covered }} />;
    nearer.add(entry.key);
    const isFirst = before?.level !== entry.level || before.scope !== entry.scope;
    return isFirst ? [<h3 key={`${entry.level} ${entry.scope}`}>{name}</h3>, row] : [row];
  });
  const fields = [...moment.fieldsRead()];
  return (
    <>
      {!editable && model.timeline && (
        <p class="note">These are past values, so they cannot be edited.</p>
      )}
      <div>{rows}</div>
      {editable && <AddKey model={model} />}
      {fields.length > 0 && <h3>Read from the game in this tick</h3>}
      <div id="fields">
        {fields.map(([part, text]) => (
          <div class="entry" key={part}>
            <span title={part}>{part}</span>
            <output>{text}</output>
          </div>
        ))}
      </div>
    </>
  );
}
