// A fleet's jobs as a table, and one of them in full.
import { csvDownload } from "../csv.js";
import { el } from "../dom.js";
import { moment, words } from "../format.js";
import { amountColumn, summaryColumns } from "../logs/job_columns.js";
import { amountCell, jobCells, linesWithHeader } from "../logs/jobs_csv.js";
import { statesParts, summaryParts } from "../logs/summary.js";
import { amountText, distance } from "../units.js";
import { badge, card, downloadButton, folded, hint, notice, table } from "../widgets.js";

/**
 * @typedef {(id?: string) => string} FieldNamer
 *
 * @typedef {object} Context What the view gives to show its jobs.
 * @property {import("./fleet.js").Fleet} fleet
 * @property {FieldNamer} nameOf
 * @property {string} zone That of the times.
 * @property {(id: string) => unknown} choose
 */

/**
 * @param {Api.FieldJob} job
 * @param {FieldNamer} nameOf
 */
const placeOf = ({ kind, field_id }, nameOf) =>
  nameOf(field_id) || (kind === "field" ? "Unknown field" : words(kind));

/**
 * @param {Api.FieldJob[]} jobs
 * @param {Context} context
 */
export function jobsTable(jobs, { nameOf, zone, choose }) {
  const opener = (/** @type {Api.FieldJob} */ { job_id, summary, state }) => [
    el(
      "button",
      { type: "button", class: "link", "data-job": job_id, onclick: () => choose(job_id) },
      moment(summary.start_time, zone),
    ),
    hint(summary.machine_id, " ", state === "open" && badge("warning", "Open")),
  ];
  return table("Jobs", jobs, [
    ["Start and machine", opener],
    ["Where", (job) => placeOf(job, nameOf)],
    ["Distance", ({ summary }) => distance(summary.traveled_distance_m), "number"],
    ...amountColumn(jobs, "Worked", "area_ha", (job) => job.summary.area_ha),
    ...amountColumn(jobs, "Covered", "area_ha", (job) => job.covered_area_ha),
    ...summaryColumns(jobs, (job) => job.summary),
  ]);
}

/**
 * @param {Api.FieldJob[]} jobs One at least.
 * @param {Context} context
 */
export function jobsDownload(jobs, { fleet, nameOf }) {
  /** @type {(job: Api.FieldJob) => [string, import("../csv.js").Cell][]} */
  const cells = (job) => [
    ...jobCells(job.summary, (time) => time),
    ["state", job.state],
    ["kind", job.kind],
    ["field_id", job.field_id],
    ["field_name", nameOf(job.field_id)],
    amountCell("covered_area_ha", job.covered_area_ha),
  ];
  return csvDownload(`${fleet.name}-jobs.csv`, () => linesWithHeader(jobs.map(cells)));
}

/** @param {Api.FieldJob} job */
function coverageText({ covered_area_ha, summary: { area_ha } }) {
  if (covered_area_ha === undefined || area_ha === undefined) return "";
  const [worked, covered] = [area_ha, covered_area_ha].map((ha) => amountText("area_ha", ha));
  return `It covered ${covered} of ground. Its area of ${worked} counts each overlap again.`;
}

/**
 * @param {Api.FieldJob} job
 * @param {(id: string) => unknown} choose
 */
function stateNotice({ state, superseded_by = [] }, choose) {
  if (state === "open") return notice("", "This job is open, so its figures may still change.");
  if (state !== "superseded") return undefined;
  const heirs = superseded_by.map((id) =>
    el("button", { type: "button", onclick: () => choose(id) }, `Show job ${id}`),
  );
  return notice("warning", "Later samples or settings have split or joined this job.", ...heirs);
}

/**
 * @param {Api.FieldJob} job With its track, if it has one.
 * @param {Context} context
 */
export function jobCard(job, { fleet, nameOf, zone, choose }) {
  const { job_id, revision, summary, geojson } = job;
  const facts = [
    `${moment(summary.start_time, zone)} to ${moment(summary.end_time, zone)}`,
    summary.operation && words(summary.operation),
    `job ${job_id}${revision ? `, revision ${revision}` : ""}`,
  ];
  return card(
    `${summary.machine_id} · ${placeOf(job, nameOf)}`,
    hint(facts.filter(Boolean).join(" · ")),
    stateNotice(job, choose),
    summaryParts(
      summary,
      el("a", { href: fleet.href("setup") }, "Upload a table of machines"),
      " with the columns machine_id and rated_power_kw.",
    ),
    hint(coverageText(job)),
    folded("Time and distance", () => statesParts(summary)),
    hint(!geojson && "Its samples are no longer kept, so it has no track."),
    el(
      "div",
      { class: "row" },
      geojson && downloadButton("Download the track", `${job_id}.geojson`, () => geojson),
      el("button", { type: "button", class: "quiet", onclick: () => choose("") }, "Close"),
    ),
  );
}
