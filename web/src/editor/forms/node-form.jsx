// The settings, modifiers and comment of the nodes that are selected.
/** @import {Modifier} from "../document/catalog.js" */
/** @import {Value} from "../document/syntax.js" */
/** @import {Editor} from "../editor.js" */
import { ACTIONS } from "../actions.js";
import { spoken } from "../captions.js";
import { pointerOf } from "../document/document.js";
import { set, withItem } from "../document/settings.js";
import { fieldsOf, get, isObject, itemsOf, put, textOf } from "../document/syntax.js";
import { inline } from "../document/writer.js";
import { addModifier } from "../offers.js";
import { Comment, Control, Row, Small, Typed } from "./fields.jsx";
import { State, Transitions } from "./machine.jsx";
import { Keys } from "./tree-form.jsx";
import { DATA } from "./values.js";

/** These are edited in the drawing, or in a part of the form of their own. */
const ELSEWHERE = ["type", "child", "children", "states", "transitions"];

/**
 * @typedef {object} Holder
 * @property {(key: string) => Value | undefined} read
 * @property {(changes: [string, Value | undefined][]) => unknown} write
 */

/** @param {{editor: Editor, modifier: Modifier, holder: Holder}} props */
function ModifierRows({ editor, modifier: { fields, summary }, holder: { read, write } }) {
  const remove = () => {
    editor.offered = undefined;
    write(fields.map(({ name }) => [name, undefined]));
    editor.workspace.focus();
  };
  return fields.map((field, index) => (
    <Row key={field.name} label={spoken(field.name)} tip={summary} field={field}>
      {field.type === "flag" || field.type === "node" ? (
        <p class="note">{summary}</p>
      ) : (
        <Control
          editor={editor}
          field={field}
          value={read(field.name)}
          set={(value) => write([[field.name, value]])}
        />
      )}
      {index === 0 && <Small label={`Remove ${spoken(field.name)}`} run={remove} />}
    </Row>
  ));
}

/** @param {{editor: Editor, own: Holder}} props */
function Modifiers({ editor, own }) {
  const [{ modifiers }, list] = [editor.file.catalog.tables, own.read("modifiers")];
  /** @type {(holder: Holder, offered?: string) => preact.JSX.Element[]} */
  const rows = (holder, offered) =>
    modifiers
      .filter(({ fields }) => fields.some(({ name }) => name === offered || holder.read(name)))
      .map((modifier) => (
        <ModifierRows key={modifier.name} editor={editor} modifier={modifier} holder={holder} />
      ));
  /** @type {(entry: Value, index: number) => Holder} */
  const listed = (entry, index) => ({
    read: (key) => get(entry, key),
    write(changes) {
      const changed = changes.reduce((object, [key, value]) => put(object, key, value), entry);
      return own.write([
        ["modifiers", withItem(list, index, changed.members.length > 0 ? changed : undefined)],
      ]);
    },
  });
  return (
    <section aria-label="Modifiers">
      <h2>Modifiers</h2>
      {rows(own, editor.offered)}
      {itemsOf(list).map((entry, index) => (
        <section class="listed" key={entry.id}>
          {rows(listed(entry, index))}
        </section>
      ))}
      <div class="chips">
        {modifiers.map((modifier) => (
          <button
            key={modifier.name}
            title={modifier.summary}
            onClick={() => addModifier(editor, modifier)}
          >
            + {spoken(modifier.fields[0].name)}
          </button>
        ))}
      </div>
    </section>
  );
}

/**
 * Several nodes show the values that they share, and all get what is typed.
 * @param {Editor} editor
 * @returns {Holder}
 */
function selected(editor) {
  const { selection, document } = editor;
  const valueOf = (/** @type {number} */ id, /** @type {string} */ key) => {
    const { node } = document.spot(id);
    return key === "leaf" && !isObject(node) ? node : get(node, key);
  };
  return {
    read(key) {
      const [first, ...rest] = selection.map((id) => valueOf(id, key));
      return first && rest.every((other) => other && inline(other) === inline(first))
        ? first
        : undefined;
    },
    write: (changes) =>
      editor.apply((document) =>
        changes.reduce((change, [key, value]) => set(change.document, selection, key, value), {
          document,
        }),
      ),
  };
}

/** @param {{editor: Editor}} props */
export function NodeForm({ editor }) {
  const { cursor: spot, selection, file, document } = editor;
  if (!spot) return null;
  const [own, { kind, node }, alone] = [selected(editor), spot, selection.length === 1];
  const bound = (/** @type {string} */ key) => ({
    editor,
    value: own.read(key),
    set: (/** @type {Value | undefined} */ value) => own.write([[key, value]]),
  });
  const alike = selection.every((id) => document.spot(id).kind.name === kind.name);
  const known = [...ELSEWHERE, ...file.catalog.common, ...kind.fields.map(({ name }) => name)];
  const others = alone ? fieldsOf(node).filter(([key]) => !known.includes(key)) : [];
  const called = textOf(own.read(kind.bound ? "leaf" : "tree"));
  const summary = (kind.bound && file.catalog.leaves.get(called ?? "")?.summary) || kind.summary;
  const origin = file.opened.origins?.[pointerOf(spot.path)];
  return (
    <>
      <h3>
        {alone
          ? kind.bound || kind.family === "tree"
            ? called || kind.name
            : kind.name
          : `${selection.length} nodes`}
      </h3>
      {alone && summary && <p class="note">{summary}</p>}
      {alone && kind.family === "tree" && (
        <p>
          <a href="#" onClick={(click) => [click.preventDefault(), ACTIONS.goToTree.run(editor)]}>
            Open this tree
          </a>
        </p>
      )}
      {origin && (
        <p class="code" id="origin">
          {origin}
        </p>
      )}
      {file.notes
        .filter((note) => note.node === spot.id)
        .map(({ message, warning }) => (
          <p key={message} class={warning ? "remark warning" : "remark problem"}>
            {message}
          </p>
        ))}
      <fieldset disabled={!file.editable} key={selection.join()}>
        {alone && spot.state && <State editor={editor} spot={spot} />}
        {alone && spot.state && <h2>What it does</h2>}
        {alone && (!spot.state || own.read("name")) && (
          <Row label="name">
            <Typed {...bound("name")} label="Name" field="name" />
          </Row>
        )}
        <div id="settings">
          {alike &&
            kind.fields.map((field) => (
              <Row
                key={kind.name + field.name}
                label={field.type === "args" ? "arguments" : spoken(field.name)}
                field={field}
              >
                <Control {...bound(field.name)} field={field} />
              </Row>
            ))}
          {others.map(([key]) => (
            <Row key={key} label={key}>
              <Typed {...bound(key)} label={key} codec={DATA} />
              <Small label={`Remove ${key}`} run={() => own.write([[key, undefined]])} />
            </Row>
          ))}
        </div>
        {alone && kind.children === "states" && <Transitions editor={editor} machine={spot} />}
        {alone && spot.parent && own.read("keys") && <Keys editor={editor} root={spot} />}
        <Modifiers editor={editor} own={own} />
        <Comment {...bound("comment")} label="Comment" />
      </fieldset>
    </>
  );
}
