// The form of a prediction, plan or outlook page lives in its address. The rows are simulated.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startSite } from "./harness.js";
import {
  answered,
  button,
  drop,
  enter,
  errorBeside,
  example,
  field,
  MARKUP,
  onPredictPage,
  press,
  runCurl,
  sees,
  train,
} from "./pages.js";

const site = await startSite("--job-nice", "0");
after(site.stop);

const onPage = (...visit) => onPredictPage(site, ...visit);
const typed = (page, label) => field(page, label).inputValue();
const command = (page) => page.getByLabel("curl command").textContent();
const addressOf = (page) => page.evaluate(() => location.hash.slice("#/".length));

test("Back, a reload and a link give the same answer, in either system of units", () =>
  onPage("fuel", async (page) => {
    await press(page, "US");
    await press(page, "Finished");
    await field(page, "Model").selectOption("fuel-asabe");
    await answered(page);
    await field(page, "Operation").selectOption("baling");
    await enter(page, "Area (ac)", "12,5");
    await enter(page, "Working time (h)", "");
    const [asked, address] = [await command(page), await addressOf(page)];
    assert.match(address, /^fuel\?model=fuel-asabe@2&.*&area_ha=5.058570528&/);

    await page.getByRole("link", { name: "Traction", exact: true }).click();
    await sees(page, "The tractor can pull this.");
    await page.goBack();
    await sees(page, "fuel-asabe@2");
    assert.equal(await command(page), asked);
    await press(page, "Planned");
    await page.goBack();
    await sees(page, /^Result$/);
    await page.reload();
    assert.equal(await command(page), asked);
    assert.equal(await typed(page, "Area (ac)"), "12.5");

    await onPage(address, async (metric) => {
      assert.equal(await command(metric), asked);
      assert.equal(await typed(metric, "Area (ha)"), "5.0586");
    });
  }));

for (const [name, label, text] of [
  ["plan", "Working width (m)", "2.1"],
  ["outlook", "Outlook until", "2026-05-20"],
  ["table", "Depth (cm)", "6"],
]) {
  test(`the ${name} page keeps its form over a reload, and no token goes in the address`, () =>
    onPage(name, async (page) => {
      await page.evaluate(() => sessionStorage.setItem("furrow-token", "made-up-secret"));
      await page.reload();
      await enter(page, label, text);
      const asked = await command(page);
      assert.doesNotMatch(await addressOf(page), /secret|token/);
      await page.reload();
      assert.equal(await command(page), asked);
      assert.equal(await typed(page, label), text);
    }));
}

test("a stale or hostile address says what is wrong, and no bad value is answered", async () => {
  const query = new URLSearchParams({ model: "gone@3", example: "constructor", [MARKUP]: "1" });
  await onPage(`traction?${query}&__proto__=1&depth_cm=25`, async (page) => {
    await sees(page, /names the model "gone@3".*The answer is by traction instead/);
    await sees(page, 'names the example "constructor"');
    await sees(page, /leaves out what the address gives for "<\/script><img id=evil.*"__proto__"/);
    assert.equal(await page.locator("#evil").count(), 0);
    assert.equal(await typed(page, "Depth (cm)"), "25");
    await enter(page, "Depth (cm)", "20");
    assert.equal(await page.getByText("The address names").count(), 0);

    for (const [address, label, message] of [
      ["traction?depth_cm=4..8", "Depth (cm)", /^Enter a number/],
      ["plan?depth_cm=10&depth_cm=30", "Depth (cm)", /^Enter a number/],
      ["fuel?area_ha=-1", "Area (ha)", /^Area is -1 ha/],
      ["outlook?outlook_until=2026-02-30", "Outlook until", /^Enter a whole date/],
      [`traction?drive=${encodeURIComponent(MARKUP)}`, "Drive", /^Drive is .*<img/],
    ]) {
      await page.goto(`${site.url}/#/${address}`);
      await page.reload();
      assert.match(await errorBeside(page, label), message);
      assert.equal(await page.getByLabel("curl command").count(), 0);
    }
    assert.equal(await page.locator("#evil").count(), 0);
  });
});

test("the address of an answer to files holds nothing of them, and says so", () =>
  onPage("fuel", async (page) => {
    await drop(page, { "jobs.csv": "rated_power_kw,total_time_s\n100,3600\n" });
    await sees(page, "This page's address does not hold your files");
    await enter(page, "Engine power (kW)", "110");
    assert.equal(await addressOf(page), "fuel?model=fuel@2&from=files");
    await page.reload();
    await sees(page, "an address cannot hold files. Drop them here again.");
    await sees(page, "Example: Planned");
  }));

test("a link to a trained model opens inside its range", async () => {
  await train(site, "own", "fuel", example("fuel-jobs.csv"));
  await onPage("fuel?model=own@1", async (page) => {
    await sees(page, "Example: In this model's range");
    assert.deepEqual((await runCurl(page)).results[0].warnings, undefined);
    await press(page, "Planned");
    assert.ok((await runCurl(page)).results[0].warnings.length > 0);
    await field(page, "Model").selectOption("fuel");
    await answered(page);
    assert.ok(await button(page, "In this model's range").isHidden());
  });
});

test("a link to a fuel model opens amid its own jobs, with no chart of what it does not read", async () => {
  const lines = Array.from({ length: 24 }, (_, i) => {
    const [total, share] = [3000 + 300 * i, 0.4 + (i % 3) / 20];
    return `mowing,${total},${total * share},${(total / 200) * (1 + (i % 5) / 50)}\n`;
  });
  await train(
    site,
    "mower",
    "fuel",
    `operation,total_time_s,working_time_s,fuel_l\n${lines.join("")}`,
  );
  await onPage("fuel?model=mower", async (page) => {
    const [{ fuel_l, warnings }] = (await runCurl(page)).results;
    assert.deepEqual([fuel_l.basis, warnings], ["calibrated", undefined]);
    assert.equal(await page.locator(".figures canvas").count(), 0);
  });
});

test("a link to a soil model fills in each input that the model asks for", async () => {
  const lines = Array.from({ length: 30 }, (_, i) => {
    const [north, east] = [i % 6, i % 5];
    return `${47 + north / 100},${-120 + east / 100},${i % 7},${10 + north + east + (i % 7)}\n`;
  });
  const rows = `latitude,longitude,wetness,soc_g_per_kg\n${lines.join("")}`;
  await train(site, "placed", "soil-properties", rows, { learner: "linear" });
  await onPage("soil-properties?model=placed", async (page) => {
    const [{ warnings = [] }] = (await runCurl(page)).results;
    assert.deepEqual(
      warnings.filter(({ code }) => code === "missing_input"),
      [],
    );
  });
});

test("a link to a model of a few clay samples opens among them", async () => {
  const lines = Array.from({ length: 12 }, (_, i) => `${55 + i},${40 + (i % 3)},${9 + i / 2}\n`);
  const rows = `clay_pct,sample_depth_cm,soc_g_per_kg\n${lines.join("")}`;
  await train(site, "clay", "soil-properties", rows, { learner: "linear" });
  await onPage("soil-properties?model=clay", async (page) => {
    assert.equal(await typed(page, "Clay (%)"), "60.5");
    assert.equal(await typed(page, "Middle of layer (cm)"), "41");
    assert.deepEqual(await page.locator(".notice").allInnerTexts(), []);
  });
});

test("the plan page offers no direct model, and a typo outlasts a change to one", async () => {
  const rows = example("traction-design.csv").replace("wheel_load_kn", "model");
  await train(site, "pull", "traction", rows, { direct: true, learner: "linear" });
  await onPage("plan?model=pull@1", async (page) => {
    assert.deepEqual(await field(page, "Model").locator("option").allInnerTexts(), [
      "traction (built-in)",
    ]);
    await sees(page, 'names the model "pull@1"');
  });
  await onPage("traction", async (page) => {
    await enter(page, "Depth (cm)", "2O");
    await field(page, "Model").selectOption("pull");
    await answered(page);
    assert.equal(await typed(page, "Depth (cm)"), "2O");
    await enter(page, "Depth (cm)", "20");
    await enter(page, "model", "12");
    const asked = await command(page);
    await page.reload();
    assert.equal(await command(page), asked);
  });
});
