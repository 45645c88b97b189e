// The page of PredictOutlook.
import { exampleFile } from "../api.js";
import { band, chart, COLORS, figure, line, xyChart } from "../charts.js";
import { el } from "../dom.js";
import { formOf } from "../files/inspect.js";
import { day, number, words } from "../format.js";
import { lead } from "../predict/answer.js";
import {
  DATE_COLUMN,
  dateAxis,
  daysOf,
  estimateColumn,
  periodChart,
  plantingZones,
  series,
  temperatureFigure,
} from "../predict/days.js";
import { soilTemperature } from "../predict/soil_temperature.js";
import { convert, valueUsed } from "../predict/task.js";
import { TEXTURES } from "../predict/textures.js";
import { labelOf } from "../quantities.js";
import { shownTitle } from "../units.js";
import { table } from "../widgets.js";
import { reasons, verdict } from "./outlook_words.js";

/** @typedef {import("../predict/task.js").Answer} Answer */
/** @typedef {import("../predict/task.js").Case} Case */

/** Those of docs/reference/outlook.md. */
const CROPS = [
  ...["alfalfa", "barley", "canola", "chickpea", "corn", "dry_bean", "field_pea", "flax", "lentil"],
  ...["millet", "oats", "rye", "sorghum", "soybean", "spring_wheat", "sugar_beet", "sunflower"],
];
const CHANCES = [
  { name: "ready_probability", label: "Warm enough", color: COLORS[0] },
  { name: "workable_probability", label: "Fit to work", color: COLORS[2] },
];

/**
 * @param {Case} one
 * @returns {import("../predict/days.js").Planting}
 */
function plantingOf(one) {
  /** @type {Api.Outlook} */
  const outlook = one.answer.result;
  return {
    threshold: valueUsed(one, "threshold_c"),
    date: outlook.ready_date_p50,
    earliest: outlook.ready_date_p10,
    latest: outlook.ready_date_p90,
    verdict: verdict(one),
  };
}

/** @param {Case} one */
function chanceFigure(one) {
  const [days, planting] = [daysOf(one.answer), plantingOf(one)];
  const chances = CHANCES.filter(({ name }) => days.some(({ result }) => name in result));
  /** @type {import("../widgets.js").Column<Answer>[]} */
  const columns = chances.map(({ name, label }) => [
    `${label} (%)`,
    ({ result }) => number(Math.round(100 * result[name])),
    "number",
  ]);
  const y = {
    title: chances.length === 1 ? `${chances[0].label} (%)` : "Chance (%)",
    min: 0,
    max: 100,
  };
  const title = "Chances by day";
  const picture = periodChart(days, planting, (shown) => {
    const x = dateAxis(shown);
    const datasets = chances.map(({ name, label, color }) => {
      const data = shown.map(({ result }) => ({
        x: Date.parse(result.date),
        y: 100 * result[name],
      }));
      return line(label, data, color, { clip: 4 });
    });
    const plot = xyChart({ x, y, datasets, zones: plantingZones(planting, x) });
    return chart(`${title}. ${planting.verdict}.`, plot);
  });
  return figure(title, picture.element, {
    note: "Fit to work means thawed, free of snow and dry enough. It has not been checked against records of field work.",
    numbers: () => table(title, days, [DATE_COLUMN, ...columns]),
  });
}

/**
 * None if it is absent or zero throughout.
 * @param {Case} one
 * @param {string} name
 * @param {string} note
 */
function bandFigure(one, name, note) {
  const days = daysOf(one.answer);
  if (!series(days, name).some(({ high }) => high)) return undefined;
  const title = labelOf(name);
  const picture = periodChart(days, plantingOf(one), (shown) => {
    const points = series(shown, name);
    const values = points.map(({ x, value }) => ({ x, y: value ?? NaN }));
    const datasets = [
      line("Estimate", values, COLORS[2]),
      ...band("90% interval", points, COLORS[2]),
    ];
    const x = dateAxis(shown);
    const plot = xyChart({ x, y: { title: shownTitle(name), beginAtZero: true }, datasets });
    return chart(`${title}, from ${day(x.min)} to ${day(x.max)}.`, plot);
  });
  return figure(title, picture.element, {
    note,
    numbers: () => table(title, days, [DATE_COLUMN, estimateColumn(name)]),
  });
}

/** @param {Case} one */
function details(one) {
  const days = daysOf(one.answer);
  return [
    temperatureFigure(
      days,
      plantingOf(one),
      "The interval holds both the weather's spread and the model's error.",
    ),
    el(
      "div",
      { class: "figures" },
      bandFigure(one, "topsoil_water_pct", "In percent of field capacity."),
      bandFigure(one, "frost_depth_cm", "How deep the soil is frozen."),
    ),
  ];
}

/** @param {AbortSignal} signal */
async function simulatedYear(signal) {
  const file = await exampleFile("outlook.csv", signal);
  const { rows } = await convert(outlook, new URLSearchParams(), formOf([file]), signal);
  return Object.fromEntries(rows[0]);
}

/** @type {import("../predict/task.js").Task} */
export const outlook = {
  name: "outlook",
  decision: {
    task: soilTemperature.name,
    inputs: [{ name: "crop" }, { name: "outlook_until" }, { name: "soil_texture" }],
  },
  title: "Planting outlook",
  lead: "From the weather so far and any forecast, when will the soil be warm enough to plant, and fit to work?",
  files:
    "A year or more of daily weather, and any forecast: CSV, xlsx, a station's export or Open-Meteo's JSON",
  groups: [
    { title: "Crop and site", names: ["crop", "soil_texture", "latitude", "longitude", "surface"] },
    { title: "Days", names: ["outlook_until", "forecast_from", "results_from"] },
    {
      title: "A rule of your own",
      folded: true,
      names: ["threshold_c", "threshold_days", "hold_days", "search_from"],
    },
  ],
  unshown: [...(soilTemperature.unshown ?? []), "member"],
  choices: {
    ...soilTemperature.choices,
    crop: CROPS.map((name) => [name, words(name)]),
    soil_texture: TEXTURES,
  },
  kept: ["crop", "soil_texture"],
  examples: { "A simulated year": simulatedYear },
  lines: soilTemperature.lines,
  plainResults: [
    ...CHANCES.map(({ name }) => name),
    ...["ready_date_p10", "ready_date_p50", "ready_date_p90", "emergence_date", "workable_date"],
  ],
  verdict: (answer, row) => verdict({ row, answer }),
  summary: (one) => [lead(verdict(one), reasons(one))],
  leadFigure: chanceFigure,
  details,
};
