// The tasks that a dataset can be for, and which of them a file's columns suggest.
import { inspect } from "../files/inspect.js";

/**
 * @typedef {object} TrainingTask
 * @property {string} label
 * @property {string[]} results The measured columns that it learns.
 * @property {boolean} [open] Whether columns outside its vocabulary can be inputs and results too.
 */

/** @type {Record<string, TrainingTask>} */
export const TASKS = {
  fuel: { label: "Fuel", results: ["fuel_l", "energy_kwh"] },
  traction: {
    label: "Traction",
    results: ["draft_kn", "slip_pct", "tractive_force_kn", "max_pull_kn"],
    open: true,
  },
  "soil-temperature": {
    label: "Soil temperature",
    results: [5, 10, 20, 50, 100].map((depth) => `soil_temp_${depth}cm_c`),
  },
  "soil-properties": {
    label: "Soil properties",
    results: [
      "soc_g_per_kg",
      "cec_cmol_per_kg",
      "bulk_density_g_per_cm3",
      "organic_matter_pct",
      "field_capacity_pct",
      "wilting_point_pct",
    ],
    open: true,
  },
  table: { label: "Any other columns", results: [], open: true },
};

/** With no result among them, fewer columns may match by chance, as a depth and a speed do. */
const LEAST_TELLING_COLUMNS = 3;

/**
 * The names that the files' columns will have in a dataset.
 * @param {Api.Conversion} inspection
 */
export function storedColumns({ columns = [] }) {
  const kept = columns.filter(
    ({ left_because, possible_units }) => !left_because || possible_units,
  );
  return [...new Set(kept.flatMap(({ quantity }) => quantity || []))];
}

/**
 * @param {string} task
 * @param {File[]} files
 * @param {AbortSignal} signal
 * @returns {Promise<Api.Conversion>} Empty if the token may upload, but not inspect.
 */
export async function inspectForTraining(task, files, signal) {
  const query = new URLSearchParams({ for_training: "true" });
  const inspection = await inspect(task, query, files, signal).catch(() => ({}));
  signal.throwIfAborted();
  return inspection;
}

/**
 * Prefers a task that finds something to learn, and then the one that knows the most columns.
 * @param {File[]} files
 * @param {AbortSignal} signal
 * @returns {Promise<string>} Empty if the columns could not be listed.
 */
export async function suggestedTask(files, signal) {
  let best = { task: "", learns: false, known: 0 };
  // One at a time, as each reading takes the service's memory.
  for (const [task, { results }] of Object.entries(TASKS)) {
    if (results.length === 0) continue;
    const inspection = await inspectForTraining(task, files, signal);
    const names = storedColumns(inspection);
    if (names.length > 0) best.task ||= "table";
    const known = names.filter((name) => name !== "id" && inspection.quantities?.includes(name));
    const learns = known.some((name) => results.includes(name));
    const fits = learns || known.length >= LEAST_TELLING_COLUMNS || 2 * known.length > names.length;
    const better = learns === best.learns ? known.length > best.known : learns;
    if (fits && better) best = { task, learns, known: known.length };
  }
  return best.task;
}
