// How the best candidate fits its held-out rows.
import { band, chart, COLORS, dots, figure, INK, line, xyChart } from "../charts.js";
import { el } from "../dom.js";
import { count, number } from "../format.js";
import { labelOf, titleOf, unitOf } from "../quantities.js";
import { hint, table } from "../widgets.js";

/** @typedef {NonNullable<Api.TargetReport["points"]>} Points */

const GUIDE = { borderWidth: 1, borderDash: [5, 4] };

/**
 * In the place of a figure that the report has no numbers for.
 * @param {string} title
 * @param {string} why
 */
export function absent(title, why) {
  return el("div", { class: "card absent" }, el("h3", {}, title), hint(why));
}

/** @param {Points} points */
function pointsTable(points) {
  /** @type {import("../widgets.js").Column<Points[0]>[]} */
  const columns = [
    ["Measured", ({ measured }) => number(measured, 4), "number"],
    ["Predicted", ({ predicted }) => number(predicted, 4), "number"],
    ["Residual", ({ measured, predicted }) => number(predicted - measured), "number"],
  ];
  if (points.some(({ low }) => low !== undefined)) {
    columns.push([
      "Band",
      ({ low, high }) => (low === undefined ? number(low) : `${number(low)} to ${number(high)}`),
      "number",
    ]);
  }
  return table("Held-out rows", points, columns);
}

/**
 * @param {string} what
 * @param {string} target
 */
const axis = (what, target) => ({ title: what + (unitOf(target) && ` (${unitOf(target)})`) });

/** @param {number[]} values */
const ends = (values) => [Math.min(...values), Math.max(...values)];

/** @param {Api.TargetReport} report */
export function predictedAgainstMeasured({ target, points = [] }) {
  const title = "Predicted against measured";
  if (points.length === 0) return absent(title, "No held-out row was answered.");
  const perfect = ends(points.flatMap(({ measured, predicted }) => [measured, predicted])).map(
    (x) => ({ x, y: x }),
  );
  const datasets = [
    dots(
      "Held-out row",
      points.map(({ measured, predicted }) => ({ x: measured, y: predicted })),
      COLORS[0],
    ),
    line("", perfect, INK, GUIDE),
  ];
  const plot = xyChart({ x: axis("Measured", target), y: axis("Predicted", target), datasets });
  return figure(
    title,
    chart(`${title}: ${titleOf(target)}, on ${count(points.length, "held-out row")}.`, plot),
    {
      note: "Each dot is a row that the fit had not seen. A perfect model puts them all on the line.",
      numbers: () => pointsTable(points),
    },
  );
}

/** @param {Api.TargetReport} report */
export function residuals({ target, points = [] }) {
  const title = "Residuals";
  if (points.length === 0) return absent(title, "No held-out row was answered.");
  const data = points.map(({ measured, predicted }) => ({ x: predicted, y: predicted - measured }));
  const zero = ends(data.map(({ x }) => x)).map((x) => ({ x, y: 0 }));
  const datasets = [dots("Residual", data, COLORS[2]), line("", zero, INK, GUIDE)];
  const plot = xyChart({
    x: axis("Predicted", target),
    y: axis("Predicted − measured", target),
    datasets,
  });
  const [least, most] = ends(data.map(({ y }) => y));
  return figure(title, chart(`${title} run from ${number(least)} to ${number(most)}.`, plot), {
    note: "Above the line the model reads high. A slope or a funnel is a pattern that it missed.",
    numbers: () => pointsTable(points),
  });
}

/**
 * The service gives a curve only where it is that of one fit and of the report's only target.
 * @param {Api.TargetReport} target
 * @param {Api.Report} report
 */
export function learningCurve({ target }, { learning_curve: curve = [] }) {
  const title = "Learning curve";
  if (curve.length < 2)
    return absent(
      title,
      "There is none, as this model is not one fit that improves step by step. A table model of one result has a curve if you choose a neural network, a forest or boosted trees as its learner.",
    );
  const data = curve.map(({ fraction, loss }) => ({ x: 100 * fraction, y: loss }));
  const [least, most] = ends(data.map(({ y }) => y));
  const type = least > 0 && most > 100 * least ? "logarithmic" : "linear";
  const powersOfTen = (/** @type {number} */ value) =>
    /^1e/.test(value.toExponential()) ? number(value, 1) : null;
  const y = {
    title: "Training MSE ÷ variance",
    type,
    ...(type === "logarithmic" && { ticks: { callback: powersOfTen, maxTicksLimit: 7 } }),
  };
  // A fit that stops early still ends its curve at 100%, which would squeeze the rest to the left.
  const stop = data[data.length - 2].x;
  const x = {
    title: "Share of the fit's budget (%)",
    max: data.length > 2 && stop > 0 && stop < 50 ? stop : 100,
  };
  const description = `The training loss goes from ${number(curve[0].loss)} to ${number(curve.at(-1)?.loss)}.`;
  return figure(
    title,
    chart(description, xyChart({ x, y, datasets: [line("Loss", data, COLORS[0])] })),
    {
      note: `The mean squared error of ${labelOf(target)} on the training rows, divided by its variance, through the fit to all rows. Guessing the mean gives 1, and a perfect fit 0.${x.max < 100 ? " It stopped early." : ""}`,
      numbers: () =>
        table(title, data, [
          [x.title, (at) => number(at.x), "number"],
          [y.title, (at) => number(at.y), "number"],
        ]),
    },
  );
}

/**
 * @param {Api.TargetReport} report
 * @param {Api.CandidateScores} scores
 */
export function uncertaintyBand({ target, points = [] }, { uncertainty }) {
  const title = "Uncertainty band";
  const sorted = points
    .filter(({ low }) => low !== undefined)
    .sort((a, b) => a.predicted - b.predicted)
    .map((point, i) => ({ ...point, x: i + 1 }));
  if (!uncertainty || sorted.length === 0) {
    return absent(
      title,
      "This takes a study with monte_carlo_runs, which fits the best candidate again on fresh splits.",
    );
  }
  const datasets = [
    dots(
      "Measured",
      sorted.map(({ x, measured }) => ({ x, y: measured })),
      INK,
    ),
    line(
      "Predicted",
      sorted.map(({ x, predicted }) => ({ x, y: predicted })),
      COLORS[0],
    ),
    ...band("95% of the fits", sorted, COLORS[0]),
  ];
  const plot = xyChart({
    x: { title: "Rows, by rising prediction" },
    y: { title: titleOf(target) },
    datasets,
  });
  const facts = `Over ${count(uncertainty.runs, "fit")}, the band holds ${number(uncertainty.ppu95_pct)}% of the measurements (95PPU), with a d-factor of ${number(uncertainty.d_factor)}.`;
  return figure(title, chart(facts, plot), {
    note: `${facts} It leaves out the noise of a measurement, so it is no prediction interval.`,
    numbers: () => pointsTable(sorted),
  });
}
