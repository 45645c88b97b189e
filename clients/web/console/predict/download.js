// The answers as a CSV file, in the page's units.
import { csvDownload } from "../csv.js";
import { downloadColumn } from "../units.js";
import { estimateNames, rowProblemText } from "./task.js";

const PARTS = /** @type {const} */ (["value", "low", "high"]);

/** @param {Api.Problem[]} warnings */
const warningsCell = (warnings) =>
  warnings.map(({ code, field = "" }) => `${code}:${downloadColumn(field).name}`).join(" ");

/**
 * @param {import("./task.js").Task} task
 * @param {import("./task.js").Answered} answered
 */
function csvLines(task, { ids, rows, answers }) {
  const parts = answers.map((answer) => task.lines?.(answer) ?? [answer]);
  const columns = estimateNames(parts.flat()).map((key) => ({ key, ...downloadColumn(key) }));
  const plain = (task.plainResults ?? []).map((key) => ({ key, ...downloadColumn(key) }));
  const header = [
    "id",
    ...(task.lines ? ["date"] : []),
    ...plain.map(({ name }) => name),
    ...columns.flatMap(({ name }) => [name, `${name}_low`, `${name}_high`]),
    "result",
    "warnings",
  ];
  const lines = answers.flatMap((answer, row) =>
    parts[row].map(({ estimates, result }) => [
      ids[row],
      ...(task.lines ? [result.date] : []),
      ...plain.map(({ key, fromApi }) => {
        // A day has its site's results too.
        const value = result[key] ?? answer.result[key];
        return typeof value === "number" ? fromApi(value) : value?.toString();
      }),
      ...columns.flatMap(({ key, fromApi }) => {
        const one = estimates.get(key);
        return PARTS.map((part) => one && fromApi(one[part]));
      }),
      answer.error ? rowProblemText(answer.error, rows[row]) : task.verdict?.(answer, rows[row]),
      warningsCell(answer.warnings),
    ]),
  );
  return [header, ...lines];
}

/**
 * @param {import("./task.js").Task} task
 * @param {import("./task.js").Answered} answered
 */
export function csvButton(task, answered) {
  const button = csvDownload(`${task.name}.csv`, () => csvLines(task, answered));
  button.name = "download";
  return button;
}
