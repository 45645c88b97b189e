// What the user says of one machine. Its fields, typos and errors stay with that machine.
import { el, errorNotice, fill } from "../dom.js";
import { SETTING_LABELS } from "../files/flags.js";
import { errorText, placeError } from "../problems.js";
import { QuantityField } from "../quantity_field.js";
import { hint } from "../widgets.js";
import { jobKey } from "./summary.js";

const NAMELESS =
  "It holds for this job only, as the job names no machine. If all jobs are of one machine, " +
  `give machine_id=NAME under “${SETTING_LABELS.set}”.`;

/**
 * Jobs that name no machine may each be of another.
 * @param {Api.JobSummary} job
 */
export const machineKey = (job) => (job.machine_id ? `machine ${job.machine_id}` : jobKey(job));

export class MachineFacts {
  #fields;
  #otherError = el("div", { class: "stack" });
  /** @type {unknown} */
  #refusal;

  /**
   * @param {Api.JobSummary} job One of the machine's.
   * @param {number | undefined} powerKw
   * @param {() => unknown} onchange
   */
  constructor({ machine_id }, powerKw, onchange) {
    this.#fields = new Map([
      ["rated_power_kw", new QuantityField("rated_power_kw", { value: powerKw })],
      ["width_m", new QuantityField("width_m")],
    ]);
    const fields = [...this.#fields.values()].map(({ element }) => element);
    const help = hint(
      "What you type replaces what the log says. ",
      machine_id ? "It holds for this machine's jobs only." : NAMELESS,
    );
    this.element = el(
      "fieldset",
      { onchange },
      el("legend", {}, machine_id ? `Machine ${machine_id}` : "This job's machine"),
      el(
        "div",
        { class: "stack tight" },
        el("div", { class: "fields" }, fields),
        this.#otherError,
        help,
      ),
    );
  }

  get #hasTypo() {
    return [...this.#fields.values()].some(({ typo }) => typo);
  }

  /** Whether the machine's jobs are summarized without what was typed. */
  get isLeftOut() {
    return this.#hasTypo || this.#refusal !== undefined;
  }

  /** For the parameter `set`. */
  settings() {
    if (this.#hasTypo) return [];
    return [...this.#fields].flatMap(([name, { value }]) =>
      value === undefined ? [] : `${name}=${value}`,
    );
  }

  /** @param {unknown} refusal The service's of these settings; undefined if it took them. */
  setRefusal(refusal) {
    this.#refusal = refusal;
    const placed = placeError(this.#fields, refusal);
    fill(this.#otherError, refusal !== undefined && !placed && errorNotice(errorText(refusal)));
    for (const field of this.#fields.values()) if (field.typo) field.setError(field.typo);
  }

  /** Shows the values and any error in the page's units. */
  restate() {
    for (const field of this.#fields.values()) field.restate();
    this.setRefusal(this.#refusal);
  }
}
