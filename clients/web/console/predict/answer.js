// The parts of an answer that every task shows.
import { el } from "../dom.js";
import { SETTING_LABELS } from "../files/flags.js";
import { estimateText, number, refOf } from "../format.js";
import { labelOf, lowerLabelOf } from "../quantities.js";
import {
  amountText,
  downloadColumn,
  shownEstimate,
  shownTitle,
  shownUnit,
  shownValue,
} from "../units.js";
import { bullets, buttonGroup, card, folded, hint, notice, stats, table } from "../widgets.js";
import { csvButton } from "./download.js";
import { answerOf, estimateNames, rowProblemText } from "./task.js";

/** @typedef {import("./task.js").Answer} Answer */

/** What most stations record, and only a direct model reads. */
export const SPARE_WEATHER = [
  "solar_mj_per_m2",
  "relative_humidity_pct",
  "wind_speed_m_per_s",
  "pressure_kpa",
];

/**
 * The answer in a sentence, above what qualifies it.
 * @param {string} headline
 * @param {import("../dom.js").Child[]} more
 */
export function lead(headline, ...more) {
  const lines = [el("p", { class: "headline" }, headline), el("p", { class: "muted" }, more)];
  return el("div", { class: "stack tight" }, lines);
}

/**
 * @param {string} name
 * @param {Api.Estimate} estimate
 * @returns {import("../widgets.js").Stat}
 */
export function estimateStat(name, estimate) {
  const { value, range } = estimateText(shownEstimate(name, estimate));
  return {
    label: labelOf(name),
    value,
    unit: shownUnit(name).symbol,
    note: estimate.basis === "measured" ? "as you gave it" : range,
  };
}

/**
 * @param {Answer} answer
 * @param {string[]} [first] The names that lead.
 */
export function estimateStats({ estimates }, first = []) {
  const names = [...new Set([...first, ...estimates.keys()])];
  return stats(
    names.flatMap((name) => {
      const estimate = estimates.get(name);
      return estimate ? estimateStat(name, estimate) : [];
    }),
  );
}

/** @param {Answer[]} answers */
function basisNote(answers) {
  const estimates = answers.flatMap((answer) => [...answer.estimates]);
  const having = (/** @type {string} */ basis) =>
    new Set(estimates.filter(([, one]) => one.basis === basis).map(([name]) => labelOf(name)));
  const [calibrated, nominal] = [having("calibrated"), having("nominal")];
  const doubt =
    "they rest on a standard's spread, on too few rows, or on inputs outside the training range.";
  if (calibrated.size === 0)
    return nominal.size > 0 && `Ranges are nominal 90% intervals: ${doubt}`;
  const but =
    nominal.size > 0 ? ` Some are only nominal (${[...nominal].join(", ")}): ${doubt}` : "";
  return `Ranges are 90% intervals, calibrated on held-out measurements.${but}`;
}

/**
 * Columns that the model has no use for share one line, so that they do not bury the rest.
 * @param {Api.Problem[]} warnings
 * @param {import("./task.js").Row} row
 * @param {Api.Model} [model]
 */
export function warningNotices(warnings, row, model) {
  const isHarmless = (/** @type {Api.Problem} */ { code, field = "" }) =>
    code === "unused_column" &&
    SPARE_WEATHER.includes(field) &&
    !model?.inputs?.some(({ name }) => name === field);
  const spare = new Set(warnings.filter(isHarmless).map(({ field = "" }) => lowerLabelOf(field)));
  return [
    ...warnings
      .filter((warning) => !isHarmless(warning))
      .map((warning) => notice("warning", rowProblemText(warning, row))),
    spare.size > 0 && hint(`In the files, and not used by this model: ${[...spare].join(", ")}.`),
  ];
}

/**
 * How to give a missing value to all of a file's rows at once.
 * @param {string} name
 */
export function everyRowHint(name) {
  const { name: column, symbol } = downloadColumn(name);
  return hint(
    `To give every row the same ${lowerLabelOf(name)}, write ${column}=VALUE${symbol && ` (in ${symbol})`} under “${SETTING_LABELS.set}”, and choose Read again.`,
  );
}

/**
 * What a reader must know before trusting the figures.
 * @param {import("./task.js").Task} task
 * @param {import("./task.js").Case} one
 */
export function caveats(task, { model, row, answer }) {
  const assumed = Object.entries(answer.result.assumed ?? {}).map(
    ([name, value]) =>
      `${lowerLabelOf(name)} ${typeof value === "number" ? amountText(name, value) : value}`,
  );
  const href = `#/models/${model.name}/${model.version}`;
  return [
    ...warningNotices(answer.warnings, row, model),
    el(
      "div",
      { class: "stack tight" },
      hint(
        basisNote(task.lines?.(answer) ?? [answer]),
        " Model ",
        el("a", { href }, refOf(model)),
        ".",
      ),
      assumed.length > 0 && hint(`Assumed: ${assumed.join(", ")}.`),
      model.limits && folded("Where not to trust this model", () => bullets(model.limits ?? [])),
    ),
  ];
}

const MOST_COLUMNS = 3;
const LEADING = ["draft_kn", "slip_pct", "fuel_l", "fuel_l_per_ha"];

/**
 * A file's rows, of which one is chosen to be looked at.
 * @param {import("./task.js").Task} task
 * @param {import("./task.js").Answered} answered
 * @param {number} chosen
 * @param {(row: number) => unknown} choose
 */
export function rowsCard(task, answered, chosen, choose) {
  const { ids, changed } = answered;
  const hasAnswers = answered.answers.length > 0;
  const answers = hasAnswers ? answered.answers : ids.map(() => answerOf({}));
  const all = estimateNames(answers);
  const names = [
    ...new Set([...(task.leading ?? LEADING).filter((name) => all.includes(name)), ...all]),
  ].slice(0, MOST_COLUMNS);
  const button = buttonGroup();
  const remark = (/** @type {Answer} */ answer, /** @type {number} */ row) =>
    answer.error
      ? el("span", { class: "field-error" }, rowProblemText(answer.error, answered.rows[row]))
      : [
          hasAnswers ? task.verdict?.(answer, answered.rows[row]) : "No answer yet",
          answer.warnings.length > 0 && "Has warnings",
          changed[row] && "Changed by you",
        ]
          .filter(Boolean)
          .join("; ");
  /** @type {import("../widgets.js").Column<Answer>[]} */
  const columns = names.map((name) => [
    shownTitle(name),
    (answer) => number(shownValue(name, answer.estimates.get(name)?.value)),
    "number",
  ]);
  const failed = answers.filter(({ error }) => error).length;
  const rows = table("Rows", answers, [
    ["Row", (_, row) => button(ids[row], row === chosen, () => choose(row))],
    ...columns,
    ["Remarks", remark],
  ]);
  rows.classList.add("short");
  return card(
    `${number(answers.length)} rows${failed > 0 ? `, ${number(failed)} with an error` : ""}`,
    rows,
    el(
      "div",
      { class: "row apart" },
      hint("Choose a row to see its ranges, or to change it."),
      hasAnswers && csvButton(task, answered),
    ),
  );
}
