// The list of agents. Only the rows near the view exist, so it reaches any number of them.
/** @import {Model} from "../model.js" */
import { useRef } from "preact/hooks";
import { counted } from "../../dom.js";
import { Mark } from "./parts.jsx";

/** The same as in styles/crowd.css. */
const ROW_HEIGHT = 28;
/** The game lists 100 at a time, from a multiple of this. */
const STRIDE = 25;
/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 };
/** @type {Record<string, number | undefined>} In the search box, these move its caret. */
const JUMPS = { Home: -Infinity, End: Infinity };

/** @param {{model: Model}} props */
export function Agents({ model }) {
  const { roster, watched, recording, game } = model;
  const { agents, from, matches, total } = roster.listing;
  const list = useRef(/** @type {HTMLDivElement | null} */ (null));
  const all = `${counted(total)} ${total === 1 ? "agent" : "agents"}`;

  const scrolled = () => {
    const top = (list.current?.scrollTop ?? 0) / ROW_HEIGHT;
    roster.scrollTo(Math.max(Math.floor(top / STRIDE) - 1, 0) * STRIDE);
  };
  /** @param {KeyboardEvent} event */
  const pressed = (event) => {
    const box = list.current;
    const step = STEPS[event.key] ?? (event.target === box ? JUMPS[event.key] : undefined);
    if (event.key === "Enter") roster.choose();
    if (!step || !box) return;
    roster.cursor = Math.max(Math.min(roster.cursor + step, matches - 1), 0);
    const top = roster.cursor * ROW_HEIGHT;
    box.scrollTop = Math.max(Math.min(box.scrollTop, top), top + ROW_HEIGHT - box.clientHeight);
    box.focus();
    model.changed();
    event.preventDefault();
  };
  /** @param {{currentTarget: HTMLInputElement}} event */
  const typed = ({ currentTarget }) => {
    roster.search(currentTarget.value);
    list.current?.scrollTo(0, 0);
  };

  const atCursor = agents[roster.cursor - from];
  return (
    <>
      <input
        id="search"
        type="search"
        placeholder="Search agents"
        aria-label="Search agents"
        defaultValue={roster.text}
        onInput={typed}
        onKeyDown={pressed}
      />
      <p id="agent-count" class="note">
        {matches < total ? `${counted(matches)} of ${all}` : all}
      </p>
      <div
        id="agents"
        ref={list}
        role="listbox"
        tabIndex={0}
        aria-label="Agents"
        aria-activedescendant={atCursor && `agent-${atCursor.id}`}
        onScroll={scrolled}
        onKeyDown={pressed}
      >
        <div style={{ height: `${matches * ROW_HEIGHT}px`, paddingTop: `${from * ROW_HEIGHT}px` }}>
          {agents.map((agent, index) => (
            <div
              key={agent.id}
              id={`agent-${agent.id}`}
              role="option"
              class={agent === atCursor ? "cursor" : ""}
              aria-selected={agent.id === watched?.id && watched.run === game.run && !recording}
              aria-posinset={from + index + 1}
              aria-setsize={matches}
              onClick={() => model.watch(agent.id)}
            >
              <Mark status={agent.status} />
              <span>{agent.name}</span>
              <small>{agent.tree}</small>
            </div>
          ))}
        </div>
      </div>
    </>
  );
}
