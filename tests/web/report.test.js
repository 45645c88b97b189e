import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { PROGRAM, ROOT, startSite, withPage } from "./harness.js";
import {
  assertMarkupIsText,
  assertShown,
  assertUsable,
  call,
  csvCell,
  example,
  field,
  MARKUP,
  plotted,
  sees,
  stat,
  train,
} from "./pages.js";

const site = await startSite("--job-nice", "0");
after(site.stop);

await train(
  site,
  "plow",
  "table",
  example("plow-soil-bin.csv").replace("angle_deg", csvCell(MARKUP)),
  {
    targets: ["force"],
    description: `<!--<script> {{chart}} ${MARKUP}`,
    study: {
      monte_carlo_runs: 20,
      candidates: [
        {
          name: MARKUP,
          learner: "network",
          options: { layers: "2", trainer: "trainlm", validation: "0" },
        },
        { name: "nearly the mean", learner: "linear", options: { lambda: "10000" } },
      ],
    },
  },
);
const report = await call(site, "/v1/models/plow/report");

function reportCommand(...words) {
  const flags = ["models", "report", ...words, "--store", site.store];
  return spawnSync(PROGRAM, flags, { cwd: site.folder, encoding: "utf8", maxBuffer: 1 << 24 });
}
const written = (name) => fs.readFileSync(path.join(site.folder, name), "utf8");

async function assertTaylorDiagram(page) {
  const { origin, unit, marks } = await page.locator(".taylor").evaluate((diagram) => ({
    origin: diagram.querySelector("rect").y.baseVal.value + 5,
    unit: diagram.querySelector("rect").x.baseVal.value + 5,
    marks: [...diagram.querySelectorAll("circle")]
      .reverse()
      .map(({ cx, cy }) => [cx.baseVal.value, cy.baseVal.value]),
  }));
  assert.equal(marks.length, report.candidates.length);
  for (const [i, [x, y]] of marks.entries()) {
    const { crmse, sd_measured } = report.candidates[i].targets[0].held_out.values;
    assert.ok(Math.abs(Math.hypot(x - unit, y - origin) / unit - crmse / sd_measured) < 1e-4);
  }
}

async function assertReport(page) {
  const [{ points, sensitivities, rankings }] = report.targets;
  const [{ held_out, noise }] = report.candidates[0].targets;
  assertShown((await stat(page, "RMSE"))[0], held_out.values.rmse);
  const data = (title, label) =>
    plotted(page, title).then((sets) => sets[label] ?? Object.values(sets)[0]);
  const ys = (title, label) => data(title, label).then((all) => all.map(({ y }) => y));
  assert.deepEqual(
    await data("Predicted against measured"),
    points.map(({ measured, predicted }) => ({ x: measured, y: predicted })),
  );
  assert.deepEqual(
    await ys("Residuals"),
    points.map(({ measured, predicted }) => predicted - measured),
  );
  assert.deepEqual(
    await ys("Learning curve"),
    report.learning_curve.map(({ loss }) => loss),
  );
  assert.deepEqual(
    await ys("Noise curve"),
    noise.map(({ rmse }) => rmse),
  );
  assert.deepEqual(
    (await ys("Uncertainty band", "95% of the fits")).sort(),
    points.flatMap(({ high }) => high ?? []).sort(),
  );
  assert.deepEqual(
    await data("Feature ranking"),
    sensitivities.map((one) => one.mean_absolute_change),
  );
  await field(page, "Ranked by").selectOption({ index: 1 });
  assert.deepEqual(
    await data("Feature ranking"),
    rankings[0].inputs.map(({ score }) => score),
  );
  await assertTaylorDiagram(page);

  await page.locator("details").evaluateAll((all) => all.forEach((one) => (one.open = true)));
  await page.getByLabel("Inputs", { exact: true }).getByText(MARKUP).waitFor();
  await page.getByLabel("Candidates", { exact: true }).getByText(MARKUP).waitFor();
  await sees(page, "Index of agreement");
  assert.equal(await page.getByText("– to –").count(), 0);
  await sees(page, `<!--<script> {{chart}} ${MARKUP}`);
  await assertMarkupIsText(page);
  await assertUsable(page);
}

test("the console draws all of a report", () => site.visit("#/models/plow/1", assertReport));

test("the command writes the same as one file, which needs no network", async () => {
  assert.equal(reportCommand("plow", "--output", "plow.html").stderr, "");
  await withPage(
    site.browser,
    pathToFileURL(path.join(site.folder, "plow.html")).href,
    assertReport,
    { offline: true },
  );
});

test("the file and the package carry Chart.js's license", () => {
  const license = fs.readFileSync(path.join(ROOT, "clients/web/chart-license.txt"), "utf8");
  assert.ok(reportCommand("plow", "--format", "html").stdout.includes(license));
  assert.ok(fs.readFileSync(path.join(ROOT, "cmake/copyright"), "utf8").includes(license));
});

test("the format follows the file's name, and only an HTML file is replaced", () => {
  assert.match(reportCommand("plow").stdout, /^force: held-out errors/);
  for (const [name, start] of [
    ["a.csv", "candidate,"],
    ["a.json", "{"],
    ["a.txt", "force:"],
    ["a.html", "<!doctype"],
    ["a.html", "<!doctype"],
  ]) {
    assert.equal(reportCommand("plow", "--output", name).status, 0);
    assert.ok(written(name).startsWith(start), name);
  }
  assert.match(
    reportCommand("plow", "--output", "a.csv", "--format", "html").stderr,
    /a.csv exists/,
  );
  assert.ok(written("a.csv").startsWith("candidate,"));
  assert.match(reportCommand("fuel", "--output", "none.html").stderr, /has no report/);
  assert.ok(!fs.existsSync(path.join(site.folder, "none.html")));
});

test("a curve is drawn only if it is that of one fit and one target", async () => {
  const rows = example("plow-soil-bin.csv");
  const boosting = { learner: "boosting", options: { trees: "30", min_leaf_rows: "2" } };
  await train(site, "stepwise", "table", rows, { targets: ["force"], ...boosting });
  await train(site, "joined", "table", rows, { targets: ["force", "depth_cm"], ...boosting });
  await train(site, "blended", "table", rows, { targets: ["force"] });
  await train(site, "rates", "fuel", example("fuel-jobs.csv"));
  await site.visit("#/models/stepwise/1", async (page) => {
    const { Loss: curve } = await plotted(page, "Learning curve");
    assert.equal(curve.length, 30);
    assert.ok(curve[0].y < 1 && curve.at(-1).y < curve[0].y / 2);
    await sees(
      page,
      "The mean squared error of force on the training rows, divided by its variance",
    );
    for (const name of ["joined", "blended", "rates"]) {
      await page.goto(`${site.url}/#/models/${name}/1`);
      await page.getByRole("heading", { name: `${name}@1` }).waitFor();
      await sees(page, "this model is not one fit that improves step by step");
      assert.equal(await page.getByRole("figure", { name: "Learning curve" }).count(), 0);
    }
  });
});

test("the false curve that an earlier release stored is not given out", () => {
  const store = path.join(site.folder, "released.db");
  fs.copyFileSync(path.join(ROOT, "tests/store/stored/4/store.db"), store);
  const flags = ["models", "report", "north@2", "--format", "json", "--store", store];
  const stored = JSON.parse(spawnSync(PROGRAM, flags, { encoding: "utf8" }).stdout);
  assert.equal(stored.targets[0].target, "fuel_l");
  assert.deepEqual(stored.learning_curve ?? [], []);
});

test("a sum has its number of rows beside it", () =>
  site.visit("#/models/plow/1", async (page) => {
    const [{ held_out, training, noise }] = report.candidates[0].targets;
    assert.notEqual(held_out.rows, training.rows);
    const both = new RegExp(`${held_out.rows} rows\\b[^]*${training.rows} rows`);
    await page.getByText("Every metric").click();
    for (const name of ["Metric Held out", "Sum of squared errors", "Total sum of squares"])
      assert.match(await page.getByRole("row", { name }).innerText(), both);
    const figure = page.getByRole("figure", { name: "Noise curve" });
    await figure.getByText("Show the numbers").click();
    await figure.getByText(`on ${noise[0].rows} rows`).first().waitFor();
    const text = reportCommand("plow").stdout;
    for (const line of [/^sse .*/m, /^tsse .*/m]) assert.match(text.match(line)[0], both);
  }));

test("a plain job's report says what it lacks, and a built-in shows its scores", async () => {
  await train(site, "two", "table", example("plow-soil-bin.csv"), {
    targets: ["force", "depth_cm"],
    learner: "linear",
  });
  await site.visit("#/models/two/1", async (page) => {
    await sees(page, "This takes a study with monte_carlo_runs");
    await field(page, "Result").selectOption("depth_cm");
    const { "Held-out row": points } = await plotted(page, "Predicted against measured");
    assert.deepEqual(new Set(points.map(({ x }) => x)), new Set([3.5, 7]));
    await page.goto(`${site.url}/#/models/soil-properties/2`);
    await sees(page, "CC BY-SA 4.0");
    await sees(page, "Held-out scores");
    assert.equal(await page.evaluate("Object.keys(Chart.instances).length"), 0);
    await assertUsable(page);
  });
});
