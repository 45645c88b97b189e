// Says what an upload will store, and where, before it is sent.
import { el } from "../dom.js";
import { withoutFlags } from "../files/flags.js";
import { count, number, sentence } from "../format.js";
import { lowerLabelOf } from "../quantities.js";
import { bullets, hint, notice } from "../widgets.js";
import { storedColumns, TASKS } from "./tasks.js";

/**
 * @typedef {Api.Conversion & {sampled?: boolean}} Inspection
 * @typedef {{name: string, dataset?: Api.Dataset}} Destination With no `dataset`, it is new.
 */

const MOST_NAMED = 8;
/** The readers join these into one column. */
const DATE_PARTS = ["year", "month", "day", "day_of_year", "hour"];

/** @param {string[]} names */
function listed(names) {
  const more = names.length > MOST_NAMED ? ` and ${number(names.length - MOST_NAMED)} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

/**
 * @param {Inspection} inspection
 * @param {Api.Dataset} dataset
 */
function columnChanges(inspection, { name, columns = [] }) {
  const own = storedColumns(inspection);
  const added = own.filter((one) => !columns.includes(one) && !DATE_PARTS.includes(one));
  const lacking = own.length > 0 ? columns.filter((one) => !own.includes(one)) : [];
  const unlike = lacking.filter((one) => one !== "date");
  return [
    added.length > 0 && notice("warning", `These columns are new to ${name}: ${listed(added)}.`),
    unlike.length > 0 && notice("warning", `The files lack its columns ${listed(unlike)}.`),
  ];
}

/**
 * @param {Inspection} inspection
 * @param {string} task
 * @param {Destination} destination
 */
export function whereRowsGo(inspection, task, { name, dataset }) {
  const rows = inspection.rows && !inspection.sampled ? count(inspection.rows, "row") : "The rows";
  if (!dataset) return [el("p", {}, `${rows} will go into a new dataset, ${name}.`)];
  const has = `${dataset.name}, which already has ${count(dataset.rows, "row")}`;
  if (dataset.task !== task) {
    const other = TASKS[dataset.task]?.label ?? dataset.task;
    return [notice("error", `${rows} cannot go into ${has} for “${other}”. Choose another name.`)];
  }
  return [
    el("p", {}, `${rows} will be added to ${has}.`),
    hint(
      "A job or a day that the dataset already has is not stored again. Other rows are skipped only if the whole upload is a repeat.",
    ),
    ...columnChanges(inspection, dataset),
  ];
}

/**
 * @param {Inspection} inspection
 * @param {string} task
 */
export function whatWasRecognized(inspection, task) {
  const names = storedColumns(inspection);
  if (names.length === 0) return [];
  const { results, open } = TASKS[task];
  const found = results.filter((name) => names.includes(name));
  const unread = names.filter((name) => !inspection.quantities?.includes(name));
  const wanted = `No column was read as a result of this task (${results.map(lowerLabelOf).join(", ")}). If one is, choose its meaning under Columns.`;
  return [
    found.length > 0 && el("p", {}, `Measured results: ${found.map(lowerLabelOf).join(", ")}.`),
    found.length === 0 && results.length > 0 && notice("warning", wanted),
    found.length === 0 && open && hint("You can choose any column to predict in the next step."),
    !open && unread.length > 0 && hint(`Stored, but not inputs of this task: ${listed(unread)}.`),
    bullets((inspection.notes ?? []).map(withoutFlags).map(sentence)),
  ];
}
