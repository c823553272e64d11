// DOM helpers. A string child becomes a text node, and is never parsed as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function createElement(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} text @param {() => unknown} onClick @param {string} [subject] */
export function createButton(text, onClick, subject) {
  const element = createElement("button", { type: "button" }, text);
  if (subject) element.setAttribute("aria-label", `${text} ${subject}`);
  element.addEventListener("click", onClick);
  return element;
}

/** @param {File} file */
export function createDownloadLink(file) {
  const link = { href: URL.createObjectURL(file), download: file.name, class: "live-download" };
  return createElement("a", link, `Download ${file.name}`);
}

/** @param {number} n @param {string} noun */
export const formatCount = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/**
 * @param {string} selector @param {ParentNode} root
 * @returns {HTMLElement[]}
 */
export const queryAll = (selector, root = document) => Array.from(root.querySelectorAll(selector));
