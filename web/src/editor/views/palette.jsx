// The file's trees, and the palette of what can be put in them.
/** @import {Canvas} from "../canvas.js" */
/** @import {Editor} from "../editor.js" */
/** @import {Offer} from "../offers.js" */
import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ACTIONS } from "../actions.js";
import { titleOf } from "../document/document.js";
import { offersFor, pick } from "../offers.js";
import { Button } from "./buttons.jsx";

/** @param {{editor: Editor}} props */
export function Trees({ editor }) {
  const { document, file } = editor;
  const faulty = new Set(file.notes.map(({ node }) => document.spots.get(node ?? 0)?.tree));
  const show = (/** @type {string | null} */ name) => [
    editor.showTree(name),
    editor.workspace.focus(),
  ];
  return (
    <section id="trees" aria-label="Trees">
      <div class="spread">
        <h2>Trees</h2>
        <Button editor={editor} action={ACTIONS.newTree} label="New" disabled={!file.editable} />
      </div>
      <div class="chips">
        {[...document.roots].map(([name, root]) => (
          <button
            key={root.id}
            aria-pressed={name === editor.tree}
            class={faulty.has(name) ? "problem" : ""}
            onClick={() => show(name)}
          >
            {name ?? "Main tree"}
          </button>
        ))}
      </div>
    </section>
  );
}

/**
 * Says what a pick would do.
 * @param {Editor} editor
 */
function heading({ mode, cursor, selection }) {
  if (!cursor) return "";
  const title = titleOf(cursor.node);
  const all = selection.length > 1 ? `${selection.length} nodes` : title;
  if (mode === "wrap") return `Wrap ${all} in`;
  if (mode === "change") return `Change ${all} to`;
  return `Add ${mode === "inside" && cursor.kind.children !== "none" ? "inside" : "after"} ${title}`;
}

/** @param {{editor: Editor, canvas: Canvas}} props */
export function Palette({ editor, canvas }) {
  // Not a state, which would be drawn late: Enter may come right after the last letter.
  const search = useRef({ query: "", at: 0 }).current;
  const list = useRef(/** @type {HTMLUListElement | null} */ (null));
  const offers = offersFor(editor, search.query);
  /** @type {(query: string, at: number) => void} */
  const look = (query, at) => {
    Object.assign(search, { query, at });
    editor.workspace.changed();
  };
  /** @param {Offer | undefined} offer */
  const choose = (offer) => {
    look("", 0);
    if (offer) pick(editor, offer);
    else editor.mode = "inside";
  };
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    const step = Number(event.key === "ArrowDown") - Number(event.key === "ArrowUp");
    if (step || event.key === "Enter") event.preventDefault();
    if (step) look(search.query, (search.at + step + offers.length) % offers.length || 0);
    if (event.key === "Enter" && offers[search.at]) choose(offers[search.at]);
    if (event.key === "Escape") choose(undefined);
  };
  useLayoutEffect(() => {
    const active = list.current?.querySelector('[aria-selected="true"]');
    if (search.at === 0) list.current?.scrollTo(0, 0);
    else active?.scrollIntoView({ block: "nearest" });
  }, [search.at, search.query]);

  return (
    <section id="palette" aria-label="Palette">
      <p id="palette-title">{heading(editor)}</p>
      <input
        id="palette-search"
        type="search"
        placeholder="Search, or name a new leaf"
        aria-labelledby="palette-title"
        aria-controls="offers"
        aria-activedescendant={`offer-${search.at}`}
        autocomplete="off"
        value={search.query}
        onInput={({ currentTarget }) => look(currentTarget.value, 0)}
        onKeyDown={press}
      />
      <ul id="offers" role="listbox" aria-label="Nodes and modifiers" tabIndex={-1} ref={list}>
        {offers.map((offer, index) => (
          <Fragment key={offer.group + offer.name}>
            {offer.group !== offers[index - 1]?.group && (
              <li role="presentation">
                <h2>{offer.group}</h2>
              </li>
            )}
            <li
              id={`offer-${index}`}
              role="option"
              aria-selected={index === search.at}
              onPointerDown={(event) => canvas.drag.pressOffer(event, offer)}
              onClick={() => canvas.drag.justEnded || choose(offer)}
            >
              <b>{offer.name}</b>
              <span class="note">{offer.summary}</span>
            </li>
          </Fragment>
        ))}
      </ul>
    </section>
  );
}
