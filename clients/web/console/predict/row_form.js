// The fields of one row, as the chosen model describes them.
import { el, fill } from "../dom.js";
import { Field, numberEntry, select, textInput, Typo } from "../fields.js";
import { number, words } from "../format.js";
import { labelOf } from "../quantities.js";
import { QuantityField } from "../quantity_field.js";
import { shownValue, typedValue } from "../units.js";
import { dateEntry, DateField, isDateName } from "./date_field.js";
import { isNumeric, isPlain, ownFields } from "./task.js";

/** @typedef {import("./task.js").Row} Row */
/** @typedef {import("./task.js").Task} Task */

const MOST_UNFOLDED = 24;
const NOT_GIVEN = "Not given";
const WIDE = new Set(["implement", "operation", "objective", "surface"]);
const HELP = new Map([
  ["latitude", "South is negative"],
  ["longitude", "West is negative"],
]);

/**
 * The groups of inputs that the model reads.
 * @param {Task} task
 * @param {Api.Model} model
 */
function groupsFor(task, model) {
  const own = ownFields(task);
  const inputs = [...(model.inputs ?? []), ...(task.decision?.inputs ?? [])];
  const further = inputs.filter(({ name }) => !own.has(name));
  // A site's fields say where and when, whatever the model reads of its days.
  const plain = isPlain(model) && !own.has("days");
  const groups = task.groups.map(({ title, names, folded }) => ({
    title,
    folded: folded && !plain,
    inputs: names
      .flatMap((name) => inputs.find((input) => input.name === name) ?? [])
      .filter((input) => !plain || input.trained || input.categories),
  }));
  const title = task.groups.length > 0 ? "This model's further inputs" : "Inputs";
  groups.push({ title, inputs: further, folded: further.length > MOST_UNFOLDED });
  return groups.filter((group) => group.inputs.length > 0);
}

/**
 * The inputs that have a field.
 * @param {Task} task
 * @param {Api.Model} model
 */
export const inputsFor = (task, model) => groupsFor(task, model).flatMap(({ inputs }) => inputs);

/**
 * @param {Task} task
 * @param {string} name
 */
const isDate = (task, name) => ownFields(task).has(name) && isDateName(name);

/**
 * What a text means for an input. A number is in the API's unit.
 * @param {Task} task
 * @param {Api.ModelColumn} input
 * @param {string} text
 */
export function entryOf(task, input, text) {
  if (isNumeric(input)) return numberEntry(text);
  return isDate(task, input.name) ? dateEntry(text) : text || undefined;
}

/**
 * @param {Task} task
 * @param {Api.ModelColumn} input
 * @param {any} value
 */
function controlFor(task, input, value) {
  const { name, categories } = input;
  const listed = ownFields(task).has(name) ? task.choices?.[name] : undefined;
  if (!listed && !categories) return textInput({ value });
  /** @type {import("../fields.js").Choice[]} */
  const choices = [["", NOT_GIVEN], ...(listed ?? [])];
  for (const word of [...(categories ?? []), value ?? ""]) {
    if (choices.some(([known]) => known === word)) continue;
    choices.push([word, name === "operation" ? words(word) : word]);
  }
  return select(choices, value);
}

/**
 * @param {Task} task
 * @param {Api.ModelColumn} input
 * @param {any} value
 * @returns {import("../fields.js").AnyField}
 */
function fieldFor(task, input, value) {
  const { name, valid } = input;
  if (isDate(task, name)) return new DateField(labelOf(name), value);
  if (!isNumeric(input)) return new Field(labelOf(name), controlFor(task, input, value));
  return new QuantityField(name, { value, signed: (valid?.min ?? -1) < 0 });
}

/**
 * @param {string} name
 * @param {{min: number, max: number}} [trained]
 */
function helpFor(name, trained) {
  if (!trained) return HELP.get(name);
  const [min, max] = [trained.min, trained.max].map((end) => number(shownValue(name, end)));
  return `Trained: ${min} to ${max}`;
}

/** @param {import("../fields.js").AnyField} field */
const entryIn = (field) =>
  field instanceof QuantityField || field instanceof DateField
    ? field.entry
    : field.text || undefined;

export class RowForm {
  element = el("form", { class: "stack", onsubmit: (event) => event.preventDefault() });
  /** @type {Map<string, import("../fields.js").AnyField>} */
  #fields = new Map();
  /** @type {Map<string, Api.ModelColumn["trained"]>} The ranges that are told. */
  #trained = new Map();
  #task;
  #onEdit;

  /**
   * @param {Task} task
   * @param {(name: string, value: unknown) => void} onEdit
   */
  constructor(task, onEdit) {
    this.#task = task;
    this.#onEdit = onEdit;
  }

  /**
   * @param {Api.Model} model
   * @param {Row} row
   */
  show(model, row) {
    this.#fields.clear();
    this.#trained.clear();
    const groups = groupsFor(this.#task, model).map(({ title, inputs, folded }) => {
      const fields = el(
        "div",
        { class: "fields" },
        inputs.map((input) => this.#field(model, input, row)),
      );
      if (!folded) return el("fieldset", {}, el("legend", {}, title), fields);
      const open = inputs.length <= MOST_UNFOLDED && inputs.some(({ name }) => row.has(name));
      return el("details", { open }, el("summary", {}, title), fields);
    });
    fill(this.element, groups);
    this.showErrors();
  }

  /**
   * @param {Api.Model} model
   * @param {Api.ModelColumn} input
   * @param {Row} row
   */
  #field(model, input, row) {
    const { name, trained } = input;
    if (isPlain(model) || !ownFields(this.#task).has(name)) this.#trained.set(name, trained);
    const field = fieldFor(this.#task, input, row.get(name));
    if (field instanceof QuantityField) fill(field.help, helpFor(name, this.#trained.get(name)));
    field.element.classList.toggle("wide", WIDE.has(name));
    field.control.addEventListener("input", () => this.#onEdit(name, entryIn(field)));
    this.#fields.set(name, field);
    return field.element;
  }

  /** Shows the same values in the page's units. */
  restate() {
    for (const [name, field] of this.#fields) {
      if (!(field instanceof QuantityField)) continue;
      field.restate();
      field.control.placeholder = "";
      fill(field.help, helpFor(name, this.#trained.get(name)));
    }
  }

  /**
   * Marks any typos and the field at fault, and clears the others.
   * @param {string} [atFault]
   * @param {string} [message]
   */
  showErrors(atFault, message = "") {
    for (const [name, field] of this.#fields) {
      const entry = entryIn(field);
      field.setError(entry instanceof Typo ? entry.why : name === atFault ? message : "");
    }
  }

  /** @param {Record<string, unknown>} assumed The defaults that were used, to show in empty fields. */
  showAssumed(assumed) {
    const values = new Map(Object.entries(assumed));
    for (const [name, { control }] of this.#fields) {
      const value = values.get(name);
      if (control instanceof HTMLSelectElement) {
        const chosen = [...control.options].find((option) => option.value === value);
        control.options[0].text = chosen ? `${chosen.text} assumed` : NOT_GIVEN;
        continue;
      }
      const shown = typeof value === "number" ? typedValue(name, value) : value;
      control.placeholder = shown === undefined ? "" : `${shown} assumed`;
    }
  }

  /** @param {string} name */
  has(name) {
    return this.#fields.has(name);
  }
}
