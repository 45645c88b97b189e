// Two versions side by side.
import { get } from "../api.js";
import { el, errorNotice, fill } from "../dom.js";
import { Field, select } from "../fields.js";
import { number, refOf } from "../format.js";
import { latestOnly } from "../latest.js";
import { titleOf } from "../quantities.js";
import { metricLabel, SCORES } from "../report/metrics.js";
import { badge, card, hint, table } from "../widgets.js";

/** @typedef {{what: string, values: import("../dom.js").Child[]}} Line A value for each version. */

/**
 * Their errors on the same rows, which are known if one was trained while the other served.
 * @param {Api.Model[]} pair
 * @returns {Line[]}
 */
function onSameRows(pair) {
  const later = pair.findIndex((model, i) => model.compared_version === pair[1 - i].version);
  const comparisons = pair[later]?.evaluation?.comparisons ?? [];
  return comparisons
    .filter(({ rival, rows }) => rival === "serving" && rows)
    .map(({ target, metric, condition, rows, error = 0, rival_error = 0 }) => ({
      what: `${titleOf(target)}: ${metricLabel(metric)}, on ${number(rows)} rows (${condition})`,
      values: (later === 0 ? [error, rival_error] : [rival_error, error]).map((value) =>
        value < Math.max(error, rival_error) ? badge("good", number(value)) : number(value),
      ),
    }));
}

/**
 * @param {Api.Model[]} pair
 * @returns {Line[]}
 */
function ownScores(pair) {
  /** @type {Map<string, (string | undefined)[]>} */
  const lines = new Map([
    ["Learner", pair.map(({ learner }) => learner?.split(" ")[0])],
    ["Rows", pair.map(({ evaluation }) => number(evaluation?.rows))],
  ]);
  for (const [i, { evaluation }] of pair.entries()) {
    for (const { target, condition, rows, metrics = {} } of evaluation?.scores ?? []) {
      const add = (/** @type {string} */ label, /** @type {string} */ value) => {
        const what = `${titleOf(target)}: ${label}, given ${condition}`;
        lines.set(what, Object.assign(lines.get(what) ?? [], { [i]: value }));
      };
      add("Rows scored", number(rows));
      for (const metric of SCORES.filter((name) => name in metrics))
        add(metricLabel(metric), number(metrics[metric]));
    }
  }
  return [...lines].map(([what, values]) => ({ what, values }));
}

/** @param {Api.Model[]} pair */
function sideBySide(pair) {
  /** @type {import("../widgets.js").Column<Line>[]} */
  const columns = pair.map((model, i) => [
    `Version ${model.version}`,
    ({ values }) => values[i] ?? "–",
    "number",
  ]);
  /** @type {(title: string, lines: Line[]) => HTMLElement[]} */
  const part = (title, lines) => [
    el("h3", {}, title),
    table(title, lines, [["Measure", ({ what }) => what], ...columns]),
  ];
  const same = onSameRows(pair);
  return [
    ...(same.length > 0 ? part("On the same held-out rows", same) : []),
    ...part("Each on its own held-out rows", ownScores(pair)),
    hint("A lower error is better. Scores on different rows are only a rough guide."),
  ];
}

/**
 * @param {Api.Model[]} versions Two or more, the latest first.
 * @param {Api.Model | undefined} serving
 * @param {AbortSignal} leaving
 */
export function comparisonCard(versions, serving, leaving) {
  /** @type {import("../fields.js").Choice[]} */
  const choices = versions.map((model) => [refOf(model), `Version ${model.version}`]);
  const older = serving && serving !== versions[0] ? serving : versions[1];
  const fields = [
    new Field("This version", select(choices, refOf(older))),
    new Field("Against", select(choices)),
  ];
  const result = el("div", { class: "stack tight comparison" });
  const latest = latestOnly(leaving, (error) => fill(result, errorNotice(error, draw)));
  function draw() {
    latest(async (signal) => {
      fill(
        result,
        sideBySide(await Promise.all(fields.map(({ text }) => get(`/v1/models/${text}`, signal)))),
      );
    });
  }
  draw();
  return card(
    "Compare",
    el(
      "div",
      { class: "fields", onchange: draw },
      fields.map(({ element }) => element),
    ),
    result,
  );
}
