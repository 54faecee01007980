// What the game sends. lua/tickwood/debugger/commands.lua lists what it may be sent.
/** @import {Frame, ProfileRow} from "../types.js" */

/** @typedef {{id: number, name: string, tree: string, status: string}} AgentRow */
/** @typedef {{agents: AgentRow[], from: number, query: string, matches: number, total: number}} Listing */

/**
 * @typedef {object} Breakpoint
 * @property {number} id
 * @property {string} on
 * @property {string} path
 * @property {number} [node] its number, if it holds for the agent that this page watches
 * @property {number} [agent] missing if it holds for every agent of the tree
 * @property {string} [name] the agent's
 * @property {boolean} [waiting] it is from an earlier run, and its agent or tree has yet to come
 * @property {object} place by which a later run of the game finds its node
 * @property {string} [condition]
 * @property {string} [fault] why the condition could not be worked out, the last time
 */

/**
 * @typedef {object} Problem
 * @property {number} agent
 * @property {string} name
 * @property {"stuck" | "dithering" | "error"} kind
 * @property {string} path
 * @property {number} node
 * @property {number} count
 * @property {string} message
 */

/**
 * @typedef {object} Notice
 * @property {number} id
 * @property {"error" | "note"} kind
 * @property {string} text
 * @property {number} count how often it has happened
 * @property {number} [agent] the first to which it did
 * @property {string} [name]
 * @property {string} [path]
 * @property {number} [node]
 */

/**
 * @typedef {{type: "hello", page: number, run: string, recording?: string, editable?: boolean}
 *   | {type: "pulse"}
 *   | {type: "state", state: string, agent_paused?: boolean}
 *   | {type: "agents"} & Listing
 *   | {type: "watching", id: number, name: string}
 *   | {type: "frame", time?: number} & Frame
 *   | {type: "breakpoints", breakpoints: Breakpoint[]}
 *   | {type: "profile", rows: ProfileRow[], timed: boolean}
 *   | {type: "problems", problems: Problem[], total: number, monitored: boolean}
 *   | {type: "census", tree: number, counts: {node: number, count: number}[]}
 *   | {type: "notices", notices: Notice[], report?: string}
 *   | {type: "gone"}} Message
 */

export {};
