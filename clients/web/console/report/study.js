// The report's tables: a study's standings, every metric, and the tests.
import { el } from "../dom.js";
import { count, number } from "../format.js";
import { badge, card, folded, hint, table } from "../widgets.js";
import { metricLabel, METRICS, SUMS } from "./metrics.js";

/** @typedef {{place: number, candidate: Api.Candidate, scores: Api.CandidateScores}} Entry */

/**
 * The candidates that were scored on a target, the best first.
 * @param {Api.Report} report
 * @param {string} target
 * @returns {Entry[]}
 */
export function entriesFor({ candidates = [] }, target) {
  return candidates.flatMap((candidate, i) => {
    const scores = candidate.targets?.find((one) => one.target === target);
    return scores ? { place: i + 1, candidate, scores } : [];
  });
}

/** @param {Entry[]} entries */
export function standingsCard(entries) {
  /** @type {(phase: "held_out" | "training", metric: string) => (entry: Entry) => string} */
  const metric =
    (phase, name) =>
    ({ scores }) =>
      number(scores[phase]?.values?.[name], 4);
  const named = (/** @type {Entry} */ { candidate, place }) =>
    el(
      "span",
      { title: candidate.learner },
      candidate.name,
      " ",
      place === 1 && badge("good", "Chosen"),
    );
  return card(
    "The study's candidates",
    table("Candidates", entries, [
      ["#", ({ place }) => place],
      ["Candidate", named],
      ["Held-out rows", ({ scores }) => number(scores.held_out?.rows ?? 0), "number"],
      ["Held-out RMSE", metric("held_out", "rmse"), "number"],
      ["Held-out R²", metric("held_out", "r2"), "number"],
      ["Training RMSE", metric("training", "rmse"), "number"],
      ["Rank score", ({ candidate }) => number(candidate.rank_score), "number"],
      ["95PPU (%)", ({ scores }) => number(scores.uncertainty?.ppu95_pct), "number"],
      ["Fit (s)", ({ candidate }) => number(candidate.fit_seconds, 2), "number"],
      ["Size (kB)", ({ candidate }) => number(Number(candidate.size_bytes ?? 0) / 1000), "number"],
    ]),
    hint(
      "The held-out error over all targets chooses. A training error far below it shows overfitting, which the rank score rewards.",
    ),
  );
}

/** @param {Api.CandidateScores} scores */
function metricsTable({ held_out, training }) {
  const known = Object.keys({ ...held_out?.values, ...held_out?.undefined });
  const names = new Set([...[...METRICS.keys()].filter((name) => known.includes(name)), ...known]);
  /** @type {(title: string, metrics?: Api.Metrics) => import("../widgets.js").Column<string>} */
  const column = (title, { rows, values } = {}) => [
    `${title} (${count(rows, "row")})`,
    (name) => [
      number(values?.[name], 4),
      SUMS.includes(name) && hint(`over ${count(rows, "row")}`),
    ],
    "number",
  ];
  return [
    table(
      "Metrics",
      [...names],
      [
        ["Metric", (name) => [metricLabel(name), hint(held_out?.undefined?.[name])]],
        column("Held out", held_out),
        column("Training", training),
      ],
    ),
    hint(
      "A training row counts once for each fold that learned from it. Compare the means, and not the sums.",
    ),
  ];
}

/** @param {Api.TargetReport} target */
function testsTable(target) {
  const tests = Object.entries({
    "Normality of the residuals": target.normality_of_residuals,
    "Normality of the measurements": target.normality_of_measured,
    "Normality of the predictions": target.normality_of_predicted,
    "Equal means (ANOVA)": target.anova,
  });
  return [
    table("Tests", tests, [
      ["Test", ([name]) => name],
      ["Statistic", ([, test]) => number(test?.statistic), "number"],
      ["p", ([, test]) => number(test?.p_value, 2), "number"],
    ]),
    hint("A p under 0.05 rejects normality (by Anderson-Darling), or equal means."),
  ];
}

/**
 * @param {Api.TargetReport} target
 * @param {Api.CandidateScores} scores
 */
export function metricsCard(target, scores) {
  return card(
    "More figures",
    folded("Every metric", () => metricsTable(scores)),
    folded("Statistical tests", () => testsTable(target)),
  );
}
