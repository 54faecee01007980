// The editor's page as a whole, and the bars around the drawing.
/** @import {Canvas} from "../canvas.js" */
/** @import {Editor} from "../editor.js" */
/** @import {Workspace} from "../workspace.js" */
import { ACTIONS } from "../actions.js";
import { captionOf } from "../captions.js";
import { titleOf } from "../document/document.js";
import { Choice } from "../forms/fields.jsx";
import { NodeForm } from "../forms/node-form.jsx";
import { TreeForm } from "../forms/tree-form.jsx";
import { Ask, Button, Keys } from "./buttons.jsx";
import { Banners, Broken, Header } from "./header.jsx";
import { Palette, Trees } from "./palette.jsx";
import { TryPanel } from "./try-panel.jsx";

const TOOLS = /** @type {const} */ ([
  "add",
  "wrap",
  "unwrap",
  "change",
  "duplicate",
  "extract",
  "remove",
]);
const [ZOOM_STEP, MOST_NOTES] = [1.3, 100];

/** @typedef {{editor: Editor, canvas: Canvas}} Props */

/**
 * Selects the next node, in any of the file's trees, whose card has these words.
 * @param {Editor} editor
 * @param {HTMLInputElement} input
 * @param {number} after
 */
function find(editor, input, after) {
  const wanted = input.value.trim().toLowerCase();
  const found = [...editor.document.spots.values()].filter((spot) => {
    const { name, details } = captionOf(spot, editor.file.catalog);
    return [name, ...details].join(" ").toLowerCase().includes(wanted);
  });
  input.setAttribute("aria-invalid", String(found.length === 0));
  if (wanted && found[0]) editor.select([(found.find(({ rank }) => rank > after) ?? found[0]).id]);
}

/** @param {Props} props */
function ViewBar({ editor, canvas }) {
  const { drawing } = canvas;
  const { tryout, file, workspace } = editor;
  /** @type {[string, string][]} */
  const agents = [...file.game.agents, { id: 0, name: "no one" }].map(({ id, name }) => [
    String(id),
    `Follow ${name}`,
  ]);
  const follow = (/** @type {string} */ id) => [(tryout.agent = Number(id)), workspace.changed()];
  return (
    <div class="bar">
      <input
        id="find"
        type="search"
        placeholder="Find a node"
        aria-label="Find a node"
        onInput={({ currentTarget }) => find(editor, currentTarget, -1)}
        onKeyDown={({ key, currentTarget }) =>
          key === "Enter" && find(editor, currentTarget, editor.cursor?.rank ?? -1)
        }
      />
      {file.editable && file.game.count > 0 && !tryout.open && (
        <Choice
          label="The game's agent to follow"
          value={String(tryout.followed?.id ?? 0)}
          choices={agents}
          set={follow}
        />
      )}
      <span class="gap" />
      <button
        aria-pressed={drawing.asList}
        onClick={() => [(drawing.asList = !drawing.asList), workspace.changed()]}
      >
        List
      </button>
      <button aria-label="Zoom out" onClick={() => canvas.zoom(1 / ZOOM_STEP)}>
        −
      </button>
      <button aria-label="Zoom in" onClick={() => canvas.zoom(ZOOM_STEP)}>
        +
      </button>
      <button onClick={() => drawing.viewport.fit()}>Fit</button>
    </div>
  );
}

/** @param {{editor: Editor}} props */
function Notes({ editor }) {
  const { document, file, workspace } = editor;
  return (
    <ul id="notes" aria-label="Problems" aria-busy={file.editable && file.checked !== document}>
      {file.notes.slice(0, MOST_NOTES).map(({ message, warning, node }, index) => {
        const spot = document.spots.get(node ?? 0);
        const title = (spot && titleOf(spot.node)) || "leaf";
        return (
          <li key={index} class={warning ? "remark warning" : "remark problem"}>
            {spot && (
              <button class="link" onClick={() => [editor.select([spot.id]), workspace.focus()]}>
                {title}
              </button>
            )}
            {spot
              ? message.startsWith(title)
                ? message.slice(title.length)
                : `: ${message}`
              : message}
          </li>
        );
      })}
    </ul>
  );
}

/** @param {Props} props */
function Workbench({ editor, canvas }) {
  const { file, panel, workspace } = editor;
  const tab = (/** @type {Editor["panel"]} */ name, /** @type {string} */ label) => (
    <button
      aria-pressed={panel === name}
      onClick={() => [(editor.panel = name), workspace.changed()]}
    >
      {label}
    </button>
  );
  return (
    <>
      <nav>
        <Trees editor={editor} />
        {file.editable && editor.root && <Palette editor={editor} canvas={canvas} />}
      </nav>
      <main hidden={!editor.root}>
        <div class="bar" role="toolbar" aria-label="Edit" hidden={!file.editable}>
          {TOOLS.map((name) => (
            <Button key={name} editor={editor} action={ACTIONS[name]} />
          ))}
        </div>
        <div
          id="stage"
          ref={(stage) => void (stage && !stage.firstChild && stage.append(canvas.frame))}
        />
        <Notes editor={editor} />
        <ViewBar editor={editor} canvas={canvas} />
      </main>
      <aside>
        <div class="tabs">
          {tab("node", "Node")}
          {tab("tree", "Tree and file")}
        </div>
        <div id="form">
          {panel === "node" ? <NodeForm editor={editor} /> : <TreeForm editor={editor} />}
        </div>
      </aside>
      {editor.tryout.open && <TryPanel editor={editor} />}
    </>
  );
}

/** @param {{workspace: Workspace, canvas: Canvas}} props */
export function Page({ workspace, canvas }) {
  const { editor, question } = workspace;
  return (
    <>
      <Header workspace={workspace} />
      {editor && <Banners editor={editor} />}
      {editor &&
        (editor.file.opened.mode === "broken" ? (
          <Broken editor={editor} />
        ) : (
          <Workbench editor={editor} canvas={canvas} />
        ))}
      {question && <Ask workspace={workspace} question={question} />}
      {workspace.showsKeys && <Keys workspace={workspace} />}
    </>
  );
}
