// The drawing of the tree, with the controls around it.
/** @import {ComponentChildren} from "preact" */
/** @import {Model} from "../model.js" */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { LiveTree } from "./live-tree.js";
import { Mark } from "./parts.jsx";

const ZOOM_STEP = 1.3;

export const Legend = () => (
  <ul class="legend" aria-label="Legend">
    {["running", "success", "failure", "error", "halted"].map((status) => (
      <li>
        <Mark status={status} />
        {status}
      </li>
    ))}
    <li>faded: not in this tick</li>
  </ul>
);

/** @param {Model} model */
function subjectOf({ timeline, watched, recording, game, connection }) {
  if (!timeline) return "No agent";
  if (recording || !watched) return timeline.agent;
  if (connection.isOpen && watched.run !== game.run) return `${timeline.agent} (in an earlier run)`;
  return watched.gone ? `${timeline.agent} (destroyed)` : timeline.agent;
}

/** @param {{model: Model, children: ComponentChildren}} props */
export function TreePane({ model, children }) {
  const frame = useRef(/** @type {HTMLDivElement | null} */ (null));
  const tree = useRef(/** @type {LiveTree | undefined} */ (undefined));
  const [isFound, setFound] = useState(true);
  useLayoutEffect(() => {
    if (frame.current) (tree.current ??= new LiveTree(model, frame.current)).render();
  });
  /** @type {(act: (tree: LiveTree) => unknown) => () => void} */
  const on = (act) => () => void (tree.current && act(tree.current));
  /** @type {(act: (viewport: LiveTree["drawing"]["viewport"]) => void) => () => void} */
  const move = (act) =>
    on((live) => {
      live.following = false;
      act(live.drawing.viewport);
    });
  /** @type {(field: HTMLInputElement, after: number) => void} */
  const find = ({ value }, after) => setFound(tree.current?.find(value, after) ?? true);
  const toggleList = on((live) => {
    live.drawing.asList = !live.drawing.asList;
    live.follow(true);
  });
  return (
    <main>
      <div class="bar">
        <h2 id="subject">{subjectOf(model)}</h2>
        <input
          id="find"
          type="search"
          placeholder="Find a node"
          aria-label="Find a node"
          aria-invalid={!isFound}
          onInput={({ currentTarget }) => find(currentTarget, 0)}
          onKeyDown={({ key, currentTarget }) =>
            key === "Enter" && find(currentTarget, model.selected)
          }
        />
        <div class="group">
          <button onClick={on((live) => live.refold(true))}>Active only</button>
          <button onClick={on((live) => live.refold(false))}>Expand all</button>
        </div>
        <button
          id="as-list"
          aria-pressed={Boolean(tree.current?.drawing.asList)}
          onClick={toggleList}
        >
          List
        </button>
        <button
          id="follow"
          aria-pressed={tree.current?.following ?? true}
          onClick={on((live) => live.follow(!live.following))}
        >
          Follow
        </button>
      </div>
      <div id="stage">
        <div id="tree" ref={frame} aria-label="Behaviour tree" />
        <div id="zooms" class="group">
          <button
            id="zoom-out"
            aria-label="Zoom out"
            onClick={move((view) => view.zoom(1 / ZOOM_STEP))}
          >
            −
          </button>
          <button id="zoom-in" aria-label="Zoom in" onClick={move((view) => view.zoom(ZOOM_STEP))}>
            +
          </button>
          <button id="fit" onClick={move((view) => view.fit())}>
            Fit
          </button>
        </div>
        {children}
      </div>
      <Legend />
    </main>
  );
}
