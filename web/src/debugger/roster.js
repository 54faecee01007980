// The part of the list of agents that is in view. The game searches, as it alone knows them all.
/** @import {Listing} from "./messages.js" */
/** @import {Model} from "./model.js" */
import { fold, foldsFor } from "./folding.js";

const TYPING_MS = 120;

export class Roster {
  /** @type {Listing} */
  listing = { agents: [], from: 0, query: "", matches: 0, total: 0 };
  /** The place in the list that the arrow keys are on, from 0; -1 before they are used. */
  cursor = -1;
  /** What was typed in the search box. */
  text = "";
  #query = "";
  #from = 0;
  #timer = 0;
  /** Whether Enter was pressed before the list that it was meant for had come. */
  #choosing = false;

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
  }

  /** Tells the game what to list. */
  ask() {
    const [query, from] = [this.#query, this.#from];
    clearTimeout(this.#timer);
    if (this.model.connection.isOpen) {
      this.model.command("search", { type: "search", query, from, folds: foldsFor(query) });
    }
  }

  /** @param {string} text */
  search(text) {
    this.text = text;
    [this.#query, this.#from, this.cursor, this.#choosing] = [fold(text.trim()), 0, -1, false];
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.ask(), TYPING_MS);
  }

  /** @param {number} from */
  scrollTo(from) {
    if (from === this.#from) return;
    this.#from = from;
    this.ask();
  }

  /** Watches the agent at the cursor, or the first that the search finds. */
  choose() {
    const { agents, from, query } = this.listing;
    this.#choosing = query !== this.#query;
    const agent = agents[Math.max(this.cursor, 0) - from];
    if (this.#choosing) this.ask();
    else if (agent) this.model.watch(agent.id);
  }

  /** @param {Listing} listing */
  receive(listing) {
    this.listing = listing;
    if (this.#choosing && listing.query === this.#query) this.choose();
  }
}
