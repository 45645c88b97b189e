// The parts that most pages are made of.
import { el, fill } from "./dom.js";
import { count } from "./format.js";
import { scroller } from "./scroller.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @param {Child} title
 * @param {(Child | Child[])[]} children
 */
export function card(title, ...children) {
  return el("section", { class: "card" }, el("h2", {}, title), ...children);
}

/** @param {(Child | Child[])[]} children */
export const hint = (...children) => el("p", { class: "muted small" }, ...children);

/**
 * @param {"" | "warning" | "error"} kind
 * @param {Child[]} children
 */
export const notice = (kind, ...children) => el("div", { class: `notice ${kind}` }, children);

/**
 * @param {"" | "good" | "warning" | "error"} kind
 * @param {string} text
 */
export const badge = (kind, text) => el("span", { class: `badge ${kind}` }, text);

/** @param {string} text */
export const unbroken = (text) => el("span", { class: "unbroken" }, text);

/** @param {Child[]} items */
export function bullets(items) {
  const lines = items.map((item) => el("li", {}, item));
  return items.length > 0 && el("ul", { class: "bullets" }, lines);
}

/**
 * Makes its content only when it is first opened.
 * @param {string} title
 * @param {() => Child | Child[]} content
 */
export function folded(title, content) {
  const body = el("div", { class: "stack" });
  const details = el("details", {}, el("summary", {}, title), body);
  details.addEventListener("toggle", () => fill(body, content()), { once: true });
  return details;
}

/** @typedef {{label: string, value: string, unit?: string, note?: string}} Stat */

/** @param {Stat[]} figures */
export function stats(figures) {
  const one = (/** @type {Stat} */ { label, value, unit, note }) =>
    el(
      "div",
      {},
      el("dt", {}, label),
      el("dd", {}, value, unit && el("small", {}, ` ${unit}`)),
      note && el("dd", { class: "note" }, note),
    );
  return el("dl", { class: "stats" }, figures.map(one));
}

/**
 * A list of things that each have a title, a line about them, and perhaps a control or a badge.
 * @param {{title: Child | Child[], about: Child[], aside?: Child}[]} items
 */
export function entries(items) {
  const lines = items.map(({ title, about, aside }) =>
    el(
      "li",
      {},
      el("div", {}, el("div", { class: "row" }, title), hint(about.filter(Boolean).join(" · "))),
      aside,
    ),
  );
  return el("ul", { class: "entries" }, lines);
}

const ROWS_AT_A_TIME = 200;
const MANY_WORDS = 4;

/**
 * A narrow table would give a sentence one word to a line, and make its whole row that tall.
 * @param {HTMLTableCellElement} cell
 */
function withRoom(cell) {
  const words = cell.textContent?.match(/\p{Ll}{2,}/gu) ?? [];
  if (words.length >= MANY_WORDS) cell.classList.add("wordy");
  return cell;
}

/**
 * @template Item
 * @typedef {[title: string, cell: (item: Item, index: number) => Child | Child[], kind?: "number"]} Column
 */

/**
 * A table with a row for each item, which scrolls within the page's width.
 * @template Item
 * @param {string} label
 * @param {Item[]} items
 * @param {Column<Item>[]} columns
 */
export function table(label, items, columns) {
  const body = el("tbody");
  const more = el("button", { type: "button", class: "quiet", onclick: addRows });
  function addRows() {
    const first = body.rows.length;
    for (const [i, item] of items.slice(first, first + ROWS_AT_A_TIME).entries()) {
      const cells = columns.map(([, cell, kind]) =>
        withRoom(el("td", { class: kind }, cell(item, first + i))),
      );
      body.append(el("tr", {}, cells));
    }
    // The button may be about to go, and must not take the focus with it.
    if (more.matches(":focus") && body.rows.length === items.length)
      more.parentElement?.focus({ preventScroll: true });
    more.hidden = body.rows.length === items.length;
    fill(more, `Show more (${count(items.length - body.rows.length, "row")} left)`);
  }
  addRows();
  const titles = columns.map(([title, , kind]) =>
    withRoom(el("th", { scope: "col", class: kind }, title)),
  );
  return scroller(label, el("table", {}, el("thead", {}, el("tr", {}, titles)), body), more);
}

/**
 * Makes buttons of which one at most is pressed.
 * @returns {(label: string, pressed: boolean, choose: () => unknown) => HTMLButtonElement}
 */
export function buttonGroup() {
  /** @type {HTMLButtonElement[]} */
  const buttons = [];
  return (label, pressed, choose) => {
    const button = el(
      "button",
      { type: "button", class: "chip", "aria-pressed": `${pressed}` },
      label,
    );
    button.addEventListener("click", () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      choose();
    });
    buttons.push(button);
    return button;
  };
}

/**
 * @param {string} name
 * @param {Blob} content
 */
export function saveFile(name, content) {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {string} label
 * @param {string} name The file's.
 * @param {() => string} text
 */
export function downloadButton(label, name, text) {
  const save = () => saveFile(name, new Blob([text()]));
  return el("button", { type: "button", onclick: save }, label);
}
