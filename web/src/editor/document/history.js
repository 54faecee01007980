// Undo and redo, without limit: versions share all that an edit left alone.
/** @import {Source} from "./syntax.js" */

/** @typedef {{source: Source, selection: number[], tree: string | null}} Moment */

export class History {
  /** @type {Moment[]} */
  past = [];
  /** @type {Moment[]} */
  future = [];

  /** @param {Moment} before the edit that is being made */
  note(before) {
    this.past.push(before);
    this.future = [];
  }

  /** @param {Moment} now */
  undo(now) {
    if (this.past.length > 0) this.future.push(now);
    return this.past.pop();
  }

  /** @param {Moment} now */
  redo(now) {
    if (this.future.length > 0) this.past.push(now);
    return this.future.pop();
  }
}
