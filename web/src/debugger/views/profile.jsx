// Calls and time for each node, dearest first.
/** @import {OutlineNode, ProfileRow} from "../../types.js" */
/** @import {Model} from "../model.js" */
import { useMemo, useState } from "preact/hooks";
import { counted } from "../../dom.js";

/** @typedef {"calls" | "own" | "seconds" | "each"} Order */

const MAX_ROWS = 200;
/** @type {[Order, string][]} */
const COLUMNS = [
  ["calls", "Calls"],
  ["own", "Own"],
  ["seconds", "Total"],
  ["each", "Each"],
];

/** @param {number} seconds */
function duration(seconds) {
  const [scale, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  const amount = seconds * scale;
  return `${amount.toFixed(amount < 100 ? 1 : 0)} ${unit}`;
}

/**
 * The engine times a node with all that is below it.
 * @param {ProfileRow[]} rows
 * @param {OutlineNode[]} outline
 */
function withOwnTime(rows, outline) {
  const below = new Float64Array(outline.length + 1);
  for (const { node, seconds } of rows) below[outline[node - 1].parent] += seconds;
  return rows.map((row) => {
    const own = Math.max(row.seconds - below[row.node], 0);
    return { ...row, own, each: row.seconds / Math.max(row.calls, 1) };
  });
}

/** @param {{model: Model}} props */
export function Profile({ model }) {
  const { timeline } = model;
  const [order, setOrder] = useState(/** @type {Order} */ ("own"));
  const outline = timeline?.outlines.at(-1) ?? [];
  /** @param {number} node */
  const select = (node) => {
    if (model.moment.outline !== outline) model.scrub(undefined);
    model.select(node, "chosen");
  };
  const { note, body } = useMemo(() => {
    const rows = withOwnTime(timeline?.profile ?? [], outline).sort((a, b) => b[order] - a[order]);
    const total = rows.reduce((sum, row) => sum + row.own, 0);
    const shown = rows.length > MAX_ROWS ? `; the first ${MAX_ROWS} are listed` : "";
    return {
      note:
        timeline?.timed === false && total === 0
          ? "The game's own trace keeps no times. Restart replaces it with one that does."
          : `${duration(total)} in ${counted(rows.length)} nodes${shown}`,
      body: rows.slice(0, MAX_ROWS).map(({ node, calls, own, seconds, each }) => (
        <tr
          key={node}
          title={outline[node - 1].path}
          style={{ "--share": `${(100 * own) / (total || 1)}%` }}
        >
          <th>
            <button class="link" onClick={() => select(node)}>
              {outline[node - 1].label}
            </button>
          </th>
          {[counted(calls), ...[own, seconds, each].map(duration)].map((text) => (
            <td>{text}</td>
          ))}
        </tr>
      )),
    };
  }, [timeline?.profile, order]);
  return (
    <>
      <div class="spread">
        <p class="note">{note}</p>
        {model.isLive && (
          <button onClick={() => model.command("restart", { type: "restart_profile" })}>
            Restart
          </button>
        )}
      </div>
      <table>
        <thead>
          <tr>
            <th>Node</th>
            {COLUMNS.map(([column, title]) => (
              <th aria-sort={column === order ? "descending" : undefined}>
                <button onClick={() => setOrder(column)}>{title}</button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody id="profile-rows">{body}</tbody>
      </table>
    </>
  );
}
