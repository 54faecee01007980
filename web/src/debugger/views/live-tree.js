// The watched agent's tree: what each node shows, which are folded, and where the view goes.
/** @import {OutlineNode} from "../../types.js" */
/** @import {Model} from "../model.js" */
import { counted } from "../../dom.js";
import { captionOf } from "../../tree/caption.js";
import { TreeDrawing } from "../../tree/drawing.js";
import { fold } from "../folding.js";
import { leafOf } from "../timeline.js";

/** A tree with more nodes than this opens with only its active branches expanded. */
const SMALL_TREE = 60;
/** The view follows no more often than this, or a restless agent would make it a blur. */
const FOLLOW_MS = 250;

/**
 * A node from a file has the type and the ports that it has there.
 * @param {OutlineNode} node
 */
function captionAsWritten(node) {
  const caption = captionOf(node);
  const [, type, ports = ""] = node.written?.match(/^(.*?)(?:\((.*)\))?$/s) ?? [];
  const name = type && !node.name ? type : caption.name;
  const sort = [type !== name && type, node.stub && "stub"].filter(Boolean).join(" · ");
  const modifiers = node.modifiers.map(({ text }) => text).join("");
  const details = type ? [sort, ports, modifiers] : [...caption.details, sort];
  return { ...caption, name, details: details.filter(Boolean) };
}

export class LiveTree {
  /** Whether the view goes to the running leaf. The user's moving it ends that. */
  following = true;
  /** @type {OutlineNode[]} */
  #outline = [];
  /** @type {Model["timeline"]} */
  #timeline;
  /** Whether what is left folds again as the view follows. */
  #activeOnly = false;
  #followed = { node: 0, at: -Infinity };
  /** @type {ReturnType<Model["moment"]["activity"]>} */
  #activity = new Map();
  /** @type {Map<number, string[]>} */
  #duties = new Map();
  /** @type {Map<number, unknown>} */
  #breaking = new Map();
  /** @type {{of?: unknown, below: number[]}} How many agents are in each node's leaves. */
  #crowds = { below: [] };

  /**
   * @param {Model} model
   * @param {HTMLElement} frame
   */
  constructor(model, frame) {
    this.model = model;
    /** @type {TreeDrawing} */
    this.drawing = new TreeDrawing(frame, {
      captionOf: (node) => captionAsWritten(this.#outline[node - 1]),
      lookOf: (node) => this.#lookOf(node),
      cursor: () => model.selected,
      choose: (node) => node && model.select(node),
      changed: (byUser) => {
        this.following &&= !byUser;
        model.changed();
      },
    });
  }

  /** The nodes in which nothing runs; or, if nothing runs at all, which the tick did not reach. */
  #inactive() {
    const { statuses } = this.model.moment;
    const activity = statuses[0] === "running" ? undefined : this.model.moment.activity();
    const numbers = this.#outline.map((_, index) => index + 1).slice(1);
    return numbers.filter((node) => statuses[node - 1] !== "running" && !activity?.has(node));
  }

  /** @param {boolean} activeOnly */
  refold(activeOnly) {
    this.#activeOnly = activeOnly;
    this.drawing.show(this.#outline, activeOnly ? this.#inactive() : []);
    this.drawing.open();
    this.#followed.node = 0;
  }

  /** @param {boolean} following */
  follow(following) {
    [this.following, this.#followed.node] = [following, 0];
    this.model.changed();
  }

  /**
   * Selects the first node after `after` whose words hold the query. Returns whether there is any.
   * @param {string} query
   * @param {number} after
   */
  find(query, after) {
    const wanted = fold(query.trim());
    const found = this.#outline.flatMap(({ text, written = "", stub }, index) =>
      fold(`${text} ${written} ${stub ? "stub" : ""}`).includes(wanted) ? [index + 1] : [],
    );
    if (wanted && found[0])
      this.model.select(found.find((node) => node > after) ?? found[0], "chosen");
    return found.length > 0;
  }

  /**
   * In one timeline, the view stays where it is and the nodes stay as they were folded.
   * @param {OutlineNode[]} outline
   */
  #adopt(outline) {
    const [before, { timeline }] = [this.#outline, this.model];
    const reloaded = timeline && timeline === this.#timeline && before.length > 0;
    [this.#outline, this.#timeline, this.#followed.node] = [outline, timeline, 0];
    if (reloaded) {
      const folded = [...this.drawing.folded].map(timeline.translator(before, outline));
      this.drawing.show(outline, folded.filter(Boolean));
    } else {
      this.following = true;
      this.refold(outline.length > SMALL_TREE);
    }
  }

  #followLeaf() {
    const { records, statuses } = this.model.moment;
    const runs = (/** @type {number} */ index) =>
      statuses[index] === "running" && this.#outline[index].children.length === 0;
    const node = leafOf(records) || this.#outline.findIndex((_, index) => runs(index)) + 1;
    const wait = this.#followed.at + FOLLOW_MS - performance.now();
    if (!node || node === this.#followed.node) return;
    if (wait > 0) return void setTimeout(this.model.changed, wait);
    this.#followed = { node, at: performance.now() };
    if (this.#activeOnly) this.drawing.show(this.#outline, this.#inactive(), [1, 1]);
    this.drawing.reveal(node, false);
  }

  /** The census is of the present, so it is left off the past, and off a tree that has one agent. */
  #countCrowds() {
    const { census, moment, isLatest, isLive, roster } = this.model;
    const holds = isLatest && isLive && census?.tree === moment.tree && roster.listing.total > 1;
    const of = holds ? census : undefined;
    if (of === this.#crowds.of) return;
    const below = of ? this.#outline.map((_, index) => of.counts.get(index + 1) ?? 0) : [];
    for (let index = below.length - 1; index > 0; index--) {
      below[this.#outline[index].parent - 1] += below[index];
    }
    this.#crowds = { of, below };
  }

  /** @param {number} node */
  #badgeOf(node) {
    const { moment } = this.model;
    const { kind, children } = this.#outline[node - 1];
    const crowd =
      children.length === 0 || this.drawing.folded.has(node) ? this.#crowds.below[node - 1] : 0;
    const state = kind === "StateMachine" && this.#outline[moment.stateOf(node) - 1]?.state;
    const score = moment.scores.get(node);
    return [
      ...(this.#duties.get(node) ?? []),
      state && `in ${state}`,
      score !== undefined && `score ${score}`,
      crowd && `${counted(crowd)} here`,
    ]
      .filter(Boolean)
      .join(" · ");
  }

  /** @param {number} node */
  #lookOf(node) {
    const { model } = this;
    const seen = this.#activity.get(node);
    const status = seen?.status ?? model.moment.statuses[node - 1];
    const stale = status === "waiting" || (!seen && status !== "running");
    return {
      status,
      stale,
      order: seen?.order,
      badge: this.#badgeOf(node),
      words: stale && status !== "waiting" ? `not visited, last ${status}` : status,
      selected: node === model.selected,
      classes: this.#breaking.has(node) ? "breaks" : "",
    };
  }

  render() {
    const { model } = this;
    const { moment, selected, reveal } = model;
    if (moment.outline !== this.#outline || model.timeline !== this.#timeline)
      this.#adopt(moment.outline);
    if (reveal && selected) {
      this.drawing.reveal(selected);
      this.following &&= reveal === "hit";
      this.#followed.node = leafOf(moment.records);
    } else if (this.following) {
      this.#followLeaf();
    }
    model.reveal = "";
    [this.#activity, this.#breaking] = [moment.activity(), model.breakpointsByNode()];
    this.#duties = moment.duties();
    this.#countCrowds();
    this.drawing.render();
  }
}
