// An outlook in sentences.
import { day } from "../format.js";
import { depthLabel, PLANTING_DEPTH } from "../predict/days.js";
import { valueUsed } from "../predict/task.js";
import { amountText } from "../units.js";

/** @typedef {Pick<import("../predict/task.js").Case, "row" | "answer">} Site */

/** @param {string} date */
const short = (date) => day(date, false);

/** @param {Api.Outlook} outlook */
const lastDay = ({ days = [] }) => day(days[days.length - 1].date);

/** @param {Api.Outlook} outlook */
function spread({ ready_date_p10: early, ready_date_p90: late, ready_status }) {
  if (!early || !late || early === late) return "";
  // A day that has passed is in doubt for the model's error, not for the year's weather.
  const odds = ready_status === "reached" ? "with a chance of 80%" : "in eight years of ten";
  return `, and between ${short(early)} and ${short(late)} ${odds}`;
}

/** @param {Site} one */
export function verdict(one) {
  /** @type {Api.Outlook} */
  const outlook = one.answer.result;
  const crop = valueUsed(one, "crop")?.replaceAll("_", " ");
  const { ready_status: status, ready_date_p50: likely } = outlook;
  if (status === "always_above")
    return `Warmth never limits planting ${crop ? `${crop} ` : ""}here`;
  const ready = crop ? `ready for ${crop}` : "warm enough";
  if (!likely) return `Soil is most likely not ${ready} by ${lastDay(outlook)}`;
  const verb = status === "reached" ? "was" : "is";
  return `Soil ${verb} most likely ${ready} on ${short(likely)}${spread(outlook)}`;
}

/**
 * What the verdict leaves out of the spread.
 * @param {Api.Outlook} outlook
 */
function doubt(outlook) {
  const { ready_date_p10: early, ready_date_p50: likely, ready_date_p90: late } = outlook;
  if (outlook.ready_status === "reached" && outlook.ready_now === false)
    return "Today it is cooler than that.";
  if (!early || late) return "";
  const soon = `In one year of ten it is ready by ${short(early)}`;
  return likely ? `${soon}, and in more than one not by ${lastDay(outlook)}.` : `${soon}.`;
}

/** @param {Api.Outlook} outlook */
function wetness({ days = [], workable_date }) {
  if (workable_date)
    return `The first day on which the soil is more likely than not fit to work is ${short(workable_date)}.`;
  return days.some(({ workable_probability }) => workable_probability !== undefined)
    ? "On none of these days is the soil more likely than not fit to work."
    : "To learn when the soil is fit to work, give the precipitation too.";
}

/**
 * The first dry day may come months before the soil is warm.
 * @param {Api.Outlook} outlook
 */
function wetnessWhenReady({ days = [], ready_status, ready_date_p50: likely = "" }) {
  const chance = days.find(({ date }) => date === likely)?.workable_probability;
  if (ready_status !== "expected" || chance === undefined) return "";
  return `On ${short(likely)} that chance is ${Math.round(100 * chance)}%.`;
}

/**
 * The outlook goes by the weather's dates and not by the clock, which matters for an old file.
 * @param {Site} one
 */
function weatherEnd({ row }) {
  /** @type {{date: string}[]} */
  const days = row.get("days") ?? [];
  const last = days.reduce((latest, { date }) => (date > latest ? date : latest), "");
  return last && `The weather that was given ends on ${day(last)}.`;
}

/**
 * What follows the verdict: its rule, the crop's emergence, and the wetness.
 * @param {Site} one
 */
export function reasons(one) {
  /** @type {Api.Outlook} */
  const outlook = one.answer.result;
  const warmth = `${amountText("threshold_c", valueUsed(one, "threshold_c"))} at ${depthLabel(PLANTING_DEPTH)}`;
  const always = outlook.ready_status === "always_above";
  const sown = always || outlook.ready_status === "reached" ? "now" : "once it is ready";
  const sentences = [
    always
      ? `The soil is expected to stay above ${warmth}, so go by its wetness.`
      : `That takes a mean of ${warmth}.`,
    doubt(outlook),
    outlook.emergence_date &&
      `Planted ${sown}, the crop is up about ${short(outlook.emergence_date)}.`,
    wetness(outlook),
    wetnessWhenReady(outlook),
    weatherEnd(one),
  ];
  return sentences.filter(Boolean).join(" ");
}
