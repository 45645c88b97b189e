// States the service's problems from their parts, with the page's labels and units.
import { ApiError } from "./api.js";
import { withoutFlags } from "./files/flags.js";
import { labelOf, lowerLabelOf, unitOf } from "./quantities.js";
import { shownUnit, typedValue, withUnit } from "./units.js";

/** In Problem.text: a doubled brace, {} for the next amount, or {NAME}. */
const MARKS = /\{\{|\}\}|\{([^{}]*)\}/g;

/** As in "Is it in hours?", which the service asks of the number in the API's unit. */
const UNIT_GUESS = / Is it in [^?,"]*\?$/;

/** @param {Api.Amount} amount */
const amountOf = ({ quantity = "", value = 0 }) => withUnit(quantity, typedValue(quantity, value));

/**
 * @param {string} text
 * @param {Api.Amount[]} amounts
 */
function filledIn(text, amounts) {
  const left = amounts.map(amountOf);
  return text.replace(MARKS, (mark, /** @type {string | undefined} */ name) => {
    if (name === undefined) return mark[0];
    return name ? lowerLabelOf(name) : (left.shift() ?? "");
  });
}

/**
 * A very large reply leaves out the text of a problem that repeats, and then its message too.
 * @param {Api.Problem} problem
 * @param {string} [date] That of the problem's day.
 */
export function problemText({ code = "", field = "", message, text, amounts = [] }, date) {
  if (text === undefined)
    return message ? withoutFlags(message) : `${labelOf(field)}: ${code.replaceAll("_", " ")}`;
  const converted = shownUnit(field).symbol !== unitOf(field);
  const said = converted ? text.replace(UNIT_GUESS, " Check its unit.") : text;
  const subject = date ? `On ${date}, ${lowerLabelOf(field)}` : labelOf(field);
  return `${subject} ${withoutFlags(filledIn(said, amounts))}`.trim();
}

/**
 * Whether a problem is about a quantity, or names it.
 * @param {Api.Problem} problem
 * @param {string} name
 */
export const concerns = ({ field, text = "" }, name) =>
  field === name || [...text.matchAll(MARKS)].some((mark) => mark[1] === name);

/** @param {unknown} error */
export const problemOf = (error) => (error instanceof ApiError ? error.problem : undefined);

/** @param {unknown} error */
export function errorText(error) {
  const problem = problemOf(error);
  if (problem) return problemText(problem);
  return withoutFlags(error instanceof Error ? error.message : String(error));
}

/**
 * Shows an error beside the field that its problem names, and clears the others.
 * @param {Iterable<[string, import("./fields.js").AnyField]>} fields By their names in the request.
 * @param {unknown} [error] None, to clear them all.
 * @returns {boolean} Whether a field took it.
 */
export function placeError(fields, error) {
  const named = new Map(fields);
  // The field may be a part of one, as "spec.learner" is.
  const path = error instanceof ApiError ? (error.problem?.field ?? error.field) : undefined;
  const atFault = named.get(path?.split(".")[0] ?? "");
  for (const field of named.values()) field.setError(field === atFault ? errorText(error) : "");
  return atFault !== undefined;
}
