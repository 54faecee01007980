// What a table on the blackboard holds, to any depth. For the present, the game is asked for what
// is open, however much that is; for the past, the timeline has what was kept.
/** @import {Row as RowData} from "../../types.js" */
/** @import {Model} from "../model.js" */
/** @import {Moment} from "../timeline.js" */
import { useEffect, useState } from "preact/hooks";
import { counted, messageOf } from "../../dom.js";

/** @typedef {{level: number, scope?: number, key: string, path: string[]}} Place */
/** @typedef {{rows: RowData[], more?: boolean, problem?: string}} Answer */

const REFRESH_MS = 400;
const AT_A_TIME = 50;
const SUMMED_UP = 12;

export const byKey = new Intl.Collator("en", { numeric: true }).compare;

/**
 * @param {Moment} moment
 * @param {number | undefined} table
 */
function keptOf(moment, table) {
  const kept = table === undefined ? undefined : moment.tables.get(table);
  const rows = [...(kept?.rows.values() ?? [])].sort((a, b) => byKey(a.key, b.key));
  return { rows, more: !kept || kept.more };
}

/**
 * One level of a table, on one line.
 * @param {Answer} contents
 */
function summary({ rows, more }) {
  const parts = rows
    .slice(0, SUMMED_UP)
    .map(({ key, text }, index) => (key === `[${index + 1}]` ? text : `${key} = ${text}`));
  if (more || rows.length > SUMMED_UP) parts.push("...");
  return `{${parts.join(", ")}}`;
}

/**
 * @param {Moment} moment
 * @param {number | undefined} table
 * @returns {Answer}
 */
function pastContents(moment, table) {
  const { rows, more } = keptOf(moment, table);
  const what = rows.length > 0 ? "The rest was" : "This table was";
  return {
    rows: rows.map((row) =>
      row.table ? { ...row, text: summary(keptOf(moment, row.table)) } : row,
    ),
    problem: more ? `${what} not kept for past ticks.` : undefined,
  };
}

/** @param {{model: Model, place: Place, row: RowData}} props */
function Row({ model, place, row: { key, text = "", table } }) {
  const [isOpen, setOpen] = useState(false);
  const opens = text.startsWith("{");
  return (
    <>
      <div class="entry">
        {opens && (
          <button
            class="opener"
            aria-label={`Open ${key}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        )}
        <span title={key}>{key}</span>
        <output title={text}>{text}</output>
      </div>
      {opens && isOpen && (
        <Contents model={model} place={{ ...place, path: [...place.path, key] }} table={table} />
      )}
    </>
  );
}

/** @param {{model: Model, place: Place, table?: number}} props */
export function Contents({ model, place, table }) {
  const [answer, setAnswer] = useState(/** @type {Answer | undefined} */ (undefined));
  const [count, setCount] = useState(AT_A_TIME);
  const { isPresent } = model;
  useEffect(() => {
    if (!isPresent) return setAnswer(undefined);
    let wanted = true;
    const ask = async () => {
      if (!wanted) return;
      const fresh = await model.connection
        .request({ type: "contents", ...place, count })
        .catch((error) => ({ rows: [], problem: messageOf(error) }));
      if (wanted) setAnswer(fresh);
      setTimeout(ask, REFRESH_MS);
    };
    ask();
    return () => void (wanted = false);
  }, [count, isPresent]);
  const past = () => pastContents(model.moment, table);
  const { rows, more, problem } = isPresent ? (answer ?? { rows: past().rows }) : past();
  return (
    <div class="contents">
      {rows.map((row) => (
        <Row key={row.key} {...{ model, place, row }} />
      ))}
      {problem && <p class="note">{problem}</p>}
      {more && (
        <button class="link note" onClick={() => setCount(4 * count)}>
          {`More than these ${counted(rows.length)}…`}
        </button>
      )}
    </div>
  );
}
