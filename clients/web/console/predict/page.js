// The page of a prediction or a decision: a model, rows from an example or from files, and their answers.
import { ApiError, get } from "../api.js";
import { curlCard, curlForFiles, curlForJson } from "../curl.js";
import { outlook } from "../decide/outlook.js";
import { plan } from "../decide/plan.js";
import { el, errorNotice, fill, pageHeader } from "../dom.js";
import { Field, select } from "../fields.js";
import { UnitsInDoubt } from "../files/picker.js";
import { refOf } from "../format.js";
import { latestOnly, pause } from "../latest.js";
import { errorText, problemOf } from "../problems.js";
import { onUnitsChange } from "../units.js";
import { card, hint, notice } from "../widgets.js";
import { addressWriter, excerpt, formIn } from "./address.js";
import { caveats, everyRowHint, rowsCard, warningNotices } from "./answer.js";
import { csvButton } from "./download.js";
import { fuel } from "./fuel.js";
import { findChoice, modelChoices, usableModels } from "./model_choices.js";
import { RowForm } from "./row_form.js";
import { soilProperties } from "./soil_properties.js";
import { soilTemperature } from "./soil_temperature.js";
import { Source } from "./source.js";
import { table } from "./table.js";
import { pathOf, predict, requestFor, rowProblemText } from "./task.js";
import { traction } from "./traction.js";

/** @typedef {import("./task.js").Task} Task */
/** @typedef {import("./task.js").Row} Row */

const TASKS = [traction, fuel, soilTemperature, soilProperties, table, plan, outlook];
const TYPING_PAUSE_MS = 250;
const CORRECT_THE_FIELD = "No answer yet: correct the marked field.";
const SHARE_FORM = "This page's address holds the form. Copy it to share this answer.";
const SHARE_FILES =
  "This page's address does not hold your files, or what you typed over them. To keep this answer, download it.";

class Workbench {
  /** @type {import("./task.js").Chosen | undefined} */
  #chosen;
  /** @type {import("./task.js").Answer[]} Empty while the rows have changed since. */
  #answers = [];
  #index = 0;
  /** Whether the answer on show is that of other rows, or of another model. */
  #showsOtherRows = false;

  /** The address stays as it was opened until the user changes something. */
  #touched = false;
  #writeAddress;

  #remarks = el("div", { class: "stack", role: "status" });
  #status = el("div", { class: "stack" });
  #rowList = el("div", { class: "stack" });
  #summary = el("div", { class: "stack", "aria-live": "polite" });
  #leadFigure = el("div", { class: "stack" });
  #details = el("div", { class: "stack details" });

  /**
   * @param {Task} task
   * @param {HTMLSelectElement} models
   * @param {AbortSignal} leaving
   */
  constructor(task, models, leaving) {
    this.task = task;
    this.latest = latestOnly(leaving, (error) => this.#fail(error));
    this.modelField = new Field("Model", models);
    this.#writeAddress = addressWriter(task.name, leaving);
    models.addEventListener("change", () => this.#changed(false));
    this.form = new RowForm(task, (name, value) => {
      this.source.edit(this.#index, name, value);
      this.#touch();
      this.#edited();
    });
    this.source = new Source(task, (otherRows) => this.#changed(otherRows), leaving);
    onUnitsChange(() => this.#restate(), leaving);
    const columns = this.source.picker.columns.element;
    this.element = el(
      "div",
      { class: "workbench" },
      el(
        "div",
        { class: "stack answer" },
        this.#remarks,
        this.#status,
        this.#rowList,
        this.#summary,
        this.#leadFigure,
        columns,
      ),
      el(
        "section",
        { class: "card inputs", "aria-label": "Inputs" },
        this.modelField.element,
        this.source.element,
        this.form.element,
      ),
      this.#details,
    );
  }

  /**
   * Does the work in place of any that is under way.
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  #run(work) {
    this.element.ariaBusy = "true";
    return this.latest(async (signal) => {
      await work(signal);
      this.element.ariaBusy = "false";
    });
  }

  /** @param {boolean} [anew] Whether Back should return to the form as it was. */
  #touch(anew) {
    this.#touched = true;
    this.source.remarks = [];
    fill(this.#remarks);
    this.#remember(anew);
  }

  /** @param {boolean} [anew] */
  #remember(anew) {
    if (!this.#touched) return;
    const ref = this.modelField.text;
    // With its version, so that a link keeps its answer when another is promoted.
    const model = this.#chosen?.ref === ref ? refOf(this.#chosen.model) : ref;
    this.#writeAddress({ ...this.source.form(), model }, anew);
  }

  /** @param {boolean} otherRows If not, the model or the way to read the files has changed. */
  #changed(otherRows) {
    if (otherRows) this.#index = 0;
    this.#touch(otherRows);
    this.load();
  }

  /** The answers are no longer those of the rows, and must not be saved as if they were. */
  #forgetAnswers() {
    this.#answers = [];
    for (const button of this.element.querySelectorAll("button[name=download]"))
      button.toggleAttribute("disabled", true);
  }

  /** Gets the chosen model, and the rows of the files or the example as that model reads them. */
  load() {
    this.#showsOtherRows = true;
    this.#forgetAnswers();
    // An edit would abort this, and be an edit of rows that are about to go.
    this.form.element.inert = this.#rowList.inert = true;
    return this.#run(async (signal) => {
      const ref = this.modelField.text;
      const model = await get(`/v1/models/${encodeURIComponent(ref)}`, signal);
      await this.source.load({ ref, model }, signal);
      this.#chosen = { ref, model };
      if (this.#index >= this.source.rows.length) this.#index = 0;
      fill(
        this.#remarks,
        this.source.remarks.map((remark) => notice("warning", remark)),
      );
      this.form.show(model, this.source.rows[this.#index]);
      this.form.element.inert = false;
      await this.#predict(signal);
    });
  }

  /** Shows the same rows and answers in the page's units. */
  #restate() {
    this.form.restate();
    if (this.form.element.inert) return this.load();
    return this.#run((signal) =>
      this.#answers.length > 0 ? this.#showAnswers(signal) : this.#predict(signal),
    );
  }

  #edited() {
    this.#forgetAnswers();
    this.#run(async (signal) => {
      await pause(TYPING_PAUSE_MS, signal);
      await this.#predict(signal);
    });
  }

  /** @param {number} index */
  #choose(index) {
    if (!this.#chosen) return;
    this.#index = index;
    this.#showsOtherRows = true;
    this.form.show(this.#chosen.model, this.source.rows[index]);
    this.#run((signal) =>
      this.#answers.length > 0 ? this.#showRow(signal) : this.#predict(signal),
    );
  }

  /** @param {AbortSignal} signal */
  async #predict(signal) {
    if (!this.#chosen) return;
    this.#remember();
    const answers =
      this.source.sound().length > 0
        ? await predict(this.task, this.#request(this.#chosen), signal)
        : [];
    signal.throwIfAborted();
    this.#answers = this.source.withOwnProblems(answers);
    await this.#showAnswers(signal);
  }

  /** @param {import("./task.js").Chosen} chosen */
  #request(chosen) {
    const { rows } = this.source;
    const sound = this.source.sound().map((index) => rows[index]);
    const request = requestFor(this.task, chosen, sound);
    return rows.length > 1 ? { ...request, allow_partial: true } : request;
  }

  /** @returns {import("./task.js").Answered} */
  #answered() {
    const { source } = this;
    const { rows } = source;
    return { ids: source.ids(), rows, changed: source.changed(), answers: this.#answers };
  }

  #listRows() {
    const choose = (/** @type {number} */ index) => this.#choose(index);
    fill(
      this.#rowList,
      this.source.rows.length > 1 && rowsCard(this.task, this.#answered(), this.#index, choose),
    );
    this.#rowList.inert = false;
  }

  /** @param {AbortSignal} signal */
  async #showAnswers(signal) {
    this.#listRows();
    await this.#showRow(signal);
  }

  /** @param {AbortSignal} signal */
  async #showRow(signal) {
    const { task } = this;
    const chosen = this.#chosen;
    const answer = this.#answers[this.#index];
    if (!chosen) return;
    if (answer.error) return this.#refuse(answer.error, this.#index);
    const ask = (/** @type {Row[]} */ rows) =>
      predict(task, requestFor(task, chosen, rows), signal);
    const one = { model: chosen.model, row: this.source.rows[this.#index], answer, ask };
    const [leadFigure, details] = await Promise.all([task.leadFigure?.(one), task.details(one)]);
    signal.throwIfAborted();
    const title = this.source.titleOf(this.#index);
    const download = this.#answers.length === 1 && csvButton(task, this.#answered());
    this.form.showErrors();
    this.form.showAssumed(answer.result.assumed ?? {});
    this.#markStale(false);
    this.#showsOtherRows = false;
    fill(this.#status);
    fill(this.#summary, card(title, task.summary(one), caveats(task, one)));
    fill(this.#leadFigure, leadFigure);
    fill(
      this.#details,
      details,
      el("div", { class: "row" }, download, hint(this.source.isFiles ? SHARE_FILES : SHARE_FORM)),
      this.#curl(chosen),
    );
  }

  /** @param {import("./task.js").Chosen} chosen */
  #curl(chosen) {
    const path = pathOf(this.task);
    if (!this.source.readWith) {
      const isWhole = this.source.sound().length === this.source.rows.length;
      const note = isWhole ? "" : "It leaves out the rows that have an unreadable value.";
      return curlCard(curlForJson(path, this.#request(chosen)), note);
    }
    return curlCard(
      curlForFiles(`${path}?${this.source.readWith}`, this.source.picker.files),
      "Run it in the files' folder.",
    );
  }

  #answerParts() {
    return [this.#summary, this.#leadFigure, this.#details];
  }

  /**
   * The last answer stays in place, so that the page does not jump while the user types.
   * @param {boolean} stale
   */
  #markStale(stale) {
    for (const part of this.#answerParts()) {
      part.classList.toggle("stale", stale);
      part.inert = stale;
    }
  }

  #withdrawAnswer() {
    this.#markStale(true);
    if (this.#showsOtherRows) for (const part of this.#answerParts()) fill(part);
    if (this.form.element.inert) fill(this.#rowList);
    else if (this.#answers.length === 0) this.#listRows();
    this.element.ariaBusy = "false";
  }

  /**
   * Shows why a row has no answer. A column that was left out is often the cause, so the files'
   * warnings are shown too.
   * @param {Api.Problem} problem
   * @param {number} index The row at fault.
   */
  #refuse(problem, index) {
    const { code, field = "" } = problem;
    const row = this.source.rows[index];
    const text = rowProblemText(problem, row);
    const marked = index === this.#index && this.form.has(field);
    // A setting can give every row what they all lack.
    const lacking = code === "missing_field" && this.source.rows.length > 1;
    if (lacking) this.source.picker.offerSettings();
    this.form.showErrors(marked ? field : undefined, text);
    this.#withdrawAnswer();
    fill(
      this.#status,
      marked ? notice("warning", CORRECT_THE_FIELD) : errorNotice(text),
      lacking && marked && everyRowHint(field),
      warningNotices(this.source.warningsOf(index), row, this.#chosen?.model),
    );
  }

  /** @param {unknown} error */
  #fail(error) {
    const problem = problemOf(error);
    if (problem && !this.form.element.inert)
      return this.#refuse(problem, this.source.sound()[problem.row ?? -1] ?? this.#index);
    this.form.showErrors();
    this.#withdrawAnswer();
    const refused = error instanceof ApiError && error.status === 400;
    const retry = () => (this.form.element.inert ? this.load() : this.#edited());
    if (error instanceof UnitsInDoubt) fill(this.#status, notice("warning", error.message));
    else fill(this.#status, errorNotice(errorText(error), refused ? undefined : retry));
  }
}

/** @type {import("../main.js").Page["mount"]} */
export async function mount(container, { path, query, signal }) {
  const task = TASKS.find(({ name }) => name === path[0]) ?? traction;
  container.append(pageHeader(task.title, task.lead));
  const models = await usableModels(task, signal);
  const form = formIn(query);
  const chosen = form.model && (await findChoice(models, form.model, signal));
  const choices = modelChoices(models, task.decision?.task ?? task.name);
  const bench = new Workbench(task, select(choices, chosen), signal);
  if (form.model && !chosen) {
    bench.source.remarks.push(
      `The address names the model ${excerpt(form.model)}. It is gone, or not yours to see, or of no use on this page. The answer is by ${bench.modelField.text} instead.`,
    );
  }
  bench.source.open(form);
  container.append(bench.element);
  await bench.load();
}
