// Labeled controls, each with a place for its error.
import { el, fill } from "./dom.js";

let fieldCount = 0;

/** @template {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */
export class Field {
  /**
   * @param {string} label
   * @param {Control} control
   * @param {string} [help]
   */
  constructor(label, control, help) {
    const id = `field-${++fieldCount}`;
    control.id = id;
    control.setAttribute("aria-describedby", `${id}-error ${id}-help`);
    this.control = control;
    this.error = el("p", { class: "field-error", id: `${id}-error`, "aria-live": "polite" });
    this.label = el("label", { for: id }, label);
    this.help = el("p", { class: "muted small", id: `${id}-help` }, help);
    this.element = el("div", { class: "field" }, this.label, control, this.error, this.help);
  }

  get text() {
    return this.control.value.trim();
  }

  /** @param {string} message Empty to clear it. */
  setError(message) {
    fill(this.error, message);
    this.control.ariaInvalid = message ? "true" : null;
    const folded = this.element.closest("details");
    if (message && folded) folded.open = true;
  }
}

/** @typedef {Field<HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement>} AnyField */
/** @typedef {[value: string, label: string]} Choice */

/** @param {import("./dom.js").Attributes} [attributes] */
export function textInput(attributes) {
  return el("input", {
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    ...attributes,
  });
}

/**
 * @param {HTMLSelectElement} control
 * @param {Choice[]} choices
 * @param {string} [chosen] By default the first.
 */
export function setChoices(control, choices, chosen) {
  const option = (/** @type {Choice} */ [value, label]) =>
    el("option", { value, selected: value === chosen }, label);
  return fill(control, choices.map(option));
}

/**
 * @param {Choice[]} choices
 * @param {string} [chosen]
 */
export const select = (choices, chosen) => setChoices(el("select"), choices, chosen);

/**
 * Choices that are shown as they are spelled.
 * @param {string[]} names
 * @returns {Choice[]}
 */
export const asChoices = (names) => names.map((name) => [name, name]);

/** Typed text that is no value. It takes the value's place, so that no other is used for it. */
export class Typo {
  /**
   * @param {string} text
   * @param {string} why What to show beside the field.
   */
  constructor(text, why) {
    this.text = text;
    this.why = why;
  }
}

/**
 * Reads a number as people type it, with a decimal point or comma.
 * @param {string} text
 * @param {(typed: number) => number} [convert]
 * @returns {number | Typo | undefined} Undefined for no text.
 */
export function numberEntry(text, convert = (same) => same) {
  if (text === "") return undefined;
  const plain = text.replace("−", "-");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(plain))
    return new Typo(text, `Write ${plain.replace(",", "")} or ${plain.replace(",", ".")}.`);
  if (!/^[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?$/i.test(plain))
    return new Typo(text, "Enter a number, with no unit.");
  const value = convert(Number(plain.replace(",", ".")));
  // JSON would send it as null, which means that it was not given.
  return Number.isFinite(value) ? value : new Typo(text, "Enter a smaller number.");
}
