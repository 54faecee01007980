// Writes a file back. What was not edited keeps its text, and what is new gets the layout of
// bt.Dump with the file's own indentation, so that one edit is a diff of a few lines.
/** @import {Layout, Member, Source, Value} from "./syntax.js" */
import { indentAfter } from "./syntax.js";

/** These have a line for each member. */
const TALL = new Set(["children", "states", "transitions", "modifiers", "trees"]);
const COMMENT = /\/\/[^\r\n]*|\/\*[^]*?\*\//g;

/** @param {string} text */
const commentsIn = (text) => (text.includes("/") ? (text.match(COMMENT) ?? []) : []);

/** @param {Value} value */
const closing = (value) => (value.text === "{" ? "}" : "]");

/** @type {WeakMap<Value, boolean>} */
const heights = new WeakMap();

/**
 * Whether it will take more than one line.
 * @param {Value} value
 * @param {string} [key]
 * @returns {boolean}
 */
function isTall(value, key) {
  const { members, layout } = value;
  if (layout?.spans || members.length === 0) return layout?.spans === true;
  let tall = heights.get(value);
  tall ??=
    (!layout && TALL.has(key ?? "")) ||
    members.some(
      ({ key, value, loose, lead, gap, remark }) =>
        isTall(value, key) || (loose && (key === "child" || (lead + gap + remark).includes("/"))),
    );
  heights.set(value, tall);
  return tall;
}

/**
 * @param {Value} value
 * @returns {string}
 */
export function inline(value) {
  if (value.text !== "{" && value.text !== "[") return value.text;
  const members = value.members.map(
    ({ key, value }) => (key === undefined ? "" : `${JSON.stringify(key)}: `) + inline(value),
  );
  return value.text + members.join(", ") + closing(value);
}

class Writer {
  /** @param {{unit: string, eol: string}} style */
  constructor({ unit, eol }) {
    this.unit = unit;
    this.eol = eol;
  }

  /**
   * @param {Member} member
   * @param {string} space what comes before it, and before each of its comments
   */
  lead({ lead, gap }, space) {
    return ["", ...commentsIn(lead + gap), ""].join(space);
  }

  /**
   * @param {Value} value
   * @param {string} indent
   * @param {boolean} tall
   */
  afresh(value, indent, tall) {
    const { members, layout } = value;
    const inner = tall ? indent + this.unit : indent;
    const space = tall ? this.eol + inner : " ";
    let text = "";
    members.forEach((member, index) => {
      const comma = index < members.length - 1 || layout?.comma ? "," : "";
      const head = member.head.replace(/":\s*$/, '": ');
      text += this.lead(member, space) + head + this.value(member.value, inner, member.key);
      text += comma + member.remark;
    });
    for (const comment of commentsIn(layout?.tail ?? "")) text += space + comment;
    return value.text + (tall ? text + this.eol + indent : text.trimStart()) + closing(value);
  }

  /**
   * @param {Value} value
   * @param {Layout} layout
   * @param {string} indent
   */
  asItWas(value, layout, indent) {
    const shift = (/** @type {string} */ text) =>
      indent === layout.indent ? text : text.replaceAll(`\n${layout.indent}`, `\n${indent}`);
    const model = value.members.find(({ loose, lead }) => !loose && lead.includes("\n"));
    const own = model ? indentAfter(shift(model.lead), indent) : indent + this.unit;
    const onLines = model || layout.tail.includes("\n");
    let [text, line, commented] = [value.text, indent, false];
    // A member may have moved to behind a comment that runs to the end of its line.
    const clear = (/** @type {string} */ next, /** @type {string} */ to) =>
      commented && !/^[ \t]*\r?\n/.test(next) ? this.eol + to + next.trimStart() : next;
    value.members.forEach((member, index) => {
      const { loose, lead, gap, remark } = member;
      const space = onLines || (lead + gap).includes("//") ? this.eol + own : " ";
      const start = clear(loose ? this.lead(member, space) : shift(lead), own) + shift(member.head);
      line = indentAfter(start, line);
      text += start + this.value(member.value, line, member.key) + (loose ? "" : shift(gap));
      text += (index < value.members.length - 1 || layout.comma ? "," : "") + remark;
      commented = remark.trimStart().startsWith("//");
    });
    return text + clear(shift(layout.tail), indent) + closing(value);
  }

  /**
   * @param {Value} value
   * @param {string} indent
   * @param {string} [key]
   * @returns {string}
   */
  value(value, indent, key) {
    if (value.text !== "{" && value.text !== "[") return value.text;
    const [{ layout }, tall] = [value, isTall(value, key)];
    const keeps = layout && (layout.spans || (!layout.reshaped && !tall));
    return keeps ? this.asItWas(value, layout, indent) : this.afresh(value, indent, tall);
  }
}

/** @param {Source} source */
export const write = (source) =>
  source.before +
  new Writer(source).value(source.value, indentAfter(source.before, "")) +
  source.after;
