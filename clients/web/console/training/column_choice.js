// Which of a dataset's columns a model predicts, and which it takes as inputs.
import { get } from "../api.js";
import { quoted } from "../csv.js";
import { pathOf } from "../datasets/dataset.js";
import { inspectForTraining, TASKS } from "../datasets/tasks.js";
import { el, fill } from "../dom.js";
import { number } from "../format.js";
import { hint } from "../widgets.js";

const SAMPLE_ROWS = 200;
/** Training never takes these as inputs (engine/model/column_roles.cc). Some choose the folds. */
const LABEL = /^(id|job_id|machine_id|site_id|start_time|end_time|fold|fold_.*)$/i;
const LABEL_IF_TEXT = /^(date|time|timestamp)$/i;
/** As in "pH_target", beside the "SOC_target" that is to be predicted. */
const NAMED_AS_RESULT = /_target$/i;

/** A list of checkboxes, one for each name. */
class Ticks {
  /** @type {Map<string, HTMLInputElement>} */
  #boxes = new Map();
  #list = el("div", { class: "fields cells" });
  error = el("p", { class: "field-error", "aria-live": "polite" });
  help = el("div", { class: "stack tight" });

  /** @param {string} title */
  constructor(title) {
    const list = el("div", { class: "scroll short ticks" }, this.#list);
    const parts = el("div", { class: "stack tight" }, list, this.error, this.help);
    this.element = el("fieldset", { hidden: true }, el("legend", {}, title), parts);
  }

  /** @param {string[]} names */
  offer(names) {
    this.#boxes = new Map(names.map((name) => [name, el("input", { type: "checkbox" })]));
    const labels = [...this.#boxes].map(([name, box]) =>
      el("label", { class: "check" }, box, name),
    );
    fill(this.#list, labels);
    fill(this.error);
    this.element.hidden = names.length === 0;
  }

  /** @param {(name: string) => boolean} wanted */
  tick(wanted) {
    for (const [name, box] of this.#boxes) box.checked = wanted(name);
  }

  /** @param {string[]} names They keep their ticks, for when they are shown again. */
  hideOnly(names) {
    for (const [name, { parentElement: label }] of this.#boxes)
      if (label) label.hidden = names.includes(name);
  }

  /** @param {boolean} ticked */
  names(ticked) {
    return [...this.#boxes]
      .filter(([, box]) => box.checked === ticked && !box.parentElement?.hidden)
      .map(([name]) => name);
  }
}

/**
 * @param {string} name A dataset's.
 * @param {AbortSignal} signal
 */
export async function columnsOf(name, signal) {
  /** @type {[Api.Dataset, Api.RowPage]} */
  const [{ task }, { columns = [], rows = [] }] = await Promise.all([
    get(pathOf(name), signal),
    get(pathOf(name, `/table?page_size=${SAMPLE_ROWS}`), signal),
  ]);
  const numeric = columns.filter((_, i) => rows.every(({ cells }) => !isNaN(Number(cells[i]))));
  // The service lists a task's vocabulary with any file that it inspects.
  const header = new File([`${columns.map(quoted).join(",")}\n`], "columns.csv");
  const { quantities } = await inspectForTraining(task, [header], signal);
  return { task, columns, numeric, vocabulary: quantities };
}

/** @typedef {Awaited<ReturnType<typeof columnsOf>>} Columns */

/**
 * Whether a column is an input until the user says otherwise. A prediction must bring every input,
 * so a task's model does not take further columns, such as other lab results, unasked.
 * @param {string} name
 * @param {Columns} columns
 */
function isUsualInput(name, { task, vocabulary }) {
  if (NAMED_AS_RESULT.test(name)) return false;
  // Ignoring `site` would also stop it from choosing the folds.
  if (task === "table" || name === "site" || name === "draft_kn") return true;
  // The built-in reads potassium only for its fertility limits.
  if (TASKS[task].results.includes(name) || name === "potassium_mg_per_kg") return false;
  return vocabulary?.includes(name) ?? true;
}

export class ColumnChoice {
  #targets = new Ticks("Columns to predict");
  #inputs = new Ticks("Inputs");
  #tally = hint();
  #task = "";
  /** @type {string[]} The task's own results that the dataset has. */
  #results = [];
  #split = "";
  element = el("div", { class: "stack" }, this.#targets.element, this.#inputs.element);

  constructor() {
    this.element.addEventListener("change", () => this.#update());
    const tickAll = (/** @type {string} */ label, /** @type {boolean} */ ticked) => {
      const onclick = () => {
        this.#inputs.tick(() => ticked);
        this.#update();
      };
      return el("button", { type: "button", class: "chip", onclick }, label);
    };
    const buttons = [tickAll("Tick all", true), tickAll("Tick none", false)];
    fill(this.#inputs.help, this.#tally, el("div", { class: "row" }, buttons));
  }

  /** @param {Columns} [dataset] None, while no dataset is chosen. */
  offer(dataset) {
    this.#split = "";
    this.#task = dataset?.task ?? "";
    if (!dataset) return [this.#targets, this.#inputs].forEach((list) => list.offer([]));
    const { task, columns, numeric, vocabulary } = dataset;
    const { results, open } = TASKS[task];
    const usable = columns.filter(
      (name) => !LABEL.test(name) && (numeric.includes(name) || !LABEL_IF_TEXT.test(name)),
    );
    this.#results = results.filter((name) => columns.includes(name));
    const possible = new Set([...this.#results, ...usable.filter((one) => numeric.includes(one))]);
    const own = this.#results.length > 1 ? this.#results : [];
    this.#targets.offer(open ? [...possible] : own);
    // Organic matter is derived from carbon. Traction's results depend on what the equations can read.
    const derived = columns.includes("soc_g_per_kg") && "organic_matter_pct";
    this.#targets.tick(
      (name) => task === "soil-properties" && results.includes(name) && name !== derived,
    );
    const read = (/** @type {string} */ name) => open || (vocabulary?.includes(name) ?? true);
    this.#inputs.offer(usable.filter(read));
    this.#inputs.tick((name) => isUsualInput(name, dataset));
    this.#update();
  }

  /**
   * Shows what a spec asks for. A direct model takes every column that it does not ignore.
   * @param {{targets?: unknown, ignore?: unknown, direct?: unknown}} spec
   */
  follow({ targets, ignore, direct }) {
    if (Array.isArray(targets)) this.#targets.tick((name) => targets.includes(name));
    const ignored = Array.isArray(ignore) ? ignore : [];
    if (direct || ignored.length > 0) this.#inputs.tick((name) => !ignored.includes(name));
    this.#update();
  }

  /** @param {string} column That which splits the rows, or none. */
  setSplit(column) {
    this.#split = column;
    this.#update();
  }

  /**
   * Puts the choices into a spec. If they cannot do, it says so beside them.
   * @param {Record<string, any>} spec
   * @returns {boolean} Whether they can.
   */
  addTo(spec) {
    const targets = this.#targets.names(true);
    if (targets.length > 0) spec.targets = targets;
    if (!spec.targets?.length && this.#results.length === 0 && TASKS[this.#task]?.open) {
      fill(this.#targets.error, "Tick the column to predict.");
      this.#targets.element.querySelector("input")?.focus();
      return false;
    }
    const ticked = this.#inputs.names(true);
    const typed = Array.isArray(spec.ignore) ? spec.ignore : [];
    const needed = [...ticked, ...[spec.targets, spec.group, spec.time, spec.folds].flat()];
    const ignore = new Set([...typed, ...this.#inputs.names(false)]);
    spec.ignore = [...ignore].filter((name) => !needed.includes(name));
    return true;
  }

  #update() {
    const ticked = this.#targets.names(true);
    const usual = ticked.length === 0 && this.#results.length > 0;
    fill(this.#targets.error);
    fill(this.#targets.help, usual && hint(`With none ticked: ${this.#results.join(", ")}.`));
    this.#inputs.hideOnly([...(usual ? this.#results : ticked), this.#split]);
    const [used, left] = [true, false].map((state) => this.#inputs.names(state).length);
    const duty = TASKS[this.#task]?.open
      ? "Tick only what you will know when you ask for a prediction. The model will ask for each."
      : "The model does not learn from a column that you untick.";
    fill(this.#tally, `${number(used)} of ${number(used + left)} ticked. ${duty}`);
  }
}
