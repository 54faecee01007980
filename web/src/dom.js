// Makes and finds elements. Every string becomes a text node, never markup.

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [type]
 * @returns {T}
 */
export function byId(id, type) {
  const found = /** @type {unknown} */ (document.getElementById(id));
  if (!(found instanceof (type ?? Element))) throw new Error(`the page lacks #${id}`);
  return /** @type {T} */ (found);
}

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Each status has a shape of its own, so that colour is never the only sign.
 * @param {string} status
 */
export function mark(status) {
  const shape = svg("use", { href: `#mark-${status}` });
  return svg("svg", { class: `mark ${status}`, role: "img", "aria-label": status }, shape);
}

/**
 * Leaves text that is unchanged alone, so that it stays selected and is not announced again.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Sets the children without detaching those that stay, which would lose focus and clicks.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  const kept = new Set(children);
  for (const child of [...parent.children]) if (!kept.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/** @param {number} count */
export const counted = (count) => count.toLocaleString("en");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
