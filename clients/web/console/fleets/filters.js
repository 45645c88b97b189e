// The fields that narrow a fleet's jobs or report to a machine, a field and some days,
// and the time zone of those days.
import { el, fill } from "../dom.js";
import { Field, setChoices, textInput } from "../fields.js";
import { timeZoneField } from "../files/settings.js";
import { READERS_ZONE } from "../format.js";
import { fieldName } from "./fleet.js";

const DAY_MS = 86_400_000;
const MINUTE_MS = 60_000;

/**
 * How far the zone's clocks are ahead of UTC at that time.
 * @param {number} time
 * @param {string} timeZone
 */
function offsetMs(time, timeZone) {
  const text = new Date(time).toLocaleString("en-US", { timeZone, timeZoneName: "longOffset" });
  const [, sign, hours, minutes] = /([+-])(\d\d):(\d\d)$/.exec(text) ?? ["", "+", "0", "0"];
  return Number(`${sign}1`) * (60 * Number(hours) + Number(minutes)) * MINUTE_MS;
}

/**
 * The moment at which a day begins in a zone.
 * @param {number} day Its midnight in UTC.
 * @param {string} zone
 */
function startOfDay(day, zone) {
  // Where clocks change at midnight, a day may have two of those, or begin at one o'clock.
  const starts = [day - DAY_MS, day + DAY_MS]
    .map((near) => day - offsetMs(near, zone))
    .filter((time) => time + offsetMs(time, zone) >= day);
  return new Date(Math.min(...starts)).toISOString();
}

/**
 * Empty if the text names a zone, and otherwise what to tell the user.
 * @param {string} timeZone
 */
function zoneError(timeZone) {
  try {
    offsetMs(0, timeZone);
    return "";
  } catch {
    return "Enter a zone such as America/Chicago.";
  }
}

const dateInput = () => el("input", { type: "date", min: "1971-01-01", max: "9998-12-31" });

/** The service cannot know which zone such a log's clock was in. */
export const ZONELESS_LOGS =
  "A log that names no zone is stored as UTC, unless its upload gives one.";

export class Filters {
  // A fleet may have too many machines for a list, so any id can be typed.
  #machines = el("datalist", { id: "fleet-machines" });
  machine = new Field("Machine", textInput({ list: this.#machines.id, placeholder: "All" }));
  field = new Field("Field", el("select"));
  from = new Field("First day", dateInput());
  to = new Field("Last day", dateInput());
  zone = timeZoneField("Time zone", "");
  elements = [this.machine, this.field, this.from, this.to, this.zone].map((one) => one.element);
  /** By their names in the address. */
  #addressed = new Map(
    Object.entries({
      machine_id: this.machine,
      field_id: this.field,
      first_day: this.from,
      last_day: this.to,
      time_zone: this.zone,
    }),
  );

  /** @param {URLSearchParams} query The address's. */
  constructor(query) {
    this.machine.element.append(this.#machines);
    this.offer([], [], query.get("field_id") ?? "");
    for (const [name, { control }] of this.#addressed) control.value = query.get(name) ?? "";
    this.zone.control.value ||= READERS_ZONE;
  }

  /** For the address, so that a link or a reload finds the same jobs. */
  inAddress() {
    const values = [...this.#addressed].map(([name, { control }]) => [name, control.value]);
    return { ...Object.fromEntries(values), time_zone: this.timeZone };
  }

  get timeZone() {
    return this.zone.text || "UTC";
  }

  /**
   * @param {Api.Machine[]} machines
   * @param {Api.Field[]} fields
   * @param {string} [chosen] A field's id.
   */
  offer(machines, fields, chosen = this.field.control.value) {
    const ids = [...new Set(machines.map(({ machine_id }) => machine_id))];
    fill(
      this.#machines,
      ids.map((value) => el("option", { value })),
    );
    const names = new Map(fields.map((field) => [field.field_id, fieldName(field)]));
    if (chosen && !names.has(chosen)) names.set(chosen, chosen);
    const sorted = [...names].sort((a, b) => a[1].localeCompare(b[1], "en", { numeric: true }));
    setChoices(this.field.control, [["", "All"], ...sorted], chosen);
  }

  /** As the API takes them; undefined if a field now shows an error. */
  query() {
    const zone = this.timeZone;
    this.zone.setError(zoneError(zone));
    if (zoneError(zone)) return undefined;
    const [from, to] = [this.from, this.to].map((field) => {
      const { validity, valueAsNumber } = field.control;
      field.setError(validity.valid ? "" : "Enter a whole date, from 1971 on.");
      return validity.valid ? valueAsNumber : undefined;
    });
    if (from === undefined || to === undefined) return undefined;
    if (to < from) {
      this.to.setError("This is before the first day.");
      return undefined;
    }
    return {
      machine_id: this.machine.text,
      field_id: this.field.control.value,
      from_time: Number.isNaN(from) ? "" : startOfDay(from, zone),
      to_time: Number.isNaN(to) ? "" : startOfDay(to + DAY_MS, zone),
    };
  }
}
