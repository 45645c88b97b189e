// What a log says of one job; docs/reference/machine-logs.md has the rules.
import { el } from "../dom.js";
import { count, duration, estimateText, moment, number, refOf, words } from "../format.js";
import { stateLabel } from "../map/states.js";
import { concerns, problemText } from "../problems.js";
import { labelOf } from "../quantities.js";
import { amountText, distance, shownEstimate, shownUnit, shownValue } from "../units.js";
import { card, hint, notice, stats, table } from "../widgets.js";

const GIVE_POWER = "Give the engine's power to see the fuel that this job should have taken. ";
const STATES = ["working", "turning", "traveling", "idle", "engine_off"];
const FIGURES = [
  "fuel_l_per_ha",
  "area_ha",
  "field_efficiency_pct",
  "engine_load_pct",
  "engine_torque_pct",
  "engine_power_kw",
  "slip_pct",
  "draft_kn",
  "energy_kwh",
  "battery_used_pct",
  "idle_fuel_l",
  "co2_kg",
];
const FUEL_SIGNALS = new Map([
  ["counter", "by the fuel counter"],
  ["rate", "by the fuel rate"],
  ["tank", "by the tank's level"],
  ["terminal_total", "by the terminal's total"],
]);

/** @param {Api.JobSummary} job */
export const jobName = ({ job_id, machine_id }) =>
  [job_id, machine_id].filter(Boolean).join(" · ") || "The job";

/**
 * What a job keeps when its files are read again. Several exports may each have a task TSK1.
 * @param {Api.JobSummary} job
 */
export const jobKey = ({ job_id, machine_id, start_time, records }) =>
  JSON.stringify([job_id, machine_id, start_time, records]);

/**
 * Empty if nothing was corrected.
 * @param {Api.JobSummary} job
 */
export function correctionsText({ corrections = {} }) {
  const counts = Object.entries(corrections).map(
    ([name, times]) => `${words(name).toLowerCase()} ×${number(times)}`,
  );
  return counts.length > 0 ? `Corrected: ${counts.sort().join(", ")}.` : "";
}

/**
 * A log's times are on its own clock, so they are not moved to the reader's zone.
 * @param {Api.JobSummary} job
 */
export const startOf = (job) => moment(job.start_time, "UTC");

/**
 * @param {Api.JobSummary} job
 * @param {string} name
 * @returns {import("../widgets.js").Stat}
 */
const statOf = (job, name) => ({
  label: labelOf(name),
  value: number(shownValue(name, job[name])),
  unit: shownUnit(name).symbol,
});

/** @param {Api.JobSummary} job */
function expectedName(job) {
  return job.expected_energy_kwh ? "expected_energy_kwh" : "expected_fuel_l";
}

/** @param {Api.JobSummary} job */
function alertText(job) {
  const than = job.alert === "fuel_high" ? "more" : "less";
  if (job.expected_energy_kwh) {
    const limits = `${number(job.alert_below_kwh)} to ${number(job.alert_above_kwh)} kWh`;
    return `This job used far ${than} energy than expected: the alert limits are ${limits}.`;
  }
  const below = number(shownValue("alert_below_l", job.alert_below_l));
  const usual = `${below} to ${amountText("alert_above_l", job.alert_above_l)}`;
  return `This job burned far ${than} than expected: the alert limits are ${usual}.`;
}

/** @param {Api.JobSummary} job */
function figures(job) {
  const name = expectedName(job);
  const expected = job[name];
  /** @type {import("../widgets.js").Stat[]} */
  const all = [
    { label: "Time", value: duration(job.total_time_s), note: distance(job.traveled_distance_m) },
  ];
  if (job.fuel_l !== undefined) {
    const note = FUEL_SIGNALS.get(job.fuel_signal ?? "");
    all.push({ ...statOf(job, "fuel_l"), label: "Fuel burned", note });
  }
  if (expected) {
    const { value, range } = estimateText(shownEstimate(name, expected));
    const label = job.expected_energy_kwh ? "Energy expected" : "Fuel expected";
    all.push({ label, value, unit: shownUnit(name).symbol, note: range });
  }
  // A drive on the road is no field work at an efficiency of 0%.
  const applies = (/** @type {string} */ figure) =>
    figure !== "field_efficiency_pct" || job.working_time_s !== 0;
  const known = FIGURES.filter((figure) => job[figure] !== undefined && applies(figure));
  return stats([...all, ...known.map((figure) => statOf(job, figure))]);
}

/**
 * Its alert, figures and warnings.
 * @param {Api.JobSummary} job
 * @param {import("../dom.js").Child[]} whereToGivePower
 */
export function summaryParts(job, ...whereToGivePower) {
  const expected = job[expectedName(job)];
  const warnings = job.warnings ?? [];
  const lacksPower = (/** @type {Api.Problem} */ warning) =>
    job.rated_power_kw === undefined && concerns(warning, "rated_power_kw");
  return [
    job.alert && job.alert !== "fuel_lost" && notice("error", alertText(job)),
    figures(job),
    ...warnings
      .filter((one) => !lacksPower(one))
      .map((one) => notice(one.code === "fuel_lost" ? "error" : "warning", problemText(one))),
    warnings.some(lacksPower) && notice("", el("span", {}, GIVE_POWER, whereToGivePower)),
    hint(
      job.fuel_l === undefined &&
        job.energy_kwh === undefined &&
        "The log gives no figure for the fuel that was burned. ",
      expected &&
        job.model &&
        `The range is a ${expected.basis} 90% interval of ${refOf(job.model)}.`,
    ),
  ];
}

/** @param {Api.JobSummary} job */
export const summaryCard = (job) =>
  card(
    jobName(job),
    hint(job.start_time && `Began ${startOf(job)}, on the log's clock.`),
    summaryParts(job),
  );

/** @param {Api.JobSummary} job */
export function statesParts(job) {
  const states = STATES.filter((state) => job[`${state}_time_s`] !== undefined);
  const share = (/** @type {string} */ state) =>
    job.total_time_s
      ? `${Math.round((100 * Number(job[`${state}_time_s`])) / job.total_time_s)}%`
      : "";
  return [
    states.length > 0 &&
      table("Time and distance", states, [
        ["State", stateLabel],
        ["Time", (state) => duration(job[`${state}_time_s`]), "number"],
        ["Share", share, "number"],
        ["Distance", (state) => distance(job[`${state}_distance_m`]), "number"],
      ]),
    hint(
      job.turns !== undefined && `${count(job.turns, "turn")}. `,
      job.autonomous && `Driven autonomously for ${duration(job.autonomous.total_time_s)}. `,
      `${number(job.samples)} of ${count(job.records, "record")} used. `,
      correctionsText(job),
    ),
  ];
}
