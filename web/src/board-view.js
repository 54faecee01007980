// The blackboard and its parents. Each value is a field: Enter sets it, Escape leaves it.
/** @import {Model} from "./model.js" */
/** @import {BoardEntry} from "./types.js" */
import { byId, html, setChildren } from "./dom.js";
import { entryId } from "./timeline.js";

const byKey = new Intl.Collator("en", { numeric: true }).compare;

/** @param {number} level */
const levelName = (level) => ["Its own", "Parent"][level] ?? `Parent ${level}`;

/** One key. While the field has the focus, the game's values do not overwrite it. */
class Row {
  #editing = false;

  /**
   * @param {Model} model
   * @param {BoardEntry} entry
   */
  constructor(model, entry) {
    this.model = model;
    this.entry = entry;
    this.field = html("input", { spellcheck: "false", autocomplete: "off" });
    const key = html("span", { title: entry.key }, entry.key);
    this.element = html("label", { class: "entry" }, key, this.field);
    this.field.onfocus = this.field.onclick = () => this.#begin();
    this.field.oninput = () => (this.#editing = true);
    this.field.onblur = () => this.#end();
    this.field.onkeydown = ({ key }) => {
      if (key === "Enter" && this.#editing) this.#commit();
      if (key === "Escape") this.#end();
    };
  }

  #begin() {
    if (this.#editing || this.field.readOnly) return;
    this.#editing = true;
    // Setting the text of an entity, or of a table that is cut short, would lose the rest of it.
    if (!this.entry.exact) this.field.value = "";
    this.field.select();
  }

  #end() {
    this.#editing = false;
    this.field.ariaInvalid = null;
    this.model.changed();
  }

  async #commit() {
    const { level, key } = this.entry;
    const command = { type: "set", level, key, text: this.field.value };
    if (await this.model.command(`set ${key}`, command)) this.#end();
    else this.field.ariaInvalid = "true";
  }

  /**
   * @param {BoardEntry} entry
   * @param {boolean} editable
   * @param {boolean} hidden whether a nearer board has the key too
   */
  show(entry, editable, hidden) {
    const text = entry.text ?? "";
    this.entry = entry;
    if (this.field.readOnly === editable) this.field.readOnly = !editable;
    if (this.field.title !== text) this.field.title = this.field.placeholder = text;
    if (!this.#editing && this.field.value !== text) this.field.value = text;
    this.element.classList.toggle("covered", hidden);
  }
}

export class BoardView {
  /** @type {Map<string, Row>} */
  #rows = new Map();
  /** @type {HTMLElement[]} */
  #headings = [];

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    const [form, key] = [byId("add-key", HTMLFormElement), byId("new-key", HTMLInputElement)];
    form.onsubmit = async (event) => {
      event.preventDefault();
      const text = byId("new-value", HTMLInputElement).value;
      const command = { type: "set", level: 0, key: key.value, text };
      if (await model.command(`set ${key.value}`, command)) form.reset();
    };
  }

  render() {
    const { model } = this;
    if (byId("board").hidden) return;
    const editable = model.isLive && model.isLatest;
    byId("add-key").hidden = !editable;
    byId("board-note").hidden = editable || !model.timeline;

    const entries = [...model.moment.board.values()];
    entries.sort((a, b) => a.level - b.level || byKey(a.key, b.key));
    const [before, nearer] = [this.#rows, new Set()];
    this.#rows = new Map();
    const elements = entries.flatMap((entry, index) => {
      const row = before.get(entryId(entry)) ?? new Row(model, entry);
      this.#rows.set(entryId(entry), row);
      row.show(entry, editable, nearer.has(entry.key));
      nearer.add(entry.key);
      if (entry.level === entries[index - 1]?.level) return [row.element];
      return [
        (this.#headings[entry.level] ??= html("h3", {}, levelName(entry.level))),
        row.element,
      ];
    });
    setChildren(byId("board-levels"), elements);
  }
}
