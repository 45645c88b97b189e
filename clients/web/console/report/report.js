// A version's report, for the console and for the file that `furrow models report` writes. That
// file holds only this folder's modules and those above it, and can make no call.
import { el, fill, pageHeader } from "../dom.js";
import { Field, select } from "../fields.js";
import { count, moment, number, refOf, sentence } from "../format.js";
import { titleOf, unitOf } from "../quantities.js";
import { bullets, card, hint, notice, stats } from "../widgets.js";
import { aboutCards } from "./about.js";
import {
  learningCurve,
  predictedAgainstMeasured,
  residuals,
  uncertaintyBand,
} from "./fit_figures.js";
import { featureRanking, noiseCurve } from "./input_figures.js";
import { metricLabel } from "./metrics.js";
import { entriesFor, metricsCard, standingsCard } from "./study.js";
import { taylorDiagram } from "./taylor.js";

/**
 * @param {Api.Report} report
 * @param {Api.CandidateScores} scores
 */
function headline({ method }, { target, held_out, training }) {
  const figures = ["rmse", "mae", "mbe", "r2"].map((name) => ({
    label: metricLabel(name),
    value: number(held_out?.values?.[name]),
    unit: name === "r2" ? "" : unitOf(target),
    // An exact fit's errors are only rounding.
    note: `${number(training?.values?.[name]?.toFixed(10))} in training`,
  }));
  return card(
    titleOf(target),
    stats(figures),
    hint(`On ${count(held_out?.rows, "held-out row")}; ${method}.`),
  );
}

/**
 * @param {Api.Report} report
 * @param {Api.TargetReport} target
 */
function targetSection(report, target) {
  const entries = entriesFor(report, target.target);
  if (entries.length === 0)
    return [notice("warning", "No held-out row was answered, so there is nothing to draw.")];
  const { scores } = entries[0];
  const figures = [
    predictedAgainstMeasured(target),
    residuals(target),
    featureRanking(target),
    taylorDiagram(entries),
    noiseCurve(target.target, entries),
    uncertaintyBand(target, scores),
    learningCurve(target, report),
  ];
  const drawn = figures.filter((figure) => figure.localName === "figure");
  return [
    headline(report, scores),
    entries.length > 1 && standingsCard(entries),
    el(
      "div",
      { class: "figures" },
      drawn,
      el(
        "div",
        { class: "stack" },
        figures.filter((figure) => !drawn.includes(figure)),
        metricsCard(target, scores),
      ),
    ),
  ];
}

/** @param {Api.Report} report */
function measurements(report) {
  const { targets = [], candidates = [] } = report;
  const section = el(
    "div",
    { class: "stack" },
    targets.length > 0 && targetSection(report, targets[0]),
  );
  const choice = new Field(
    "Result",
    select(targets.map(({ target }) => [target, titleOf(target)])),
  );
  choice.control.addEventListener("change", () =>
    fill(section, targetSection(report, targets[choice.control.selectedIndex])),
  );
  const failures = candidates
    .filter(({ error }) => error)
    .map(({ name, error }) => `${name}: ${error}`);
  return [
    targets.length > 1 && choice.element,
    section,
    failures.length > 0 && card("Candidates that failed", bullets(failures)),
  ];
}

/**
 * @param {Api.Model} model
 * @param {Api.Report | HTMLElement} report Or what to show for the lack of one.
 */
export function reportPage(model, report) {
  const lacking = report instanceof HTMLElement;
  const made = model.create_time && ` · Made ${moment(model.create_time)}`;
  const parts = [
    pageHeader(refOf(model), model.description ?? `A ${model.task} model`, made),
    ...(model.evaluation?.warnings ?? []).map((warning) => notice("warning", sentence(warning))),
    ...(lacking ? [report] : measurements(report)),
    ...aboutCards(model, (!lacking && report.notes) || []),
  ];
  return parts.filter((part) => part !== false);
}
