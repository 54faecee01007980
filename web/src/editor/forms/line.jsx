// A line of text with completion, and with a fault marked at its column as it is typed.
/** @import {Completion, CompletionContext} from "@codemirror/autocomplete" */
/** @import {Workspace} from "../workspace.js" */
import {
  acceptCompletion,
  autocompletion,
  completionStatus,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { Compartment, EditorState, Prec, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** @typedef {{message: string, at: number}} Fault */

/**
 * @typedef {object} Props
 * @property {Workspace} workspace
 * @property {string} label
 * @property {string} value
 * @property {(text: string) => unknown} commit when the line is left, if it has changed
 * @property {string} [field] by which the focus finds it
 * @property {string} [hint]
 * @property {() => Completion[]} [words]
 * @property {boolean} [whole] a completion is the whole line, and not a word in it
 * @property {(text: string) => Promise<Fault | undefined>} [check]
 * @property {boolean} [stays] Enter leaves the focus here, or where `commit` puts it
 */

const THEME = EditorView.theme({
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12px/1.5 var(--mono)" },
  ".cm-content": { padding: "4px 0", caretColor: "var(--ink)" },
  ".cm-placeholder": { color: "var(--faint)" },
  ".fault": {
    textDecoration: "underline wavy var(--error)",
    background: "color-mix(in srgb, var(--error) 22%, transparent)",
  },
  ".cm-tooltip": { border: "1px solid var(--line)", background: "var(--panel)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent)",
    color: "var(--on-accent)",
  },
});
const FAULT = Decoration.mark({ class: "fault" });

/**
 * @param {CompletionContext} context
 * @param {Props} props
 */
function complete(context, { words, whole }) {
  const typed = context.matchBefore(whole ? /.*/ : /[$\w.]*/);
  if (
    !typed ||
    !words ||
    (!context.explicit && (typed.text === "" || (!whole && /^\d/.test(typed.text))))
  )
    return null;
  return { from: typed.from, options: words().filter(({ label }) => label !== typed.text) };
}

/**
 * Tab takes the first completion, unless one was chosen.
 * @param {EditorView} view
 */
function takeCompletion(view) {
  if (completionStatus(view.state) !== "active") return false;
  if (!selectedCompletion(view.state)) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

/**
 * The page's security policy forbids style elements, which CodeMirror needs none of in a shadow root.
 * @param {HTMLElement} host
 * @param {{current: Props}} props
 * @param {(message: string) => void} complain
 */
function mount(host, props, complain) {
  const [root, marks, { workspace }] = [
    host.attachShadow({ mode: "open" }),
    new Compartment(),
    props.current,
  ];
  let [isTyped, alive] = [false, true];

  function commit() {
    const text = view.state.doc.toString();
    if (workspace.pending === commit) workspace.pending = undefined;
    if (!isTyped) return;
    isTyped = false;
    if (text !== props.current.value) props.current.commit(text);
    workspace.changed();
  }

  /** @param {string} text */
  async function check(text) {
    const fault = await props.current.check?.(text).catch(() => undefined);
    if (!alive || text !== view.state.doc.toString()) return;
    const at = Math.max(0, Math.min(fault?.at ?? 0, text.length - 1));
    const ranges =
      fault && text ? [FAULT.range(at, at + (/^\w+/.exec(text.slice(at))?.[0].length ?? 1))] : [];
    view.dispatch({
      effects: marks.reconfigure(EditorView.decorations.of(Decoration.set(ranges))),
    });
    complain(fault?.message ?? "");
  }

  /** @param {boolean} keep */
  function leave(keep) {
    isTyped &&= keep;
    if (!keep || !props.current.stays) workspace.focus();
    commit();
    return true;
  }

  const view = new EditorView({
    root,
    parent: root,
    doc: props.current.value,
    extensions: [
      THEME,
      marks.of([]),
      history(),
      EditorView.lineWrapping,
      EditorView.editable.of(!host.closest("fieldset:disabled")),
      EditorView.contentAttributes.of({ "aria-label": props.current.label }),
      EditorView.clipboardInputFilter.of((text) => text.replace(/\s*\n\s*/g, " ")),
      EditorState.readOnly.of(Boolean(host.closest("fieldset:disabled"))),
      placeholder(props.current.hint ?? ""),
      autocompletion({
        override: [(context) => complete(context, props.current)],
        selectOnOpen: false,
        icons: false,
        interactionDelay: 0,
      }),
      Prec.high(
        keymap.of([
          { key: "Enter", run: () => leave(true), shift: () => leave(true) },
          { key: "Escape", run: () => leave(false) },
          { key: "Tab", run: takeCompletion },
        ]),
      ),
      keymap.of([...standardKeymap, ...historyKeymap]),
      EditorView.domEventHandlers({ blur: () => void (document.hasFocus() && commit()) }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (!docChanged) return;
        if (!transactions.some((made) => made.annotation(Transaction.remote)))
          [isTyped, workspace.pending] = [true, commit];
        check(state.doc.toString());
      }),
    ],
  });
  host.focus = () => {
    view.focus();
    view.dispatch({ selection: { anchor: 0, head: view.state.doc.length } });
  };
  if (props.current.value) check(props.current.value);

  return {
    /** @param {string} value */
    show(value) {
      const { doc } = view.state;
      const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
      if (!isTyped && value !== doc.toString())
        view.dispatch({ changes: { from: 0, to: doc.length, insert: value }, annotations });
    },
    destroy() {
      alive = false;
      view.destroy();
    },
  };
}

/** @param {Props} props */
export function Line(props) {
  const host = useRef(/** @type {HTMLDivElement | null} */ (null));
  const mounted = useRef(/** @type {ReturnType<typeof mount> | null} */ (null));
  const latest = useRef(props);
  const [fault, setFault] = useState("");
  latest.current = props;
  useLayoutEffect(() => {
    mounted.current = host.current && mount(host.current, latest, setFault);
    return () => mounted.current?.destroy();
  }, []);
  useLayoutEffect(() => mounted.current?.show(props.value));
  return (
    <div class="control">
      <div class={fault ? "line faulty" : "line"} ref={host} data-field={props.field} />
      {fault && (
        <p class="fault" role="status">
          {fault}
        </p>
      )}
    </div>
  );
}
