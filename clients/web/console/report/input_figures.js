// What the inputs mean to a model: which matter, and what noise in them costs.
import { chart, COLORS, figure, line, scale, xyChart } from "../charts.js";
import { el, fill } from "../dom.js";
import { Field, select } from "../fields.js";
import { count, number } from "../format.js";
import { labelOf, titleOf } from "../quantities.js";
import { hint, table } from "../widgets.js";
import { absent } from "./fit_figures.js";

const MOST_BARS = 10;
const METHODS = new Map([
  ["gamma", "Gamma test"],
  ["mrmr", "Minimum redundancy, maximum relevance"],
  ["ftest", "F-test"],
  ["rrelieff", "RReliefF"],
  ["cosine", "Cosine amplitude"],
]);

/** @param {string} text */
const shortened = (text, most = 22) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** @typedef {{title: string, axis: string, inputs: {name: string, score: number}[]}} Ranking */

/** @param {Ranking} ranking */
function bars({ title, axis, inputs }) {
  const shown = inputs.slice(0, MOST_BARS);
  const labels = shown.map(({ name }) => labelOf(name));
  const ticks = { autoSkip: false, callback: (/** @type {number} */ i) => shortened(labels[i]) };
  return chart(`${title}, in order: ${labels.join(", ")}.`, {
    type: "bar",
    data: {
      labels,
      datasets: [
        { data: shown.map(({ score }) => score), backgroundColor: COLORS[0], maxBarThickness: 22 },
      ],
    },
    options: {
      indexAxis: "y",
      scales: { x: scale({ title: axis }), y: { grid: { display: false }, ticks } },
      plugins: { legend: { display: false } },
    },
  });
}

/** @param {Api.TargetReport} report */
export function featureRanking({ target, sensitivities = [], rankings = [] }) {
  const title = "Feature ranking";
  const effects = sensitivities.map(({ input, mean_absolute_change }) => ({
    name: input,
    score: mean_absolute_change,
  }));
  /** @type {Ranking[]} */
  const all = [
    {
      title: "Effect on the model's answer",
      axis: `Change in ${shortened(titleOf(target))}`,
      inputs: effects,
    },
    ...rankings.map(({ method, inputs = [] }) => ({
      title: METHODS.get(method) ?? method,
      axis: "Score",
      inputs,
    })),
  ].filter(({ inputs }) => inputs.length > 0);
  if (all.length === 0)
    return absent(title, "The model has no numeric input that could be ranked.");
  const method = new Field(
    "Ranked by",
    select(all.map((ranking) => [ranking.title, ranking.title])),
  );
  const picture = el("div", { class: "low" }, bars(all[0]));
  method.control.addEventListener("change", () =>
    fill(picture, bars(all[method.control.selectedIndex])),
  );
  const names = [...new Set(all.flatMap(({ inputs }) => inputs.map(({ name }) => name)))];
  /** @type {import("../widgets.js").Column<string>[]} */
  const columns = all.map((ranking) => [
    ranking.title,
    (name) => number(ranking.inputs.find((one) => one.name === name)?.score),
    "number",
  ]);
  return figure(title, el("div", { class: "stack tight" }, method.element, picture), {
    note: "The effect is that of one standard deviation of an input. The other methods look at the rows alone.",
    numbers: () => table(title, names, [["Input", labelOf], ...columns]),
  });
}

/**
 * @param {string} target
 * @param {import("./study.js").Entry[]} entries
 */
export function noiseCurve(target, entries) {
  const title = "Noise curve";
  const noisy = entries.filter(({ scores }) => (scores.noise?.length ?? 0) > 1);
  if (noisy.length === 0) return absent(title, "The model has no numeric input to add noise to.");
  const datasets = noisy.slice(0, COLORS.length).map(({ candidate, scores, place }, i) => {
    const data = (scores.noise ?? []).map(({ level, rmse }) => ({ x: level, y: rmse ?? NaN }));
    return line(shortened(`${place}. ${candidate.name}`, 30), data, COLORS[i], { pointRadius: 3 });
  });
  const levels = noisy[0].scores.noise ?? [];
  const x = { title: "Noise, in each input's standard deviations" };
  const y = { title: `RMSE of ${shortened(titleOf(target))}`, beginAtZero: true };
  const description = `With noise on the inputs, the RMSE goes from ${number(levels[0].rmse)} to ${number(levels.at(-1)?.rmse)}.`;
  /** @type {import("../widgets.js").Column<typeof noisy[0]>[]} */
  const columns = levels.map(({ level }, i) => [
    `At ${level}`,
    ({ scores }) => [
      number(scores.noise?.[i]?.rmse),
      hint(`on ${count(scores.noise?.[i]?.rows, "row")}`),
    ],
    "number",
  ]);
  const which = noisy.length > COLORS.length ? `, for the best ${COLORS.length} candidates` : "";
  const fewer = levels.some(({ rows }) => rows !== levels[0].rows)
    ? " Rows that the noise made invalid are left out, so the points are on different rows."
    : "";
  return figure(title, chart(description, xyChart({ x, y, datasets })), {
    note: `How the held-out error grows as the inputs get less exact${which}.${fewer}`,
    numbers: () =>
      table(title, noisy, [["Candidate", ({ candidate }) => candidate.name], ...columns]),
  });
}
