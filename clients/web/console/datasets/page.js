// Datasets: #/datasets lists them, and #/datasets/NAME/VIEW shows one.
import { get, listAll, remove, send } from "../api.js";
import { confirmStep } from "../confirm.js";
import { el, errorNotice, fill, pageHeader } from "../dom.js";
import { count, moment, sentence } from "../format.js";
import { bullets, card, entries, hint, notice, saveFile } from "../widgets.js";
import { AddRowsView } from "./add_rows.js";
import { hrefOf, pathOf } from "./dataset.js";
import { RowsView } from "./rows.js";
import { UploadsView } from "./uploads.js";

/** @type {Map<string, [string, new (setting: import("./dataset.js").Setting) => import("./dataset.js").DatasetView]>} */
const VIEWS = new Map(
  Object.entries({
    rows: ["Rows", RowsView],
    uploads: ["Uploads", UploadsView],
    add: ["Add or replace rows", AddRowsView],
  }),
);

/** @param {Api.Dataset} dataset */
const facts = ({ task, rows, update_time }) => [
  count(rows, "row"),
  `for the task ${task}`,
  `changed ${moment(update_time)}`,
];

/** What the list says once, as the dataset's own page has gone. */
let farewell = "";

/** @type {import("../main.js").Page["mount"]} */
async function mountList(container, { signal }) {
  const upload = el("a", { href: "#/jobs" }, "Training");
  container.append(
    pageHeader("Datasets", "The rows that models are trained on. Open one to correct it."),
    el("div", { class: "stack", role: "status" }, farewell && notice("", farewell)),
  );
  farewell = "";
  /** @type {Api.Dataset[]} */
  const datasets = await listAll("/v1/datasets", "datasets", signal);
  const listed = datasets.map((dataset) => ({
    title: el("a", { href: hrefOf(dataset.name) }, dataset.name),
    about: facts(dataset),
  }));
  container.append(
    card(
      "Your datasets",
      listed.length > 0 ? entries(listed) : hint("There is none yet."),
      hint("To make a new one, upload its rows under ", upload, "."),
    ),
  );
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function deleteDataset(name, signal) {
  // Others may have added rows since the page opened.
  /** @type {Api.Dataset} */
  const { rows } = await get(pathOf(name), signal);
  const content = [
    el("p", {}, `It goes for good, with its ${count(rows, "row")} and the record of its uploads.`),
    hint("Models that were trained on it stay, but their jobs' rows can no longer be exported."),
  ];
  const take = () => remove(pathOf(name));
  const step = { title: `Delete ${name}?`, content, verb: "Delete the dataset", take };
  if (!(await confirmStep(step, signal))) return;
  farewell = `Deleted ${name}.`;
  location.replace("#/datasets");
}

/**
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function download(name, signal) {
  const file = await (await send(pathOf(name, "/rows"), { signal })).blob();
  saveFile(`${name}.csv`, file);
}

/** @type {import("../main.js").Page["mount"]} */
async function mountDataset(container, { path: [, asked, shown = "rows"], signal }) {
  const View = VIEWS.get(shown)?.[1];
  if (!View) throw new Error("There is no such page. Choose one from the menu.");
  container.append(el("a", { class: "small", href: "#/datasets" }, "← Datasets"));
  /** @type {Api.Dataset} */
  const dataset = await get(pathOf(asked), signal);
  // With an owner's token, this is the full name of a bare one.
  const { name } = dataset;
  const about = el("span", {}, facts(dataset).join(" · "));
  const outcome = el("div", { class: "stack tight outcome", role: "status", tabindex: -1 });
  const view = new View({
    dataset,
    signal,
    onChange: async (changed, text, notes = []) => {
      await view.refresh();
      fill(about, facts(changed).join(" · "));
      // The button that had the focus has gone with its row.
      fill(outcome, notice("", text), bullets(notes.map(sentence))).focus();
    },
  });
  const action = (/** @type {string} */ label, /** @type {typeof download} */ work) => {
    const onclick = () => {
      fill(outcome);
      work(name, signal).catch((error) => fill(outcome, errorNotice(error)));
    };
    return el("button", { type: "button", onclick }, label);
  };
  const links = [...VIEWS].map(([key, [title]]) =>
    el("a", { href: hrefOf(name, key), "aria-current": key === shown && "page" }, title),
  );
  container.append(
    el(
      "div",
      { class: "row apart" },
      pageHeader(`Dataset ${name}`, about),
      el(
        "div",
        { class: "row" },
        action("Download as CSV", download),
        action("Delete dataset", deleteDataset),
      ),
    ),
    el("nav", { class: "tabs", "aria-label": "The dataset's views" }, links),
    outcome,
    view.element,
  );
  await view.refresh();
}

/** @type {import("../main.js").Page["mount"]} */
export const mount = (container, visit) =>
  (visit.path[1] ? mountDataset : mountList)(container, visit);
