// Level 1's numbers: the forces of `plow-force`, and those measured in the soil bin.

import { post, send } from "../../api.js";
import { everySetting, neighbors } from "../settings.js";
import { CONTROLS, SPEEDS_CM_S } from "./rules.js";

/** @typedef {import("../machine.js").Setting} Setting */
/** @typedef {import("./rounds.js").Run} Run */

/**
 * @param {readonly Setting[]} settings
 * @param {AbortSignal} signal
 */
async function predict(settings, signal) {
  const columns = [
    { name: "speed_cm_s", numbers: settings.map(({ gear }) => SPEEDS_CM_S[gear - 1]) },
    { name: "angle_deg", numbers: settings.map(({ angle }) => angle) },
    { name: "depth_cm", numbers: settings.map(({ depth }) => depth) },
  ];
  const reply = await post("/v1/predict/table", { model: "plow-force", columns }, signal);
  const { values, lows, highs } = reply.columns[0];
  return settings.map((setting, row) => ({
    setting,
    force: Math.round(values[row]),
    // A `table` model does not know that soil cannot push a plow forward.
    low: Math.max(0, Math.round(lows[row])),
    high: Math.round(highs[row]),
  }));
}

/** @param {AbortSignal} signal */
export function predictEverySetting(signal) {
  return predict(everySetting(CONTROLS), signal);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Run[]>}
 */
export async function measuredRuns(signal) {
  const text = await (await send("/examples/plow-soil-bin.csv", { signal })).text();
  const [, ...lines] = text.trim().split("\n");
  return lines.map((line) => {
    const [speed, angle, depth, force] = line.split(",").map(Number);
    return { setting: { gear: SPEEDS_CM_S.indexOf(speed) + 1, angle, depth }, force };
  });
}

/**
 * One call gives the force at a setting, and at each notch beside it.
 * @param {Setting} setting
 * @param {readonly Run[]} measured
 * @param {AbortSignal} signal
 * @returns {Promise<import("./rules.js").Reading>}
 */
export async function read(setting, measured, signal) {
  const beside = neighbors(CONTROLS, setting);
  const settings = [setting, ...beside.map((neighbor) => neighbor.setting)];
  const [{ force, low, high }, ...others] = await predict(settings, signal);
  const run = measured.find((run) =>
    CONTROLS.every(({ name }) => run.setting[name] === setting[name]),
  );
  const effects = beside.map(({ control, step }, index) => ({
    control,
    step,
    change: others[index].force - force,
  }));
  return { force, low, high, measured: run?.force ?? null, effects };
}
