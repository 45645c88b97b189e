// A form that takes files of training rows, and shows how they will be read before it sends them.
import { el, errorNotice, fill } from "../dom.js";
import { FilePicker } from "../files/picker.js";
import { latestOnly } from "../latest.js";
import { errorText, problemText } from "../problems.js";
import { hint, notice } from "../widgets.js";
import { postRows } from "./dataset.js";
import { whatWasRecognized, whereRowsGo } from "./preview.js";

const MOST_UPLOAD_MIB = 512;

export class RowsForm {
  #outcome = el("div", { class: "stack", role: "status" });
  #submit = el("button", { class: "primary" }, "Upload");
  #preview = el("section", { class: "stack tight", "aria-label": "What will be stored" });
  /** @type {import("./preview.js").Destination | undefined} */
  #destination;
  #task;
  #latest;

  /**
   * @param {object} setup
   * @param {() => string} setup.task
   * @param {HTMLElement[]} setup.controls They go above the table of columns.
   * @param {() => Promise<string | void>} setup.upload Sends the picker's files. May say what it did.
   * @param {(signal: AbortSignal) => Promise<void>} [setup.onNewFiles] Runs before they are read.
   * @param {AbortSignal} setup.signal
   */
  constructor({ task, controls, upload, onNewFiles, signal }) {
    this.#task = task;
    this.#latest = latestOnly(signal, (error) => this.picker.showError(error));
    /** @type {FilePicker} */
    this.picker = new FilePicker({
      what: "CSV, xlsx or a station's export",
      mostMib: MOST_UPLOAD_MIB,
      forWeather: true,
      signal,
      onChange: (newFiles) => this.read(newFiles ? onNewFiles : undefined),
    });
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#send(upload);
    };
    const last = [
      this.picker.columns.element,
      this.#preview,
      el("div", { class: "row" }, this.#submit),
    ];
    const form = el("form", { class: "stack", onsubmit }, controls, last);
    this.parts = [this.picker.element, form, this.#outcome];
  }

  /** @param {import("./preview.js").Destination | undefined} destination */
  setDestination(destination) {
    this.#destination = destination;
    if (!this.#submit.disabled) this.#drawPreview();
  }

  /**
   * Reads the files anew. Nothing can be sent until the page shows how they were read.
   * @param {(signal: AbortSignal) => unknown} [prepare]
   */
  read(prepare) {
    return this.#latest(async (signal) => {
      this.#submit.disabled = true;
      fill(this.#outcome);
      fill(this.#preview, hint("Reading the files…"));
      this.picker.showNotes([]);
      try {
        await prepare?.(signal);
        await this.#showColumns(signal);
      } finally {
        if (!signal.aborted) {
          this.#submit.disabled = false;
          this.#drawPreview();
        }
      }
    });
  }

  /** @param {AbortSignal} signal */
  async #showColumns(signal) {
    if (this.picker.files.length === 0 || !this.#task()) return;
    const [fault] = await this.picker.showColumns(this.#task(), { for_training: "true" }, signal);
    if (fault) this.picker.showError(problemText(fault));
  }

  #drawPreview() {
    const { files, inspection = {} } = this.picker;
    const task = this.#task();
    if (files.length === 0 || !task) return fill(this.#preview);
    fill(
      this.#preview,
      whatWasRecognized(inspection, task),
      this.#destination && whereRowsGo(inspection, task, this.#destination),
    );
  }

  /**
   * Sends the picker's files.
   * @param {string} name The dataset's.
   * @param {Record<string, string>} settings Besides those of the picker.
   */
  post(name, settings) {
    const query = new URLSearchParams([...this.picker.query(), ...Object.entries(settings)]);
    const files = this.picker.body();
    fill(this.#outcome, hint("Uploading…"));
    return postRows(name, query, files).finally(() => fill(this.#outcome));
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
    fill(this.#outcome);
    try {
      // Files that are missing or too large are refused before any question is asked.
      this.picker.body();
      const text = await upload();
      if (text) fill(this.#preview);
      fill(this.#outcome, text ? notice("", text) : undefined);
    } catch (error) {
      fill(this.#outcome, errorNotice(errorText(error)));
    }
    this.#submit.ariaDisabled = null;
  }
}
