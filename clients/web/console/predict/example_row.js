// An example, made into a row that a model can answer.
import { inputsFor } from "./row_form.js";
import { isPlain, ownFields, predict, requestFor } from "./task.js";

/** @typedef {import("./task.js").Row} Row */
/** @typedef {import("./task.js").Task} Task */

/** What an implement's draft may need besides its width. */
const COUNTS = ["tool_count", "row_count"];

/**
 * A round number near the middle of an input's training range, or else its first category.
 * @param {Api.ModelColumn} input
 */
function typicalOf({ name, trained, categories }) {
  if (!trained) return categories?.[0] ?? "";
  const middle = (trained.min + trained.max) / 2;
  if (COUNTS.includes(name)) return Math.round(middle);
  const rounded = [3, 4, 5, 6, 7, 8].map((digits) => Number(middle.toPrecision(digits)));
  return rounded.find((value) => value >= trained.min && value <= trained.max) ?? middle;
}

/**
 * @param {Api.ModelColumn} input
 * @param {any} value
 */
function isOutside({ trained, categories }, value) {
  if (trained) return value < trained.min || value > trained.max;
  return categories !== undefined && !categories.includes(value);
}

/**
 * The example without what the model does not read, and with a typical value for each input that
 * only the model has.
 * @param {Task} task
 * @param {Api.Model} model
 * @param {Row} example
 * @returns {Row}
 */
function rowFor(task, model, example) {
  const own = ownFields(task);
  const inputs = inputsFor(task, model);
  const read = new Set(["id", ...inputs.map(({ name }) => name), ...(task.unshown ?? [])]);
  const row = new Map([...example].filter(([name]) => read.has(name)));
  for (const input of inputs) {
    const { name, trained, categories } = input;
    const needed = !own.has(name) || (isPlain(model) && (trained ?? categories));
    if (needed && !row.has(name)) row.set(name, typicalOf(input));
  }
  return row;
}

/**
 * Gives a typical value to each input that lies outside what the model was trained on.
 * @param {Row} row
 * @param {Api.ModelColumn[]} inputs
 */
function moveIntoRange(row, inputs) {
  for (const input of inputs) {
    const { name, trained } = input;
    const wanted = row.has(name)
      ? isOutside(input, row.get(name))
      : COUNTS.includes(name) && trained;
    // The example's weather has the seasons of the north.
    const otherSeasons = name === "latitude" && row.has("days") && Number(typicalOf(input)) < 0;
    if (wanted && !otherSeasons) row.set(name, typicalOf(input));
  }
}

/** @param {string} code */
const isOf = (code) => (/** @type {Api.Problem} */ problem) => problem.code === code;

/**
 * @param {Task} task
 * @param {import("./task.js").Chosen} chosen
 * @param {Row} row
 * @param {AbortSignal} signal
 */
async function warningsOf(task, chosen, row, signal) {
  const request = { ...requestFor(task, chosen, [row]), allow_partial: true };
  return (await predict(task, request, signal))[0].warnings;
}

/**
 * Gives a typical value to each of the task's inputs that the model's answer asks for.
 * @param {Task} task
 * @param {import("./task.js").Chosen} chosen
 * @param {Row} row
 * @param {AbortSignal} signal
 */
async function addMissing(task, chosen, row, signal) {
  if (row.has("days")) return;
  const missing = (await warningsOf(task, chosen, row, signal)).find(isOf("missing_input"));
  const input = inputsFor(task, chosen.model).find(({ name }) => name === missing?.field);
  if (!input || row.has(input.name)) return;
  row.set(input.name, typicalOf(input));
  await addMissing(task, chosen, row, signal);
}

/**
 * Only a trained model's answer tells which of its task's inputs it reads.
 * @param {Task} task
 * @param {import("./task.js").Chosen} chosen
 * @param {{example: Row, inRange: boolean}} wanted
 * @param {AbortSignal} signal
 */
export async function exampleRow(task, chosen, { example, inRange }, signal) {
  const row = rowFor(task, chosen.model, example);
  if (inRange) moveIntoRange(row, inputsFor(task, chosen.model));
  if (inRange) await addMissing(task, chosen, row, signal);
  if (!(inRange || isPlain(chosen.model)) || !task.choices) return row;
  const unused = (await warningsOf(task, chosen, row, signal)).filter(isOf("unused_input"));
  for (const { field = "" } of unused) row.delete(field);
  return row;
}
