// Sends a fleet its machines, field boundaries or samples.
import { post } from "../api.js";
import { el, errorNotice, fill } from "../dom.js";
import { Field, select, textInput } from "../fields.js";
import { SETTING_LABELS } from "../files/flags.js";
import { MOST_REQUEST_MIB } from "../files/inspect.js";
import { FilePicker } from "../files/picker.js";
import { timeZoneField } from "../files/settings.js";
import { count, number, READERS_ZONE } from "../format.js";
import { latestOnly } from "../latest.js";
import { errorText, problemText } from "../problems.js";
import { card, hint, notice } from "../widgets.js";

/** @type {import("../fields.js").Choice[]} */
const CONTENTS = [
  // No choice is a safe default: a log has a machine_id too, and an export holds fields and logs.
  ["", "Choose…"],
  ["samples", "Samples (machine logs)"],
  ["fields", "Field boundaries"],
  ["machines", "Machines"],
];
const HELP = new Map([
  [
    "machines",
    "A table with a row for each machine_id, and any of operation, rated_power_kw, width_m, tank_capacity_l and the tires.",
  ],
  ["fields", "GeoJSON, ISOXML partfields or a shapefile, in any projection."],
  [
    "samples",
    "Logs of any machines, in any order. A repeat counts once. To store an export's fields too, upload it again as field boundaries.",
  ],
]);

/** @param {Api.FleetUpload} reply */
function samplesOutcome({ samples_stored, samples_refused, refusals = [] }) {
  const reasons = [...new Set(refusals.map((refusal) => problemText(refusal)))].slice(0, 3);
  const refused = `Refused ${count(samples_refused, "sample")}. ${reasons.join(" ")}`;
  return [
    notice(samples_stored ? "" : "warning", `Stored ${count(samples_stored, "sample")}.`),
    samples_refused !== undefined && notice("warning", refused),
  ];
}

/**
 * @param {string} content
 * @param {Api.FleetUpload} reply
 */
function outcomeOf(content, reply) {
  if (content === "samples") return samplesOutcome(reply);
  const { machines_changed, machines_unchanged, fields = [], fields_removed } = reply;
  const [stored, rest] =
    content === "machines"
      ? [
          count(machines_changed, "machine"),
          machines_unchanged && `, and found ${number(machines_unchanged)} unchanged`,
        ]
      : [
          count(fields.length, "field"),
          fields_removed && `, and removed ${number(fields_removed)}`,
        ];
  return [notice("", `Stored ${stored}${rest ?? ""}.`)];
}

export class FleetUpload {
  #content = new Field("What the files hold", select(CONTENTS));
  #machine = new Field(
    "Machine id",
    textInput(),
    "For files that name no machine. Every sample gets this id, even if the files give another.",
  );
  #zone = timeZoneField(
    SETTING_LABELS.time_zone,
    `For times that name no zone, as in most ISOXML. Empty means UTC. Yours is ${READERS_ZONE}.`,
  );
  #idProperty = new Field(
    "Property that names a field",
    textInput(),
    "Only if it is none of the usual ones.",
  );
  #replace = el("input", { type: "checkbox" });
  #fieldOptions = el(
    "div",
    { class: "stack tight" },
    this.#idProperty.element,
    el("label", { class: "check" }, this.#replace, "Remove the fields that the files lack"),
  );
  #outcome = el("div", { class: "stack tight", role: "status" });
  #submit = el("button", { class: "primary" }, "Upload");
  #fleet;
  #onUploaded;
  #latest;

  /**
   * @param {import("./fleet.js").Fleet} fleet
   * @param {() => unknown} onUploaded
   * @param {AbortSignal} leaving
   */
  constructor(fleet, onUploaded, leaving) {
    this.#fleet = fleet;
    this.#onUploaded = onUploaded;
    this.#latest = latestOnly(leaving, (error) => this.picker.showError(error));
    const prepare = () => this.#latest((signal) => this.#prepare(signal));
    /** @type {FilePicker} */
    this.picker = new FilePicker({
      what: `Up to ${MOST_REQUEST_MIB} MiB at a time, also as a zip or a folder`,
      mostMib: MOST_REQUEST_MIB,
      signal: leaving,
      onChange: (newFiles) => {
        // These were meant for the files before, and would misplace samples or remove fields.
        if (newFiles) [this.#machine.control.value, this.#replace.checked] = ["", false];
        prepare();
      },
    });
    this.#content.control.addEventListener("change", () => {
      this.picker.setFiles(this.picker.files);
      prepare();
    });
    this.element = card(
      "Upload",
      this.#content.element,
      this.picker.element,
      el(
        "form",
        { class: "stack", onsubmit: (event) => this.#send(event) },
        this.#machine.element,
        this.#zone.element,
        this.#fieldOptions,
        this.picker.columns.element,
        el("div", { class: "row" }, this.#submit),
      ),
      this.#outcome,
    );
    prepare();
  }

  /** @param {AbortSignal} signal */
  async #prepare(signal) {
    const content = this.#content.text;
    fill(this.#outcome);
    for (const field of [this.#content, this.#machine]) field.setError("");
    fill(this.#content.help, HELP.get(content));
    this.#machine.element.hidden = this.#zone.element.hidden = content !== "samples";
    this.#fieldOptions.hidden = content !== "fields";
    this.picker.showNotes([]);
    if (this.picker.files.length === 0 || !content) return;
    if (content === "samples") await this.picker.showColumns("logs", {}, signal);
    else this.picker.listNoColumns({ areTables: content === "machines" });
  }

  /** @param {string} content */
  #query(content) {
    if (content === "fields") {
      const replace_all = String(this.#replace.checked);
      return new URLSearchParams({ id_property: this.#idProperty.text, replace_all });
    }
    const query = this.picker.query();
    if (content === "samples" && this.#machine.text)
      query.append("set", `machine_id=${this.#machine.text}`);
    if (content === "samples" && this.#zone.text) query.set("time_zone", this.#zone.text);
    return query;
  }

  /** @param {Event} event */
  async #send(event) {
    event.preventDefault();
    const content = this.#content.text;
    if (!content) {
      this.#content.setError("Choose what the files hold.");
      this.#content.control.focus();
      return;
    }
    if (this.picker.columns.asksForUnits) {
      fill(this.#outcome, notice("warning", "Choose the marked units first."));
      return;
    }
    this.#submit.disabled = true;
    fill(this.#outcome, hint("Uploading…"));
    try {
      const path = `${this.#fleet.path(`/${content}`)}?${this.#query(content)}`;
      /** @type {Api.FleetUpload} */
      const reply = await post(path, this.picker.body());
      this.picker.showNotes(reply.notes ?? []);
      const lacksId = reply.refusals?.some(
        ({ code, field }) => code === "missing_field" && field === "machine_id",
      );
      this.#machine.setError(lacksId ? "Name the machine here, and upload again." : "");
      const jobs = el("a", { href: this.#fleet.href("jobs") }, "See the jobs");
      fill(this.#outcome, outcomeOf(content, reply), reply.samples_stored ? jobs : undefined);
      this.#onUploaded();
    } catch (error) {
      fill(this.#outcome, errorNotice(errorText(error)));
    }
    this.#submit.disabled = false;
  }
}
