import { el, svg } from "../dom.js";
import { number, words } from "../format.js";
import { labelOf } from "../quantities.js";
import { amountText, shownValue } from "../units.js";
import { badge, card, entries, hint, stats } from "../widgets.js";
import { estimateStat } from "./answer.js";
import { plainSweeps } from "./sweep.js";
import { isPlain } from "./task.js";
import { USDA_CLASSES } from "./textures.js";

/** The rules are in docs/reference/api.md. */
const FLAGS = new Map([
  ["sulfidic", "The pH is under 3.5."],
  ["aluminum_toxicity", "The pH is 3.5 to 5.5 in a mineral soil, so aluminum may harm roots."],
  ["calcareous", "The pH is over 7.3."],
  ["high_leaching", "The CEC is under 4 cmol/kg, so the soil holds few nutrients."],
  ["low_potassium", "Potassium is under 78 mg/kg."],
  ["gravelly", "Over 10% of the soil is coarse fragments."],
]);
/** For drawing only. The trained ranges have such long tails that a usual soil would be a speck. */
const SCALES = new Map([
  ["soc_g_per_kg", { min: 0, max: 60 }],
  ["cec_cmol_per_kg", { min: 0, max: 50 }],
  ["bulk_density_g_per_cm3", { min: 0.5, max: 2 }],
  ["organic_matter_pct", { min: 0, max: 10 }],
  ["field_capacity_pct", { min: 0, max: 60 }],
  ["wilting_point_pct", { min: 0, max: 60 }],
]);
const INDICES = ["ndvi", "ndwi", "ndmi", "bsi"];

/** @typedef {{name: string, basis: string}} Flag */

/**
 * An estimate, and its interval on a scale that is stretched to hold it.
 * @param {string} name
 * @param {Api.Estimate} estimate
 * @param {Api.Model} model
 */
function rangeBar(name, estimate, model) {
  const { value, low, high } = estimate;
  const scale = SCALES.get(name) ?? model.targets?.find((target) => target.name === name)?.trained;
  const [min, max] = [Math.min(low, scale?.min ?? 0), Math.max(high, scale?.max ?? 0)];
  const share = (/** @type {number} */ part) => `${(100 * part) / (max - min || 1)}%`;
  const bar = svg(
    "svg",
    { class: "range" },
    svg("rect", { class: "scale", y: 6, width: "100%", height: 10, rx: 5 }),
    svg("rect", {
      class: "interval",
      x: share(low - min),
      y: 6,
      width: share(high - low),
      height: 10,
      rx: 5,
    }),
    svg("rect", { class: "value", x: share(value - min), y: 1, width: 3, height: 20, rx: 1.5 }),
  );
  const ends = el(
    "div",
    { class: "row apart" },
    hint(number(shownValue(name, min))),
    hint(amountText(name, max)),
  );
  return [stats([estimateStat(name, estimate)]), el("div", { "aria-hidden": "true" }, bar, ends)];
}

/** @param {import("./task.js").Case} one */
async function details(one) {
  const { result } = one.answer;
  /** @type {Flag[]} */
  const flags = result.fertility_flags ?? [];
  const indices = INDICES.filter((name) => name in result);
  return [
    card(
      "Fertility limits",
      flags.length === 0
        ? el("p", {}, "None was found.")
        : entries(
            flags.map(({ name, basis }) => ({
              title: badge("warning", words(name)),
              about: [
                `${FLAGS.get(name) ?? ""} This rests on ${basis === "measured" ? "your own values" : "an estimate"}.`,
              ],
            })),
          ),
      hint("A limit is checked only if its inputs are known: pH, potassium, gravel or CEC."),
    ),
    indices.length > 0 &&
      card(
        "Satellite indices",
        stats(indices.map((name) => ({ label: labelOf(name), value: number(result[name], 2) }))),
      ),
    ...(isPlain(one.model) ? await plainSweeps(one) : []),
  ];
}

/** @type {import("./task.js").Task} */
export const soilProperties = {
  name: "soil-properties",
  title: "Soil properties",
  lead: "What are this soil's organic carbon, cation exchange capacity (CEC), density, water capacity and fertility limits? Give what you know: any subset will do.",
  files: "CSV or xlsx, with a row for each sample",
  groups: [
    { title: "Place and layer", names: ["latitude", "longitude", "top_cm", "bottom_cm"] },
    {
      title: "Texture and chemistry",
      names: [
        "soil_texture",
        "sand_pct",
        "clay_pct",
        "ph_h2o",
        "coarse_pct",
        "potassium_mg_per_kg",
      ],
    },
    {
      title: "More measurements",
      folded: true,
      names: [
        "soc_g_per_kg",
        "organic_matter_pct",
        "cec_cmol_per_kg",
        "bulk_density_g_per_cm3",
        "sample_depth_cm",
      ],
    },
    {
      title: "Surface reflectance, 0 to 1",
      folded: true,
      names: ["blue", "green", "red", "nir", "swir1"].map((color) => `reflectance_${color}`),
    },
  ],
  choices: { soil_texture: USDA_CLASSES },
  examples: {
    "Acid sand": () => ({
      latitude: -12.5,
      longitude: 27.9,
      top_cm: 0,
      bottom_cm: 20,
      sand_pct: 85,
      clay_pct: 6,
      ph_h2o: 4.9,
    }),
    "Prairie loam": () => ({
      latitude: 42,
      longitude: -93.6,
      top_cm: 0,
      bottom_cm: 20,
      sand_pct: 35,
      clay_pct: 24,
      ph_h2o: 6.4,
      reflectance_blue: 0.07,
      reflectance_green: 0.1,
      reflectance_red: 0.12,
      reflectance_nir: 0.22,
      reflectance_swir1: 0.28,
    }),
  },
  // A model's range of depths is that of the layers' middles.
  trainedExample: () => ({ sample_depth_cm: 10, sand_pct: 35, clay_pct: 24, ph_h2o: 6.4 }),
  verdict: ({ result }) =>
    (result.fertility_flags ?? []).map((/** @type {Flag} */ flag) => words(flag.name)).join(", "),
  summary: ({ model, answer }) => [
    el(
      "div",
      { class: "ranges" },
      [...answer.estimates].flatMap(([name, one]) => rangeBar(name, one, model)),
    ),
  ],
  details,
};
