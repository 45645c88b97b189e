// A log's jobs: the chosen one in full, and all of them as a table and as a download.
import { csvDownload } from "../csv.js";
import { el, fill } from "../dom.js";
import { Field, select } from "../fields.js";
import { words } from "../format.js";
import { card, downloadButton, hint, table } from "../widgets.js";
import { summaryColumns } from "./job_columns.js";
import { jobCells, linesWithHeader } from "./jobs_csv.js";
import { jobKey, jobName, startOf, statesParts, summaryCard } from "./summary.js";
import { trackCard } from "./track.js";

/** @param {Api.JobSummary} job */
function labelOf(job) {
  const flag = job.alert ?? job.sensor_fault;
  return [jobName(job), job.start_time && `, ${startOf(job)}`, flag && ` (${words(flag)})`].join(
    "",
  );
}

/**
 * With no zone, since a log's clock may be local. A spreadsheet reads this form as a time.
 * @param {string} time
 */
const clockText = (time) => time.slice(0, "YYYY-MM-DDThh:mm:ss".length).replace("T", " ");

export class JobViewer {
  #shown = el("div", { class: "stack" });
  #list = el("div", { class: "stack" });
  #jobs;
  #tracks;
  #choice;
  #onChoose;

  /**
   * @param {Api.LogReport} report
   * @param {string} firstKey The `jobKey` of the job to begin with, if the report has it.
   * @param {() => unknown} onChoose
   */
  constructor({ jobs, geojson }, firstKey, onChoose) {
    this.#jobs = jobs;
    this.#tracks = jobs.map(() => /** @type {Api.TrackLine[]} */ ([]));
    // Not by ids: every export numbers its tasks from TSK1.
    for (const line of geojson?.features ?? []) this.#tracks[line.properties.job_index].push(line);
    this.#onChoose = onChoose;
    const first = jobs.findIndex((job) => jobKey(job) === firstKey);
    const choices = select(
      jobs.map((job, i) => [String(i), labelOf(job)]),
      String(first),
    );
    choices.addEventListener("change", () => this.#drawChosen());
    this.#choice = new Field(`Job (${jobs.length} in the files)`, choices);
    const downloads = el(
      "div",
      { class: "row" },
      csvDownload("jobs.csv", () =>
        linesWithHeader(this.#jobs.map((job) => jobCells(job, clockText))),
      ),
      geojson?.features[0] &&
        downloadButton("Download the tracks as GeoJSON", "tracks.geojson", () =>
          JSON.stringify(geojson),
        ),
    );
    this.element = el(
      "div",
      { class: "stack" },
      jobs.length > 1 && this.#choice.element,
      this.#shown,
      this.#list,
      downloads,
    );
  }

  get #index() {
    return this.#choice.control.selectedIndex;
  }

  get chosen() {
    return this.#jobs[this.#index];
  }

  /**
   * Draws in the page's units. The chosen job stays chosen.
   * @param {Api.JobSummary[]} [jobs] The same jobs, summarized anew.
   */
  draw(jobs = this.#jobs) {
    this.#jobs = jobs;
    for (const [i, job] of jobs.entries()) fill(this.#choice.control.options[i], labelOf(job));
    fill(this.#list, jobs.length > 1 && this.#listCard());
    this.#drawChosen();
  }

  #listCard() {
    const opener = (/** @type {Api.JobSummary} */ job, /** @type {number} */ index) => {
      const onclick = () => {
        this.#choice.control.selectedIndex = index;
        this.#drawChosen();
        // The job is drawn far above the table.
        this.#choice.control.focus();
      };
      const current = index === this.#index && "true";
      return [
        el(
          "button",
          { type: "button", class: "link", "aria-current": current, onclick },
          jobName(job),
        ),
        job.start_time && hint(startOf(job)),
      ];
    };
    return card(
      `All ${this.#jobs.length} jobs`,
      table("Jobs", this.#jobs, [["Job", opener], ...summaryColumns(this.#jobs, (job) => job)]),
      hint("Choose a job to read what its faults mean. The download has more columns."),
    );
  }

  #drawChosen() {
    const job = this.chosen;
    const states = card("Time and distance", statesParts(job));
    fill(this.#shown, summaryCard(job), trackCard(this.#tracks[this.#index]), states);
    for (const [i, opener] of [...this.#list.querySelectorAll("button.link")].entries())
      opener.ariaCurrent = i === this.#index ? "true" : null;
    this.#onChoose();
  }
}
