// A fleet's machines and fields, beside the form that uploads them.
import { el, errorNotice, fill } from "../dom.js";
import { moment, number, words } from "../format.js";
import { latestOnly } from "../latest.js";
import { errorText } from "../problems.js";
import { onUnitsChange, shownTitle, shownValue } from "../units.js";
import { card, hint, table } from "../widgets.js";
import { FleetUpload } from "./upload.js";

const AMOUNTS = [
  "rated_power_kw",
  "rated_engine_speed_rpm",
  "width_m",
  "tractor_mass_kg",
  "tank_capacity_l",
  "battery_capacity_kwh",
];
const TEXTS = /** @type {const} */ (["drive", "front_tire", "rear_tire"]);

/**
 * With the columns that some machine has.
 * @param {Api.Machine[]} machines
 * @param {import("./fleet.js").Fleet} fleet
 */
function machinesTable(machines, fleet) {
  const isGiven = (/** @type {string} */ name) => machines.some((one) => name in one);
  /** @type {import("../widgets.js").Column<Api.Machine>[]} */
  const columns = [
    [
      "Machine",
      ({ machine_id }) => el("a", { href: fleet.href("jobs", { machine_id }) }, machine_id),
    ],
  ];
  if (isGiven("from_time")) columns.push(["From", ({ from_time }) => moment(from_time)]);
  if (isGiven("operation"))
    columns.push([shownTitle("operation"), ({ operation }) => operation && words(operation)]);
  for (const name of TEXTS.filter(isGiven)) columns.push([shownTitle(name), (one) => one[name]]);
  for (const name of AMOUNTS.filter(isGiven))
    columns.push([shownTitle(name), (one) => number(shownValue(name, one[name])), "number"]);
  columns.push(["Latest sample", ({ last_sample_time }) => moment(last_sample_time)]);
  return table("Machines", machines, columns);
}

/**
 * @param {Api.Field[]} fields
 * @param {import("./fleet.js").Fleet} fleet
 */
function fieldsTable(fields, fleet) {
  return table("Fields", fields, [
    ["Field", ({ field_id }) => el("a", { href: fleet.href("jobs", { field_id }) }, field_id)],
    ["Name", ({ name }) => name],
    [shownTitle("area_ha"), ({ area_ha }) => number(shownValue("area_ha", area_ha)), "number"],
  ]);
}

export class SetupView {
  #lists = el("div", { class: "stack answer" });
  /** @type {{items: any[], more: boolean}[]} */
  #listed = [0, 1].map(() => ({ items: [], more: false }));
  #fleet;
  #latest;

  /** @param {import("./fleet.js").Setting} setting */
  constructor({ fleet, signal, onWrite }) {
    this.#fleet = fleet;
    this.#latest = latestOnly(signal, (error) => fill(this.#lists, errorNotice(errorText(error))));
    const { element } = new FleetUpload(fleet, onWrite, signal);
    element.classList.add("inputs");
    this.element = el("div", { class: "workbench inputs-first" }, element, this.#lists);
    this.#draw();
    onUnitsChange(() => this.#draw(), signal);
  }

  refresh() {
    return this.#latest(async (signal) => {
      this.#listed = await Promise.all([
        this.#fleet.beginningOf("machines", {}, signal),
        this.#fleet.beginningOf("fields", {}, signal),
      ]);
      this.#draw();
    });
  }

  #draw() {
    const [machines, fields] = this.#listed;
    const cut = (/** @type {typeof fields} */ { items, more }) =>
      more && hint(`These are the first ${number(items.length)}. The furrow command lists all.`);
    fill(
      this.#lists,
      card(
        "Machines",
        machines.items.length > 0
          ? machinesTable(machines.items, this.#fleet)
          : hint("None yet. A machine's power gives its expected fuel, and its width the area."),
        cut(machines),
      ),
      card(
        "Fields",
        fields.items.length > 0
          ? fieldsTable(fields.items, this.#fleet)
          : hint("None yet. Without boundaries, each patch of work is a job with no field."),
        cut(fields),
      ),
    );
  }
}
