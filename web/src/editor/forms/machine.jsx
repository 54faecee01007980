// A machine's states and transitions.
/** @import {Spot} from "../document/document.js" */
/** @import {Value} from "../document/syntax.js" */
/** @import {Editor} from "../editor.js" */
import { inTransition, set, setInState, withEarlier, withItem } from "../document/settings.js";
import { get, isObject, itemsOf, make, textOf } from "../document/syntax.js";
import { Choice, Operand, Row, Small, Typed } from "./fields.jsx";

/** @type {[string, string][]} */
const CAUSES = [
  ["", "when"],
  ["success", "on success"],
  ["failure", "on failure"],
];

/**
 * @param {{editor: Editor, machine: Spot, from?: string}} props with `from`, only those out of that state
 */
export function Transitions({ editor, machine, from }) {
  const list = get(machine.node, "transitions");
  const states = machine.children.flatMap(({ state }) => textOf(get(state, "name")) ?? []);
  const setList = (/** @type {Value | undefined} */ to) =>
    editor.apply((document) => set(document, [machine.id], "transitions", to));
  const add = () => {
    const start = from ?? states[0];
    const to = states[(states.indexOf(start) + 1) % states.length];
    setList(withItem(list, Infinity, make({ from: start, to, on: "success" })));
    editor.workspace.focus(
      `.transition:last-of-type [data-field="${from === undefined ? "from" : "to"}"]`,
    );
  };

  /** @type {(transition: Value, index: number) => preact.JSX.Element | false} */
  const row = (transition, index) => {
    const end = (/** @type {string} */ key) => textOf(get(transition, key)) ?? "";
    /** @type {(key: string, value: Value | undefined, within?: Value) => unknown} */
    const change = (key, value, within = transition) =>
      setList(withItem(list, index, inTransition(within, key, value)));
    const setCause = (/** @type {string} */ on) => {
      change("on", on ? make(on) : undefined, inTransition(transition, "when", undefined));
      if (!on) editor.workspace.focus(`[data-transition="${index}"] [data-field="when"]`);
    };
    return (
      isObject(transition) &&
      (from === undefined || end("from") === from) && (
        <div
          class="transition"
          key={transition.id}
          data-transition={index}
          role="group"
          aria-label={`Transition ${index + 1}`}
        >
          <div class="controls">
            {from === undefined && (
              <Choice
                label="From"
                field="from"
                value={end("from")}
                choices={[
                  ...states.map((name) => /** @type {[string, string]} */ ([name, name])),
                  ["*", "(any)"],
                ]}
                set={(name) => change("from", make(name))}
              />
            )}
            →
            <Choice
              label="To"
              field="to"
              value={end("to")}
              choices={states}
              set={(name) => change("to", make(name))}
            />
            <Choice label="Cause" value={end("on")} choices={CAUSES} set={setCause} />
            {from === undefined && (
              <Small
                label="Try it earlier"
                sign="↑"
                disabled={index === 0}
                run={() => list && setList(withEarlier(list, index))}
              />
            )}
            <Small
              label="Remove the transition"
              run={() => setList(withItem(list, index, undefined))}
            />
          </div>
          {!end("on") && (
            <div class="controls">
              <Operand
                editor={editor}
                field={{ name: "when", type: "test" }}
                value={get(transition, "when")}
                set={(test) => change("when", test)}
              />
            </div>
          )}
        </div>
      )
    );
  };

  return (
    <section aria-label="Transitions">
      <h2>{from === undefined ? "Transitions" : "Transitions from here"}</h2>
      {itemsOf(list).map(row)}
      {states.length > 0 ? (
        <button onClick={add}>Add a transition</button>
      ) : (
        <p class="note">
          Each node that you add to the machine is a state, and it starts in the first.
        </p>
      )}
    </section>
  );
}

/** @param {{editor: Editor, spot: Spot}} props */
export function State({ editor, spot: { id, state, parent } }) {
  /** @type {(key: string, value: Value | undefined) => unknown} */
  const change = (key, value) => editor.apply((document) => setInState(document, id, key, value));
  return (
    <>
      <Row label="state">
        <Typed
          editor={editor}
          label="State"
          field="name"
          value={get(state, "name")}
          set={(name) => change("name", name)}
        />
        <label title="The machine ends when this state does.">
          <input
            type="checkbox"
            checked={get(state, "final")?.text === "true"}
            onChange={({ currentTarget }) =>
              change("final", currentTarget.checked ? make(true) : undefined)
            }
          />{" "}
          final
        </label>
      </Row>
      {parent && (
        <Transitions editor={editor} machine={parent} from={textOf(get(state, "name")) ?? ""} />
      )}
    </>
  );
}
