// Where a page's rows come from: an example or files, and then perhaps the user's edits.
import { el, fill } from "../dom.js";
import { Typo } from "../fields.js";
import { MOST_REQUEST_MIB } from "../files/inspect.js";
import { FilePicker, UnitsInDoubt } from "../files/picker.js";
import { count } from "../format.js";
import { labelOf } from "../quantities.js";
import { hint } from "../widgets.js";
import { excerpt } from "./address.js";
import { Edits } from "./edits.js";
import { exampleRow } from "./example_row.js";
import { entryOf, inputsFor } from "./row_form.js";
import { convert, ownFields, rowOf } from "./task.js";

/** @typedef {import("./task.js").Row} Row */
/** @typedef {import("./task.js").Chosen} Chosen */

/** An example, moved into the range of a model of the user's. */
const IN_RANGE = "In this model's range";
const MOST_NAMED = 5;

/** @param {Api.Problem[]} problems */
function byRow(problems) {
  /** @type {Map<number | undefined, Api.Problem[]>} */
  const rows = new Map(problems.map(({ row }) => [row, []]));
  for (const problem of problems) rows.get(problem.row)?.push(problem);
  return rows;
}

/**
 * @param {Row} row
 * @returns {Api.Problem | undefined}
 */
function typoIn(row) {
  const [field, typo] = [...row].find(([, value]) => value instanceof Typo) ?? [];
  return field ? { field, message: `${labelOf(field)} is "${typo.text}". ${typo.why}` } : undefined;
}

export class Source {
  /** @type {Row[]} With the edits, among which may be typos. */
  rows = [];
  /** @type {string[]} What the user must be told of values that were asked for and are not used. */
  remarks = [];
  /** @type {Row[]} As the example or the files give them. */
  #given = [];
  /** @type {URLSearchParams | undefined} */
  #query;
  /** @type {Map<number | undefined, Api.Problem[]>} By row; those with none are for every row. */
  #warnings = new Map();
  /** @type {Map<number | undefined, Api.Problem[]>} The unreadable cells, by row. */
  #errors = new Map();
  #edits = new Edits();
  /** @type {Map<string, string>} The address's values, until a model says what they are. */
  #asked = new Map();
  /** @type {Row} The task's `kept` settings, as they were when the files came. */
  #kept = new Map();
  /** @type {Set<string>} The model's fields. */
  #names = new Set();
  #task;
  /** Empty for files. */
  #example;
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();

  /**
   * @param {import("./task.js").Task} task
   * @param {(otherRows: boolean) => unknown} onChange Is not told `otherRows` for the same files.
   * @param {AbortSignal} signal
   */
  constructor(task, onChange, signal) {
    this.#task = task;
    this.#example = this.#firstExample;
    /** @type {FilePicker} */
    this.picker = new FilePicker({
      what: task.files,
      mostMib: MOST_REQUEST_MIB,
      forWeather: ownFields(task).has("days"),
      signal,
      onChange: (newFiles) => {
        if (newFiles) this.#use("");
        onChange(newFiles);
      },
    });
    for (const name of [...Object.keys(task.examples), IN_RANGE]) {
      const onclick = () => {
        this.#use(name);
        onChange(true);
      };
      const hidden = name === IN_RANGE;
      this.#buttons.set(
        name,
        el("button", { type: "button", class: "chip", hidden, onclick }, name),
      );
    }
    const examples = el("div", { class: "row", role: "group", "aria-label": "Examples" });
    fill(examples, hint("Examples"), [...this.#buttons.values()]);
    this.element = el("div", { class: "stack" }, examples, this.picker.element);
  }

  get #firstExample() {
    return Object.keys(this.#task.examples)[0];
  }

  get isFiles() {
    return this.#example === "";
  }

  /** How the rows were read, while they are as in the files. */
  get readWith() {
    return this.isFiles && this.#edits.isEmpty ? this.#query : undefined;
  }

  /** @param {string} example */
  #use(example) {
    const kept = this.#task.kept ?? [];
    this.#kept = new Map([...(this.rows[0] ?? [])].filter(([name]) => kept.includes(name)));
    this.#example = example;
    this.#edits.clear();
    this.#asked.clear();
    if (example) this.picker.setFiles([]);
    this.#markExample();
  }

  #markExample() {
    for (const [name, button] of this.#buttons)
      button.ariaPressed = String(name === this.#example && this.#edits.isEmpty);
  }

  /**
   * Starts from the form of an address.
   * @param {import("./address.js").Form} form
   */
  open({ model, example = model && IN_RANGE, fromFiles, values }) {
    this.#asked = new Map(values);
    if (fromFiles) {
      this.remarks.push(
        "This address is that of an answer to files, and an address cannot hold files. Drop them here again. Until then the page shows an example.",
      );
    }
    if (example === undefined) return;
    if (this.#buttons.has(example)) this.#example = example;
    else {
      this.remarks.push(
        `The address names the example ${excerpt(example)}, which this page does not have. The page starts from "${this.#example}" instead.`,
      );
    }
  }

  /**
   * What an address can hold of the rows.
   * @returns {import("./address.js").Form}
   */
  form() {
    if (this.isFiles) return { fromFiles: true, values: new Map() };
    if (this.#edits.isEmpty) return { example: this.#example, values: this.#asked };
    const [row] = this.rows;
    const names = [...this.#names].filter((name) => row.has(name) || this.#edits.has(0, name));
    return { example: this.#example, values: new Map(names.map((name) => [name, row.get(name)])) };
  }

  /**
   * @param {number} index
   * @param {string} name
   * @param {unknown} value Undefined to clear the field.
   */
  edit(index, name, value) {
    const row = this.rows[index];
    // An edited example is the user's own form, and all of it stays for another model.
    for (const other of this.isFiles ? [] : this.#names)
      if (row.has(other)) this.#edits.set(index, other, row.get(other));
    this.#edits.set(index, name, value, this.#given[index].get(name));
    if (value === undefined) row.delete(name);
    else row.set(name, value);
    this.#markExample();
  }

  ids() {
    return this.rows.map((row, index) => String(row.get("id") ?? index + 1));
  }

  /** Whether the user has typed into each row. */
  changed() {
    return this.rows.map((_, index) => this.#edits.has(index));
  }

  /** @param {number} index */
  titleOf(index) {
    if (this.#example) return this.#edits.isEmpty ? `Example: ${this.#example}` : "Result";
    const { files } = this.picker;
    if (this.rows.length === 1 && files.length === 1) return `Result for ${files[0].name}`;
    if (this.rows.length === 1 && !this.rows[0].has("id"))
      return `Result for ${files.length} files`;
    return `Result for ${this.ids()[index]}`;
  }

  /**
   * What reading the files found that bears on a row's answer.
   * @param {number} index
   */
  warningsOf(index) {
    return [undefined, index].flatMap((row) => this.#warnings.get(row) ?? []);
  }

  /**
   * A typo, or an unreadable cell in whose place nothing was typed.
   * @param {number} index
   */
  #faultOf(index) {
    const unreadable = this.#errors.get(index) ?? [];
    return (
      typoIn(this.rows[index]) ??
      unreadable.find(({ field = "" }) => !this.#edits.has(index, field))
    );
  }

  /** The indices of the rows that can be sent. Another would be answered without its bad value. */
  sound() {
    return [...this.rows.keys()].filter((index) => !this.#faultOf(index));
  }

  /**
   * An answer for every row, with the warnings and errors that came of reading or typing it.
   * @param {import("./task.js").Answer[]} answers Those of the sound rows.
   * @returns {import("./task.js").Answer[]}
   */
  withOwnProblems(answers) {
    let next = 0;
    return this.rows.map((_, index) => {
      const warnings = this.warningsOf(index);
      const error = this.#faultOf(index);
      if (error) return { estimates: new Map(), error, warnings, result: {} };
      const answer = answers[next++];
      return { ...answer, warnings: [...warnings, ...answer.warnings] };
    });
  }

  /**
   * Makes the rows for a model. Edits stay, so that models can be compared on them.
   * @param {Chosen} chosen
   * @param {AbortSignal} signal
   */
  async load(chosen, signal) {
    const inputs = inputsFor(this.#task, chosen.model);
    const hasOwnRange = chosen.model.source !== "built-in" && this.#task.groups.length > 0;
    if (this.#example === IN_RANGE && !hasOwnRange) this.#example = this.#firstExample;
    for (const [name, button] of this.#buttons) button.hidden = name === IN_RANGE && !hasOwnRange;
    if (this.isFiles) await this.#readFiles(chosen.ref, signal);
    else await this.#readExample(chosen, signal);
    this.#names = new Set(inputs.map(({ name }) => name));
    this.#takeAsked(inputs);
    this.rows = this.#edits.appliedTo(this.#given, this.#names);
    this.#markExample();
  }

  /** @param {Api.ModelColumn[]} inputs */
  #takeAsked(inputs) {
    for (const input of inputs) {
      const text = this.#asked.get(input.name);
      if (text !== undefined) this.#edits.set(0, input.name, entryOf(this.#task, input, text));
    }
    const unknown = [...this.#asked.keys()].filter((name) => !this.#names.has(name));
    this.#asked.clear();
    if (unknown.length === 0) return;
    const more = unknown.length > MOST_NAMED ? ", and more" : "";
    const names = unknown.slice(0, MOST_NAMED).map(excerpt).join(", ");
    this.remarks.push(
      `The answer leaves out what the address gives for ${names}${more}, since this model has no such field.`,
    );
  }

  /**
   * @param {Chosen} chosen
   * @param {AbortSignal} signal
   */
  async #readExample(chosen, signal) {
    const inRange = this.#example === IN_RANGE;
    const { examples, trainedExample } = this.#task;
    const make = examples[inRange ? this.#firstExample : this.#example];
    const example = rowOf(
      inRange && trainedExample ? trainedExample(chosen.model) : await make(signal),
    );
    const row = await exampleRow(this.#task, chosen, { example, inRange }, signal);
    signal.throwIfAborted();
    this.#given = [row];
    this.#warnings.clear();
    this.#errors.clear();
  }

  /**
   * @param {string} ref
   * @param {AbortSignal} signal
   */
  async #readFiles(ref, signal) {
    const query = this.picker.query();
    query.set("model", ref);
    const read = async () => {
      await this.picker.showColumns(this.#task.name, { model: ref }, signal);
      const partial = new URLSearchParams([...query, ["allow_partial", "true"]]);
      return convert(this.#task, partial, this.picker.body(), signal);
    };
    const { rows, notes, warnings, errors } = await read().catch((error) => {
      signal.throwIfAborted();
      this.picker.showError(error);
      if (error instanceof UnitsInDoubt) throw error;
      throw new Error("The files were not read. The reason is beside them.");
    });
    signal.throwIfAborted();
    this.picker.showNotes(notes ?? []);
    this.#warnings = byRow(warnings ?? []);
    this.#errors = byRow(errors ?? []);
    for (const [name, value] of this.#kept) {
      if (rows.some((row) => row.has(name))) continue;
      for (const row of rows) row.set(name, value);
      query.append("set", `${name}=${value instanceof Typo ? value.text : value}`);
    }
    if (rows.length > 1) query.set("allow_partial", "true");
    this.#query = query;
    const lost = this.#edits.follow(this.#given, rows);
    if (lost > 0) {
      this.remarks.push(
        `The files now give other rows, so what you typed into ${count(lost, "row")} is gone.`,
      );
    }
    this.#given = rows;
  }
}
