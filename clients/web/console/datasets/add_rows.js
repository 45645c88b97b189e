// Uploads files to a dataset that exists, and may let their rows replace stored ones.
import { get } from "../api.js";
import { confirmStep } from "../confirm.js";
import { el } from "../dom.js";
import { hint } from "../widgets.js";
import { pathOf, uploadOutcome } from "./dataset.js";
import { RowsForm } from "./rows_form.js";

export class AddRowsView {
  #replace = el("input", { type: "checkbox" });
  #setting;
  #form;

  /** @param {import("./dataset.js").Setting} setting */
  constructor(setting) {
    this.#setting = setting;
    this.#form = new RowsForm({
      task: () => setting.dataset.task,
      controls: [el("label", { class: "check" }, this.#replace, "Replace stored rows that match")],
      upload: () => this.#upload(),
      signal: setting.signal,
    });
    this.#form.setDestination({ name: setting.dataset.name, dataset: setting.dataset });
    this.element = el("section", { class: "card", "aria-label": "Upload" }, this.#form.parts);
  }

  refresh() {}

  async #upload() {
    const { picker } = this.#form;
    const { dataset, onChange } = this.#setting;
    const take = () =>
      this.#form.post(dataset.name, this.#replace.checked ? { replace: "true" } : {});
    /** @type {Api.DatasetUpload | undefined} */
    const reply = await (this.#replace.checked ? this.#confirm(take) : take());
    if (!reply) return;
    this.#form.read(() => picker.setFiles([]));
    this.#form.setDestination({ name: dataset.name, dataset: reply.dataset });
    onChange(reply.dataset, uploadOutcome(reply), reply.notes);
  }

  /** @param {() => Promise<Api.DatasetUpload>} take */
  async #confirm(take) {
    const { dataset, signal } = this.#setting;
    /** @type {Api.RowPage} */
    const { key_columns = ["id"] } = await get(pathOf(dataset.name, "/table?page_size=1"), signal);
    const files = this.#form.picker.files.map(({ name }) => name).join(", ");
    const content = [
      el(
        "p",
        {},
        `Each stored row that has the same ${key_columns.join(", ")} as a row of ${files} will go, and that row takes its place.`,
      ),
      hint(
        "Rows of these files that were removed before come back. You can undo all this under Uploads.",
      ),
    ];
    const title = `Replace rows of ${dataset.name}?`;
    return confirmStep({ title, content, verb: "Upload and replace", take }, signal);
  }
}
