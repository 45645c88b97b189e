// A fleet's sums by machine, field, operation, kind and month.
import { get } from "../api.js";
import { csvDownload } from "../csv.js";
import { el, errorNotice, fill } from "../dom.js";
import { number, words } from "../format.js";
import { latestOnly } from "../latest.js";
import { errorText, placeError } from "../problems.js";
import { distanceUnit, downloadColumn, onUnitsChange, shownUnit } from "../units.js";
import { card, hint, stats, table, unbroken } from "../widgets.js";
import { Filters, ZONELESS_LOGS } from "./filters.js";
import { fieldNamer } from "./fleet.js";

/** What a report may be by, and the column that then has it. */
const KEYS = /** @type {const} */ ([
  ["machine", "machine_id"],
  ["field", "field_id"],
  ["operation", "operation"],
  ["kind", "kind"],
  ["month", "month"],
]);
const FIRST_KEYS = ["machine", "month"];

/** Each sum, its label, and the quantity whose units it has. */
const SUMS = [
  ["total_time_s", "Time", "total_time_s"],
  ["working_time_s", "Working", "total_time_s"],
  ["idle_time_s", "Idle", "total_time_s"],
  ["engine_off_time_s", "Engine off", "total_time_s"],
  ["traveled_distance_m", "Distance", "traveled_distance_m"],
  ["working_distance_m", "Working distance", "traveled_distance_m"],
  ["area_ha", "Area worked", "area_ha"],
  ["covered_area_ha", "Area covered", "area_ha"],
  ["fuel_l", "Fuel", "fuel_l"],
  ["idle_fuel_l", "Idle fuel", "fuel_l"],
  ["fuel_lost_l", "Fuel lost", "fuel_l"],
  ["energy_kwh", "Energy", "energy_kwh"],
  ["co2_kg", "CO₂", "co2_kg"],
];

/** @typedef {{by: (typeof KEYS)[number][], rows: Api.ReportRow[], total: Api.ReportRow}} Report */

/**
 * The sums that some job has, as the page shows them.
 * @param {Api.ReportRow} total
 */
function shownSums(total) {
  return SUMS.filter(([name]) => total[name] !== undefined).map(([name, label, like]) => {
    const { symbol, fromApi } = name.endsWith("_m") ? distanceUnit(Infinity) : shownUnit(like);
    // To hundredths at the finest, or a few seconds would show as 0.00167 h.
    const text = (/** @type {Api.ReportRow} */ row) => number(fromApi(row[name] ?? NaN).toFixed(2));
    return { label, symbol, text };
  });
}

/**
 * With the columns of `furrow fleet report`, and no total, which would be summed with the rows.
 * @param {Report} report
 */
function csvLines({ by, rows, total }) {
  const columns = SUMS.map(([key]) => ({ key, ...downloadColumn(key) }));
  const lines = (by.length > 0 ? rows : [total]).map((row) => [
    ...by.map(([, column]) => row[column]),
    Number(row.jobs ?? 0),
    ...columns.map(({ key, fromApi }) => (row[key] === undefined ? "" : fromApi(row[key]))),
  ]);
  const header = [...by.map(([, column]) => column), "jobs", ...columns.map(({ name }) => name)];
  return [header, ...lines];
}

export class ReportView {
  #answer = el("div", { class: "stack" });
  #nameOf = fieldNamer([]);
  /** @type {Report | undefined} */
  #report;
  /** Whether the machines and fields are to be fetched again. */
  #isStale = true;
  #boxes;
  #fleet;
  #filters;
  #latest;

  /** @param {import("./fleet.js").Setting} setting */
  constructor({ fleet, query, signal }) {
    this.#fleet = fleet;
    this.#filters = new Filters(query);
    this.#latest = latestOnly(signal, (error) => {
      const placed = placeError([["time_zone", this.#filters.zone]], error);
      fill(this.#answer, !placed && errorNotice(errorText(error)));
    });
    const ticked = query.get("by")?.split(",") ?? FIRST_KEYS;
    this.#boxes = KEYS.map(([key]) =>
      el("input", { type: "checkbox", checked: ticked.includes(key) }),
    );
    const checks = KEYS.map(([key], i) =>
      el("label", { class: "check" }, this.#boxes[i], words(key)),
    );
    const inputs = el(
      "div",
      { class: "stack", onchange: () => this.#change() },
      el("div", { class: "fields filters" }, this.#filters.elements),
      el("fieldset", {}, el("legend", {}, "Sum by"), el("div", { class: "row wide" }, checks)),
    );
    this.element = el("div", { class: "stack" }, card("Report", inputs), this.#answer);
    onUnitsChange(() => this.#draw(), signal);
  }

  get #by() {
    return KEYS.filter((_, i) => this.#boxes[i].checked);
  }

  #change() {
    const by = this.#by.map(([key]) => key).join(",") || "none";
    const address = this.#fleet.href("report", { ...this.#filters.inAddress(), by });
    history.replaceState(null, "", address);
    return this.#latest((signal) => this.#load(signal));
  }

  refresh() {
    this.#isStale = true;
    return this.#latest((signal) => this.#load(signal));
  }

  /** @param {AbortSignal} signal */
  async #loadNames(signal) {
    const [machines, fields] = await Promise.all([
      this.#fleet.beginningOf("machines", {}, signal),
      this.#fleet.beginningOf("fields", {}, signal),
    ]);
    this.#filters.offer(machines.items, fields.items);
    this.#nameOf = fieldNamer(fields.items);
    this.#isStale = false;
  }

  /** @param {AbortSignal} signal */
  async #load(signal) {
    this.#report = undefined;
    fill(this.#answer);
    if (this.#isStale) await this.#loadNames(signal);
    const narrowing = this.#filters.query();
    if (!narrowing) return;
    const [by, time_zone] = [this.#by, this.#filters.timeZone];
    const query = { ...narrowing, time_zone, by: by.map(([key]) => key).join(",") };
    const { rows = [], total = {} } = await get(this.#fleet.path("/report", query), signal);
    this.#report = { by, rows, total };
    this.#draw();
  }

  #draw() {
    const report = this.#report;
    if (!report) return;
    const { by, total } = report;
    const figures = shownSums(total).map(({ label, symbol, text }) => ({
      label,
      value: text(total),
      unit: symbol,
    }));
    fill(
      this.#answer,
      card("Total", stats([{ label: "Jobs", value: number(total.jobs ?? 0) }, ...figures])),
      report.rows.length > 0 &&
        card(`By ${by.map(([key]) => key).join(", ")}`, this.#table(report)),
      el(
        "div",
        { class: "row" },
        csvDownload(`${this.#fleet.name}-report.csv`, () => csvLines(report)),
        hint("Open jobs count too. A job counts on the day on which it starts. ", ZONELESS_LOGS),
      ),
    );
  }

  /** @param {Report} report */
  #table({ by, rows, total }) {
    /** @type {import("../widgets.js").Column<Api.ReportRow>[]} */
    const columns = by.map(([key, column]) => [
      words(key),
      (row) => unbroken((key === "field" ? this.#nameOf(row[column]) : row[column]) || "–"),
    ]);
    columns.push(["Jobs", ({ jobs }) => number(jobs ?? 0), "number"]);
    for (const { label, symbol, text } of shownSums(total))
      columns.push([`${label} (${symbol})`, text, "number"]);
    return table("Report", rows, columns);
  }
}
