// Fleets: #/fleets lists them, and #/fleets/NAME/VIEW shows one.
import { ApiError, exampleFile, get, isNotFound, listAll, post } from "../api.js";
import { el, errorNotice, fill, pageHeader } from "../dom.js";
import { Field, textInput } from "../fields.js";
import { formOf } from "../files/inspect.js";
import { count } from "../format.js";
import { latestOnly } from "../latest.js";
import { errorText } from "../problems.js";
import { card, entries, hint } from "../widgets.js";
import { EventsView } from "./events.js";
import { Fleet } from "./fleet.js";
import { JobsView } from "./jobs.js";
import { ReportView } from "./report.js";
import { SetupView } from "./setup.js";
import { FleetStatus } from "./status.js";

/** @type {Map<string, [string, new (setting: import("./fleet.js").Setting) => import("./fleet.js").FleetView]>} */
const VIEWS = new Map(
  Object.entries({
    jobs: ["Map and jobs", JobsView],
    events: ["Events", EventsView],
    report: ["Report", ReportView],
    setup: ["Machines, fields and uploads", SetupView],
  }),
);

const MOST_NAME_LENGTH = 54;
const NAME_RULE = "Begin with a lower-case letter, and use only those, digits and hyphens.";

const EXAMPLE_FLEET = "simulated-farm";
const EXAMPLE_FILES = [
  ["/machines", "fleet-machines.csv"],
  ["/fields", "fields.geojson"],
  ["/samples", "fleet-log.csv"],
];

/** @param {AbortSignal} signal */
async function loadExample(signal) {
  const fleet = new Fleet(EXAMPLE_FLEET);
  for (const [part, name] of EXAMPLE_FILES)
    await post(fleet.path(part), formOf([await exampleFile(name, signal)]), signal);
  await post(fleet.path("/finish"), {}, signal);
  location.hash = fleet.href("jobs");
}

/** @param {AbortSignal} leaving */
function startCard(leaving) {
  const name = new Field(
    "Fleet name",
    textInput({ required: true, maxlength: MOST_NAME_LENGTH, pattern: ".*\\w.*" }),
    "Lower-case letters, digits and hyphens.",
  );
  const outcome = el("div", { class: "stack" });
  const latest = latestOnly(leaving, (error) => fill(outcome, errorNotice(errorText(error))));
  const start = async (/** @type {AbortSignal} */ signal) => {
    const fleet = new Fleet(name.text);
    const error = await get(fleet.path(), signal).then(
      () => undefined,
      (error) => error,
    );
    signal.throwIfAborted();
    const isBadName = error instanceof ApiError && error.status === 400;
    name.setError(isBadName ? NAME_RULE : "");
    if (error === undefined) name.setError("This fleet exists. Open it from the list.");
    else if (isNotFound(error)) location.hash = fleet.href("setup");
    else if (!isBadName) throw error;
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    fill(outcome);
    latest(start);
  };
  const buttons = el(
    "div",
    { class: "row" },
    el("button", { class: "primary" }, "Start"),
    el("button", { type: "button", onclick: () => latest(loadExample) }, "Load the example"),
  );
  return card(
    "A new fleet",
    el("form", { class: "stack", onsubmit }, name.element, buttons),
    hint(`The example stores three simulated days of two tractors, as ${EXAMPLE_FLEET}.`),
    outcome,
  );
}

/** @param {Api.Fleet[]} fleets */
function fleetList(fleets) {
  if (fleets.length === 0) return hint("There is no fleet yet.");
  return entries(
    fleets.map(({ name, model, keep_days }) => ({
      title: el("a", { href: new Fleet(name).href("jobs") }, name),
      about: [`Keeps samples for ${count(keep_days, "day")}`, model && `compared with ${model}`],
    })),
  );
}

/** @type {import("../main.js").Page["mount"]} */
function mountFleet(container, { path: [, name, shown = "jobs"], query, signal }) {
  const View = VIEWS.get(shown)?.[1];
  if (!View) throw new Error("There is no such page. Choose one from the menu.");
  const fleet = new Fleet(name);
  /** @type {FleetStatus} */
  const status = new FleetStatus(fleet, () => view.refresh(), signal);
  const view = new View({ fleet, query, signal, onWrite: () => status.refresh() });
  const links = [...VIEWS].map(([key, [title]]) =>
    el("a", { href: fleet.href(key), "aria-current": key === shown && "page" }, title),
  );
  container.append(
    el(
      "div",
      { class: "row apart" },
      pageHeader(["Fleet ", status.name], status.size),
      el("div", { class: "row" }, status.buttons),
    ),
    el("nav", { class: "tabs", "aria-label": "The fleet's views" }, links),
    status.element,
    view.element,
  );
  status.refresh();
}

/** @type {import("../main.js").Page["mount"]} */
export async function mount(container, visit) {
  if (visit.path[1]) return mountFleet(container, visit);
  container.append(
    pageHeader(
      "Fleets",
      "Send the raw samples of any machines. Furrow keeps them, finds each job and its field, and sums the hours, area and fuel.",
    ),
  );
  const fleets = await listAll("/v1/fleets", "fleets", visit.signal);
  container.append(
    el("div", { class: "halves" }, card("Your fleets", fleetList(fleets)), startCard(visit.signal)),
  );
}
