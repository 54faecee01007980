// JSON as it was typed: with its comments, trailing commas, order, spacing and spelling of numbers.
// Values are never changed, only copied, so a version of a file costs what its edit does.

/**
 * @typedef {object} Layout How a list or object stood in the text that it was read from.
 * @property {string} indent of the line on which it opens
 * @property {string} tail what comes before its closing bracket
 * @property {boolean} comma after its last member
 * @property {boolean} spans more than one line
 * @property {boolean} [reshaped] members have come or gone since
 */

/**
 * @typedef {object} Value
 * @property {number} id kept by edits
 * @property {string} text a scalar as it is spelt, or "{" or "["
 * @property {Member[]} members
 * @property {Layout} [layout]
 */

/**
 * @typedef {object} Member
 * @property {string} [key]
 * @property {Value} value
 * @property {string} lead space and comments before it
 * @property {string} head from the key to the value
 * @property {string} gap from the value to the comma
 * @property {string} remark a comment on the rest of its line
 * @property {boolean} [loose] it is new here, so only its comments count and not its spacing
 */

/** @typedef {{before: string, value: Value, after: string, unit: string, eol: string}} Source */
/** @typedef {(string | number)[]} Path */

const TRIVIA = /(?:[ \t\r\n]+|\/\/[^\r\n]*|\/\*[^]*?\*\/)*/y;
const REMARK = /[ \t]*(?:\/\/[^\r\n]*|\/\*(?:(?!\*\/).)*\*\/(?=[ \t]*\r?\n))/y;
const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/y;
const WORD = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null/y;
const MAX_DEPTH = 1024;

let issued = 0;

/**
 * The indentation of the line on which `text` ends.
 * @param {string} text
 * @param {string} indent that of the line on which it begins
 */
export function indentAfter(text, indent) {
  const start = text.lastIndexOf("\n") + 1;
  return start === 0 ? indent : (/^[ \t]*/.exec(text.slice(start))?.[0] ?? "");
}

class Reader {
  at = 0;

  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }

  /** @param {RegExp} pattern */
  take(pattern) {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0] ?? "";
    this.at += found.length;
    return found;
  }

  /** @param {string} sign */
  skip(sign) {
    const found = this.text[this.at] === sign;
    if (found) this.at++;
    return found;
  }

  /**
   * @param {string} wanted
   * @returns {never}
   */
  fail(wanted) {
    const lines = this.text.slice(0, this.at).split("\n");
    const column = lines[lines.length - 1].length + 1;
    throw new SyntaxError(`expected ${wanted} at line ${lines.length}, column ${column}`);
  }

  key() {
    const start = this.at;
    const key = JSON.parse(this.take(STRING) || this.fail("a name in quotes"));
    this.take(TRIVIA);
    if (!this.skip(":")) this.fail('":"');
    this.take(TRIVIA);
    return { key, head: this.text.slice(start, this.at) };
  }

  /**
   * @param {string} indent
   * @param {number} depth
   * @returns {Value}
   */
  value(indent, depth) {
    const open = this.text[this.at];
    if (!this.skip("{") && !this.skip("[")) {
      const text = this.take(STRING) || this.take(WORD) || this.fail("a value");
      JSON.parse(text);
      return { id: ++issued, text, members: [] };
    }
    if (depth > MAX_DEPTH) this.fail("less nesting");
    const close = open === "{" ? "}" : "]";
    const members = [];
    let [line, lead, comma, spans] = [indent, this.take(TRIVIA), false, false];
    while (!this.skip(close)) {
      if (members.length > 0 && !comma) this.fail(`"," or "${close}"`);
      const { key, head } = open === "{" ? this.key() : { key: undefined, head: "" };
      line = indentAfter(lead + head, line);
      const value = this.value(line, depth + 1);
      const end = this.at;
      let gap = this.take(TRIVIA);
      comma = this.skip(",");
      if (!comma) [this.at, gap] = [end, ""];
      members.push({ key, value, lead, head, gap, remark: this.take(REMARK) });
      spans ||= (lead + head + gap).includes("\n") || value.layout?.spans === true;
      lead = this.take(TRIVIA);
    }
    const layout = { indent, tail: lead, comma, spans: spans || lead.includes("\n") };
    return { id: ++issued, text: open, members, layout };
  }
}

/**
 * Throws a SyntaxError that gives the place.
 * @param {string} text
 * @returns {Source}
 */
export function parse(text) {
  const reader = new Reader(text);
  const before = reader.take(TRIVIA);
  const value = reader.value(indentAfter(before, ""), 0);
  const after = reader.take(TRIVIA);
  if (reader.at < text.length) reader.fail("the end");
  const unit = /\n([ \t]+)"/.exec(text)?.[1] ?? "  ";
  return { before, value, after, unit, eol: text.includes("\r\n") ? "\r\n" : "\n" };
}

/** @param {Value | undefined} value */
export const isObject = (value) => value?.text === "{";

/** @param {Value | undefined} value */
export const isList = (value) => value?.text === "[";

/**
 * @param {Value | undefined} value
 * @returns {string | undefined} if it is a string
 */
export const textOf = (value) => (value?.text[0] === '"' ? JSON.parse(value.text) : undefined);

/** @param {Value | undefined} value */
export const itemsOf = (value) =>
  value && isList(value) ? value.members.map((member) => member.value) : [];

/**
 * @param {Value | undefined} value
 * @returns {[string, Value][]}
 */
export const fieldsOf = (value) =>
  value && isObject(value) ? value.members.map(({ key, value }) => [key ?? "", value]) : [];

/**
 * @param {Value} value
 * @param {string | number} step
 */
const placeOf = (value, step) =>
  typeof step === "number" ? step : value.members.findIndex(({ key }) => key === step);

/**
 * @param {Value | undefined} value
 * @param {Path} path
 */
export function get(value, ...path) {
  for (const step of path) value = value?.members[placeOf(value, step)]?.value;
  return value;
}

/**
 * @param {Value} value
 * @param {string} [key]
 * @returns {Member}
 */
export function member(value, key) {
  const head = key === undefined ? "" : `${JSON.stringify(key)}: `;
  return { key, value, lead: "", head, gap: "", remark: "", loose: true };
}

/**
 * A value from plain data.
 * @param {unknown} data
 * @returns {Value}
 */
export function make(data) {
  const id = ++issued;
  if (Array.isArray(data))
    return { id, text: "[", members: data.map((item) => member(make(item))) };
  if (!data || typeof data !== "object") return { id, text: JSON.stringify(data), members: [] };
  const members = Object.entries(data).map(([key, item]) => member(make(item), key));
  return { id, text: "{", members };
}

/**
 * A copy with its comments, new ids, and the usual layout.
 * @param {Value} value
 * @returns {Value}
 */
export function copy({ text, members }) {
  const copies = members.map((old) => ({ ...old, value: copy(old.value), loose: true }));
  return { id: ++issued, text, members: copies };
}

/**
 * @param {Value} value
 * @param {Member[]} members
 * @returns {Value}
 */
export function withMembers(value, members) {
  return { ...value, members, layout: value.layout && { ...value.layout, reshaped: true } };
}

/**
 * Sets a field, or without a value removes it.
 * @param {Value} object
 * @param {string} key
 * @param {Value | undefined} value
 * @param {string[]} [order] places a new field; by default it comes last
 * @returns {Value}
 */
export function put(object, key, value, order = []) {
  const [members, at] = [[...object.members], placeOf(object, key)];
  if (at >= 0 && value) {
    members[at] = { ...members[at], value };
    return members[at].value === object.members[at].value ? object : { ...object, members };
  }
  if (!value)
    return at < 0
      ? object
      : withMembers(object, [...members.slice(0, at), ...members.slice(at + 1)]);
  const earlier = order.includes(key) ? order.slice(0, order.indexOf(key)) : undefined;
  let place = members.length;
  while (earlier && place > 0 && !earlier.includes(members[place - 1].key ?? "")) place--;
  members.splice(place, 0, member(value, key));
  return withMembers(object, members);
}

/**
 * @param {Value} object
 * @param {string} from
 * @param {string} to
 * @returns {Value}
 */
export function renameKey(object, from, to) {
  const renamed = (/** @type {Member} */ old) =>
    old.key === from ? { ...old, key: to, head: member(old.value, to).head } : old;
  return { ...object, members: object.members.map(renamed) };
}

/**
 * @param {Value} value
 * @param {Path} path which must exist
 * @param {(old: Value) => Value} change
 * @returns {Value}
 */
export function update(value, path, change, depth = 0) {
  if (depth === path.length) return change(value);
  const at = placeOf(value, path[depth]);
  const inner = update(value.members[at].value, path, change, depth + 1);
  if (inner === value.members[at].value) return value;
  const members = [...value.members];
  members[at] = { ...members[at], value: inner };
  return { ...value, members };
}
