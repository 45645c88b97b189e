// Adds the rows of files to a dataset, which it makes if need be.
import { exampleFile, post } from "../api.js";
import { pathOf, uploadOutcome } from "../datasets/dataset.js";
import { RowsForm } from "../datasets/rows_form.js";
import { el } from "../dom.js";
import { Field, select, textInput } from "../fields.js";
import { placeError } from "../problems.js";
import { card, hint } from "../widgets.js";

/** @typedef {import("./job_form.js").Preset} Preset */

const TASKS = Object.entries({
  fuel: "Fuel",
  traction: "Traction",
  "soil-temperature": "Soil temperature",
  "soil-properties": "Soil properties",
  table: "Any other columns",
});

/** @type {{label: string, file: string, dataset: string, task: string, preset: Preset}[]} */
const EXAMPLES = [
  {
    label: "Simulated fuel jobs",
    file: "fuel-jobs.csv",
    dataset: "example-jobs",
    task: "fuel",
    preset: { model: "my-tractor" },
  },
  {
    label: "Soil-bin runs, with a study",
    file: "plow-soil-bin.csv",
    dataset: "example-soil-bin",
    task: "table",
    preset: {
      model: "my-plow",
      spec: {
        targets: ["force"],
        study: {
          monte_carlo_runs: 30,
          candidates: ["linear", "gp", "svr", "forest"].map((learner) => ({
            name: learner,
            learner,
          })),
        },
      },
    },
  },
];

/** @param {(example: (typeof EXAMPLES)[0]) => unknown} choose */
function exampleButtons(choose) {
  const buttons = EXAMPLES.map((example) =>
    el("button", { type: "button", class: "chip", onclick: () => choose(example) }, example.label),
  );
  return el("div", { class: "row" }, hint("Examples"), buttons);
}

export class Upload {
  #name = new Field(
    "Dataset name",
    textInput({ required: true }),
    "Rows are added to a dataset that has this name.",
  );
  #task = new Field("What the rows measure", select(TASKS));
  /** @type {Preset | undefined} */
  #preset;
  #onUploaded;
  #form;

  /**
   * @param {(dataset: string, preset?: Preset) => Promise<void>} onUploaded
   * @param {AbortSignal} leaving
   */
  constructor(onUploaded, leaving) {
    this.#onUploaded = onUploaded;
    this.#form = new RowsForm({
      task: () => this.#task.text,
      controls: [this.#name.element, this.#task.element],
      upload: () => this.#upload(),
      onNewFiles: () => (this.#preset = undefined),
      signal: leaving,
    });
    const { picker, latest, parts } = this.#form;
    this.#task.control.addEventListener("change", () => {
      // Another task has other meanings to choose from.
      picker.columns.clear();
      if (picker.files.length > 0) latest((signal) => this.#form.showColumns(signal));
    });
    this.element = card(
      "1. Upload rows",
      exampleButtons((example) => latest((signal) => this.#fillIn(example, signal))),
      parts,
    );
  }

  /**
   * @param {typeof EXAMPLES[0]} example
   * @param {AbortSignal} signal
   */
  async #fillIn(example, signal) {
    this.#form.picker.setFiles([await exampleFile(example.file, signal)]);
    this.#name.control.value = example.dataset;
    this.#task.control.value = example.task;
    this.#preset = example.preset;
    await this.#form.showColumns(signal);
  }

  async #upload() {
    const { picker } = this.#form;
    const query = picker.query();
    query.set("task", this.#task.text);
    this.#name.setError("");
    try {
      /** @type {Api.DatasetUpload} */
      const reply = await post(pathOf(this.#name.text, `/rows?${query}`), picker.body());
      picker.showNotes(reply.notes ?? []);
      await this.#onUploaded(reply.dataset.name, this.#preset);
      return uploadOutcome(reply);
    } catch (error) {
      if (!placeError([["dataset", this.#name]], error)) throw error;
    }
  }
}
