// Takes files, chosen or dropped anywhere on the page, and the settings that say how to read them.
import { el, errorNotice, fill } from "../dom.js";
import { count } from "../format.js";
import { errorText, placeError } from "../problems.js";
import { bullets } from "../widgets.js";
import { ColumnTable } from "./column_table.js";
import { droppedFiles } from "./dropped.js";
import { withoutFlags } from "./flags.js";
import { formOf, inspect, mibOf } from "./inspect.js";
import { mapField, queryOf, settingFields } from "./settings.js";

/** The files are not read until the user has chosen units in the table of columns. */
export class UnitsInDoubt extends Error {
  message = "No answer yet: choose the units that are marked under Columns.";
}

export class FilePicker {
  /** @type {File[]} */
  files = [];
  /** @type {(Api.Conversion & {sampled: boolean}) | undefined} How the files were last understood. */
  inspection;
  #settings;
  #typedMap = mapField();
  #names = el("p", { class: "small" });
  #messages = el("div", { class: "stack small" });
  #options = el("details", { hidden: true });
  #mostMib;

  /**
   * @param {object} setup
   * @param {string} setup.what The kinds of file that are wanted.
   * @param {number} setup.mostMib The service's limit. Past it, it would cut the upload off.
   * @param {boolean} [setup.forWeather] Whether to offer a time zone.
   * @param {AbortSignal} setup.signal
   * @param {(newFiles: boolean) => unknown} setup.onChange Is told of new files or settings.
   */
  constructor({ what, mostMib, forWeather = false, signal, onChange }) {
    this.#mostMib = mostMib;
    this.#settings = settingFields(forWeather).set("map", this.#typedMap);
    /** Its element is the page's to place, where there is room. */
    this.columns = new ColumnTable(() => onChange(false));
    const take = (/** @type {File[]} */ files) => {
      if (files.length === 0) return;
      this.setFiles(files);
      onChange(true);
    };
    const input = el("input", { type: "file", multiple: true, class: "visually-hidden" });
    input.addEventListener("change", () => {
      take([...(input.files ?? [])]);
      input.value = "";
    });
    const zone = el(
      "label",
      { class: "drop" },
      input,
      el("span", {}, "Drop files here, or ", el("u", {}, "choose them")),
      el("span", { class: "muted small" }, what),
    );
    this.#listenForDrops(zone, take, signal);
    const fields = [...this.#settings.values()].map(({ element }) => element);
    const again = el("button", { type: "button", onclick: () => onChange(false) }, "Read again");
    fill(
      this.#options,
      el("summary", {}, "How to read the files"),
      el("div", { class: "stack" }, fields, again),
    );
    this.element = el(
      "div",
      { class: "stack tight" },
      zone,
      this.#names,
      this.#messages,
      this.#options,
    );
  }

  /**
   * @param {HTMLElement} zone
   * @param {(files: File[]) => void} take
   * @param {AbortSignal} signal
   */
  #listenForDrops(zone, take, signal) {
    const handle = (/** @type {DragEvent} */ event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // The browser would otherwise leave the page to show the file.
      event.preventDefault();
      zone.classList.toggle("over", event.type === "dragover");
      if (event.type === "drop")
        droppedFiles(event.dataTransfer).then(take, (error) => this.showError(error));
    };
    for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      window.addEventListener(type, handle, { signal });
    }
  }

  /**
   * Settings are cleared, as those of one file could misread the next in silence.
   * @param {File[]} files
   */
  setFiles(files) {
    this.files = files;
    this.inspection = undefined;
    for (const [, field] of this.#settings) field.control.value = "";
    this.columns.clear();
    this.#typedMap.element.hidden = true;
    const names =
      files.length > 3 ? count(files.length, "file") : files.map(({ name }) => name).join(", ");
    fill(this.#names, names && el("strong", {}, names));
    this.#options.hidden = files.length === 0;
    this.#options.open = false;
    this.showNotes([]);
  }

  offerSettings() {
    this.#options.open = true;
  }

  /** The settings, as the API takes them. */
  query() {
    const query = queryOf(this.#settings);
    for (const entry of this.columns.map()) query.append("map", entry);
    return query;
  }

  body() {
    this.#checkFiles();
    return formOf(this.files);
  }

  #checkFiles() {
    if (this.files.length === 0) throw new Error("Choose a file first.");
    if (mibOf(this.files) > this.#mostMib) {
      throw new Error(
        `The files are over ${this.#mostMib} MiB together. Split them, or use the furrow command.`,
      );
    }
  }

  /**
   * Fills the table of columns.
   * @param {string} task Or "logs".
   * @param {Record<string, string>} more Further parameters of ConvertFiles.
   * @param {AbortSignal} signal
   * @returns {Promise<Api.Problem[]>} Whatever else would stop the reading.
   * @throws {UnitsInDoubt}
   */
  async showColumns(task, more, signal) {
    this.#checkFiles();
    const query = new URLSearchParams([...this.query(), ...Object.entries(more)]);
    // A token may be allowed to upload, and not to inspect.
    /** @type {Api.Conversion & {sampled: boolean}} */
    const reply = await inspect(task, query, this.files, signal).catch(() => ({ sampled: false }));
    signal.throwIfAborted();
    this.inspection = reply;
    const note = reply.sampled ? "These files are large, so this is from their first lines." : "";
    this.columns.show(reply, this.files, note);
    this.#typedMap.element.hidden = !this.columns.isEmpty && this.#typedMap.text === "";
    if (this.columns.asksForUnits) throw new UnitsInDoubt();
    return reply.sampled ? [] : (reply.errors ?? []);
  }

  /**
   * For files whose columns the service cannot list.
   * @param {{areTables: boolean}} files Others have no settings either.
   */
  listNoColumns({ areTables }) {
    this.#options.hidden = !areTables;
    this.#typedMap.element.hidden = false;
  }

  /** @param {string[]} notes What the readers noticed. */
  showNotes(notes) {
    placeError(this.#settings);
    fill(this.#messages, bullets(notes.map(withoutFlags)));
  }

  /** @param {unknown} error Goes beside the setting at fault, if it has one. */
  showError(error) {
    if (error instanceof UnitsInDoubt) return this.showNotes([]);
    const shown = [...this.#settings].filter(([, { element }]) => !element.hidden);
    fill(this.#messages, !placeError(shown, error) && errorNotice(errorText(error)));
    this.offerSettings();
  }
}
