// A field for a day, as YYYY-MM-DD.
import { Field, textInput, Typo } from "../fields.js";

/** A browser does not tell what was typed of a date until the date is whole. */
const UNFINISHED = "unfinished";

/** @param {string} name */
export const isDateName = (name) => /_(from|until)$/.test(name);

/**
 * @param {string} text
 * @returns {string | Typo | undefined}
 */
export function dateEntry(text) {
  if (text === "") return undefined;
  if (new Date(text).toJSON()?.slice(0, 10) === text && /^\d{4}-/.test(text)) return text;
  return new Typo(text, "Enter a whole date, or clear the field.");
}

/** @extends {Field<HTMLInputElement>} */
export class DateField extends Field {
  /**
   * @param {string} label
   * @param {string | Typo} [value]
   */
  constructor(label, value) {
    // A date's control would show a typo as an empty field.
    const mistyped = value instanceof Typo;
    const control = textInput(mistyped ? { value: value.text } : { value, type: "date" });
    super(label, control, mistyped ? "As in 2026-04-30" : undefined);
    // Nor does it send "input" when a date is begun, or when the rest of one is cleared.
    let unfinished = false;
    control.addEventListener("input", () => (unfinished = control.validity.badInput));
    control.addEventListener("keyup", () => {
      if (control.validity.badInput !== unfinished) control.dispatchEvent(new Event("input"));
    });
  }

  get entry() {
    return dateEntry(this.control.validity.badInput ? UNFINISHED : this.text);
  }
}
