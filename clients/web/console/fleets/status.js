// A fleet's size and backlog, kept up to date, and the buttons that act on all of it.
import { get, isNotFound, post } from "../api.js";
import { el, errorNotice, fill } from "../dom.js";
import { count, number } from "../format.js";
import { latestOnly, pause } from "../latest.js";
import { errorText } from "../problems.js";
import { notice } from "../widgets.js";

const POLL_MS = 1000;

/** @param {Api.Fleet} state */
const isBusy = ({ pending_samples, settled }) => pending_samples !== undefined || !settled;

/** @param {Api.Fleet} state */
function sizeText({ machines, fields, size_bytes = "0", keep_days }) {
  return [
    count(machines, "machine"),
    count(fields, "field"),
    `${number(Number(size_bytes) / 2 ** 20, 2)} MiB stored`,
    `samples are kept for ${count(keep_days, "day")}`,
  ].join(" · ");
}

/** @param {Api.Fleet} state */
function backlogNotice(state) {
  if (state.error) return notice("error", `The fleet's worker failed: ${state.error}`);
  if (!isBusy(state)) return undefined;
  const waiting = state.pending_samples && ` in ${count(state.pending_samples, "new sample")}`;
  return notice("", `Finding the jobs${waiting ?? ""}…`);
}

export class FleetStatus {
  /** With its owner, once the service has said. */
  name = el("span");
  size = el("span");
  element = el("div", { class: "stack", role: "status" });
  #fleet;
  #latest;
  #onChange;

  /**
   * @param {import("./fleet.js").Fleet} fleet
   * @param {() => unknown} onChange Is told when there is something new to load.
   * @param {AbortSignal} leaving
   */
  constructor(fleet, onChange, leaving) {
    this.#fleet = fleet;
    fill(this.name, fleet.name);
    this.#onChange = onChange;
    this.#latest = latestOnly(leaving, (error) => {
      const absent = notice("", "There is no such fleet yet. Its first upload makes it.");
      fill(this.element, isNotFound(error) ? absent : errorNotice(errorText(error)));
    });
    const finish = () =>
      this.#latest(async (signal) =>
        this.#follow(await post(fleet.path("/finish"), {}, signal), signal),
      );
    this.buttons = [
      el("button", { type: "button", onclick: () => this.refresh() }, "Refresh"),
      el("button", { type: "button", onclick: finish }, "End the open jobs"),
    ];
  }

  refresh() {
    this.#latest(async (signal) => this.#follow(await get(this.#fleet.path(), signal), signal));
  }

  /**
   * Waits for the workers, and no longer: drawing again would take the user's place in a table.
   * @param {Api.Fleet} state
   * @param {AbortSignal} signal
   */
  async #follow(state, signal) {
    this.#draw(state);
    this.#onChange();
    if (!isBusy(state)) return;
    do {
      await pause(POLL_MS, signal);
      state = await get(this.#fleet.path(), signal);
      this.#draw(state);
    } while (isBusy(state));
    this.#onChange();
  }

  /** @param {Api.Fleet} state */
  #draw(state) {
    fill(this.name, state.name);
    fill(this.size, sizeText(state));
    fill(this.element, backlogNotice(state));
  }
}
