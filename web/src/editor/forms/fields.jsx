// The control for each type of setting.
/** @import {ComponentChildren} from "preact" */
/** @import {Field} from "../document/catalog.js" */
/** @import {Value} from "../document/syntax.js" */
/** @import {Editor} from "../editor.js" */
/** @import {Props as LineProps} from "./line.jsx" */
/** @import {Codec} from "./values.js" */
import { spoken } from "../captions.js";
import { fieldsOf, get, isObject, make, put, renameKey, textOf } from "../document/syntax.js";
import { paramsOf } from "../offers.js";
import { isComputed, isKey, wordsOf } from "../words.js";
import { Line } from "./line.jsx";
import {
  AMOUNT,
  DATA,
  TEXT,
  checkExpression,
  completions,
  expressionWords,
  keyWords,
  leafWords,
  paramWords,
} from "./values.js";

/**
 * @typedef {object} Bound
 * @property {Editor} editor
 * @property {Value | undefined} value
 * @property {(value: Value | undefined) => unknown} set
 */

const LONG = ["test", "expression", "priority", "which", "list", "score"];
const HINTS = new Map(
  Object.entries({
    seconds: "2, or 1 to 3",
    test: "hp < 25",
    expression: "hp < 25",
    chance: "0 to 1",
    list: "actor.seen",
    score: "-item.distance",
    any: "nil",
  }),
);

/** @param {{label: string, tip?: string, field?: Field, children: ComponentChildren}} props */
export function Row({ label, tip, field, children }) {
  const type = field?.type ?? "";
  const shape = ["args", "mapping", "trees"].includes(type)
    ? "wide"
    : LONG.includes(type)
      ? "long"
      : "";
  return (
    <div class={`row ${shape}`} title={tip}>
      <span class="label">{label}</span>
      <div class="controls">{children}</div>
      {field?.summary && <p class="note">{field.summary}</p>}
    </div>
  );
}

/** @param {{label: string, value: string, choices: [string, string][] | string[], set: (choice: string) => unknown, field?: string}} props */
export function Choice({ label, value, choices, set, field }) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  if (!pairs.some(([choice]) => choice === value)) pairs.unshift([value, value]);
  return (
    <select
      aria-label={label}
      data-field={field}
      value={value}
      onChange={({ currentTarget }) => set(currentTarget.value)}
    >
      {pairs.map(([choice, text]) => (
        <option key={choice} value={choice}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** @param {{label: string, run: () => unknown, sign?: string, disabled?: boolean}} props */
export const Small = ({ label, run, sign = "×", disabled }) => (
  <button class="small" aria-label={label} title={label} disabled={disabled} onClick={run}>
    {sign}
  </button>
);

/** @param {Bound & {codec?: Codec} & Omit<LineProps, "workspace" | "value" | "commit">} props */
export function Typed({ editor, value, set, codec = TEXT, ...line }) {
  const commit = (/** @type {string} */ text) =>
    set(text.trim() ? codec.read(text.trim()) : undefined);
  return (
    <Line
      {...line}
      workspace={editor.workspace}
      value={value ? codec.show(value) : ""}
      commit={commit}
    />
  );
}

/**
 * An expression, one of the game's functions or, for a test, an event.
 * @param {Bound & {field: Field}} props
 */
export function Operand({ field, ...bound }) {
  const { editor, value, set } = bound;
  const [label, isTest] = [spoken(field.name), field.type === "test"];
  const form = get(value, "event") ? "event" : get(value, "leaf") ? "leaf" : "value";
  /** @type {(key: string) => Bound} */
  const part = (key) => ({
    editor,
    value: get(value, key),
    set: (inner) => set(inner || key === "key" ? value && put(value, key, inner) : undefined),
  });
  /** @type {[string, string][]} */
  const forms = [
    ["value", isTest ? "test" : "value"],
    ["leaf", "leaf"],
  ];
  if (isTest) forms.push(["event", "event"]);
  const switchTo = (/** @type {string} */ to) => {
    set(
      make(
        to === "event"
          ? { type: "Received", event: "" }
          : to === "leaf"
            ? { leaf: "" }
            : isTest
              ? "true"
              : 1,
      ),
    );
  };
  const common = { label, field: field.name };
  const check = (/** @type {string} */ text) =>
    checkExpression(editor, text, field.type === "score");
  const written = isObject(value)
    ? { codec: DATA }
    : { codec: isTest || field.type === "expression" ? TEXT : AMOUNT, check };
  return (
    <>
      {form === "value" && (
        <Typed
          {...bound}
          {...common}
          {...written}
          hint={HINTS.get(field.type)}
          words={() => expressionWords(editor, field.type === "score")}
        />
      )}
      {form === "leaf" && (
        <Typed {...part("leaf")} {...common} whole hint="a leaf" words={() => leafWords(editor)} />
      )}
      {form === "event" && (
        <Typed
          {...part("event")}
          {...common}
          whole
          hint="an event"
          words={() => completions(wordsOf(editor.document).events)}
        />
      )}
      {form === "event" && (
        <Typed
          {...part("key")}
          label={`${label}: key`}
          whole
          hint="into key"
          words={() => keyWords(editor)}
        />
      )}
      {field.type !== "expression" && (
        <Choice label={`${label} is given by`} value={form} choices={forms} set={switchTo} />
      )}
    </>
  );
}

/**
 * Values by name. A name in `offered` has a row even if it has no value.
 * @param {Bound & {label: string, noun: string, fresh: unknown, codec?: Codec, choices?: string[], hint?: string, onlyNames?: boolean, offered?: [string, string][]}} props
 */
export function Pairs({
  editor,
  value,
  set,
  label,
  noun,
  fresh,
  codec = DATA,
  choices,
  hint,
  onlyNames,
  offered = [],
}) {
  if (value && !isObject(value))
    return <Typed editor={editor} value={value} set={set} label={label} codec={DATA} />;
  const { workspace } = editor;
  const object = value ?? make({});
  const names = [...new Set([...offered, ...fieldsOf(value)].map(([name]) => name))];
  /** @type {(name: string, item: Value | undefined) => unknown} */
  const setItem = (name, item) => {
    const changed = put(object, name, item);
    return set(changed.members.length > 0 ? changed : undefined);
  };
  /** @type {(from: string | undefined, to: string) => unknown} */
  const name = (from, to) => {
    if (names.includes(to)) return workspace.tell(`There is already a ${noun} "${to}".`, true);
    if (from !== undefined) return to ? set(renameKey(object, from, to)) : setItem(from, undefined);
    if (to) setItem(to, make(fresh));
    return to && workspace.focus(`[data-field="${CSS.escape(`${label} ${to}`)}"]`);
  };
  const row = (/** @type {string} */ key, /** @type {number} */ index) => {
    const [item, offer, field] = [
      get(value, key),
      offered.find(([name]) => name === key),
      `${label} ${key}`,
    ];
    const shown = item && item.text === JSON.stringify(fresh) && !choices ? undefined : item;
    return (
      <div class="pair" key={index}>
        {offer ? (
          <code>{key}</code>
        ) : (
          <Line
            workspace={workspace}
            label={`Name of ${key}`}
            value={key}
            commit={(to) => name(key, to.trim())}
          />
        )}
        {onlyNames ? null : choices ? (
          <Choice
            label={field}
            field={field}
            value={textOf(item) ?? ""}
            choices={choices}
            set={(choice) => setItem(key, make(choice))}
          />
        ) : (
          <Typed
            editor={editor}
            label={field}
            field={field}
            value={shown}
            codec={codec}
            hint={offer?.[1] ?? hint}
            whole
            words={() => keyWords(editor)}
            set={(item) => setItem(key, item ?? (offer ? undefined : make(fresh)))}
          />
        )}
        <Small label={`Remove ${key}`} disabled={!item} run={() => setItem(key, undefined)} />
      </div>
    );
  };
  return (
    <div class="pairs">
      {names.map(row)}
      <Line
        key="new"
        workspace={workspace}
        label={`New ${noun}`}
        field={`new ${noun}`}
        hint={`new ${noun}`}
        value=""
        stays
        commit={(to) => name(undefined, to.trim())}
        whole
        words={choices && (() => keyWords(editor))}
      />
    </div>
  );
}

/** @param {Bound & {field: Field}} props */
export function Control({ field, ...bound }) {
  const [{ editor, value, set }, { name, type, choices }] = [bound, field];
  const common = { label: spoken(name), field: name };
  if (type === "args") {
    const params = paramsOf(editor, textOf(get(editor.cursor?.node, "tree")) ?? "");
    /** @type {[string, string][]} */
    const offered = params.map(([key, given]) => [
      key,
      given.text === "null" ? "required" : DATA.show(given),
    ]);
    return <Pairs {...bound} label="argument" noun="argument" fresh="" offered={offered} />;
  }
  if (type === "mapping")
    return (
      <Pairs {...bound} label="mapping" noun="inner key" fresh="" codec={TEXT} hint="outer key" />
    );
  if (type === "trees")
    return (
      <Pairs {...bound} label="choice" noun="choice" fresh={{ type: "Sequencer" }} onlyNames />
    );
  if (type === "boolean" || choices) {
    /** @type {[string, string][]} */
    const all = [
      ["", "default"],
      ...(choices ?? ["true", "false"]).map(
        (choice) => /** @type {[string, string]} */ ([choice, choice]),
      ),
    ];
    all.push(
      ...paramWords(editor).map(({ label }) => /** @type {[string, string]} */ ([label, label])),
    );
    return (
      <Choice
        {...common}
        value={value ? DATA.show(value) : ""}
        choices={all}
        set={(choice) => set(choice ? DATA.read(choice) : undefined)}
      />
    );
  }
  if (isComputed(field)) return <Operand {...bound} field={field} />;
  const trees = () =>
    [...editor.document.roots.keys(), ...editor.file.included.map(({ name }) => name)].flatMap(
      (tree) => tree ?? [],
    );
  const words = () => {
    if (type === "action" || type === "callback") return leafWords(editor);
    if (type === "tree") return completions(trees());
    return isKey(field)
      ? keyWords(editor)
      : name === "event"
        ? completions(wordsOf(editor.document).events)
        : paramWords(editor);
  };
  // Without its name, a use of a leaf or a tree would be no node at all.
  const keep =
    type === "action" || type === "tree"
      ? (/** @type {Value | undefined} */ to) => set(to ?? make(""))
      : set;
  const codec = ["text", "tree", "action", "callback"].includes(type) ? TEXT : DATA;
  return (
    <Typed
      {...bound}
      {...common}
      set={keep}
      whole
      codec={codec}
      hint={HINTS.get(type)}
      words={words}
    />
  );
}

/** @param {Bound & {label: string}} props */
export function Comment({ editor: { workspace }, value, set, label }) {
  const text = value ? TEXT.show(value) : "";
  /** @param {HTMLTextAreaElement} area */
  const typed = (area) =>
    (workspace.pending = () => set(area.value ? make(area.value) : undefined));
  // While it is being typed in, the area keeps its own text.
  const keep = (/** @type {HTMLTextAreaElement | null} */ area) =>
    void (area && !(workspace.pending && area === document.activeElement) && (area.value = text));
  return (
    <textarea
      aria-label={label}
      placeholder={label}
      rows={2}
      ref={keep}
      onInput={({ currentTarget }) => typed(currentTarget)}
      onBlur={() => workspace.flush()}
    />
  );
}
