// Every page of the console with real content in it, for the checks that hold on all of them.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { PROGRAM } from "./harness.js";
import { answered, button, call, drop, example, field, sees, train } from "./pages.js";

const FIRST_JOBS = example("fuel-jobs.csv").split("\n").slice(0, 13).join("\n");
const DATASET_NAME = `tractor-${FIRST_JOBS.length}`;
const DATASET = `#/datasets/${DATASET_NAME}`;

/** Gives a service two versions of a model, a study, their datasets and jobs, and a fleet. */
export async function stock(site) {
  await call(site, "/v1/fleets/farm/machines", example("fleet-machines.csv"));
  await call(site, "/v1/fleets/farm/fields", JSON.parse(example("fields.geojson")));
  await call(site, "/v1/fleets/farm/samples", example("fleet-log.csv"));
  await call(site, "/v1/fleets/farm/finish", {});
  await train(site, "tractor", "fuel", FIRST_JOBS);
  await train(site, "tractor", "fuel", example("fuel-jobs.csv"), { learner: "linear" });
  const network = { layers: "2", trainer: "trainlm", validation: "0" };
  const candidates = [
    { name: "network", learner: "network", options: network },
    { name: "linear", learner: "linear" },
  ];
  await train(site, "plow", "table", example("plow-soil-bin.csv"), {
    targets: ["force"],
    study: { monte_carlo_runs: 20, candidates },
  });
  while (!(await call(site, "/v1/fleets/farm")).settled)
    await new Promise((resolve) => setTimeout(resolve, 20));
}

/** Writes the study's report as one file, and gives its address. */
export function writeReport(site) {
  const file = path.join(site.folder, "plow.html");
  execFileSync(PROGRAM, ["models", "report", "plow", "--output", file, "--store", site.store]);
  return pathToFileURL(file).href;
}

const shows = (selector) => (page) => page.locator(selector).first().waitFor();

const dropped = (name) => async (page) => {
  await answered(page);
  await drop(page, { [name]: example(name) });
  await page.getByRole("region", { name: "Columns" }).waitFor();
  await answered(page);
};

const dialogOf = (name) => async (page) => {
  await page.getByRole("button", { name }).first().click();
  await shows("dialog")(page);
};

async function chosenJob(page) {
  await page.getByRole("group", { name: "Jobs" }).getByRole("button").last().click();
  await sees(page, "Fuel burned");
  await shows('[aria-busy="false"] .tracks g')(page);
}

async function removal(page) {
  await field(page, "Choose row 2").check();
  await dialogOf("Remove 1 row")(page);
}

async function uploaded(page) {
  await button(page, "Soil-bin runs, with a study").click();
  await sees(page, "will go into a new dataset");
  await button(page, "Upload").click();
  await sees(page, "Added 18 rows");
  await page.getByRole("checkbox", { name: "force" }).first().waitFor();
}

async function secondUpload(page) {
  await drop(page, { [`${DATASET_NAME}.csv`]: FIRST_JOBS });
  await sees(page, "which already has");
  await dialogOf(/^Upload$/)(page);
}

async function finishedJob(page) {
  await page.locator('a[href^="#/jobs/"]').first().click();
  await sees(page, "See its report");
}

async function plowed(page) {
  for (const state of ["off", "running.setting"]) {
    await shows(`.game[data-state^="${state}"]`)(page);
    await page.keyboard.press("Enter");
  }
  await shows('.game[data-state^="running.feedback"]')(page);
}

/** Each stop's name, its address, and what brings the page into the state that is checked. */
export const STOPS = [
  ["traction", "#/traction", dropped("traction.csv")],
  ["fuel", "#/fuel", answered],
  ["fuel with a warning and an error", "#/fuel?model=gone@1&area_ha=4O", answered],
  ["soil temperature", "#/soil-temperature", answered],
  ["soil properties", "#/soil-properties", answered],
  ["other models", "#/table", answered],
  ["plan", "#/plan", answered],
  ["outlook", "#/outlook", answered],
  ["logs", "#/logs", shows(".map path")],
  ["fleets", "#/fleets", shows(".entries")],
  ["fleet jobs", "#/fleets/farm/jobs", chosenJob],
  ["fleet events", "#/fleets/farm/events", shows("td")],
  ["fleet report", "#/fleets/farm/report", shows("td")],
  ["fleet setup", "#/fleets/farm/setup", shows("td")],
  ["datasets", "#/datasets", shows(".entries")],
  ["dataset rows", DATASET, shows("td")],
  ["dataset uploads", `${DATASET}/uploads`, shows(".entries")],
  ["dialog to edit a row", DATASET, dialogOf("Edit row 1")],
  ["dialog to remove a row", DATASET, removal],
  ["training", "#/jobs", uploaded],
  ["dialog to add rows", "#/jobs", secondUpload],
  ["training job", "#/jobs", finishedJob],
  ["models", "#/models", shows('a[href="#/models/plow"]')],
  ["versions", "#/models/tractor", shows(".comparison td")],
  ["report", "#/models/tractor/2", shows("furrow-chart")],
  ["study", "#/models/plow/1", shows(".taylor")],
  ["built-in model", "#/models/soil-properties/2", shows("td")],
  ["trainer level 1", "#/game", plowed],
  ["trainer level 2", "#/game/field/1", plowed],
  ["wrong address", "#/nowhere", shows(".notice.error")],
];
