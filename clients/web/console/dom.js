// Builds elements. A string becomes a text node and never markup, so users' names stay text.

/**
 * @typedef {Node | string | number | false | null | undefined} Child The last three are left out.
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>}
 *   Attributes `onclick` and the like are listeners; false, null and undefined are left out.
 */

/**
 * Replaces an element's children.
 * @template {Element} T
 * @param {T} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const kept = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 */
function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(withAttributes(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(withAttributes(element, attributes), ...children);
}

/**
 * A page's title and what it is for.
 * @param {Child | Child[]} title
 * @param {Child[]} lead
 */
export function pageHeader(title, ...lead) {
  return el("header", { class: "page-header" }, el("h1", {}, title), el("p", {}, lead));
}

/**
 * @param {unknown} error
 * @param {() => unknown} [retry]
 */
export function errorNotice(error, retry) {
  return el(
    "div",
    { class: "notice error", role: "alert" },
    el("span", {}, error instanceof Error ? error.message : String(error)),
    retry && el("button", { type: "button", onclick: () => retry() }, "Try again"),
  );
}
