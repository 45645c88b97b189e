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
    await refused("Columns to predict", /predict/);
    await field(page, "Columns to predict").selectOption(MARKUP);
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

    page.on("dialog", (question) => question.accept());
    await button(page, "Promote plow@2").click();
    await button(page, "Promote it anyway").waitFor();
    assert.equal(await serving(), 1);
    await button(page, "Promote it anyway").click();
    await sees(page, "Version 2 now serves.");
    assert.equal(await serving(), 2);
    await button(page, "Roll back plow@2").click();
    await sees(page, "Rolled back from version 2 to 1");
    assert.equal(await serving(), 1);
  });
});
