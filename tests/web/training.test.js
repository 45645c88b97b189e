import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startSite } from "./harness.js";
import {
  assertMarkupIsText,
  assertShown,
  assertUsable,
  button,
  call,
  csvCell,
  drop,
  errorBeside,
  example,
  field,
  MARKUP,
  sees,
  train,
} from "./pages.js";

const site = await startSite("--job-nice", "0");
after(site.stop);

const group = (page, name) => page.getByRole("group", { name, exact: true });
const box = (page, list, name) => group(page, list).getByRole("checkbox", { name, exact: true });
const ticked = (page, list) =>
  group(page, list).locator("label:has(:checked)").filter({ visible: true }).allInnerTexts();
const valueOf = (page, label) => field(page, label).inputValue();
const rowsOf = async (name) => (await call(site, `/v1/datasets/${name}`)).rows;

async function upload(page, files, outcome) {
  await drop(page, files);
  await sees(page, /will go into a new dataset/);
  await button(page, "Upload").click();
  await sees(page, outcome);
}

/** Made-up samples, with lab results that a later sample would not have. */
const LAB_REPORT =
  "id,sand_pct,clay_pct,soc_g_per_kg,cec_cmol_per_kg,zinc,reading\n" +
  Array.from({ length: 12 }, (_, i) =>
    [`s${i}`, 30 + (i % 5), 15 + i, 10 + i + (i % 3), 12 + (i % 4), 1 + (i % 7), 50 + 3 * i].join(),
  ).join("\n");

test("the example study goes from an upload to its report", () =>
  site.visit("#/jobs", async (page) => {
    await button(page, "Soil-bin runs, with a study").click();
    await sees(page, "plow-soil-bin.csv");
    await button(page, "Upload").click();
    await sees(page, "Added 18 rows to example-soil-bin.");
    await assertUsable(page);
    await button(page, "Start training").click();
    await sees(page, "my-plow@1 was stored, and now serves.");
    await assertUsable(page);
    await page.getByRole("link", { name: "See its report" }).click();
    await page.getByRole("figure", { name: "Uncertainty band" }).waitFor();
    assert.equal(await page.getByLabel("Candidates").locator("tbody tr").count(), 4);
    await page.getByRole("link", { name: "Try this model" }).click();
    await sees(page, "Model my-plow@1");
  }));

test("each file gets its own task and name, and nothing is stored before that is shown", () =>
  site.visit("#/jobs", async (page) => {
    await upload(page, { "Spring Jobs.csv": example("fuel-jobs.csv") }, "rows to spring-jobs.");
    for (const [file, text, task, name, told] of [
      ["BB.250.csv", example("plow-soil-bin.csv"), "table", "bb-250", /^18 rows will go/m],
      ["2026 Böden.csv", LAB_REPORT, "soil-properties", "rows-2026-boden", /^12 rows will go/m],
      ["pulls.csv", "depth_cm,Draft (kN)\n20,9\n", "traction", "pulls", /results: draft/],
      ["probe.csv", example("soil-temperature.csv"), "soil-temperature", "probe", /new dataset/],
      ["plans.csv", "rated_power_kw,total_time_s\n90,60\n", "fuel", "plans", /No column was read/],
    ]) {
      await drop(page, { [file]: text });
      await sees(page, `will go into a new dataset, ${name}.`);
      assert.equal(await valueOf(page, "What the rows measure"), task);
      assert.equal(await valueOf(page, "Dataset name"), name);
      assert.match(await page.getByLabel("What will be stored").innerText(), told);
      assert.equal((await fetch(`${site.url}/v1/datasets/${name}`)).status, 404);
    }

    let release;
    const held = new Promise((resolve) => (release = resolve));
    await page.route("**/convert/**", (route) => held.then(() => route.fallback()));
    await drop(page, { "slow.csv": LAB_REPORT });
    await sees(page, "Reading the files…");
    assert.ok(await button(page, "Upload").isDisabled());
    release();
    await sees(page, "12 rows will go into a new dataset, slow.");
  }));

test("rows are added to a dataset that exists only once that is confirmed", async () => {
  await call(site, "/v1/datasets/export/rows?task=table", "x,y\n1,2\n3,4\n");
  await site.visit("#/jobs", async (page) => {
    await drop(page, { "export.csv": "x,z\n5,6\n" });
    await sees(page, "1 row will be added to export, which already has 2 rows.");
    await sees(page, "These columns are new to export: z.");
    await sees(page, "The files lack its columns y.");
    await assertUsable(page);
    await button(page, "Upload").click();
    await page.getByRole("dialog").waitFor();
    assert.equal(await page.getByText("Uploading…").count(), 0);
    await button(page, "Cancel").click();
    assert.equal(await rowsOf("export"), "2");
    await button(page, "Upload").click();
    await button(page, "Add the rows").click();
    await sees(page, "Added 1 row to export.");

    await drop(page, { "export.csv": LAB_REPORT });
    await sees(page, "12 rows cannot go into export, which already has 3 rows");
    await button(page, "Upload").click();
    assert.match(await errorBeside(page, "Dataset name"), /another task/);
    assert.equal(await rowsOf("export"), "3");
  });
});

test("a model takes only the inputs that are ticked, and no example's settings", () =>
  site.visit("#/jobs", async (page) => {
    await button(page, "Soil-bin runs, with a study").click();
    await sees(page, "plow-soil-bin.csv");
    await field(page, "Dataset name").fill("bin-again");
    await button(page, "Upload").click();
    await sees(page, "Added 18 rows to bin-again.");
    assert.deepEqual(await ticked(page, "Columns to predict"), ["force"]);
    assert.deepEqual(await ticked(page, "Inputs"), ["speed_cm_s", "angle_deg", "depth_cm"]);

    await upload(page, { "lab.csv": LAB_REPORT }, "Added 12 rows to lab.");
    assert.equal(await valueOf(page, "Model name"), "lab");
    assert.equal(await valueOf(page, "Spec, as JSON"), "");
    assert.deepEqual(await ticked(page, "Columns to predict"), ["soc_g_per_kg", "cec_cmol_per_kg"]);
    await box(page, "Columns to predict", "cec_cmol_per_kg").uncheck();
    assert.deepEqual(await ticked(page, "Inputs"), ["sand_pct", "clay_pct"]);
    await box(page, "Inputs", "reading").check();
    await field(page, "Learner").selectOption("linear");
    await assertUsable(page);
    await button(page, "Start training").click();
    await sees(page, "lab@1 was stored");
    const [{ id }] = (await call(site, "/v1/jobs?model=lab")).jobs;
    assert.deepEqual((await call(site, `/v1/jobs/${id}`)).spec.ignore, ["cec_cmol_per_kg", "zinc"]);
    const inputs = (await call(site, "/v1/models/lab")).inputs.map(({ name }) => name);
    assert.ok(inputs.includes("reading") && !inputs.includes("zinc"));
  }));

test("the results that the console expects of a task are those that the service learns", () =>
  site.visit("#/jobs", async (page) => {
    const tasks = await page.evaluate(async () => (await import("./datasets/tasks.js")).TASKS);
    const rows = "date,latitude,air_temp_min_c,air_temp_max_c\n2026-01-01,50,1,5\n";
    for (const [task, { results }] of Object.entries(tasks)) {
      const dataset = `bare-${task}`;
      await call(site, `/v1/datasets/${dataset}/rows?task=${task}`, rows);
      const refusal = await call(site, "/v1/jobs", { model: "bare", dataset }).catch(String);
      const needed = refusal.match(/it needs (.*)/)?.[1].match(/\w+_\w+/g) ?? [];
      assert.deepEqual(needed.sort(), results.sort(), refusal);
    }
  }));

test("a failed job's advice names the page's controls, and an error goes with its dataset", () =>
  site.visit("#/jobs", async (page) => {
    const lines = Array.from({ length: 30 }, (_, i) => `plot ${i},${i},${2 * i + (i % 3)},7\n`);
    await upload(
      page,
      { "plots.csv": `plot,x,y,pH_target\n${lines.join("")}` },
      "Added 30 rows to plots.",
    );
    await box(page, "Columns to predict", "y").check();
    assert.deepEqual(await ticked(page, "Inputs"), ["plot", "x"]);
    await button(page, "Start training").click();
    await sees(page, "untick it under “Inputs”, or choose it under “Hold rows out”");

    await page.goBack();
    await upload(page, { "planned.csv": "rated_power_kw,total_time_s\n90,60\n" }, "to planned.");
    await button(page, "Start training").click();
    await sees(page, "nothing to learn");
    await field(page, "Dataset").selectOption("plots");
    assert.equal(await page.getByText("nothing to learn").count(), 0);
  }));

test("errors appear beside their fields, and a running job is watched and canceled", () =>
  site.visit("#/jobs", async (page) => {
    await drop(page, {
      "runs.csv": example("plow-soil-bin.csv").replace("force", csvCell(MARKUP)),
    });
    await field(page, "What the rows measure").selectOption("table");
    await field(page, "Dataset name").fill(MARKUP);
    await button(page, "Upload").click();
    assert.match(await errorBeside(page, "Dataset name"), /<img/);
    await field(page, "Dataset name").fill("runs");
    await button(page, "Upload").click();
    await sees(page, "Added 18 rows to runs.");
    await assertMarkupIsText(page);

    const refused = async (label, message) => {
      await button(page, "Start training").click();
      await page.locator(".field-error").getByText(message).waitFor();
      assert.match(await errorBeside(page, label), message);
    };
    await field(page, "Model name").fill("slow");
    await button(page, "Start training").click();
    await sees(page, "Tick the column to predict.");
    await box(page, "Columns to predict", MARKUP).check();
    await field(page, "Model name").fill("My Model");
    await refused("Model name", /My Model/);
    await field(page, "Model name").fill("fuel");
    await refused("Model name", /built/);
    await field(page, "Model name").fill("slow");
    await page.getByText("A study, or other settings").click();
    for (const [spec, message] of [
      ["{", /not JSON/],
      ['{"studdy": {}}', /studdy/],
      ['{"study": {"candidates": [{"learner": "netwrok"}]}}', /netwrok/],
      ['{"learner": "linear", "options": {"lamda": "1"}}', /lamda/],
    ]) {
      await field(page, "Spec, as JSON").fill(spec);
      await refused("Spec, as JSON", message);
    }

    // Hours of work, so that it cannot end before it is canceled.
    const candidate = { learner: "network", options: { layers: "200,200", steps: "1000000" } };
    const spec = JSON.stringify({ study: { monte_carlo_runs: 1000, candidates: [candidate] } });
    await page.getByLabel("Open a spec file").setInputFiles({
      name: "spec.json",
      mimeType: "application/json",
      buffer: Buffer.from(spec),
    });
    await page.waitForFunction(() =>
      [...document.querySelectorAll("textarea")].some(({ value }) => value.includes("1000000")),
    );
    await page.route("**/events", (route) => route.abort());
    await button(page, "Start training").click();
    await sees(page, "Trying again");
    await page.unroute("**/events");
    await sees(page, "% done.");
    await button(page, "Cancel the job").click();
    await sees(page, "Canceled");
    assert.equal((await call(site, "/v1/jobs?model=slow")).jobs[0].state, "cancelled");
  }));

test("versions are compared, promoted and rolled back", async () => {
  const rows = example("plow-soil-bin.csv");
  await train(site, "plow", "table", rows, {
    targets: ["force"],
    learner: "linear",
    description: MARKUP,
  });
  await train(site, "plow", "table", rows, {
    targets: ["force"],
    learner: "linear",
    options: { lambda: "1000" },
  });
  const serving = async () => (await call(site, "/v1/models/plow")).version;
  const { comparisons } = (await call(site, "/v1/models/plow@2")).evaluation;
  const { error, rival_error } = comparisons.find(({ rival }) => rival === "serving");

  await site.visit("#/models", async (page) => {
    await assertMarkupIsText(page);
    await assertUsable(page);
    await page.getByRole("link", { name: "plow", exact: true }).click();
    const cells = page.getByLabel("On the same held-out rows").locator("td.number");
    assertShown(Number(await cells.nth(0).innerText()), rival_error);
    assertShown(Number(await cells.nth(1).innerText()), error);
    await assertMarkupIsText(page);
    await assertUsable(page);

    const rollBack = page.getByRole("button", { name: "Roll back" });
    assert.equal(await rollBack.count(), 0);
    const questions = [];
    page.on("dialog", (question) => {
      questions.push(question.message());
      question.accept();
    });
    await button(page, "Promote plow@2").click();
    await button(page, "Promote it anyway").waitFor();
    assert.equal(await serving(), 1);
    await button(page, "Promote it anyway").click();
    await sees(page, "Version 2 now serves.");
    assert.equal(await serving(), 2);
    await button(page, "Roll back plow@2").click();
    await sees(page, "Rolled back from version 2 to 1");
    assert.equal(await serving(), 1);
    assert.equal(questions.at(-1), "Go back from plow@2 to plow@1?");
    assert.equal(await rollBack.count(), 0);

    await call(site, "/v1/models/plow@2/promote", { force: true });
    await train(site, "plow", "table", rows, { targets: ["force"], learner: "linear" });
    await page.reload();
    await rollBack.waitFor();
    assert.ok((await fetch(`${site.url}/v1/models/plow@1`, { method: "DELETE" })).ok);
    await page.reload();
    await button(page, "Promote plow@3").waitFor();
    assert.equal(await rollBack.count(), 0);
  });
});
