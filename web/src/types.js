// The data that the game sends and recordings hold. docs/formats.md describes it.

/**
 * @typedef {object} OutlineNode Node `n` is at index `n - 1` of an outline.
 * @property {string} kind
 * @property {string} label
 * @property {string} text
 * @property {string} path
 * @property {number} parent 0 for the root
 * @property {number[]} children
 * @property {{text: string}[]} modifiers
 * @property {string} settings
 * @property {string} [type]
 * @property {string} [name]
 * @property {string} [where]
 * @property {string} [state] the name of the state of a machine that it is
 * @property {{from: string, text: string}[]} [transitions]
 * @property {string} [written] its type and ports, as its file has them
 * @property {boolean} [stub] it stands for a leaf that the game has not given
 */

/**
 * @typedef {object} TraceRecord
 * @property {string} type
 * @property {number} [node]
 * @property {number | string} [detail]
 * @property {string} [key]
 * @property {unknown} [number]
 * @property {unknown} [value]
 */

/**
 * @typedef {{key: string, text?: string, table?: number}} Row A key that is gone has no `text`.
 * @typedef {Row & {level: number, scope?: number, exact?: boolean}} BoardEntry
 * @typedef {{table: number, rows?: Row[], more?: boolean}} TableChange Without `rows`, it is gone.
 */
/** @typedef {{node: number, calls: number, seconds: number}} ProfileRow */

/**
 * @typedef {object} Frame A tick, or what changed between two.
 * @property {TraceRecord[]} records
 * @property {BoardEntry[]} [board] the changes; with `statuses`, every key
 * @property {TableChange[]} [tables] the changes; with `statuses`, every table
 * @property {string[]} [statuses]
 * @property {OutlineNode[]} [outline]
 * @property {number} [tree] the server's name for `outline`
 * @property {boolean} [gap] ticks before this one are missing
 * @property {{from: number, nodes: number[], chosen: boolean}} [moved] where the nodes of the tree
 *   `from` now are, and whether that is by a Subtree's choice and not by a Reload
 * @property {{node: number, time: number}[]} [started] when the running nodes did, if that is known
 * @property {{node: number, on: string}} [hit] the breakpoint that it set off
 * @property {string} [error] what it raised, in full
 */

export {};
