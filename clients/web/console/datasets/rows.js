// A dataset's rows, a page at a time, each of which can be edited or removed.
import { get, remove } from "../api.js";
import { confirmStep } from "../confirm.js";
import { el, fill } from "../dom.js";
import { count } from "../format.js";
import { hint, table } from "../widgets.js";
import { pathOf, removalOutcome } from "./dataset.js";
import { editRow } from "./row_editor.js";
import { LoadingView } from "./view.js";

const PAGE_ROWS = 50;

/** @typedef {import("../widgets.js").Column<Api.DatasetRow>} Column */

/**
 * @param {Api.RowPage} page
 * @returns {Column[]}
 */
function cellColumns({ columns = [], rows = [] }) {
  return columns.map((name, i) => {
    const numeric = rows.every(({ cells }) => Number.isFinite(Number(cells[i])));
    const cell = (/** @type {Api.DatasetRow} */ { cells }) =>
      el("span", { class: "cell" }, cells[i]);
    return [name, cell, numeric ? "number" : undefined];
  });
}

export class RowsView extends LoadingView {
  /** The tokens of the pages so far. The last is the one that is shown. */
  #tokens = [""];
  /** @type {Api.RowPage} */
  #page = {};
  /** @type {Set<string>} The numbers of this page's rows that are ticked. */
  #chosen = new Set();
  #remove = el("button", { type: "button", onclick: () => this.#removeChosen() });

  /** @param {import("./dataset.js").Setting} setting */
  constructor(setting) {
    super(setting, { class: "card rows", "aria-label": "Rows" });
  }

  refresh() {
    return this.#show(this.#tokens);
  }

  /** @param {string[]} tokens */
  #show(tokens) {
    return this.latest(async (signal) => {
      this.#tokens = tokens;
      const query = new URLSearchParams({
        page_size: `${PAGE_ROWS}`,
        page_token: tokens[tokens.length - 1],
      });
      this.#page = await get(pathOf(this.setting.dataset.name, `/table?${query}`), signal);
      // All of the last page may have been removed.
      if (!this.#page.rows && tokens.length > 1) await this.#show(tokens.slice(0, -1));
      else this.#draw();
    });
  }

  #draw() {
    const { rows = [], key_columns = [] } = this.#page;
    this.#chosen.clear();
    this.#countChosen();
    if (rows.length === 0) return fill(this.element, hint("The dataset has no rows."));
    const key = key_columns.length > 0 ? ` A row's key is its ${key_columns.join(", ")}.` : "";
    fill(
      this.element,
      el("div", { class: "row apart" }, this.#remove, this.#pager()),
      table("The dataset's rows", rows, [
        ["Row", (row) => this.#controls(row)],
        ...cellColumns(this.#page),
      ]),
      hint(`Values are as stored, in the units that the columns' names give.${key}`),
    );
  }

  #pager() {
    const next = this.#page.next_page_token;
    const turn = (/** @type {string} */ label, /** @type {string[] | false} */ tokens) => {
      const onclick = async () => {
        if (tokens) await this.#show(tokens);
        const same = this.element.querySelector(`button[name="${label}"]:enabled`);
        /** @type {HTMLElement | null} */ (same ?? this.element.querySelector(".scroll"))?.focus();
      };
      return el("button", { type: "button", name: label, disabled: !tokens, onclick }, label);
    };
    const { length } = this.#tokens;
    if (!next && length === 1) return undefined;
    return el(
      "div",
      { class: "row" },
      turn("Previous", length > 1 && this.#tokens.slice(0, -1)),
      el("span", { class: "muted small" }, `Page ${length}`),
      turn("Next", !!next && [...this.#tokens, next]),
    );
  }

  /** @param {Api.DatasetRow} row */
  #controls(row) {
    const { number } = row;
    const box = el("input", { type: "checkbox", "aria-label": `Choose row ${number}` });
    box.addEventListener("change", () => {
      if (box.checked) this.#chosen.add(number);
      else this.#chosen.delete(number);
      this.#countChosen();
    });
    const onclick = () => editRow(row, this.#page, this.setting);
    return el(
      "div",
      { class: "row-controls" },
      el("label", { class: "check" }, box, number),
      el(
        "button",
        { type: "button", class: "quiet", "aria-label": `Edit row ${number}`, onclick },
        "Edit",
      ),
    );
  }

  #countChosen() {
    const { size } = this.#chosen;
    this.#remove.disabled = size === 0;
    fill(this.#remove, size === 0 ? "Remove chosen rows" : `Remove ${count(size, "row")}`);
  }

  async #removeChosen() {
    const { dataset, signal, onChange } = this.setting;
    const rows = (this.#page.rows ?? []).filter(({ number }) => this.#chosen.has(number));
    const row_numbers = rows.map(({ number }) => number);
    /** @type {Api.Removal | undefined} */
    const reply = await confirmStep(
      {
        title: `Remove ${count(rows.length, "row")} from ${dataset.name}?`,
        content: [
          table("The rows that will go", rows, [
            ["Row", ({ number }) => number],
            ...cellColumns(this.#page),
          ]),
          hint(
            "Only uploading them again brings them back. Earlier jobs keep the rows that they had.",
          ),
        ],
        verb: "Remove",
        wide: true,
        take: () => remove(pathOf(dataset.name, "/rows"), { row_numbers }),
      },
      signal,
    );
    if (reply) onChange(reply.dataset, removalOutcome(reply));
  }
}
