// What the prediction pages have in common: rows, their answers, and the calls between them.
import { post } from "../api.js";
import { problemText } from "../problems.js";

/**
 * @typedef {Map<string, any>} Row A request's row, with its `extra` among its other fields. A
 *   field that was mistyped holds a Typo, and such a row is never sent.
 *
 * @typedef {{ref: string, model: Api.Model}} Chosen A model, and the name by which it is asked for.
 *
 * @typedef {object} Answer
 * @property {Map<string, Api.Estimate>} estimates
 * @property {Api.Problem} [error]
 * @property {Api.Problem[]} warnings
 * @property {Record<string, any>} result As it came, for what is particular to a task.
 *
 * @typedef {{ids: string[], rows: Row[], changed: boolean[], answers: Answer[]}} Answered All of a
 *   page's rows. There are no answers if the last call failed.
 *
 * @typedef {object} Case One answered row.
 * @property {Api.Model} model
 * @property {Row} row
 * @property {Answer} answer
 * @property {(rows: Row[]) => Promise<Answer[]>} ask Predicts other rows with the same model.
 *
 * @typedef {import("../dom.js").Child} Child
 *
 * @typedef {object} Decision A search over the predictions of a task's models.
 * @property {string} task
 * @property {Api.ModelColumn[]} inputs Those that it has besides the model's.
 * @property {(model: Api.Model) => boolean} [canUse] If it cannot use all of the task's models.
 *
 * @typedef {object} Task
 * @property {string} name As in the API's paths.
 * @property {Decision} [decision]
 * @property {string} title
 * @property {string} lead
 * @property {string} files What may be dropped.
 * @property {{title: string, names: string[], folded?: boolean}[]} groups The row's own fields.
 * @property {string[]} [unshown] The task's other fields, which have no control.
 * @property {string[]} [kept] Settings that stay when a file without them is dropped.
 * @property {Record<string, import("../fields.js").Choice[]>} [choices]
 * @property {Record<string, (signal: AbortSignal) => object | Promise<object>>} examples
 * @property {(model: Api.Model) => object} [trainedExample] A row like those that the model was
 *   trained on, if the first example is not.
 * @property {(one: Case) => Child[]} summary
 * @property {(one: Case) => Child | Promise<Child>} [leadFigure] Stays right under the summary.
 * @property {(one: Case) => Child[] | Promise<Child[]>} details
 * @property {(answer: Answer, row: Row) => string} [verdict] For the table of a file's rows.
 * @property {string[]} [leading] The estimates that come first in that table.
 * @property {string[]} [plainResults] Those without an interval that go in a CSV file.
 * @property {(answer: Answer) => Answer[]} [lines] A row's lines in a CSV file, if it has several.
 * @property {(model: Api.Model, rows: Row[]) => object} [encode] If a request has no plain rows.
 * @property {(request: any) => Row[]} [decode]
 * @property {(reply: any) => Answer[]} [answers]
 */

/** @param {Task} task */
export const pathOf = ({ name, decision }) => (decision ? `/v1/${name}` : `/v1/predict/${name}`);

/** @param {Task} task */
export function ownFields(task) {
  return new Set(["id", ...task.groups.flatMap(({ names }) => names), ...(task.unshown ?? [])]);
}

/**
 * @param {Task} task
 * @param {Api.Model} model
 * @param {Row[]} rows
 */
function encodeRows(task, model, rows) {
  const own = ownFields(task);
  const encode = (/** @type {Row} */ row) => {
    const extra = [...row].filter(([name]) => !own.has(name));
    const fields = Object.fromEntries([...row].filter(([name]) => own.has(name)));
    return extra.length > 0 ? { ...fields, extra: Object.fromEntries(extra) } : fields;
  };
  return task.encode?.(model, rows) ?? { rows: rows.map(encode) };
}

/**
 * @param {Task} task
 * @param {Chosen} chosen
 * @param {Row[]} rows
 */
export function requestFor(task, { ref, model }, rows) {
  const partial = rows.length > 1 && { allow_partial: true };
  return { model: ref, ...partial, ...encodeRows(task, model, rows) };
}

/**
 * @param {Record<string, any>} message
 * @returns {Row}
 */
export function rowOf({ extra = {}, ...fields }) {
  const further = Object.entries(extra).map(([name, cell]) => [name, cell.number ?? cell.text]);
  return new Map([...Object.entries(fields), .../** @type {[string, any][]} */ (further)]);
}

/**
 * @param {Record<string, any>} result
 * @returns {Answer}
 */
export function answerOf(result) {
  const fields = [...Object.entries(result), ...Object.entries(result.extra ?? {})];
  const estimates = new Map(fields.filter(([, value]) => typeof value.basis === "string"));
  return { estimates, error: result.error, warnings: result.warnings ?? [], result };
}

/** @param {Answer[]} answers */
export const estimateNames = (answers) => [
  ...new Set(answers.flatMap(({ estimates }) => [...estimates.keys()])),
];

/**
 * A row's problem, with its day by date. What is missing is missing on every day.
 * @param {Api.Problem} problem
 * @param {Row | undefined} row
 */
export function rowProblemText(problem, row) {
  const { code, day } = problem;
  const dated = day !== undefined && code !== "missing_field";
  return problemText(problem, dated ? row?.get("days")?.[day]?.date : undefined);
}

/**
 * @param {Task} task
 * @param {object} request
 * @param {AbortSignal} signal
 * @returns {Promise<Answer[]>}
 */
export async function predict(task, request, signal) {
  const reply = await post(pathOf(task), request, signal);
  return task.answers?.(reply) ?? reply.results.map(answerOf);
}

/**
 * @param {Task} task
 * @param {URLSearchParams} query The model, and how to read the files.
 * @param {FormData} files
 * @param {AbortSignal} signal
 * @returns {Promise<{rows: Row[]} & Api.Conversion>}
 */
export async function convert(task, query, files, signal) {
  const reply = await post(`/v1/convert/${task.name}?${query}`, files, signal);
  const request = reply[task.name.replace("-", "_")];
  const rows = task.decode?.(request) ?? (request.rows ?? []).map(rowOf);
  if (rows.length === 0) throw new Error("The files have no rows.");
  return { rows, notes: reply.notes, warnings: reply.warnings, errors: reply.errors };
}

/**
 * Whether the model is a plain regression, which reads only the columns that it was trained on.
 * @param {Api.Model} model
 */
export const isPlain = (model) => model.task === "table" || /direct/.test(model.feature_set ?? "");

/**
 * The row's value, or else the one that was assumed for it.
 * @param {{row: Row, answer: Answer}} one
 * @param {string} name
 */
export const valueUsed = ({ row, answer }, name) => row.get(name) ?? answer.result.assumed?.[name];

/** @param {Api.ModelColumn} input */
export const isNumeric = (input) => Boolean(input.valid ?? input.trained);
