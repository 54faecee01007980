// Calls and time for each node, dearest first.
/** @import {Model} from "./model.js" */
/** @import {OutlineNode, ProfileRow} from "./types.js" */
import { byId, counted, html, setChildren, setText } from "./dom.js";

const MAX_ROWS = 200;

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
    return { ...row, own, each: row.seconds / row.calls };
  });
}

export class ProfileView {
  #sorters = [...byId("profile").querySelectorAll("button")].filter(({ dataset }) => dataset.sort);
  /** @type {"calls" | "own" | "seconds" | "each"} */
  #order = "own";
  /** @type {unknown} */
  #drawn;
  /** @type {Map<number, HTMLTableRowElement>} */
  #rows = new Map();

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    byId("restart-profile").onclick = () => model.command("restart", { type: "restart_profile" });
    for (const sorter of this.#sorters) {
      sorter.onclick = () => {
        [this.#order, this.#drawn] = [/** @type {any} */ (sorter.dataset.sort), undefined];
        model.changed();
      };
    }
  }

  /** @param {number} node */
  #makeRow(node) {
    const { model } = this;
    const name = html("button", { class: "link" });
    name.onclick = () => {
      if (model.moment.outline !== model.timeline?.outlines.at(-1)) model.scrub(undefined);
      model.select(node, true);
    };
    return html("tr", {}, html("th", {}, name), html("td"), html("td"), html("td"), html("td"));
  }

  render() {
    const { timeline, isLive } = this.model;
    const profile = timeline?.profile ?? [];
    byId("restart-profile").hidden = !isLive;
    if (byId("profile").hidden || profile === this.#drawn) return;
    this.#drawn = profile;

    const outline = timeline?.outlines.at(-1) ?? [];
    const rows = withOwnTime(profile, outline).sort((a, b) => b[this.#order] - a[this.#order]);
    const total = rows.reduce((sum, row) => sum + row.own, 0);
    const elements = rows.slice(0, MAX_ROWS).map(({ node, calls, own, seconds, each }) => {
      const row = this.#rows.get(node) ?? this.#makeRow(node);
      const texts = [
        outline[node - 1].label,
        counted(calls),
        ...[own, seconds, each].map(duration),
      ];
      texts.forEach((text, i) => setText(row.cells[i].firstElementChild ?? row.cells[i], text));
      row.title = outline[node - 1].path;
      row.style.setProperty("--share", `${total > 0 ? (100 * own) / total : 0}%`);
      this.#rows.set(node, row);
      return row;
    });
    setChildren(byId("profile-rows"), elements);
    for (const { dataset, parentElement: heading } of this.#sorters) {
      if (heading) heading.ariaSort = dataset.sort === this.#order ? "descending" : null;
    }
    const shown = rows.length > MAX_ROWS ? `; the first ${MAX_ROWS} are listed` : "";
    const note =
      timeline?.timed === false && total === 0
        ? "The game's own trace keeps no times. Restart replaces it with one that does."
        : `${duration(total)} in ${counted(rows.length)} nodes${shown}`;
    setText(byId("profile-note"), note);
  }
}
