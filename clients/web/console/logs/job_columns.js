// The columns that a log's table of jobs shares with a fleet's.
import { el } from "../dom.js";
import { duration, number, words } from "../format.js";
import { amountText, shownUnit, shownValue } from "../units.js";
import { badge, hint } from "../widgets.js";
import { correctionsText } from "./summary.js";

/** These warnings are about the prediction or the dataset, and find no fault with the log. */
const OTHER_WARNINGS = new Set([
  "result_omitted",
  "unused_input",
  "outside_training_range",
  "model_changed",
  "not_stored",
]);

/**
 * The codes of the warnings about a job's log, each once.
 * @param {Api.JobSummary} job
 */
export function logWarnings({ warnings = [] }) {
  const codes = new Set(warnings.map(({ code = "" }) => code));
  return [...codes].filter((code) => !OTHER_WARNINGS.has(code));
}

/** @param {Api.JobSummary} job */
const idleCell = ({ idle_time_s, idle_fuel_l }) => [
  duration(idle_time_s),
  idle_fuel_l !== undefined && hint(amountText("idle_fuel_l", idle_fuel_l)),
];

/** @param {Api.JobSummary} job */
function faultsCell(job) {
  const grave = [job.alert, job.sensor_fault].flatMap((code) => code ?? []);
  const badges = [...new Set([...grave, ...logWarnings(job)])].map((code) =>
    badge(grave.includes(code) ? "error" : "warning", words(code)),
  );
  const corrections = correctionsText(job);
  if (badges.length === 0 && !corrections) return hint("None");
  return [el("div", { class: "row" }, badges), corrections && hint(corrections)];
}

/**
 * A column of amounts in the page's units, or none if no job has the amount.
 * @template Job
 * @param {Job[]} jobs
 * @param {string} label
 * @param {string} name The quantity whose units it has.
 * @param {(job: Job) => number | undefined} of
 * @returns {import("../widgets.js").Column<Job>[]}
 */
export function amountColumn(jobs, label, name, of) {
  if (jobs.every((job) => of(job) === undefined)) return [];
  const title = `${label} (${shownUnit(name).symbol})`;
  return [[title, (job) => number(shownValue(name, of(job))), "number"]];
}

/**
 * The time, the idling, the fuel or energy, and the faults.
 * @template Job
 * @param {Job[]} jobs
 * @param {(job: Job) => Api.JobSummary} summaryOf
 * @returns {import("../widgets.js").Column<Job>[]}
 */
export function summaryColumns(jobs, summaryOf) {
  const measured = (/** @type {string} */ label, /** @type {string} */ name) =>
    amountColumn(jobs, label, name, (job) => summaryOf(job)[name]);
  return [
    ["Time", (job) => duration(summaryOf(job).total_time_s), "number"],
    ["Idle", (job) => idleCell(summaryOf(job)), "number"],
    ...measured("Fuel", "fuel_l"),
    ...amountColumn(jobs, "Expected", "fuel_l", (job) => summaryOf(job).expected_fuel_l?.value),
    ...measured("Energy", "energy_kwh"),
    ["Faults", (job) => faultsCell(summaryOf(job))],
  ];
}
