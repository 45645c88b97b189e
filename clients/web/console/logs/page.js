// Machine logs: each job's track and summary. Nothing is stored.
import { exampleFile, listAll } from "../api.js";
import { curlCard, curlForFiles } from "../curl.js";
import { el, fill, pageHeader } from "../dom.js";
import { Field, select } from "../fields.js";
import { FilePicker, UnitsInDoubt } from "../files/picker.js";
import { latestOnly } from "../latest.js";
import { modelChoices } from "../predict/model_choices.js";
import { onUnitsChange } from "../units.js";
import { hint, notice } from "../widgets.js";
import { MachineFacts, machineKey } from "./machine_facts.js";
import { Reading } from "./reading.js";
import { jobKey } from "./summary.js";
import { JobViewer } from "./viewer.js";

const MOST_UPLOAD_MIB = 512;
const EXAMPLE = { file: "fleet-log.csv", powerKw: 140 };
const NOT_READ = "The log was not read. The reason is among the inputs.";
const LEFT_OUT = "These figures leave out what you typed for this machine. Correct it to use it.";

/** @param {string} text */
const progress = (text) => el("div", { class: "notice", role: "status" }, text);

class LogReader {
  /** @type {Map<string, MachineFacts>} By `machineKey`. */
  #machines = new Map();
  #chosenKey = "";
  #isExample = false;
  /** Shows the last answer or error again. */
  #redraw = () => {};
  /** Summarizes the jobs that are shown again, after a change of a machine's facts. */
  #resummarize = () => {};
  #facts = el("div", { hidden: true });
  #busy = el("div", { class: "stack" });
  #caution = el("div", { class: "stack" });
  #answer = el("div", { class: "stack answer" });
  #details = el("div", { class: "stack" });

  /**
   * @param {Api.Model[]} models
   * @param {AbortSignal} leaving
   */
  constructor(models, leaving) {
    this.latest = latestOnly(leaving, (error) => this.#fail(error));
    this.model = new Field("Model of the expected fuel", select(modelChoices(models, "fuel")));
    const read = () => this.latest((signal) => this.#read(signal));
    this.picker = new FilePicker({
      what: "ISOXML as a zip or a folder, CSV, xlsx, JSON, CAN logs, MCAP, GPX or NMEA",
      mostMib: MOST_UPLOAD_MIB,
      signal: leaving,
      onChange: (newFiles) => {
        if (newFiles) this.#startOver({ isExample: false });
        read();
      },
    });
    const inputs = el(
      "section",
      { class: "card inputs", "aria-label": "Inputs" },
      this.picker.element,
      el(
        "div",
        { class: "row" },
        el("button", { type: "button", onclick: () => this.showExample() }, "Show the example"),
      ),
      this.#facts,
      el("div", { onchange: read }, this.model.element),
      hint("The files are summarized, and not stored."),
      this.#busy,
    );
    this.element = el(
      "div",
      { class: "workbench inputs-first" },
      inputs,
      this.#answer,
      el("div", { class: "stack details" }, this.picker.columns.element, this.#details),
    );
    onUnitsChange(() => {
      for (const facts of this.#machines.values()) facts.restate();
      this.#redraw();
    }, leaving);
  }

  showExample() {
    return this.latest(async (signal) => {
      this.picker.setFiles([await exampleFile(EXAMPLE.file, signal)]);
      this.#startOver({ isExample: true });
      await this.#read(signal);
    });
  }

  /**
   * In other files, the same id may be another machine's.
   * @param {{isExample: boolean}} files
   */
  #startOver({ isExample }) {
    this.#isExample = isExample;
    this.#machines.clear();
    this.#chosenKey = "";
  }

  /** @param {Node} message Takes the place of the jobs. */
  #showOnly(message) {
    this.#redraw = this.#resummarize = () => {};
    this.#facts.hidden = true;
    fill(this.#busy);
    fill(this.#details);
    fill(this.#answer, message);
  }

  /** @param {AbortSignal} signal */
  async #read(signal) {
    this.#showOnly(progress("Reading the log…"));
    await this.picker.showColumns("logs", {}, signal);
    const query = this.picker.query();
    query.set("model", this.model.text);
    const reading = new Reading(this.picker.body(), query);
    const report = await reading.report([], signal);
    if (report.jobs.length === 0) throw new Error("The files hold no job.");
    const about = this.#isExample ? ["Six simulated jobs of two tractors."] : [];
    this.picker.showNotes([...about, ...report.notes]);
    if (this.#isExample) for (const job of report.jobs) this.#factsOf(job);

    /** @type {JobViewer} */
    const viewer = new JobViewer(report, this.#chosenKey, () =>
      this.#showMachineOf(viewer.chosen, reading),
    );
    viewer.draw(await reading.jobsWith(this.#machines, signal));
    fill(this.#answer, this.#caution, viewer.element);
    this.#redraw = () => viewer.draw();
    this.#resummarize = () =>
      this.latest(async (signal) => {
        fill(this.#busy, progress("Summarizing the jobs again…"));
        viewer.draw(await reading.jobsWith(this.#machines, signal));
        fill(this.#busy);
      });
  }

  /** @param {Api.JobSummary} job */
  #factsOf(job) {
    const powerKw = this.#isExample ? EXAMPLE.powerKw : undefined;
    const facts =
      this.#machines.get(machineKey(job)) ??
      new MachineFacts(job, powerKw, () => this.#resummarize());
    this.#machines.set(machineKey(job), facts);
    return facts;
  }

  /**
   * @param {Api.JobSummary} job The chosen one.
   * @param {Reading} reading
   */
  #showMachineOf(job, reading) {
    this.#chosenKey = jobKey(job);
    const facts = this.#factsOf(job);
    // Putting it in again would take the focus from its field.
    if (!facts.element.isConnected) fill(this.#facts, facts.element);
    this.#facts.hidden = false;
    fill(this.#caution, facts.isLeftOut && notice("warning", LEFT_OUT));
    const settings = facts.isLeftOut ? [] : facts.settings();
    const notes = [
      "Run it in the files' folder.",
      settings.length > 0 && "It gives this machine's power and width to every job in the files.",
      this.#isExample && `The example is at ${new URL(`examples/${EXAMPLE.file}`, location.href)}.`,
    ];
    const command = curlForFiles(reading.path(settings, true), this.picker.files);
    fill(this.#details, curlCard(command, notes.filter(Boolean).join(" ")));
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#showOnly(notice("warning", error instanceof UnitsInDoubt ? error.message : NOT_READ));
    this.#redraw = () => this.#fail(error);
    this.picker.showError(error);
  }
}

/** @type {import("../main.js").Page["mount"]} */
export async function mount(container, { signal }) {
  container.append(
    pageHeader(
      "Machine logs",
      "Where did the machine go, what was it doing, and did it burn the fuel that it should have?",
    ),
  );
  const reader = new LogReader(await listAll("/v1/models", "models", signal), signal);
  container.append(reader.element);
  await reader.showExample();
}
