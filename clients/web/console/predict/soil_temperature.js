import { exampleFile } from "../api.js";
import { formOf } from "../files/inspect.js";
import { day } from "../format.js";
import { amountText } from "../units.js";
import { card, notice } from "../widgets.js";
import { estimateStats, lead, SPARE_WEATHER } from "./answer.js";
import { daysOf, DEPTHS, depthLabel, PLANTING_DEPTH, temperatureFigure } from "./days.js";
import { convert } from "./task.js";

/** @typedef {import("./task.js").Answer} Answer */
/** @typedef {import("./task.js").Case} Case */

/** @param {Answer} answer */
function verdict({ result }) {
  if (result.ready_status === "reached") return `Warm enough on ${day(result.ready_date)}`;
  if (result.ready_status === "not_yet") return "Not warm enough yet";
  return result.ready_status ? "Warm enough on every day searched" : "";
}

/** @param {Case} one */
function summary({ row, answer }) {
  const { ready_status, ready_date_earliest: earliest, ready_date_latest: latest } = answer.result;
  const span = latest
    ? `between ${day(earliest, false)} and ${day(latest, false)}`
    : earliest && `as early as ${day(earliest, false)}, or only after these days`;
  const rule = `For a mean of ${amountText("threshold_c", row.get("threshold_c"))} at ${depthLabel(PLANTING_DEPTH)}.`;
  return [
    ready_status
      ? lead(verdict(answer), rule, earliest && earliest !== latest && ` It could be ${span}.`)
      : !row.has("threshold_c") &&
        notice("", "Give a temperature to plant at, to get a planting date."),
  ];
}

/** @param {Case} one */
function details({ row, answer }) {
  const days = daysOf(answer);
  const last = days.findLast(({ estimates }) => estimates.size > 0);
  if (!last) return [notice("warning", "No day has an estimate.")];
  const { ready_status, ready_date, ready_date_earliest, ready_date_latest } = answer.result;
  const planting = {
    threshold: row.get("threshold_c"),
    date: ready_status === "reached" ? ready_date : undefined,
    earliest: ready_date_earliest,
    latest: ready_date_latest,
    verdict: verdict(answer),
  };
  const note =
    "If some of the days are a weather forecast, the interval leaves out the forecast's own error.";
  return [
    temperatureFigure(days, planting, note),
    card(`On ${day(last.result.date)}, the last day`, estimateStats(last)),
  ];
}

/** @param {AbortSignal} signal */
async function simulatedSpring(signal) {
  const file = await exampleFile("soil-temperature.csv", signal);
  const { rows } = await convert(soilTemperature, new URLSearchParams(), formOf([file]), signal);
  // The first two weeks warm the model up.
  return { ...Object.fromEntries(rows[0]), results_from: rows[0].get("days")[14].date };
}

/** @type {import("./task.js").Task} */
export const soilTemperature = {
  name: "soil-temperature",
  title: "Soil temperature",
  lead: "How warm is the soil at 5 to 100 cm, and when is it warm enough to plant?",
  files: "Daily weather: CSV, xlsx, a station's export or Open-Meteo's JSON",
  groups: [
    { title: "Site", names: ["latitude", "longitude", "surface"] },
    {
      title: "Planting date",
      names: [
        "threshold_c",
        "threshold_days",
        "hold_days",
        "search_from",
        "results_from",
        "forecast_from",
      ],
    },
  ],
  unshown: [
    ...[
      "days",
      "depths_cm",
      "date",
      "air_temp_min_c",
      "air_temp_max_c",
      "air_temp_mean_c",
      "precipitation_mm",
    ],
    ...SPARE_WEATHER,
    ...DEPTHS.map(({ name }) => name),
  ],
  choices: { surface: Object.entries({ bare: "Bare soil", grass: "Grass" }) },
  kept: ["threshold_c", "threshold_days"],
  examples: { "A simulated spring": simulatedSpring },
  lines: (answer) => (answer.result.days ? daysOf(answer) : [answer]),
  plainResults: ["ready_status", "ready_date", "ready_date_earliest", "ready_date_latest"],
  verdict,
  summary,
  details,
};
