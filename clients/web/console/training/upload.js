// Adds the rows of files to a dataset, which it makes if need be.
import { ApiError, exampleFile, get, isNotFound } from "../api.js";
import { confirmStep } from "../confirm.js";
import { pathOf, uploadOutcome } from "../datasets/dataset.js";
import { whereRowsGo } from "../datasets/preview.js";
import { RowsForm } from "../datasets/rows_form.js";
import { suggestedTask, TASKS } from "../datasets/tasks.js";
import { el, fill } from "../dom.js";
import { Field, select, textInput } from "../fields.js";
import { latestOnly } from "../latest.js";
import { placeError } from "../problems.js";
import { card, hint } from "../widgets.js";

/** @typedef {import("./job_form.js").Preset} Preset */

const MOST_NAME_LETTERS = 63;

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

/**
 * A name that the service takes: "BB.250.csv" gives "bb-250".
 * @param {File} file
 */
function nameFrom(file) {
  const words = file.name
    .replace(/^.*\/|\.[a-z]\w*$/gi, "")
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const name = words?.join("-") ?? "rows";
  return name.replace(/^(?=\d)/, "rows-").slice(0, MOST_NAME_LETTERS);
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<import("../datasets/preview.js").Destination>}
 */
async function destinationOf(name, signal) {
  try {
    return { name, dataset: await get(pathOf(name), signal) };
  } catch (error) {
    if (isNotFound(error)) return { name };
    throw error;
  }
}

/** @param {string} task */
function suggestionText(task) {
  if (!task) return "The columns could not be listed, so choose this yourself.";
  if (task === "table") return "The columns fit none of the built-in tasks.";
  return `The columns suggest “${TASKS[task].label}”.`;
}

export class Upload {
  #name = new Field(
    "Dataset name",
    textInput({ required: true }),
    "Give the name of a dataset that exists to add the rows to it.",
  );
  #task = new Field(
    "What the rows measure",
    select(
      Object.entries({ "": { label: "Choose" }, ...TASKS }).map(([task, { label }]) => [
        task,
        label,
      ]),
    ),
  );
  /** What the user has given for the next upload. All else is taken anew from each file. */
  #given = { name: false, task: false };
  /** Whether files are waiting to be uploaded. A task that was chosen for them goes with them. */
  #waiting = false;
  /** @type {Preset | undefined} */
  #preset;
  #onUploaded;
  #form;
  #lookUp;
  #leaving;

  /**
   * @param {(dataset: string, preset?: Preset) => Promise<void>} onUploaded
   * @param {AbortSignal} leaving
   */
  constructor(onUploaded, leaving) {
    this.#onUploaded = onUploaded;
    this.#leaving = leaving;
    // A name that is half typed may be invalid. The upload says so if it stays that way.
    this.#lookUp = latestOnly(leaving, () => {});
    this.#form = new RowsForm({
      task: () => this.#task.text,
      controls: [this.#name.element, this.#task.element],
      upload: () => this.#upload(),
      onNewFiles: (signal) => this.#suggest(signal),
      signal: leaving,
    });
    this.#task.control.required = true;
    this.#task.control.addEventListener("change", () => {
      this.#given.task = true;
      fill(this.#task.help);
      // Another task has other meanings to choose from.
      this.#form.read(() => this.#form.picker.columns.clear());
    });
    this.#name.control.addEventListener("input", () => {
      this.#given.name = this.#name.text !== "";
      this.#showDestination();
    });
    this.element = card(
      "1. Upload rows",
      exampleButtons((example) => this.#form.read((signal) => this.#fillIn(example, signal))),
      this.#form.parts,
    );
  }

  #showDestination() {
    const name = this.#name.text;
    this.#name.setError("");
    this.#form.setDestination(undefined);
    return this.#lookUp(async (signal) => {
      if (name) this.#form.setDestination(await destinationOf(name, signal));
    });
  }

  /** @param {AbortSignal} signal */
  async #suggest(signal) {
    const { files } = this.#form.picker;
    this.#preset = undefined;
    if (this.#waiting) this.#given.task = false;
    this.#waiting = true;
    if (!this.#given.name) this.#name.control.value = nameFrom(files[0]);
    if (!this.#given.task) this.#task.control.value = "";
    fill(this.#task.help);
    const [task] = await Promise.all([suggestedTask(files, signal), this.#showDestination()]);
    signal.throwIfAborted();
    if (!this.#given.task) this.#task.control.value = task;
    fill(this.#task.help, suggestionText(task));
  }

  /**
   * @param {typeof EXAMPLES[0]} example
   * @param {AbortSignal} signal
   */
  async #fillIn(example, signal) {
    this.#form.picker.setFiles([await exampleFile(example.file, signal)]);
    this.#name.control.value = example.dataset;
    this.#task.control.value = example.task;
    fill(this.#task.help);
    this.#given = { name: false, task: false };
    this.#waiting = true;
    this.#preset = example.preset;
    await this.#showDestination();
  }

  /**
   * Adding to a dataset is confirmed, as two files may have one name by chance.
   * @returns {Promise<Api.DatasetUpload | undefined>}
   */
  async #send() {
    const { picker } = this.#form;
    const [name, task] = [this.#name.text, this.#task.text];
    const take = () => this.#form.post(name, { task });
    const destination = await destinationOf(name, this.#leaving).catch((error) => {
      // The upload refuses an invalid name too, and says which field is at fault.
      if (!(error instanceof ApiError && error.status === 400)) throw error;
    });
    if (!destination?.dataset) return take();
    if (destination.dataset.task !== task) {
      this.#name.setError("This dataset is for another task. Choose another name.");
      this.#name.control.focus();
      return undefined;
    }
    const title = `Add to ${destination.dataset.name}?`;
    const content = whereRowsGo(picker.inspection ?? {}, task, destination);
    return confirmStep({ title, content, verb: "Add the rows", take }, this.#leaving);
  }

  async #upload() {
    this.#name.setError("");
    try {
      const reply = await this.#send();
      if (!reply) return undefined;
      this.#given = { name: false, task: false };
      this.#waiting = false;
      this.#form.setDestination({ name: reply.dataset.name, dataset: reply.dataset });
      this.#form.picker.showNotes(reply.notes ?? []);
      await this.#onUploaded(reply.dataset.name, this.#preset);
      return `${uploadOutcome(reply)} Now train a model on the dataset, in step 2.`;
    } catch (error) {
      if (!placeError([["dataset", this.#name]], error)) throw error;
    }
  }
}
