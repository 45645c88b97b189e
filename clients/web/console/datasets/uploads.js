// A dataset's uploads, the latest first, each of which can be undone.
import { get, remove } from "../api.js";
import { confirmStep } from "../confirm.js";
import { el, fill } from "../dom.js";
import { count, moment } from "../format.js";
import { badge, entries, hint } from "../widgets.js";
import { pathOf, removalOutcome } from "./dataset.js";
import { LoadingView } from "./view.js";

const PAGE_UPLOADS = 50;

/** @param {Api.Upload} upload */
const sourceOf = ({ source, id }) => source || `upload ${id}`;

export class UploadsView extends LoadingView {
  /** @type {Api.Upload[]} */
  #uploads = [];

  /** @param {import("./dataset.js").Setting} setting */
  constructor(setting) {
    super(setting, { class: "card", "aria-label": "Uploads", tabindex: -1 });
  }

  /** @param {string} page_token That of the uploads to add to the list, or none to begin anew. */
  refresh(page_token = "") {
    return this.latest(async (signal) => {
      const query = new URLSearchParams({ page_size: `${PAGE_UPLOADS}`, page_token });
      /** @type {{uploads?: Api.Upload[], next_page_token?: string}} */
      const page = await get(pathOf(this.setting.dataset.name, `/uploads?${query}`), signal);
      this.#uploads = [...(page_token ? this.#uploads : []), ...(page.uploads ?? [])];
      const onclick = () => {
        this.element.focus({ preventScroll: true });
        this.refresh(page.next_page_token);
      };
      fill(
        this.element,
        this.#uploads.length > 0
          ? entries(this.#uploads.map((upload) => this.#entry(upload)))
          : hint("No upload is on record."),
        page.next_page_token &&
          el("button", { type: "button", class: "quiet", onclick }, "Show earlier uploads"),
      );
    });
  }

  /** @param {Api.Upload} upload */
  #entry(upload) {
    const { id, rows_added, rows_replaced, undone, create_time } = upload;
    const label = `Undo ${sourceOf(upload)}, upload ${id}`;
    const onclick = () => this.#undo(upload);
    return {
      title: sourceOf(upload),
      about: [
        create_time && moment(create_time),
        rows_added && `added ${count(rows_added, "row")}`,
        rows_replaced && `replaced ${count(rows_replaced, "row")}`,
        `upload ${id}`,
      ],
      // One from an earlier release may have no record of its rows, and then cannot be undone.
      aside: undone
        ? badge("", "Undone")
        : rows_added && el("button", { type: "button", "aria-label": label, onclick }, "Undo"),
    };
  }

  /** @param {Api.Upload} upload */
  async #undo(upload) {
    const { dataset, signal, onChange } = this.setting;
    const { id, rows_added, rows_replaced, create_time } = upload;
    const back = rows_replaced
      ? `, and bring back the ${count(rows_replaced, "row")} that it replaced`
      : "";
    /** @type {Api.Removal | undefined} */
    const reply = await confirmStep(
      {
        title: `Undo ${sourceOf(upload)}?`,
        content: [
          el(
            "p",
            {},
            `This will remove from ${dataset.name} the ${count(rows_added, "row")} that it added${back}.`,
          ),
          hint(
            `It was uploaded on ${moment(create_time)}. Earlier jobs keep the rows that they had.`,
          ),
        ],
        verb: "Undo the upload",
        take: () => remove(pathOf(dataset.name, "/rows"), { upload: id }),
      },
      signal,
    );
    if (reply) onChange(reply.dataset, removalOutcome(reply), reply.notes);
  }
}
