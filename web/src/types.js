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
 * @property {string} [where]
 */

/**
 * @typedef {object} TraceRecord
 * @property {string} type
 * @property {number} [node]
 * @property {number | string} [detail]
 * @property {unknown} [number]
 * @property {unknown} [value]
 */

/** @typedef {{level: number, key: string, text?: string, exact?: boolean}} BoardEntry */
/** @typedef {{node: number, on: string}} Breakpoint */
/** @typedef {{node: number, calls: number, seconds: number}} ProfileRow */
/** @typedef {{id: number, name: string, tree: string, status: string}} AgentRow */

/**
 * @typedef {object} Frame A tick, or what changed between two.
 * @property {TraceRecord[]} records
 * @property {BoardEntry[]} [board] the changes; with `statuses`, every key
 * @property {string[]} [statuses]
 * @property {OutlineNode[]} [outline]
 * @property {number} [tree] the server's name for `outline`
 * @property {boolean} [gap] ticks before this one are missing
 * @property {Breakpoint} [hit]
 */

/**
 * @typedef {{type: "hello", page: number}
 *   | {type: "state", state: string}
 *   | {type: "agents", agents: AgentRow[], matches: number, total: number}
 *   | {type: "watching", id: number, name: string}
 *   | {type: "frame"} & Frame
 *   | {type: "breakpoints", breakpoints: Breakpoint[]}
 *   | {type: "profile", rows: ProfileRow[], timed: boolean}
 *   | {type: "gone"}} Message
 */

export {};
