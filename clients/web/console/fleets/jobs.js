// The map of a fleet's fields and tracks, with the list of its jobs.
import { get, isNotFound } from "../api.js";
import { el, errorNotice, fill } from "../dom.js";
import { Field, select } from "../fields.js";
import { count, number, READERS_ZONE } from "../format.js";
import { latestOnly } from "../latest.js";
import { errorText } from "../problems.js";
import { onUnitsChange } from "../units.js";
import { card, hint } from "../widgets.js";
import { Filters, ZONELESS_LOGS } from "./filters.js";
import { fieldNamer } from "./fleet.js";
import { FleetMap } from "./fleet_map.js";
import { jobCard, jobsDownload, jobsTable } from "./job_cards.js";

const MOST_LISTED = 200;
// Each track is a call, and may have 60,000 points.
const MOST_TRACKS = 40;
const CALLS_AT_ONCE = 4;

/** @type {import("../fields.js").Choice[]} */
const KINDS = [
  ["", "All"],
  ["field", "Field"],
  ["road", "Road"],
  ["yard", "Yard"],
];

/**
 * @param {Api.FieldJob} job
 * @returns {Api.TrackLine[]}
 */
const featuresOf = ({ geojson }) => (geojson ? JSON.parse(geojson).features : []);

export class JobsView {
  #error = el("div", { class: "stack" });
  #mapNotes = el("div", { class: "stack tight" });
  #details = el("div", { class: "stack outcome", tabindex: -1 });
  #list = el("div", { class: "stack tight" });
  /** @type {{items: Api.Field[], more: boolean}} */
  #fields = { items: [], more: false };
  /** @type {{jobs?: Api.FieldJob[], next_page_token?: string}} */
  #page = {};
  /** @type {Map<string, Api.FieldJob>} The jobs that were fetched with their tracks. */
  #tracked = new Map();
  /** Whether the fields and the tracks are to be fetched again. */
  #isStale = true;
  /** That of the days by which the listed jobs were chosen. */
  #zone = READERS_ZONE;
  #kind;
  #chosenId;
  #fleet;
  #filters;
  #map;
  #loading;
  #choosing;

  /** @param {import("./fleet.js").Setting} setting */
  constructor({ fleet, query, signal }) {
    this.#fleet = fleet;
    this.#chosenId = query.get("job") ?? "";
    this.#filters = new Filters(query);
    this.#kind = new Field("Kind", select(KINDS, query.get("kind") ?? ""));
    const fail = (/** @type {unknown} */ error) => fill(this.#error, errorNotice(errorText(error)));
    this.#loading = latestOnly(signal, fail);
    this.#choosing = latestOnly(signal, fail);
    this.#map = new FleetMap({
      field: (id) => {
        this.#filters.field.control.value = id;
        this.#narrow();
      },
      job: (id) => this.#choose(id),
    });
    const filters = el(
      "div",
      { class: "fields filters", onchange: (event) => this.#narrow(event.target) },
      this.#filters.elements,
      this.#kind.element,
    );
    this.mapCard = card("Fields and tracks", filters, this.#map.element, this.#mapNotes);
    this.element = el(
      "div",
      { class: "stack" },
      this.#error,
      el("div", { class: "stack map-and-job" }, this.mapCard, this.#details),
      card("Jobs", this.#list),
    );
    onUnitsChange(() => {
      this.#map.setFields(this.#fields.items);
      this.#drawList();
      this.#drawChosen();
      this.#map.redraw();
    }, signal);
  }

  refresh() {
    this.#isStale = true;
    return this.#loading(async (signal) => {
      await this.#load(signal);
      if (!this.#map.redraw()) this.#frame();
    });
  }

  /** @param {EventTarget} [changed] */
  #narrow(changed) {
    this.#setChosen(changed === this.#filters.zone.control ? this.#chosenId : "");
    return this.#loading(async (signal) => {
      await this.#load(signal);
      this.#frame();
    });
  }

  /** @param {string} id Empty for none. */
  #choose(id) {
    this.#setChosen(id);
    return this.#choosing(async (signal) => {
      fill(this.#error);
      await this.#fetchTracks([id], signal);
      this.#drawChosen();
      this.#frame();
      this.mapCard.scrollIntoView({ block: "nearest" });
    });
  }

  /**
   * Chooses a job, and takes the focus to its figures. With none, it goes back to the table.
   * @param {string} id
   */
  async #goTo(id) {
    /** @type {HTMLElement | null} */
    const opener = this.#list.querySelector("[aria-current]");
    await this.#choose(id);
    if (id !== this.#chosenId) return;
    if (id) this.#details.focus({ preventScroll: true });
    else (opener ?? this.#filters.machine.control).focus();
  }

  /** @param {string} job Goes into the address, so that a link or a reload finds it again. */
  #setChosen(job) {
    this.#chosenId = job;
    const query = { ...this.#filters.inAddress(), kind: this.#kind.text, job };
    history.replaceState(null, "", this.#fleet.href("jobs", query));
  }

  /** @param {AbortSignal} signal */
  async #load(signal) {
    fill(this.#error);
    this.element.ariaBusy = "true";
    try {
      if (this.#isStale) await this.#loadFields(signal);
      await this.#loadJobs(signal);
    } finally {
      if (!signal.aborted) this.element.ariaBusy = "false";
    }
  }

  /** @param {AbortSignal} signal */
  async #loadFields(signal) {
    const [machines, fields] = await Promise.all([
      this.#fleet.beginningOf("machines", {}, signal),
      this.#fleet.beginningOf("fields", { boundaries: "true" }, signal),
    ]);
    this.#fields = fields;
    this.#filters.offer(machines.items, fields.items);
    this.#map.setFields(fields.items);
    this.#tracked.clear();
    this.#isStale = false;
  }

  /** @param {AbortSignal} signal */
  async #loadJobs(signal) {
    const narrowing = this.#filters.query();
    if (!narrowing) {
      // The jobs of the earlier choice would pass for those of this one.
      this.#page = {};
      this.#drawChosen();
      fill(this.#list, hint("Correct the marked field to see the jobs."));
      return;
    }
    this.#zone = this.#filters.timeZone;
    const order = { kind: this.#kind.text, newest_first: "true", page_size: `${MOST_LISTED}` };
    this.#page = await get(this.#fleet.path("/jobs", { ...narrowing, ...order }), signal);
    this.#drawList();
    await this.#fetchTracks(this.#mappedIds(), signal);
    this.#drawChosen();
  }

  #mappedIds() {
    const latest = (this.#page.jobs ?? []).slice(0, MOST_TRACKS).map(({ job_id }) => job_id);
    return [...new Set([...latest, this.#chosenId])];
  }

  /**
   * @param {string[]} ids
   * @param {AbortSignal} signal
   */
  async #fetchTracks(ids, signal) {
    const wanted = ids.filter((id) => id && !this.#tracked.has(id));
    const fetchRest = async () => {
      for (let id = wanted.shift(); id; id = wanted.shift()) {
        const path = this.#fleet.path(`/jobs/${encodeURIComponent(id)}`, { track: "true" });
        try {
          this.#tracked.set(id, await get(path, signal));
        } catch (error) {
          // An old link's job may be gone, and so may an open one that was listed a moment ago.
          if (!isNotFound(error)) throw error;
          if (id === this.#chosenId) fill(this.#error, errorNotice(errorText(error)));
        }
      }
    };
    await Promise.all(Array.from({ length: CALLS_AT_ONCE }, fetchRest));
  }

  #frame() {
    const fieldId = this.#tracked.get(this.#chosenId)?.field_id;
    this.#map.frame(fieldId ?? this.#filters.field.control.value, this.#chosenId);
  }

  /** @returns {import("./job_cards.js").Context} */
  #context() {
    const nameOf = fieldNamer(this.#fields.items);
    return { fleet: this.#fleet, nameOf, zone: this.#zone, choose: (id) => this.#goTo(id) };
  }

  #drawList() {
    const { jobs = [], next_page_token } = this.#page;
    const which = next_page_token
      ? `The latest ${jobs.length} jobs; choose other days for earlier ones`
      : count(jobs.length, "job");
    fill(
      this.#list,
      jobs.length === 0
        ? hint("There is no such job yet. Jobs appear a few seconds after their samples.")
        : [
            jobsTable(jobs, this.#context()),
            hint(`${which}. Times and days are those of ${this.#zone}. `, ZONELESS_LOGS),
            el("div", { class: "row" }, jobsDownload(jobs, this.#context())),
          ],
    );
  }

  /** Draws the tracks, and the chosen job among them. */
  #drawChosen() {
    const jobs = this.#mappedIds().flatMap((id) => this.#tracked.get(id) ?? []);
    const tracks = new Map(jobs.map((job) => [job.job_id, featuresOf(job)]));
    this.#map.setTracks(tracks);
    this.#map.mark(this.#filters.field.control.value, this.#chosenId);
    const chosen = this.#tracked.get(this.#chosenId);
    fill(this.#details, chosen && jobCard(chosen, this.#context()));
    for (const opener of this.#list.querySelectorAll("[data-job]"))
      opener.ariaCurrent = opener.getAttribute("data-job") === this.#chosenId ? "true" : null;
    const { items, more } = this.#fields;
    const isBlank = items.length === 0 && [...tracks.values()].every(({ length }) => length === 0);
    fill(
      this.#mapNotes,
      isBlank && hint("There is no field and no track to draw."),
      more && hint(`Only the first ${number(items.length)} fields are drawn.`),
      (this.#page.jobs?.length ?? 0) > MOST_TRACKS &&
        hint(
          `The tracks are those of the latest ${MOST_TRACKS} jobs. Choose a job to see its own.`,
        ),
    );
  }
}
