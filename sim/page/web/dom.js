// Every element is made here, and strings only ever become text nodes or plain attributes. That is
// what keeps users' names from being read as HTML.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {E}
 */
export function dress(element, attributes, children = []) {
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {Child[]} children
 */
export function button(attributes, action, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

/**
 * @template {HTMLElement} [E=HTMLElement]
 * @param {string} id
 * @param {new () => E} [type]
 * @returns {E}
 */
export function byId(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof (type ?? HTMLElement))) {
    throw new Error(`page.html has no such #${id}`);
  }
  return /** @type {E} */ (element);
}

/**
 * Leaves the element alone if it says so already, as most do from one frame to the next.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/**
 * The width to lay a picture out in. Its units grow with the page's type.
 * @param {Element} container
 */
export function pictureWidth(container) {
  const scale = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  return Math.max(520, container.clientWidth / scale);
}

/**
 * A rectangle, as part of a path. One path draws thousands of them quickly.
 * @param {number} x
 * @param {number} y
 * @param {number} width
 * @param {number} height
 */
export function boxPath(x, y, width, height) {
  const across = width.toFixed(2);
  return `M${x.toFixed(2)} ${y.toFixed(2)}h${across}v${height.toFixed(2)}h-${across}z`;
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}
