// The try-out's controls, keys, stubs and events, and Explain.
/** @import {Editor} from "../editor.js" */
/** @import {Stub, View} from "../tryout.js" */
import { ACTIONS } from "../actions.js";
import { Choice } from "../forms/fields.jsx";
import { Line } from "../forms/line.jsx";
import { wordsOf } from "../words.js";
import { Button } from "./buttons.jsx";

/** @type {[string, string][]} */
const TICKS = [
  [String(1 / 60), "1/60 s a tick"],
  ["0.1", "0.1 s a tick"],
  ["0.5", "0.5 s a tick"],
  ["1", "1 s a tick"],
];

/** @typedef {{editor: Editor, view: View}} Props */

/** @param {string} text in which `this` is code */
const withCode = (text) =>
  text.split("`").map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));

/** @param {Props} props */
function Keys({ editor: { tryout, workspace, document }, view }) {
  const keys = [...new Set([...wordsOf(document).keys, ...Object.keys(view.keys)])].sort();
  /** @type {(key: string, text: string) => unknown} */
  const set = (key, text) => tryout.act("set", { key, value: text.trim() || "nil" });
  /** @param {string} text */
  const add = (text) => {
    const [, key, value] = /^\s*([^=]*?)\s*=(.*)$/.exec(text) ?? [];
    return key
      ? set(key, value)
      : workspace.tell("Write a key and its value, as in hp = 20.", true);
  };
  return (
    <section aria-label="Keys of the try-out">
      <h2>Keys</h2>
      {keys.map((key) => (
        <div class="pair" key={key}>
          <code>{key}</code>
          <Line
            workspace={workspace}
            label={`Value of ${key}`}
            hint="not set"
            value={Object.hasOwn(view.keys, key) ? view.keys[key] : ""}
            stays
            commit={(text) => set(key, text)}
          />
        </div>
      ))}
      <Line
        workspace={workspace}
        label="Another key"
        hint="key = value"
        value=""
        stays
        commit={add}
      />
    </section>
  );
}

/** @param {Props} props */
function Stubs({ editor: { tryout, workspace }, view }) {
  /** @param {Stub} stub */
  const row = ({ name, typed, answer, answers, own }) => {
    const [label, set] = [
      `Answer of ${name}`,
      (/** @type {string} */ to) => tryout.act("answer", { name, answer: to }),
    ];
    return (
      <div class="pair" key={name}>
        <code>{name}</code>
        {typed ? (
          <Line
            workspace={workspace}
            label={label}
            value={answer === own ? "" : answer}
            hint={own}
            stays
            commit={(text) => set(text.trim() || (own ?? answers[0]))}
          />
        ) : (
          <Choice
            label={label}
            value={answer}
            choices={own ? [own, ...answers] : answers}
            set={set}
          />
        )}
      </div>
    );
  };
  return (
    <section aria-label="Leaves of the try-out" hidden={view.stubs.length === 0}>
      <h2>Leaves</h2>
      {view.stubs.map(row)}
    </section>
  );
}

/** @param {{editor: Editor}} props */
function Events({ editor: { tryout, workspace, document } }) {
  /** @param {string} text */
  const send = async (text) => {
    const [, event, value = ""] = /^\s*([^=]*?)\s*(?:=(.*))?$/.exec(text) ?? [];
    if (event) await tryout.act("send", { event, value });
    if (event && !tryout.playing) await tryout.act("step");
  };
  return (
    <section aria-label="Events">
      <h2>Send an event</h2>
      <div class="chips">
        {[...wordsOf(document).events].sort().map((event) => (
          <button key={event} onClick={() => send(`${event} = true`)}>
            {event}
          </button>
        ))}
      </div>
      <Line
        workspace={workspace}
        label="Event to send"
        hint="event = value"
        value=""
        stays
        commit={send}
      />
    </section>
  );
}

/** @param {{editor: Editor}} props */
export function TryPanel({ editor }) {
  const { tryout, file } = editor;
  const { view, refusal, playing } = tryout;
  const where = tryout.tree === null ? "" : ` of ${tryout.tree}`;
  const setTick = (/** @type {string} */ dt) => [
    (tryout.dt = Number(dt)),
    editor.workspace.changed(),
  ];
  return (
    <footer id="try" aria-label="Try-out">
      <div class="bar">
        <Button editor={editor} action={ACTIONS.play} label={playing ? "Pause" : "Run"} primary />
        <Button editor={editor} action={ACTIONS.step} />
        <Button editor={editor} action={ACTIONS.reset} />
        <Choice label="Length of a tick" value={String(tryout.dt)} choices={TICKS} set={setTick} />
        <p id="moment">
          {view?.ticks
            ? `Tick ${view.ticks}${where}, at ${view.time.toFixed(1)} s: ${view.status}`
            : "No tick yet"}
        </p>
      </div>
      {refusal && (
        <p class="remark problem">
          {file.finished ? refusal : "The try-out waits until the problems are mended."}
        </p>
      )}
      {!refusal && view?.fault && <p class="remark problem">{view.fault}</p>}
      {view && (
        <div class="columns">
          <Keys editor={editor} view={view} />
          <Stubs editor={editor} view={view} />
          <div>
            <Events editor={editor} />
            <section aria-label="Explain">
              <h2>Explain</h2>
              <p id="explanation">
                {withCode(
                  view.explanation ?? "The selected node is not in the tree that is being tried.",
                )}
              </p>
            </section>
          </div>
        </div>
      )}
    </footer>
  );
}
