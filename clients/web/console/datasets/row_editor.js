// Corrects one row, by an upload of one row that takes its place.
import { ApiError } from "../api.js";
import { confirmStep } from "../confirm.js";
import { quoted } from "../csv.js";
import { el, fill } from "../dom.js";
import { Field, textInput } from "../fields.js";
import { formOf } from "../files/inspect.js";
import { hint } from "../widgets.js";
import { postRows } from "./dataset.js";

/**
 * A control may alter its line breaks, so an untouched cell is kept as it was.
 * @extends {Field<HTMLInputElement | HTMLTextAreaElement>}
 */
class CellField extends Field {
  /**
   * @param {string} column
   * @param {string} stored
   * @param {boolean} isKey
   */
  constructor(column, stored, isKey) {
    super(column, /[\r\n]/.test(stored) ? el("textarea", { rows: 3 }) : textInput());
    this.column = column;
    this.stored = stored;
    this.control.value = stored;
    this.untouched = this.control.value;
    const explain = () => {
      const was = this.changed && `Was ${stored || "empty"}`;
      fill(this.help, [isKey && "Part of the key", was].filter(Boolean).join(" · "));
      this.element.classList.toggle("changed", this.changed);
    };
    this.control.addEventListener("input", explain);
    explain();
  }

  get changed() {
    return this.control.value !== this.untouched;
  }

  /** @returns {string} */
  get cell() {
    return this.changed ? this.control.value : this.stored;
  }
}

/**
 * The readers name a file, a line and a header, where the user sees only fields. Their error has no
 * parts, so the cell is found by how they quote it.
 * @param {unknown} error
 * @param {CellField[]} fields
 * @returns {{field?: CellField, error: Error} | undefined}
 */
function cellFault(error, fields) {
  if (!(error instanceof ApiError)) return undefined;
  const text = error.message.replace(/^edit of row \d+ line \d+: /, "");
  const field = fields.find(({ column }) => text.startsWith(`"${column}" is `));
  return {
    field,
    error: new Error(field ? text.replace(`"${field.column}"`, () => field.column) : text),
  };
}

// A page that is served without TLS has no crypto.randomUUID.
const newRequestId = () => `console-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;

/**
 * @param {Api.DatasetRow} row
 * @param {Api.RowPage} page
 * @param {import("./dataset.js").Setting} setting
 */
export async function editRow({ number, cells }, page, { dataset, signal, onChange }) {
  const { columns = [], key_columns = [] } = page;
  const fields = columns.map(
    (name, i) => new CellField(name, cells[i], key_columns.includes(name)),
  );
  const form = el(
    "div",
    { class: "fields cells" },
    fields.map(({ element }) => element),
  );
  // The same values again are a retry, which is safe even if only the reply was lost.
  let request_id = newRequestId();
  form.addEventListener("input", () => (request_id = newRequestId()));

  const take = async () => {
    for (const field of fields) field.setError("");
    const edited = fields.find(({ changed }) => changed);
    if (!edited) throw new Error("Change a value first.");
    const lines = [columns, fields.map(({ cell }) => cell)];
    const text = lines.map((line) => `${line.map(quoted).join(",")}\n`).join("");
    const query = new URLSearchParams({ replace_rows: number, request_id, decimal: "point" });
    const file = new File([text], `edit of row ${number}`);
    return postRows(dataset.name, query, formOf([file])).catch((error) => {
      const fault = cellFault(error, fields);
      fault?.field?.setError(fault.error.message);
      fault?.field?.control.focus();
      // Once the error has taken its room, which may be where the field was.
      const { element } = fault?.field ?? edited;
      requestAnimationFrame(() => element.scrollIntoView({ block: "nearest" }));
      throw fault?.error ?? error;
    });
  };
  const lead = hint(
    "The row's old values go, and a new row with these is added at the end. You can undo that under Uploads. Write numbers with a decimal point.",
  );
  const title = `Edit row ${number} of ${dataset.name}`;
  const step = { title, content: [lead, form], verb: "Replace the row", take, wide: true };
  /** @type {Api.DatasetUpload | undefined} */
  const reply = await confirmStep(step, signal);
  if (reply)
    onChange(reply.dataset, `Replaced row ${number}. The new row is the last.`, reply.notes);
}
