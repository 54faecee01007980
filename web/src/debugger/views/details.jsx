// The selected node: what it is, why it did what it did, and its breakpoints.
/** @import {Model} from "../model.js" */
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../dom.js";
import { errorOf } from "../timeline.js";

const OCCASIONS = ["start", "success", "failure", "error", "halt"];
/** The game does the explaining, so it is not asked in each of its frames. */
const REST_MS = 300;

/** Asks the game about the selected node at the moment shown, one question at a time. */
class Explainer {
  text = "";
  /** @type {unknown[]} */
  #asked = [];
  #busy = false;

  /** @param {Model} model */
  async update(model) {
    const { moment, selected: node, connection, timeline, position } = model;
    const question = [node, moment.outline, moment.records, connection.isOpen];
    if (node !== this.#asked[0] || moment.outline !== this.#asked[1]) this.text = "";
    if (this.#busy || !timeline || question.every((part, at) => part === this.#asked[at])) return;
    // The last answer stays readable after the game has gone, for as long as it is still true.
    const stillHolds = this.text && moment.records === this.#asked[2];
    this.#asked = question;
    if (stillHolds && !connection.isOpen) return;
    this.#busy = true;
    const { tree, outline } = moment;
    const [records, runs] = [timeline.evidence(position, node), timeline.runsOf(position, node)];
    /** @param {object} about */
    const ask = (about) => connection.request({ type: "explain", node, records, runs, ...about });
    // The game has its live tree, but may have dropped it by the time that it is asked.
    const answer = model.isLiveTree
      ? ask({ tree }).catch(() => ask({ outline }))
      : ask({ outline });
    const { text } = await answer.catch((error) => ({
      text: `No explanation: ${messageOf(error)}.`,
    }));
    if (node === model.selected) this.text = text;
    else this.#asked = [];
    model.changed();
    setTimeout(
      () => {
        this.#busy = false;
        model.changed();
      },
      model.isLatest && model.game.state === "running" ? REST_MS : REST_MS / 10,
    );
  }
}

/**
 * Explain puts names and expressions between backquotes, and indents causes.
 * @param {{line: string}} props
 */
function Sentence({ line }) {
  const words = line.trimStart();
  return (
    <p style={{ marginLeft: `${Math.min(line.length - words.length, 8) * 5}px` }}>
      {words.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}
    </p>
  );
}

/**
 * A machine's transitions, for the machine itself and for each of its states.
 * @param {{model: Model}} props
 */
function Transitions({ model: { moment, selected } }) {
  const { outline } = moment;
  const own = outline[selected - 1];
  const machine = own.kind === "StateMachine" ? selected : own.state ? own.parent : 0;
  if (!machine) return null;
  const state = outline[moment.stateOf(machine) - 1]?.state;
  return (
    <div id="transitions">
      {state && <Sentence line={`The machine is in the state \`${state}\`.`} />}
      <ul class="code">
        {outline[machine - 1].transitions?.map(({ from, text }) => (
          <li class={state && (from === state || from === "*") ? "open" : ""}>{text}</li>
        ))}
      </ul>
    </div>
  );
}

/** @param {{model: Model}} props */
function Occasions({ model }) {
  const [all, setAll] = useState(false);
  const [condition, setCondition] = useState("");
  /** Shown until the game has answered, so that a box does not jump back meanwhile. */
  const [pending, setPending] = useState(/** @type {{on?: string, checked?: boolean}} */ ({}));
  const set = model.breakpointsByNode().get(model.selected) ?? [];
  /** @type {(on: string, checked: boolean) => Promise<void>} */
  const toggle = async (on, checked) => {
    setPending({ on, checked });
    await model.toggleBreakpoint(on, { all, condition: condition.trim() || undefined });
    setPending({});
  };
  return (
    <fieldset id="occasions" disabled={!model.isLiveTree}>
      <legend>Pause the game</legend>
      <div class="spread">
        <select
          aria-label="For which agents"
          onChange={({ currentTarget }) => setAll(currentTarget.selectedIndex > 0)}
        >
          <option>for this agent</option>
          <option>for every agent</option>
        </select>
        <input
          class="code"
          placeholder="if, such as hp < 25"
          aria-label="Condition"
          spellcheck={false}
          onInput={({ currentTarget }) => setCondition(currentTarget.value)}
        />
      </div>
      {OCCASIONS.map((on) => (
        <label>
          <input
            type="checkbox"
            checked={pending.on === on ? pending.checked : set.some((one) => one.on === on)}
            onChange={({ currentTarget }) => toggle(on, currentTarget.checked)}
          />
          {on}
        </label>
      ))}
    </fieldset>
  );
}

/** @param {{model: Model}} props */
export function Details({ model }) {
  const explainer = useRef(new Explainer()).current;
  const { moment, selected } = model;
  const node = moment.outline[selected - 1];
  if (!node) {
    return (
      <section id="details" aria-label="Explain">
        <p class="note">Click a node to learn why it did or did not run.</p>
      </section>
    );
  }
  explainer.update(model);
  const file = node.where?.replace(/^.*[/\\]/, "");
  const raised = errorOf(moment)?.node === selected && moment.error;
  return (
    <section id="details" aria-label="Explain">
      <div id="about">
        <h3 id="node-name">{node.label}</h3>
        <p id="node-place" class="note" title={[node.path, node.where].join("\n").trim()}>
          {file ? `${node.path} · ${file}` : node.path}
        </p>
        <div id="explanation">
          {explainer.text.split("\n").map((line) => (
            <Sentence line={line} />
          ))}
        </div>
        {raised && <pre id="raised">{raised}</pre>}
        <Transitions model={model} />
        <div id="node-text" class="code">
          {node.written && <p>{node.written}</p>}
          {node.stub && <p>A stub: the game has not given it, and this stands in:</p>}
          <p>{node.text}</p>
        </div>
      </div>
      <Occasions model={model} />
    </section>
  );
}
