// Jobs as the lines of a CSV file, in the page's units.
import { downloadColumn } from "../units.js";
import { logWarnings } from "./job_columns.js";

const TEXTS = /** @type {const} */ (["job_id", "machine_id", "operation"]);
const AMOUNTS = `rated_power_kw total_time_s working_time_s turning_time_s traveling_time_s
  idle_time_s engine_off_time_s gap_time_s traveled_distance_m working_distance_m
  turning_distance_m traveling_distance_m turns area_ha field_efficiency_pct engine_load_pct
  engine_torque_pct engine_power_kw draft_kn slip_pct fuel_l fuel_l_per_ha idle_fuel_l fuel_lost_l
  co2_kg energy_kwh idle_energy_kwh battery_used_pct`.split(/\s+/);
const ESTIMATES = /** @type {const} */ (["expected_fuel_l", "expected_energy_kwh"]);
const CODES = /** @type {const} */ (["work_state", "fuel_signal", "alert", "sensor_fault"]);

/** @typedef {import("../csv.js").Cell} Cell */

/**
 * @param {string} key A quantity.
 * @param {number | undefined} value In the API's unit.
 * @returns {[string, Cell]} The column's name, and the cell.
 */
export function amountCell(key, value, suffix = "") {
  const { name, fromApi } = downloadColumn(key);
  return [name + suffix, value === undefined ? undefined : fromApi(value)];
}

/**
 * @param {Api.JobSummary} job
 * @param {(time: string) => string} timeText
 * @returns {[string, Cell][]} Each cell under its column's name.
 */
export function jobCells(job, timeText) {
  /** @type {(key: (typeof TEXTS | typeof CODES)[number]) => [string, Cell]} */
  const textCell = (key) => [key, job[key]];
  const corrections = Object.entries(job.corrections ?? {}).map((entry) => entry.join("="));
  return [
    ...TEXTS.map(textCell),
    ["start_time", job.start_time && timeText(job.start_time)],
    ["end_time", job.end_time && timeText(job.end_time)],
    ...AMOUNTS.map((key) => amountCell(key, job[key])),
    ...ESTIMATES.flatMap((key) => [
      amountCell(key, job[key]?.value),
      amountCell(key, job[key]?.low, "_low"),
      amountCell(key, job[key]?.high, "_high"),
    ]),
    ...CODES.map(textCell),
    ["corrections", corrections.sort().join(" ")],
    ["warnings", logWarnings(job).join(" ")],
  ];
}

/**
 * @param {[string, Cell][][]} rows One at least.
 * @returns {Cell[][]} With the header.
 */
export const linesWithHeader = (rows) => [
  rows[0].map(([name]) => name),
  ...rows.map((cells) => cells.map(([, cell]) => cell)),
];
