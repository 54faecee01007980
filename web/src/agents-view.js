// The list of agents. The game does the searching, as it alone knows them all.
/** @import {Model} from "./model.js" */
import { byId, counted, html, mark, setChildren, setText } from "./dom.js";

const TYPING_MS = 120;

export class AgentsView {
  #list = byId("agents");
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  /** @type {unknown} */
  #drawn;
  /** The agent that the arrow keys are on. Enter watches it, as that ends the present timeline. */
  #cursor = 0;

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    const search = byId("search", HTMLInputElement);
    let timer = 0;
    search.oninput = () => {
      clearTimeout(timer);
      timer = window.setTimeout(() => model.search(search.value), TYPING_MS);
    };
    search.onkeydown = this.#list.onkeydown = (key) => this.#key(key);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const ids = [...this.#rows.keys()];
    const index = ids.indexOf(this.#cursor);
    if (event.key === "Enter" && ids.length > 0) {
      this.model.watch(ids[Math.max(index, 0)]);
    } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      this.#cursor = ids[index + (event.key === "ArrowDown" ? 1 : -1)] ?? this.#cursor;
      this.#list.focus();
      this.#rows.get(this.#cursor)?.scrollIntoView({ block: "nearest" });
      this.model.changed();
      event.preventDefault();
    }
  }

  /** @param {import("./types.js").AgentRow} agent */
  #row({ id, name, tree, status }) {
    const row = this.#rows.get(id) ?? html("li", { id: `agent-${id}`, role: "option" });
    row.onclick = () => this.model.watch((this.#cursor = id));
    row.replaceChildren(mark(status), html("span", {}, name), html("small", {}, tree));
    return row;
  }

  render() {
    const { roster, watched, recording } = this.model;
    if (roster !== this.#drawn) {
      const { agents, matches, total } = roster;
      this.#drawn = roster;
      this.#rows = new Map(agents.map((agent) => [agent.id, this.#row(agent)]));
      setChildren(this.#list, [...this.#rows.values()]);
      const all = `${counted(total)} ${total === 1 ? "agent" : "agents"}`;
      const found = matches < total ? `${counted(matches)} of ${all}` : all;
      setText(
        byId("agent-count"),
        agents.length < matches ? `${found}, ${agents.length} listed` : found,
      );
    }
    for (const [id, row] of this.#rows) {
      const selected = String(id === watched?.id && !recording);
      if (row.ariaSelected !== selected) row.ariaSelected = selected;
      row.classList.toggle("cursor", id === this.#cursor);
    }
    this.#list.setAttribute("aria-activedescendant", this.#rows.get(this.#cursor)?.id ?? "");
  }
}
