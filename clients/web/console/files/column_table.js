// How each column of the files was understood, with lists from which to choose otherwise.
import { el, fill } from "../dom.js";
import { Field, select } from "../fields.js";
import { count, number } from "../format.js";
import { findUnit, labelOf, quantityOf, titleOf } from "../quantities.js";
import { hint, notice } from "../widgets.js";
import { withoutFlags } from "./flags.js";

/** @typedef {import("../fields.js").Choice} Choice */
/** @typedef {Api.ColumnReading & {header: string, files: string[]}} Column */

const NOT_USED = "-";
/** With more columns than this, those that are not used are shown only on request. */
const MOST_UNFOLDED = 12;
const UNIT_SOURCES = new Map([
  ["header", "From the header"],
  ["row of units", "From the unit row"],
  ["legend", "From the legend"],
  ["cells", "From the cells"],
  ["format", "Usual in this format"],
  ["values", "Judged by the values"],
]);

/** @param {Api.ColumnReading} column */
const inDoubt = ({ possible_units = [] }) => possible_units.length > 0;

/** @param {Api.ColumnReading} column One that is left out may have a quantity all the same. */
const isLeft = (column) => Boolean(column.left_because) && !inDoubt(column);

/** @param {Api.ColumnReading} column */
const meaningOf = (column) => (!isLeft(column) && column.quantity) || NOT_USED;

/**
 * One entry for the columns that several files share, since a choice goes by the header.
 * @param {Api.ColumnReading[]} readings
 * @param {File[]} files
 */
function merged(readings, files) {
  /** @type {Map<string, Column>} */
  const columns = new Map();
  for (const reading of readings) {
    const { header = "", quantity, unit, left_because, possible_units, file = 0 } = reading;
    const key = JSON.stringify([header, quantity, unit, left_because, possible_units]);
    const column = columns.get(key) ?? { ...reading, header, files: [] };
    if (files.length > 1) column.files.push(files[file].name);
    columns.set(key, column);
  }
  return [...columns.values()];
}

/**
 * By label, and with the unit where two have one label.
 * @param {string[]} names
 * @returns {Choice[]}
 */
function meaningChoices(names) {
  const labels = names.map(labelOf);
  /** @type {Choice[]} */
  const choices = names.map((name, i) => {
    const shared = labels.indexOf(labels[i]) !== labels.lastIndexOf(labels[i]);
    return [name, shared ? titleOf(name) : labels[i]];
  });
  return [[NOT_USED, "Not used"], ...choices.sort((a, b) => a[1].localeCompare(b[1], "en"))];
}

/**
 * The units that the column may be in come first.
 * @param {string} quantity
 * @param {string[]} possible
 * @returns {Choice[]}
 */
function unitChoices(quantity, possible) {
  const all = quantityOf(quantity)?.units?.map(({ name }) => name) ?? [];
  return [...new Set([...possible, ...all])].map((name) => [
    name,
    findUnit(quantity, name)?.symbol ?? name,
  ]);
}

/** @param {Column} column */
function unitQuestion({ quantity = "", possible_units = [] }) {
  const symbols = possible_units.map((name) => findUnit(quantity, name)?.symbol ?? name);
  return `Is it in ${new Intl.ListFormat("en", { type: "disjunction" }).format(symbols)}?`;
}

export class ColumnTable {
  /** Whether the files cannot be read until the user chooses a unit. */
  asksForUnits = false;
  /** @type {Map<string, {quantity: string, unit?: string}>} The user's choices, by header. */
  #chosen = new Map();
  /** @type {Column[]} */
  #columns = [];
  /** @type {string[]} */
  #quantities = [];
  #unfolded = false;
  #onChange;

  #about = el("div", { class: "stack tight" });
  #body = el("tbody");
  #actions = el("div", { class: "row" });

  /** @param {() => unknown} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    const titles = ["Header", "First values", "Meaning", "Unit"];
    const head = el(
      "tr",
      {},
      titles.map((title) => el("th", { scope: "col" }, title)),
    );
    this.element = el(
      "section",
      { class: "card columns", "aria-label": "Columns", hidden: true },
      el("h2", {}, "Columns"),
      this.#about,
      el("table", {}, el("thead", {}, head), this.#body),
      this.#actions,
    );
  }

  get isEmpty() {
    return this.#columns.length === 0;
  }

  /** The choices, as ReadSettings.map takes them. */
  map() {
    return [...this.#chosen].map(
      ([header, { quantity, unit }]) => `${header}=${quantity}${unit ? `:${unit}` : ""}`,
    );
  }

  clear() {
    this.#chosen.clear();
    this.#columns = [];
    this.asksForUnits = false;
    this.#unfolded = false;
    this.element.hidden = true;
  }

  /**
   * A reply with no columns leaves the table as it is, so that a bad choice can be taken back.
   * @param {Api.Conversion} inspection
   * @param {File[]} files
   * @param {string} [note]
   */
  show({ columns, quantities = [] }, files, note) {
    this.asksForUnits = columns?.some(inDoubt) ?? false;
    if (!columns) return this.#draw();
    this.#columns = merged(columns, files);
    this.#quantities = quantities;
    const used = this.#columns.filter((column) => !isLeft(column)).length;
    const doubts = this.#columns.filter(inDoubt).length;
    this.#unfolded ||= used === 0;
    fill(
      this.#about,
      doubts > 0
        ? notice("warning", `Choose the unit of ${count(doubts, "column")}.`)
        : hint(`${number(used)} of ${count(this.#columns.length, "column")} used.`),
      hint(note),
    );
    this.element.hidden = false;
    this.#draw();
  }

  #draw() {
    const matters = (/** @type {Column} */ column) =>
      !isLeft(column) || this.#chosen.has(column.header);
    const folded = this.#columns.length > MOST_UNFOLDED && !this.#unfolded;
    const shown = folded ? this.#columns.filter(matters) : this.#columns;
    const focused = document.activeElement?.getAttribute("data-key");
    fill(
      this.#body,
      shown.map((column) => this.#row(column)),
    );
    for (const list of this.#body.querySelectorAll("select"))
      if (list.dataset.key === focused) list.focus({ preventScroll: true });
    this.#drawActions(this.#columns.length - shown.length);
  }

  /** @param {number} hidden How many columns are folded away. */
  #drawActions(hidden) {
    const button = (/** @type {string} */ label, /** @type {() => unknown} */ onclick) =>
      el("button", { type: "button", onclick }, label);
    const unfold = () => {
      this.#unfolded = true;
      this.#draw();
    };
    const undo = () => {
      this.#chosen.clear();
      this.#onChange();
    };
    fill(
      this.#actions,
      hidden > 0 && button(`Show ${count(hidden, "unused column")}`, unfold),
      this.#chosen.size > 0 && button("Undo my choices", undo),
    );
  }

  /** @param {Column} column */
  #row(column) {
    const { header, files, first_values = [] } = column;
    const where = files.length > 1 ? count(files.length, "file") : files[0];
    const quantity = this.#chosen.get(header)?.quantity ?? meaningOf(column);
    return el(
      "tr",
      {},
      el("th", { scope: "row" }, header, hint(where)),
      el("td", { class: "muted small" }, first_values.join(" · ")),
      el("td", {}, this.#meaningList(column, quantity)),
      el("td", {}, this.#unitList(column, quantity)),
    );
  }

  /**
   * @param {Column} column
   * @param {string} quantity
   */
  #meaningList(column, quantity) {
    const { header, left_because = "" } = column;
    const names = [...new Set([...this.#quantities, quantity])].filter((name) => name !== NOT_USED);
    const ownDoing = this.#chosen.get(header)?.quantity === NOT_USED;
    const field = new Field(
      `Meaning of ${header}`,
      select(meaningChoices(names), quantity),
      isLeft(column) && !ownDoing ? `Left out: ${withoutFlags(left_because)}` : "",
    );
    return this.#listen(field, header, (chosen) => ({ quantity: chosen }));
  }

  /**
   * @param {Column} column
   * @param {string} quantity
   */
  #unitList(column, quantity) {
    const { header, possible_units = [], unit_source = "" } = column;
    const choices = unitChoices(quantity, possible_units);
    if (choices.length === 0) return undefined;
    const unit = this.#chosen.get(header)?.unit ?? column.unit ?? "";
    if (!choices.some(([name]) => name === unit))
      choices.unshift(["", inDoubt(column) ? "Choose" : "As written"]);
    const field = new Field(
      `Unit of ${header}`,
      select(choices, unit),
      UNIT_SOURCES.get(unit_source),
    );
    if (inDoubt(column)) field.setError(unitQuestion(column));
    return this.#listen(field, header, (chosen) => ({ quantity, unit: chosen }));
  }

  /**
   * @param {Field<HTMLSelectElement>} field
   * @param {string} header
   * @param {(value: string) => {quantity: string, unit?: string}} choiceOf
   */
  #listen({ label, control, element }, header, choiceOf) {
    label.classList.add("visually-hidden");
    control.dataset.key = label.textContent ?? "";
    control.addEventListener("change", () => {
      this.#chosen.set(header, choiceOf(control.value));
      this.#onChange();
    });
    return element;
  }
}
