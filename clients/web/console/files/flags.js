// The service's readers word their advice for the command line. This rewords it for the page.
import { findUnit, labelOf, lowerLabelOf, quantityOf } from "../quantities.js";

/** The page's label for each setting, by its name in ReadSettings. */
export const SETTING_LABELS = {
  set: "Values for every row",
  time_zone: "Time zone",
  date_order: "Order of dates",
  decimal: "Decimal mark",
  sheet: "Sheet of a workbook",
  map: "Columns",
};

const CHOICES = new Map(
  Object.entries({
    "date-order dmy": "the day first",
    "date-order mdy": "the month first",
    "date-order ymd": "the year first",
    "decimal point": "a decimal point",
    "decimal comma": "a decimal comma",
  }),
);

/** @param {string} flag Without its dashes. */
const settingOf = (flag) =>
  `“${SETTING_LABELS[/** @type {keyof SETTING_LABELS} */ (flag.replace("-", "_"))]}”`;

/**
 * As in `set "T min" to Minimum air temperature in °F under “Columns”`.
 * @param {string | undefined} lead The word before the flag.
 * @param {string} rule HEADER=NAME:UNIT, as it stands in a shell's quotes.
 */
function mapAdvice(lead, rule) {
  const [, header, name, unit] =
    rule.replaceAll("'\\''", "'").match(/^(.*)=([^:]*)(?::(.*))?$/) ?? [];
  const verb = lead === "with" ? "by setting" : lead ? "set" : "and";
  const column = /^THEIR /.test(header) ? "the column" : `"${header}"`;
  const meaning = name === "-" ? "Not used" : labelOf(name);
  const symbol = unit === "UNIT" ? "its unit" : unit && (findUnit(name, unit)?.symbol ?? unit);
  return `${verb} ${column} to ${meaning}${symbol ? ` in ${symbol}` : ""} under ${settingOf("map")}`;
}

/** @param {string} names As in "air_temp_min_c, precipitation_mm". */
const labelsOf = (names) =>
  names.replace(/\w+/g, (name) => (quantityOf(name) ? lowerLabelOf(name) : name));

/**
 * The first that matches at a place counts. Quoted text is the user's own, and stays as it is.
 * @type {[pattern: RegExp, reword: (...match: string[]) => string][]}
 */
const RULES = [
  [/"(?:[^"\\]|\\.)*"/, (same) => same],
  [
    /--map ('THEIR HEADER=NAME'|'\/TOPIC\.FIELD=NAME')/,
    (_, form) => `${form} under ${settingOf("map")}`,
  ],
  [
    /(?:(give|use|with) )?--map '((?:[^']|'\\'')*=(?:[^']|'\\'')*)'( --set)?/,
    (_, lead, rule, andSet) =>
      mapAdvice(lead, rule) + (andSet ? `, and under ${settingOf("set")} give` : ""),
  ],
  [/--set (\w+=[\w,]*\w)/, (_, value) => `${value} under ${settingOf("set")}`],
  [/ \(--date-order \w+\)/, () => ` (see ${settingOf("date-order")})`],
  [/--(date-order (?:dmy|mdy|ymd)|decimal (?:point|comma))/, (_, one) => CHOICES.get(one) ?? one],
  [
    /(?<!\S)--(set|map|sheet|decimal|date-order|time-zone)(?![\w-]|\.\w)/,
    (_, flag) => settingOf(flag),
  ],
  [/ `furrow inspect` lists them\./, () => ""],
  [/(?<=If it is |too few readings of )\w+(?:, \w+_\w+)*/, labelsOf],
];
const ANY_RULE = new RegExp(
  RULES.map(([{ source }], i) => `(?<rule${i}>${source})`).join("|"),
  "g",
);

/**
 * A message or note of the service, with the page's settings in place of the command's flags.
 * @param {string} text
 */
export function withoutFlags(text) {
  return text.replace(ANY_RULE, (found, ...rest) => {
    const groups = rest.at(-1);
    const [pattern, reword] = RULES[RULES.findIndex((_, i) => groups[`rule${i}`] !== undefined)];
    return reword(...(found.match(pattern) ?? [found]));
  });
}
