// The settings that say how to read files.
import { el } from "../dom.js";
import { Field, select, textInput } from "../fields.js";
import { READERS_ZONE } from "../format.js";
import { SETTING_LABELS } from "./flags.js";

/** @param {string} placeholder */
const lines = (placeholder) => el("textarea", { rows: 3, placeholder, spellcheck: "false" });

/**
 * @param {string} label
 * @param {string} help
 */
export function timeZoneField(label, help) {
  const zones = Intl.supportedValuesOf("timeZone").map((value) => el("option", { value }));
  const field = new Field(label, textInput({ list: "time-zones" }), help);
  field.element.append(el("datalist", { id: "time-zones" }, zones));
  return field;
}

/**
 * By their names in ReadSettings.
 * @param {boolean} forWeather
 * @returns {Map<string, import("../fields.js").AnyField>}
 */
export function settingFields(forWeather) {
  const guess = /** @type {import("../fields.js").Choice} */ (["", "As the file shows"]);
  const orders = select([
    guess,
    ["dmy", "Day first"],
    ["mdy", "Month first"],
    ["ymd", "Year first"],
  ]);
  const marks = select([guess, ["point", "Point"], ["comma", "Comma"]]);
  const forZone = `For weather that is timed in UTC, so that its days are the site's. Yours is ${READERS_ZONE}.`;
  const forSet = "A name is that of a column, and gives the unit: width_m=3 or width_ft=10.";
  return new Map(
    Object.entries({
      set: new Field(SETTING_LABELS.set, lines("NAME=VALUE, one to a line"), forSet),
      ...(forWeather && { time_zone: timeZoneField(SETTING_LABELS.time_zone, forZone) }),
      date_order: new Field(SETTING_LABELS.date_order, orders),
      decimal: new Field(SETTING_LABELS.decimal, marks),
      sheet: new Field(SETTING_LABELS.sheet, textInput()),
    }),
  );
}

/** Takes the place of the table of columns, for files whose columns cannot be listed. */
export const mapField = () =>
  new Field(
    `${SETTING_LABELS.map}, by name`,
    lines("THEIR HEADER=NAME:UNIT, one to a line"),
    "The columns of these files could not be listed.",
  );

/**
 * @param {Iterable<[string, import("../fields.js").AnyField]>} fields
 * @returns {URLSearchParams} Their settings, as the API takes them.
 */
export function queryOf(fields) {
  const pairs = [...fields].flatMap(([name, field]) =>
    field.text.split("\n").map((line) => [name, line.trim().replace(/^'(.*)'$/, "$1")]),
  );
  return new URLSearchParams(pairs.filter(([, value]) => value));
}
