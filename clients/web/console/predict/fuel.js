import { el } from "../dom.js";
import { hint } from "../widgets.js";
import { estimateStats } from "./answer.js";
import { plainSweeps, sweep, sweepFigure } from "./sweep.js";
import { isPlain } from "./task.js";
import { TEXTURES } from "./textures.js";

/** @param {import("./sweep.js").Sweep} swept */
const isRead = ({ input, steps }) =>
  !steps[0].answer.warnings.some(({ code, field }) => code === "unused_input" && field === input);

/** @param {import("./task.js").Case} one */
async function details(one) {
  if (isPlain(one.model)) return plainSweeps(one);
  const planned = !one.row.has("total_time_s");
  const electric = one.answer.estimates.has("energy_kwh");
  const swept = await Promise.all([
    ...(planned ? [sweep(one, "speed_km_per_h", { min: 3, max: 15 })] : []),
    ...(electric ? [] : [sweep(one, "engine_load_pct", { min: 20, max: 95 })]),
  ]);
  return [
    el(
      "div",
      { class: "figures" },
      swept
        .filter(isRead)
        .map((along) => sweepFigure(one, along, electric ? "energy_kwh" : "fuel_l")),
    ),
    planned &&
      hint(
        "Each chart moves one input alone. In a field, more speed also means more load, which ",
        el("a", { href: "#/traction" }, "the traction model"),
        " allows for.",
      ),
  ];
}

/**
 * A job amid the model's own, where it has such.
 * @param {Api.Model} model
 */
function trainedExample({ inputs = [] }) {
  const input = (/** @type {string} */ name) => inputs.find((one) => one.name === name);
  const middle = (/** @type {string} */ name) => {
    const range = input(name)?.own;
    return range && (range.min + range.max) / 2;
  };
  const [operation] = input("operation")?.own_categories ?? [];
  return {
    ...(operation && { operation }),
    rated_power_kw: middle("rated_power_kw") ?? 140,
    engine_load_pct: 60,
    total_time_s: 7200,
    working_time_s: 72 * Math.round(middle("field_efficiency_pct") ?? 75),
  };
}

/** @type {import("./task.js").Task} */
export const fuel = {
  name: "fuel",
  title: "Fuel",
  lead: "How much fuel will this job take, or should it have taken?",
  files: "CSV or xlsx, with a row for each job",
  groups: [
    { title: "Machine", names: ["operation", "rated_power_kw", "engine_load_pct"] },
    {
      title: "A planned job",
      names: [
        "area_ha",
        "width_m",
        "speed_km_per_h",
        "field_efficiency_pct",
        "depth_cm",
        "soil_texture",
      ],
    },
    { title: "Or a finished job", names: ["total_time_s", "working_time_s", "engine_off_time_s"] },
    {
      title: "More settings",
      folded: true,
      names: [
        "machine_id",
        "engine_speed_pct",
        "engine_power_kw",
        "engine_torque_pct",
        "traveled_distance_m",
        "working_distance_m",
        "turning_distance_m",
      ],
    },
  ],
  choices: {
    operation: Object.entries({
      planting: "Planting",
      harvesting: "Harvesting",
      baling: "Baling",
      transport: "Transport",
      other: "Other",
    }),
    soil_texture: TEXTURES,
  },
  examples: {
    Planned: () => ({
      operation: "cultivating_deep",
      rated_power_kw: 160,
      engine_load_pct: 70,
      area_ha: 25,
      width_m: 4,
      speed_km_per_h: 9,
    }),
    Finished: () => ({
      operation: "plowing",
      rated_power_kw: 140,
      engine_load_pct: 78,
      area_ha: 5.6,
      total_time_s: 18000,
      working_time_s: 13500,
    }),
  },
  trainedExample,
  summary: ({ answer }) => [estimateStats(answer)],
  details,
};
