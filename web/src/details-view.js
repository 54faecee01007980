// The selected node: what it is, why it did what it did, and its breakpoints.
/** @import {Model} from "./model.js" */
import { byId, html, messageOf, setText } from "./dom.js";

const OCCASIONS = ["start", "success", "failure", "error", "halt"];
/** The game does the explaining, so it is not asked in each of its frames. */
const REST_MS = 300;

/**
 * Explain puts names and expressions between backquotes, and indents causes.
 * @param {string} line
 */
function paragraph(line) {
  const parts = line.trimStart().split("`");
  const element = html("p", {}, ...parts.map((part, i) => (i % 2 ? html("code", {}, part) : part)));
  element.style.marginLeft = `${Math.min(line.length - line.trimStart().length, 8) * 5}px`;
  return element;
}

export class DetailsView {
  #boxes = OCCASIONS.map((on) => html("input", { type: "checkbox", value: on }));
  /** @type {unknown[]} */
  #asked = [];
  #busy = false;
  #text = "";

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    for (const box of this.#boxes) {
      box.onchange = () =>
        model.setBreakpoint({ node: model.selected, on: box.value }, box.checked);
      byId("occasions").append(html("label", {}, box, box.value));
    }
  }

  /** @param {string} text */
  #show(text) {
    if (text !== this.#text)
      byId("explanation").replaceChildren(...text.split("\n").map(paragraph));
    this.#text = text;
  }

  async #explain() {
    const { model } = this;
    const { moment, selected: node, connected } = model;
    const question = [node, moment.outline, moment.records, connected];
    if (node !== this.#asked[0]) this.#show("");
    if (this.#busy || question.every((part, index) => part === this.#asked[index])) return;
    [this.#busy, this.#asked] = [true, question];
    const tree = model.isLiveTree ? { tree: moment.tree } : { outline: moment.outline };
    const records = model.timeline?.evidence(model.position, node);
    const { text } = await model
      .request({ type: "explain", node, records, ...tree })
      .catch((error) => ({ text: `No explanation: ${messageOf(error)}.` }));
    if (node === model.selected) this.#show(text);
    else this.#asked = [];
    setTimeout(
      () => {
        this.#busy = false;
        model.changed();
      },
      model.state === "running" ? REST_MS : REST_MS / 10,
    );
  }

  render() {
    const { model } = this;
    const node = model.moment.outline[model.selected - 1];
    byId("node").hidden = !node;
    byId("no-node").hidden = Boolean(node);
    if (!node) return;
    setText(byId("node-name"), node.label);
    setText(byId("node-text"), node.text);
    const file = node.where?.replace(/^.*[/\\]/, "");
    setText(byId("node-place"), file ? `${node.path} · ${file}` : node.path);
    byId("node-place").title = node.where ?? "";
    byId("occasions", HTMLFieldSetElement).disabled = !model.isLiveTree;
    for (const box of this.#boxes) box.checked = model.has({ node: model.selected, on: box.value });
    this.#explain();
  }
}
