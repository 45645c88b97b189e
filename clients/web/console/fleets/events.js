// A fleet's latest events, with each new one as it comes.
import { ApiError, events } from "../api.js";
import { el, errorNotice, fill } from "../dom.js";
import { moment, number, READERS_ZONE, words } from "../format.js";
import { latestOnly, pause } from "../latest.js";
import { errorText } from "../problems.js";
import { fillInPlace } from "../scroller.js";
import { badge, buttonGroup, card, hint, notice, table, unbroken } from "../widgets.js";
import { fieldNamer } from "./fleet.js";

const MOST_KEPT = 1000;
const RECONNECT_MS = 2000;
/** @type {Map<string, "warning" | "error">} The events that call for someone's attention. */
const ALERTS = new Map([
  ["fuel_high", "error"],
  ["fuel_lost", "error"],
  ["long_idling", "warning"],
  ["sensor_fault", "warning"],
]);

/** @param {unknown} error */
const isPassing = (error) =>
  error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status > 500);

export class EventsView {
  /** @type {Api.FleetEvent[]} */
  #events = [];
  #onlyAlerts = false;
  #nameOf = fieldNamer([]);
  #trouble = el("div", { class: "stack", role: "status" });
  #list = el("div", { class: "stack tight" });
  #fleet;
  #latest;

  /** @param {import("./fleet.js").Setting} setting */
  constructor({ fleet, signal }) {
    this.#fleet = fleet;
    this.#latest = latestOnly(signal, (error) =>
      fill(
        this.#trouble,
        errorNotice(errorText(error), () => this.refresh()),
      ),
    );
    const button = buttonGroup();
    const choice = (/** @type {string} */ label, /** @type {boolean} */ onlyAlerts) =>
      button(label, !onlyAlerts, () => {
        this.#onlyAlerts = onlyAlerts;
        this.#draw();
      });
    this.element = card(
      "Events",
      el("div", { class: "row" }, choice("All", false), choice("Only alerts", true)),
      this.#trouble,
      this.#list,
    );
  }

  refresh() {
    this.#latest(async (signal) => {
      this.#nameOf = fieldNamer((await this.#fleet.beginningOf("fields", {}, signal)).items);
      this.#events = [];
      await this.#follow(`now-${MOST_KEPT}`, signal);
    });
  }

  /**
   * Goes on from its cursor after a restart, so that it misses none.
   * @param {string} after
   * @param {AbortSignal} signal
   */
  async #follow(after, signal) {
    let isDrawn = false;
    for (;;) {
      try {
        for await (const page of events(this.#fleet.path("/events/watch", { after }), signal)) {
          after = page.cursor;
          this.#events = this.#events.concat(page.events ?? []).slice(-MOST_KEPT);
          fill(this.#trouble);
          if (page.events || !isDrawn) this.#draw();
          isDrawn = true;
        }
      } catch (error) {
        if (!isPassing(error)) throw error;
        fill(this.#trouble, notice("warning", `${errorText(error)} Trying again…`));
      }
      await pause(RECONNECT_MS, signal);
    }
  }

  #draw() {
    const shown = this.#events.filter(({ type }) => !this.#onlyAlerts || ALERTS.has(type));
    const link = (/** @type {Api.FleetEvent} */ { job_id, start_time }) =>
      el("a", { href: this.#fleet.href("jobs", { job: job_id }) }, unbroken(moment(start_time)));
    fillInPlace(
      this.#list,
      shown.length > 0 &&
        table("Events", shown.reverse(), [
          ["Found", ({ create_time }) => unbroken(moment(create_time))],
          ["Event", ({ type }) => badge(ALERTS.get(type) ?? "", words(type))],
          ["Machine", ({ machine_id }) => machine_id],
          ["Job of", link],
          ["Field", ({ field_id }) => this.#nameOf(field_id)],
          ["What happened", ({ message }) => message],
        ]),
      hint(
        shown.length === 0 && "There is none yet. ",
        this.#events.length === MOST_KEPT && `Only the latest ${number(MOST_KEPT)} are looked at. `,
        `New events appear as they come. Their words are always metric, and times are those of ${READERS_ZONE}.`,
      ),
    );
  }
}
