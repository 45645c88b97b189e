// A form that takes files of training rows, and shows how they will be read before it sends them.
import { el, errorNotice, fill } from "../dom.js";
import { FilePicker } from "../files/picker.js";
import { latestOnly } from "../latest.js";
import { errorText, problemText } from "../problems.js";
import { hint, notice } from "../widgets.js";

const MOST_UPLOAD_MIB = 512;

export class RowsForm {
  #outcome = el("div", { class: "stack", role: "status" });
  #submit = el("button", { class: "primary" }, "Upload");
  #task;

  /**
   * @param {object} setup
   * @param {() => string} setup.task
   * @param {HTMLElement[]} setup.controls They go above the table of columns.
   * @param {() => Promise<string | void>} setup.upload Sends the picker's files. May say what it did.
   * @param {() => void} [setup.onNewFiles]
   * @param {AbortSignal} setup.signal
   */
  constructor({ task, controls, upload, onNewFiles, signal }) {
    this.#task = task;
    this.latest = latestOnly(signal, (error) => this.picker.showError(error));
    /** @type {FilePicker} */
    this.picker = new FilePicker({
      what: "CSV, xlsx or a station's export",
      mostMib: MOST_UPLOAD_MIB,
      forWeather: true,
      signal,
      onChange: (newFiles) => {
        if (newFiles) onNewFiles?.();
        this.latest((reading) => this.showColumns(reading));
      },
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#send(upload);
    };
    const last = [this.picker.columns.element, el("div", { class: "row" }, this.#submit)];
    const form = el("form", { class: "stack", onsubmit }, controls, last);
    this.parts = [this.picker.element, form, this.#outcome];
  }

  /** @param {AbortSignal} signal */
  async showColumns(signal) {
    fill(this.#outcome);
    this.picker.showNotes([]);
    const [fault] = await this.picker.showColumns(this.#task(), { for_training: "true" }, signal);
    if (fault) this.picker.showError(problemText(fault));
  }

  /** @param {() => Promise<string | void>} upload */
  async #send(upload) {
    if (this.#submit.ariaDisabled) return;
    if (this.picker.columns.asksForUnits) {
      fill(this.#outcome, notice("warning", "Choose the marked units first."));
      return;
    }
    // Not `disabled`, which would take the focus from the button.
    this.#submit.ariaDisabled = "true";
    this.picker.showNotes([]);
    fill(this.#outcome, hint("Uploading…"));
    const told = await upload().then(
      (text) => (text ? notice("", text) : undefined),
      (error) => errorNotice(errorText(error)),
    );
    fill(this.#outcome, told);
    this.#submit.ariaDisabled = null;
  }
}
