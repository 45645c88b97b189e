// Level 2 as the board shows it.

import { el } from "../../dom.js";
import { within } from "../machine.js";
import { gauge, goal, table } from "../parts.js";
import { feedback } from "./feedback.js";
import { CONTROLS, MEAN_DEPTH_CM, POWER_KW, RIG, STRIP_HA, stripMinutes } from "./fields.js";
import { read } from "./model.js";
import * as rules from "./rules.js";

/** @typedef {import("./rules.js").Game} Game */
/** @typedef {import("./rules.js").Reading} Reading */
/** @typedef {import("../machine.js").State<Game, Reading>} State */
/** @typedef {import("../machine.js").Setting} Setting */

const SOURCE =
  `The ${POWER_KW} kW tractor and its fields are made up. Draft, slip and fuel come live from ` +
  "the model traction, which rests on standard equations; real slip can be half or twice " +
  "as high.";
const WET_KPA = 450;

/** @param {Game} game */
function fieldGoal(game) {
  const { name, story, strips, limitMinutes } = game.field;
  const task = `Plow its ${strips.length * STRIP_HA} ha on the least fuel.`;
  const best = game.bestLiters === undefined ? "" : `your best ${game.bestLiters.toFixed(1)}`;
  return goal(name, `${story} ${task}`, [
    ["Fuel, L", rules.fuelLiters(game).toFixed(1), best],
    ["Minutes left", Math.max(0, rules.minutesLeft(game)), `of ${limitMinutes}`],
    ["Strips done", rules.plowed(game).length, `of ${strips.length}`],
  ]);
}

/** @param {Game} game */
function gauges(game) {
  const done = rules.plowed(game).length;
  const strips = game.field.strips.map(({ name, coneIndexKpa, slopePct }, strip) =>
    el(
      "li",
      { class: strip < done && "done", "aria-current": strip === done && "step" },
      el("b", {}, name),
      el("span", {}, `${coneIndexKpa} kPa`),
      slopePct > 0 && el("span", {}, `${slopePct}% up`),
    ),
  );
  const pull = game.passes.at(-1)?.pull;
  return [
    el("ol", { "aria-label": "Strips, with the soil's firmness as its cone index" }, strips),
    gauge([el("b", {}, "Slip, %")], {
      max: 30,
      step: 10,
      zone: [rules.BOG_SLIP_PCT, 30],
      tone: "error",
      estimate: pull?.slip_pct,
    }),
    gauge([el("b", {}, "Engine load, %")], {
      max: 125,
      step: 25,
      zone: [100, 125],
      tone: "error",
      estimate: pull?.engine_load_pct,
    }),
  ];
}

/** @param {Setting} setting */
function rigInWords({ bottoms, ballast, duals }) {
  const weight = ballast ? `${ballast} kg of ballast` : "no ballast";
  return `${bottoms} bottoms, ${weight} and ${duals ? "duals" : "single tires"}`;
}

/** @param {Game} game */
function history(game) {
  const brief = (/** @type {Setting} */ { speed, depth }) => `${speed} km/h · ${depth} cm`;
  const rows = rules
    .plowed(game)
    .map(({ strip, setting, pull }) => [
      strip + 1,
      brief(setting),
      (rules.deciliters(pull) / 10).toFixed(1),
    ]);
  return [
    el("h2", {}, "Plowed so far"),
    rows.length > 0 && table(["#", "Setting", "Fuel, L"], rows),
    el("p", { class: "muted small" }, `Your rig: ${rigInWords(game.setting)}.`),
  ];
}

/** @param {State} state */
function cab(state) {
  const { game } = state;
  const done = rules.plowed(game);
  const left = game.field.strips.length - done.length;
  const minutes = stripMinutes(game.setting);
  const rest = left > 1 ? `, so ${left} take ${left * minutes}` : "";
  const pace = `At ${game.setting.speed} km/h a strip takes ${minutes} min${rest}.`;
  const owed = done.reduce((sum, pass) => sum + MEAN_DEPTH_CM - pass.setting.depth, 0);
  const depth = owed > 0 ? `You owe ${owed} cm of depth.` : `${-owed} cm of depth is banked.`;
  return {
    setting: game.setting,
    shown: within(state, "off") && game.passes.length === 0 ? RIG : CONTROLS,
    hint: within(state, "over") ? "" : `${pace} ${owed === 0 ? "" : depth}`,
  };
}

/** @param {State} state */
function look(state) {
  const { game } = state;
  const looksBack = within(state, "running.feedback") || within(state, "over");
  const strip = looksBack ? game.passes[game.passes.length - 1].strip : rules.plowed(game).length;
  const { texture, coneIndexKpa, slopePct } = game.field.strips[strip];
  return {
    place: within(state, "off") ? -1 : strip,
    depthCm: game.setting.depth,
    pixelsPerCm: 1.5,
    bottoms: game.setting.bottoms,
    weights: RIG[1].values.indexOf(game.setting.ballast),
    duals: game.setting.duals === 1,
    texture,
    wet: coneIndexKpa <= WET_KPA,
    slopePct,
    bogged: rules.result(game) === "bogged",
  };
}

/** @param {State} state */
function drive({ game, trial, reading }) {
  const { pull } = /** @type {Reading} */ (reading);
  const outcome = rules.outcome(pull);
  const speeds = CONTROLS[0].values;
  return {
    pace: speeds.indexOf(game.setting.speed) / (speeds.length - 1),
    share: trial || outcome !== "pulled" ? 0.25 : 1,
    slip: outcome === "bogged" ? 0.85 : (pull.slip_pct?.value ?? 0) / 100,
  };
}

/**
 * @param {import("./fields.js").Field} field
 * @returns {import("../board.js").Level<Game, Reading>}
 */
export function fieldLevel(field) {
  return {
    rules: rules.RULES,
    game: rules.newGame(field),
    controls: [...RIG, ...CONTROLS],
    hasTrials: true,
    again: rules.again,
    ask: read,
    cab,
    look,
    drive,
    goal: fieldGoal,
    gauges,
    feedback,
    history,
    source: SOURCE,
  };
}
