// A site's results by day, as soil temperature and the outlook draw them.
import { band, chart, COLORS, dots, figure, INK, line, xyChart } from "../charts.js";
import { el, fill } from "../dom.js";
import { day, estimateText } from "../format.js";
import { isUs, shownEstimate, shownTitle, shownUnit, shownValue, withUnit } from "../units.js";
import { buttonGroup, hint, table } from "../widgets.js";
import { answerOf } from "./task.js";

/**
 * @typedef {import("./task.js").Answer} Answer
 *
 * @typedef {object} Planting What is marked on a chart.
 * @property {number} [threshold] In °C.
 * @property {string} [date]
 * @property {string} [earliest]
 * @property {string} [latest] None if it is after the last day.
 * @property {string} verdict
 */

export const DEPTHS = [5, 10, 20, 50, 100].map((cm, i) => ({
  cm,
  name: `soil_temp_${cm}cm_c`,
  color: COLORS[[1, 0, 2, 3, 4][i]],
}));
export const PLANTING_DEPTH = DEPTHS[1];
const DAY_MS = 86_400_000;
const YEAR_DAYS = 366;
const SEASON_MARGIN_DAYS = 60;

/**
 * The depths are named in centimeters in either system of units.
 * @param {typeof DEPTHS[0]} depth
 */
export function depthLabel({ cm }) {
  const inches = withUnit("depth_cm", Math.round(shownValue("depth_cm", cm)));
  return isUs() ? `${cm} cm (${inches})` : `${cm} cm`;
}

/** @type {(answer: Answer) => Answer[]} */
export const daysOf = (answer) => (answer.result.days ?? []).map(answerOf);

/**
 * A point for each day, and a gap for each run of days that the weather skips.
 * @param {Answer[]} days
 * @param {string} name
 * @returns {({x: number} & Partial<Api.Estimate>)[]}
 */
export function series(days, name) {
  return days.flatMap(({ result, estimates }, i) => {
    const x = Date.parse(result.date);
    const skipped = i > 0 && x - Date.parse(days[i - 1].result.date) > DAY_MS;
    const estimate = estimates.get(name);
    return [
      ...(skipped ? [{ x: x - DAY_MS }] : []),
      { x, ...(estimate && shownEstimate(name, estimate)) },
    ];
  });
}

/**
 * The days around the planting date's range, or else the last year's.
 * @param {Answer[]} days
 * @param {Planting} planting
 */
function seasonOf(days, { date, earliest = date, latest }) {
  const last = Date.parse(days[days.length - 1].result.date);
  const margin = SEASON_MARGIN_DAYS * DAY_MS;
  const between = (/** @type {number} */ from, /** @type {number} */ to) =>
    days.filter(({ result }) => Date.parse(result.date) >= from && Date.parse(result.date) <= to);
  const season = earliest
    ? between(Date.parse(earliest) - margin, (latest ? Date.parse(latest) : last) + margin)
    : [];
  if (season.length > 0) return { label: "Planting season", days: season };
  return { label: "Last year", days: between(last - YEAR_DAYS * DAY_MS, last) };
}

/**
 * A chart by day. Over years the planting date's range would be a hairline, so the chart then
 * opens on its season, with a choice of all the days.
 * @param {Answer[]} days
 * @param {Planting} planting
 * @param {(days: Answer[]) => Element} chartOf
 */
export function periodChart(days, planting, chartOf) {
  const { min, max } = dateAxis(days);
  const season = max - min > YEAR_DAYS * DAY_MS ? seasonOf(days, planting) : undefined;
  let shown = season?.days ?? days;
  const picture = el("div");
  const draw = (period = shown) => fill(picture, chartOf((shown = period)));
  const button = buttonGroup();
  const choice =
    season &&
    el(
      "div",
      { class: "row", role: "group", "aria-label": "Days to draw" },
      hint("Show"),
      button(season.label, true, () => draw(season.days)),
      button("All days", false, () => draw(days)),
    );
  draw();
  return { element: el("div", { class: "stack tight" }, choice, picture), redraw: () => draw() };
}

/** @param {Answer[]} days */
export function dateAxis(days) {
  const [min, max] = [days[0], days[days.length - 1]].map(({ result }) => Date.parse(result.date));
  const format = (/** @type {number} */ time) => day(time, max - min > 300 * DAY_MS);
  // Ticks a whole number of days apart, or their labels would not be the days at which they stand.
  const stepSize = DAY_MS * Math.ceil((max - min + 1) / DAY_MS / 8);
  const afterBuildTicks = (/** @type {import("chart.js").Scale} */ axis) => {
    axis.ticks = Array.from({ length: Math.floor((max - min) / stepSize) + 1 }, (_, i) => ({
      value: min + i * stepSize,
    }));
  };
  const [first, last] = [min, max].map((time) => new Date(time).getUTCFullYear());
  const title = `Date (${first === last ? first : `${first} to ${last}`})`;
  return { title, format, min, max, afterBuildTicks };
}

/**
 * @param {Planting} planting
 * @param {{min: number, max: number}} axis
 * @returns {import("../charts.js").Zone[]}
 */
export function plantingZones({ earliest, latest }, { min, max }) {
  if (!earliest) return [];
  const [from, to] = [Date.parse(earliest), latest ? Date.parse(latest) : max];
  if (to <= Math.max(min, from)) return [];
  return [{ from, to, label: "Range of the planting date", color: "#7d4e00" }];
}

/**
 * The threshold, and the planting date on it.
 * @param {Planting} planting
 * @param {{min: number, max: number}} axis
 */
function plantingMarks({ threshold, date }, { min, max }) {
  if (threshold === undefined) return [];
  const y = shownValue("threshold_c", threshold);
  const ends = [min, max].map((x) => ({ x, y }));
  const marks = [line("", ends, INK, { borderWidth: 1, borderDash: [5, 4] })];
  const x = Date.parse(date ?? "");
  if (x >= min) marks.push({ ...dots("Planting date", [{ x, y }], INK), pointRadius: 6 });
  return marks;
}

/**
 * @param {Answer[]} days
 * @param {Planting} planting
 * @param {typeof DEPTHS} depths
 * @param {typeof DEPTHS[0]} banded
 */
function temperatureChart(days, planting, depths, banded) {
  const x = dateAxis(days);
  const datasets = depths.map((depth) => {
    const { name, color } = depth;
    const data = series(days, name).map(({ x, value }) => ({ x, y: value ?? NaN }));
    return line(depthLabel(depth), data, color, { borderWidth: name === banded.name ? 2.5 : 1 });
  });
  datasets.push(
    ...band(`90% interval at ${depthLabel(banded)}`, series(days, banded.name), banded.color),
    ...plantingMarks(planting, x),
  );
  const y = { title: `Daily mean (${shownUnit(banded.name).symbol})` };
  const picture = chart(
    `Soil temperature by depth, from ${day(x.min)} to ${day(x.max)}. ${planting.verdict}`,
    xyChart({ x, y, datasets, zones: plantingZones(planting, x) }),
  );
  picture.classList.add("tall");
  return picture;
}

/** @type {import("../widgets.js").Column<Answer>} */
export const DATE_COLUMN = ["Date", ({ result }) => result.date, "number"];

/**
 * @param {string} name
 * @returns {import("../widgets.js").Column<Answer>}
 */
export function estimateColumn(name) {
  const cell = (/** @type {Answer} */ { estimates }) => {
    const at = estimates.get(name);
    const text = at && estimateText(shownEstimate(name, at));
    return text && `${text.value} (${text.range})`;
  };
  return [shownTitle(name), cell, "number"];
}

/**
 * Every depth by day, with the interval of the one that the user chooses.
 * @param {Answer[]} days
 * @param {Planting} planting
 * @param {string} note
 */
export function temperatureFigure(days, planting, note) {
  const depths = DEPTHS.filter(({ name }) => days.some(({ estimates }) => estimates.has(name)));
  if (depths.length === 0) return undefined;
  let banded = depths.includes(PLANTING_DEPTH) ? PLANTING_DEPTH : depths[0];
  const picture = periodChart(days, planting, (shown) =>
    temperatureChart(shown, planting, depths, banded),
  );
  const draw = (/** @type {typeof DEPTHS[0]} */ depth) => {
    banded = depth;
    picture.redraw();
  };
  const button = buttonGroup();
  const choice = el(
    "div",
    { class: "row", role: "group", "aria-label": "Depth of the interval" },
    hint("Interval at"),
    depths.map((depth) => button(depthLabel(depth), depth === banded, () => draw(depth))),
  );
  const title = "Soil temperature by depth";
  const columns = [DATE_COLUMN, ...depths.map(({ name }) => estimateColumn(name))];
  return figure(title, el("div", { class: "stack tight" }, choice, picture.element), {
    note,
    numbers: () => table(title, days, columns),
  });
}
