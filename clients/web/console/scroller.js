// Holds a table that may be too large for its place. A column that is only partly in view shows
// "…" instead of its cells, since 91.2 cut at the edge would read as 9.
import { el, fill } from "./dom.js";
import { count } from "./format.js";

/** Browsers round scroll positions and widths differently, by up to a pixel. */
const SLACK_PX = 1.5;
/** The first column stays in place, to name the rows, if it takes no more of the width than this. */
const MOST_PINNED = 0.45;

/** @typedef {"whole" | "before" | "after" | "cut-before" | "cut-after"} Place A column's. */

/**
 * The width of the first column if it can stay in place with room for any other beside it, or 0.
 * @param {DOMRect[]} columns
 * @param {number} width
 */
function pinnedWidth([first, ...others], width) {
  const fits = others.every((column) => first.width + column.width <= width);
  return fits && first.width <= MOST_PINNED * width ? first.width : 0;
}

/**
 * @param {DOMRect} column
 * @param {number} left Of the view.
 * @param {number} right
 * @returns {Place}
 */
function placeOf(column, left, right) {
  if (column.right <= left + SLACK_PX) return "before";
  if (column.left >= right - SLACK_PX) return "after";
  // Such a column could never be read otherwise.
  if (column.width > right - left + SLACK_PX) return "whole";
  if (column.left < left - SLACK_PX) return "cut-before";
  return column.right > right + SLACK_PX ? "cut-after" : "whole";
}

class Scroller {
  /** @type {Place[]} */
  #places = [];
  #pinned = 0;
  #words = el("span");
  #back = this.#stepButton("←", "Earlier columns", -1);
  #onward = this.#stepButton("→", "Later columns", 1);
  /** A screen reader reads the whole table, and the arrow keys do what these buttons do. */
  #cue = el(
    "div",
    { class: "scroll-cue", "aria-hidden": "true", hidden: true },
    this.#words,
    this.#back,
    this.#onward,
  );
  #table;
  #view;

  /**
   * @param {string} label
   * @param {HTMLTableElement} table
   * @param {Element} [footer]
   */
  constructor(label, table, footer) {
    this.#table = table;
    const attributes = { class: "scroll", role: "group", "aria-label": label, tabindex: 0 };
    this.#view = el("div", attributes, table, footer);
    this.element = el("div", { class: "scroller" }, this.#cue, this.#view);
    this.#view.addEventListener("scroll", () => this.#update());
    table.addEventListener("focusin", ({ target }) => this.#reveal(target));
    // The headings too, since columns can trade width while the table keeps its size.
    const sizes = new ResizeObserver(() => this.#update());
    for (const part of [this.#view, table, ...table.rows[0].cells]) sizes.observe(part);
  }

  /**
   * @param {string} arrow
   * @param {string} title
   * @param {1 | -1} step
   */
  #stepButton(arrow, title, step) {
    const onclick = () => {
      const first = this.#places.findIndex(
        (place, column) => !place.endsWith("before") && (column > 0 || !this.#pinned),
      );
      this.#scrollTo(first + step);
    };
    const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
    return el("button", { type: "button", title, tabindex: -1, onclick, onmousedown }, arrow);
  }

  /** @param {number} column Becomes the first in view. */
  #scrollTo(column) {
    const start = this.#table.rows[0].cells[column]?.getBoundingClientRect().left;
    if (start === undefined) return;
    this.#view.scrollLeft += start - this.#view.getBoundingClientRect().left - this.#pinned;
  }

  /** @param {EventTarget | null} focused */
  #reveal(focused) {
    if (!(focused instanceof Element && focused.matches(":focus-visible"))) return;
    const column = focused.closest("td")?.cellIndex;
    if (column !== undefined && this.#places[column] !== "whole") this.#scrollTo(column);
  }

  #update() {
    const { clientWidth, scrollWidth } = this.#view;
    if (clientWidth === 0) return;
    const wide = scrollWidth > clientWidth + SLACK_PX;
    const columns = [...this.#table.rows[0].cells].map((cell) => cell.getBoundingClientRect());
    const { left } = this.#view.getBoundingClientRect();
    this.#pinned = wide ? pinnedWidth(columns, clientWidth) : 0;
    this.#places = columns.map((column, i) =>
      i === 0 && this.#pinned ? "whole" : placeOf(column, left + this.#pinned, left + clientWidth),
    );
    this.#showCue(wide);
    this.#view.classList.toggle("pinned", this.#pinned > 0);
    this.#view.style.scrollPaddingLeft = `${this.#pinned}px`;
    this.#markCutCells();
  }

  #markCutCells() {
    const marks = this.#places.map((place) => (place.startsWith("cut") ? place : null));
    for (const { cells } of this.#table.rows) {
      for (const [column, mark] of marks.entries()) {
        if (!mark) cells[column].removeAttribute("data-place");
        else if (cells[column].dataset.place !== mark) cells[column].dataset.place = mark;
      }
    }
  }

  /** @param {boolean} wide */
  #showCue(wide) {
    const { scrollLeft, clientWidth, scrollWidth, clientHeight, scrollHeight } = this.#view;
    const unseen = this.#places.filter((place) => place !== "whole").length;
    const more = [
      scrollHeight > clientHeight + SLACK_PX && "more rows",
      wide && (unseen > 0 ? count(unseen, "more column") : "the rest"),
    ].filter(Boolean);
    fill(this.#words, `Scroll for ${more.join(" and ")}`);
    this.#cue.hidden = more.length === 0;
    this.#back.hidden = this.#onward.hidden = !wide;
    this.#back.ariaDisabled = String(scrollLeft < SLACK_PX);
    this.#onward.ariaDisabled = String(scrollLeft + clientWidth > scrollWidth - SLACK_PX);
  }
}

/**
 * @param {string} label
 * @param {HTMLTableElement} table Its first row has the headings, and no cell spans columns.
 * @param {Element} [footer] Scrolls with the rows.
 */
export const scroller = (label, table, footer) => new Scroller(label, table, footer).element;

/**
 * Like `fill`, for a table that is drawn again: it stays scrolled as it was, and keeps the focus.
 * @param {HTMLElement} holder
 * @param {import("./dom.js").Child[]} children
 */
export function fillInPlace(holder, ...children) {
  const viewOf = () => /** @type {HTMLElement | null} */ (holder.querySelector(".scroll"));
  const old = viewOf();
  const place = { left: old?.scrollLeft, top: old?.scrollTop };
  const hadFocus = old?.contains(document.activeElement);
  fill(holder, children);
  const view = viewOf();
  if (!old || !view) return;
  // Where a scroll comes to rest depends on the pinned column, which is not yet measured.
  view.className = old.className;
  view.style.scrollPaddingLeft = old.style.scrollPaddingLeft;
  view.scrollTo(place);
  if (hadFocus) view.focus({ preventScroll: true });
}
