// A field for a number, which is typed in the page's units and kept in the API's.
import { fill } from "./dom.js";
import { Field, numberEntry, textInput, Typo } from "./fields.js";
import { shownTitle, shownUnit, typedValue } from "./units.js";

/** @extends {Field<HTMLInputElement>} */
export class QuantityField extends Field {
  /**
   * In the API's unit, so a change of units leaves it as it is. A file may give a word.
   * @type {number | string | Typo | undefined}
   */
  entry;
  /** @type {{text: string, symbol: string} | undefined} */
  #typed;
  #name;

  /**
   * @param {string} name
   * @param {{value?: number | string | Typo, signed?: boolean}} [setup]
   */
  constructor(name, { value, signed } = {}) {
    // A phone's number pad has no minus.
    super("", textInput({ inputmode: !signed && "decimal" }));
    this.#name = name;
    this.control.addEventListener("input", () => this.#read());
    this.setValue(value);
  }

  /** Undefined if the field is empty or has a typo. */
  get value() {
    return this.entry instanceof Typo ? undefined : this.entry;
  }

  /** Why the text is no number; empty if it is one. */
  get typo() {
    return this.entry instanceof Typo ? this.entry.why : "";
  }

  /** @param {number | string | Typo | undefined} value */
  setValue(value) {
    this.entry = value;
    this.#typed = undefined;
    this.restate();
  }

  /** Shows the value in the page's units, and in the very words of the user if they were in these. */
  restate() {
    fill(this.label, shownTitle(this.#name));
    if (this.entry instanceof Typo) this.control.value = this.entry.text;
    else if (this.#typed?.symbol === shownUnit(this.#name).symbol)
      this.control.value = this.#typed.text;
    else if (typeof this.value !== "number") this.control.value = this.value ?? "";
    else this.control.value = String(typedValue(this.#name, this.value));
  }

  #read() {
    const { symbol, toApi } = shownUnit(this.#name);
    this.#typed = { text: this.control.value, symbol };
    this.entry = numberEntry(this.text, toApi);
  }
}
