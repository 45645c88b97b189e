// The page of PlanOperation.
import { words } from "../format.js";
import { estimateStat, lead } from "../predict/answer.js";
import { isPlain } from "../predict/task.js";
import { traction } from "../predict/traction.js";
import { labelOf } from "../quantities.js";
import { card, hint, stats } from "../widgets.js";
import { speedFigure } from "./plan_figure.js";
import { advice, reasons } from "./plan_words.js";

/** @typedef {import("../predict/task.js").Case} Case */

const PRESENT = ["speed_km_per_h", "tractor_mass_kg", "engine_speed_pct"];
const PRESSURES = ["front_tire_pressure_kpa", "rear_tire_pressure_kpa"];
const PRICES = ["fuel_price_per_l", "labor_price_per_h", "machine_price_per_h"];
const LIST_PRICES = [
  ...["tractor_list_price", "tractor_age_years", "tractor_hours_per_year"],
  ...["implement_list_price", "implement_age_years", "implement_hours_per_year", "interest_pct"],
];
const LIMITS = [
  ...["speed_min_km_per_h", "speed_max_km_per_h", "tractor_mass_min_kg", "tractor_mass_max_kg"],
  ...["slip_max_pct", "deadline_s"],
];
const RATINGS = [
  ...["front_tire_rated_load_kg", "front_tire_rated_pressure_kpa"],
  ...["rear_tire_rated_load_kg", "rear_tire_rated_pressure_kpa"],
];
const SUBSOIL = ["clay_pct", "bulk_density_g_per_cm3"];

const GROUPS = [
  { title: "The pass", names: ["implement", "width_m", "depth_cm", "tool_count", "row_count"] },
  { title: "Tractor", names: ["rated_power_kw", "drive"] },
  { title: "Your present setting", names: PRESENT },
  { title: "Aim and prices", names: ["objective", ...PRICES] },
  {
    title: "Field",
    names: ["soil_texture", "soil_condition", "cone_index_kpa", "area_ha", "slope_pct"],
  },
  { title: "Limits", folded: true, names: LIMITS },
  {
    title: "Tires",
    folded: true,
    names: ["front_tire", "rear_tire", "duals", ...PRESSURES, ...RATINGS],
  },
  { title: "List prices, in place of a machine price", folded: true, names: LIST_PRICES },
  { title: "Subsoil", folded: true, names: ["soil_wetness", ...SUBSOIL] },
];
const placed = new Set(GROUPS.flatMap(({ names }) => names));
const TRACTIONS_OTHER_GROUPS = traction.groups.map((group) => ({
  ...group,
  names: group.names.filter((name) => !placed.has(name)),
}));

const LEADING = ["cost_per_ha", "saving_pct", "fuel_l_per_ha", "hours_per_ha"];
const COST_PARTS = ["fuel", "lubricant", "labor", "machine"].map((part) => `${part}_cost_per_ha`);

const PLOWING = {
  implement: "moldboard_plow",
  width_m: 1.8,
  depth_cm: 20,
  soil_texture: "medium",
  soil_condition: "firm",
  area_ha: 12,
  drive: "mfwd",
  rated_power_kw: 135,
  tractor_mass_kg: 9800,
  speed_km_per_h: 7,
};

/**
 * @param {Case} one
 * @param {(name: string) => boolean} wanted
 */
const statsOf = ({ answer }, wanted) =>
  [...answer.estimates].filter(([name]) => wanted(name)).map((pair) => estimateStat(...pair));

/** @param {Case} one */
function details(one) {
  const { feasible, compaction_risk: risk } = /** @type {Api.Plan} */ (one.answer.result);
  if (!feasible) return [];
  const parts = statsOf(one, (name) => COST_PARTS.includes(name));
  const rest = statsOf(one, (name) => ![...LEADING, ...COST_PARTS].includes(name));
  if (risk) rest.push({ label: labelOf("compaction_risk"), value: words(risk), note: "nominal" });
  return [
    card("The cost by part", stats(parts), hint("In the currency of the prices.")),
    card("At the planned setting", stats(rest)),
  ];
}

/** @type {import("../predict/task.js").Task} */
export const plan = {
  name: "plan",
  decision: {
    task: "traction",
    // A direct model knows no fuel or limits.
    canUse: (model) => !isPlain(model),
    inputs: [
      { name: "objective" },
      { name: "soil_wetness" },
      ...[...PRICES, ...LIST_PRICES, ...LIMITS, ...RATINGS, ...SUBSOIL].map((name) => ({
        name,
        valid: { min: 0, max: Infinity },
      })),
    ],
  },
  title: "Plan a pass",
  lead: "At what speed, throttle, ballast and tire pressures does this pass take the least money, fuel or time?",
  files: traction.files,
  groups: [...GROUPS, ...TRACTIONS_OTHER_GROUPS],
  choices: {
    ...traction.choices,
    objective: Object.entries({ cost: "Least cost", fuel: "Least fuel", time: "Least time" }),
    soil_wetness: Object.entries({ wet: "Wet", moist: "Moist", dry: "Dry" }),
  },
  kept: ["objective"],
  examples: {
    Plowing: () => PLOWING,
    "Too wide": () => ({ ...PLOWING, width_m: 4.5, soil_texture: "fine" }),
  },
  leading: LEADING,
  plainResults: [
    ...["feasible", "binding_limit", ...PRESENT, "ballast_change_kg", ...PRESSURES],
    ...["near_best_speed_min_km_per_h", "near_best_speed_max_km_per_h", "saving_uncertain"],
    ...["compaction_risk", "max_width_m", "max_tool_count", "max_row_count"],
  ],
  verdict: (answer, row) => advice({ row, answer }),
  summary: (one) => [
    lead(advice(one), reasons(one)),
    one.answer.result.feasible &&
      stats(LEADING.flatMap((first) => statsOf(one, (name) => name === first))),
  ],
  leadFigure: (one) => one.answer.result.feasible && speedFigure(one),
  details,
};
