// Starts a job on a dataset.
import { listAll, post } from "../api.js";
import { adviceText } from "../datasets/advice.js";
import { el, errorNotice, fill } from "../dom.js";
import { Field, select, setChoices, textInput } from "../fields.js";
import { count } from "../format.js";
import { latestOnly } from "../latest.js";
import { placeError } from "../problems.js";
import { card } from "../widgets.js";
import { ColumnChoice, columnsOf } from "./column_choice.js";

/** @typedef {{model: string, spec?: object}} Preset */

const LEARNERS = Object.entries({
  "": "Choose for me",
  linear: "Ridge regression",
  network: "Neural network",
  gp: "Gaussian process",
  svr: "Support vector regression",
  tree: "Regression tree",
  forest: "Random forest",
  boosting: "Boosted trees",
  xgboost: "XGBoost",
  rtcnet: "RTCNet",
});

class BadSpec extends Error {}

/** @param {string} text */
function parseSpec(text) {
  try {
    const spec = JSON.parse(text || "{}");
    if (spec?.constructor === Object) return spec;
  } catch (error) {
    throw new BadSpec(`The spec is not JSON: ${/** @type {Error} */ (error).message}`);
  }
  throw new BadSpec("The spec must be a JSON object, in braces.");
}

export class JobForm {
  #dataset = new Field("Dataset", el("select", { required: true }));
  #model = new Field(
    "Model name",
    textInput({ required: true }),
    "A name that exists gets its next version.",
  );
  #columns = new ColumnChoice();
  /** Whether the model's name was typed. Any other follows the dataset. */
  #named = false;
  #learner = new Field("Learner", select(LEARNERS));
  #split = new Field("Hold rows out", el("select"));
  #description = new Field("Description", el("input"));
  #spec = new Field(
    "Spec, as JSON",
    el("textarea", { rows: 10, spellcheck: "false" }),
    "As for furrow train --spec. The fields above go on top of it.",
  );
  #presetSpec = "";
  #specBox = el("details");
  #promote = el("input", { type: "checkbox" });
  #submit = el("button", { class: "primary" }, "Start training");
  #failure = el("div", { class: "stack" });
  #latest;
  #leaving;

  /** @param {AbortSignal} leaving */
  constructor(leaving) {
    this.#leaving = leaving;
    this.#latest = latestOnly(leaving, (error) => this.#fail(error));
    this.#dataset.control.addEventListener("change", () =>
      this.#latest((signal) => this.#offerColumns(signal)),
    );
    this.#model.control.addEventListener("input", () => (this.#named = this.#model.text !== ""));
    this.#split.control.addEventListener("change", () =>
      this.#columns.setSplit(Object.values(JSON.parse(this.#split.text))[0] ?? ""),
    );
    this.#spec.control.addEventListener("change", () => this.#followSpec());
    this.element = card("2. Train a model", this.#form());
  }

  #form() {
    const file = el("input", { type: "file", accept: ".json", class: "visually-hidden" });
    file.addEventListener("change", async () => {
      this.#spec.control.value = (await file.files?.[0]?.text()) ?? this.#spec.control.value;
      file.value = "";
      this.#followSpec();
    });
    const open = el(
      "div",
      { class: "row" },
      el("label", { class: "button" }, file, "Open a spec file"),
    );
    fill(
      this.#specBox,
      el("summary", {}, "A study, or other settings"),
      el("div", { class: "stack tight" }, this.#spec.element, open),
    );
    return el(
      "form",
      { class: "stack", onsubmit: (event) => this.#start(event) },
      [this.#dataset, this.#model, this.#columns].map(({ element }) => element),
      el("div", { class: "fields pair" }, this.#learner.element, this.#split.element),
      this.#description.element,
      this.#specBox,
      el(
        "label",
        { class: "check" },
        this.#promote,
        "Serve it if it beats the version that serves now",
      ),
      this.#failure,
      el("div", { class: "row" }, this.#submit),
    );
  }

  /**
   * Lists the datasets anew.
   * @param {string} [chosen]
   * @param {Preset} [preset]
   */
  offer(chosen, preset) {
    return this.#latest(async (signal) => {
      /** @type {Api.Dataset[]} */
      const datasets = await listAll("/v1/datasets", "datasets", signal);
      /** @type {import("../fields.js").Choice[]} */
      const choices = datasets.map(({ name, task, rows }) => [
        name,
        `${name} (${task}, ${count(rows, "row")})`,
      ]);
      const none = choices.length > 0 ? "Choose" : "Upload rows first";
      setChoices(this.#dataset.control, [["", none], ...choices], chosen);
      await this.#offerColumns(signal, preset);
    });
  }

  /** @param {Preset} [preset] An example's settings, which must not stay for other rows. */
  #setPreset(preset) {
    if (preset || this.#spec.text === this.#presetSpec) {
      this.#presetSpec = JSON.stringify(preset?.spec, null, 2) ?? "";
      this.#spec.control.value = this.#presetSpec;
      this.#specBox.open = this.#presetSpec !== "";
    }
    if (preset) this.#named = false;
    if (!this.#named) this.#model.control.value = preset?.model ?? this.#dataset.text;
  }

  #followSpec() {
    try {
      this.#columns.follow(parseSpec(this.#spec.text));
    } catch (error) {
      // It is reported when the job is started.
      if (!(error instanceof BadSpec)) throw error;
    }
  }

  /**
   * @param {AbortSignal} signal
   * @param {Preset} [preset]
   */
  async #offerColumns(signal, preset) {
    const name = this.#dataset.text;
    this.#setPreset(preset);
    fill(this.#failure);
    for (const field of [this.#dataset, this.#model, this.#spec]) field.setError("");
    // Until the lists are those of this dataset, a job would take every column.
    this.#submit.disabled = true;
    this.#columns.offer();
    const dataset = name ? await columnsOf(name, signal) : undefined;
    this.#submit.disabled = false;
    this.#columns.offer(dataset);
    this.#followSpec();
    const columns = dataset?.columns ?? [];
    /** @type {(kind: string, label: string) => import("../fields.js").Choice[]} */
    const by = (kind, label) =>
      columns.map((column) => [JSON.stringify({ [kind]: column }), `${label} ${column}`]);
    setChoices(this.#split.control, [
      ["{}", "Choose for me"],
      ...by("group", "In groups, by"),
      ...by("time", "The latest fifth, by"),
      ...by("folds", "In the folds of"),
    ]);
  }

  #request() {
    const spec = parseSpec(this.#spec.text);
    const split = JSON.parse(this.#split.text);
    if (Object.keys(split).length > 0)
      for (const kind of ["group", "time", "folds"]) spec[kind] = split[kind];
    if (!this.#columns.addTo(spec)) return undefined;
    if (this.#learner.text) spec.learner = this.#learner.text;
    if (this.#description.text) spec.description = this.#description.text;
    return {
      model: this.#model.text,
      dataset: this.#dataset.text,
      spec,
      promote_if_better: this.#promote.checked,
    };
  }

  /** @param {Event} event */
  async #start(event) {
    event.preventDefault();
    this.#submit.disabled = true;
    try {
      const request = this.#request();
      const job = request && (await post("/v1/jobs", request));
      if (job && !this.#leaving.aborted) return location.assign(`#/jobs/${job.id}`);
    } catch (error) {
      this.#fail(error);
    }
    this.#submit.disabled = false;
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#spec.setError("");
    /** @type {Record<string, import("../fields.js").AnyField>} */
    const fields = { model: this.#model, dataset: this.#dataset };
    // The choices end up in the spec too. Where none was typed, its faults go above the button.
    if (this.#spec.text !== "") fields.spec = this.#spec;
    const placed = placeError(Object.entries(fields), error);
    if (error instanceof BadSpec) this.#spec.setError(error.message);
    fill(this.#failure, !placed && !(error instanceof BadSpec) && errorNotice(adviceText(error)));
  }
}
