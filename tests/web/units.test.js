import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";
import { ROOT, startSite } from "./harness.js";
import {
  answered,
  assertClose,
  assertEstimate,
  assertShown,
  assertUsable,
  button,
  call,
  csvRows,
  download,
  drop,
  enter,
  errorBeside,
  field,
  onPredictPage,
  plotted,
  runCurl,
  sees,
  stat,
} from "./pages.js";

const site = await startSite();
after(site.stop);

// From NIST Special Publication 811, and not from the program.
const gallons = (liters) => liters / 3.785411784;
const acres = (hectares) => hectares / 0.40468564224;
const gallonsPerAcre = (litersPerHectare) => gallons(litersPerHectare) / acres(1);
const poundsForce = (kilonewtons) => kilonewtons / 0.0044482216152605;
const fahrenheit = (celsius) => celsius * 1.8 + 32;

async function switchTo(page, system) {
  await button(page, system).click();
  await answered(page);
}

const inUsUnits = (name, use) =>
  onPredictPage(site, name, async (page) => {
    await switchTo(page, "US");
    await use(page);
  });

const typed = (page, label) => field(page, label).inputValue();

async function requestedRow(page) {
  const command = await page.getByLabel("curl command").textContent();
  return JSON.parse(command.split("JSON'\n")[1].replace(/JSON$/, "")).rows[0];
}

test("the page's vocabulary is the service's", async () => {
  const served = await call(site, "/v1/vocabulary");
  await site.visit("#/fuel", async (page) => {
    const imported = await page.evaluate(async () => (await import("/vocabulary.js")).default);
    assert.deepEqual(imported, served);
  });
});

test("inputs, results and charts are in US units, and the request is metric", () =>
  inUsUnits("traction", async (page) => {
    for (const [label, text] of [
      ["Speed (mph)", "4.3496"],
      ["Depth (in)", "7.874"],
      ["Working width (ft)", "5.9055"],
      ["Cone index (psi)", "174.05"],
      ["Area (ac)", "29.653"],
      ["Tractor mass (lb)", "18078"],
      ["Engine power (hp)", "181.04"],
    ]) {
      assert.equal(await typed(page, label), text);
    }
    await enter(page, "Speed (mph)", "4");
    await enter(page, "Depth (in)", "8");
    const { speed_km_per_h, depth_cm, width_m } = await requestedRow(page);
    assert.deepEqual([speed_km_per_h, depth_cm, width_m], [6.437376, 20.32, 1.8]);

    const [result] = (await runCurl(page)).results;
    await assertEstimate(page, "Draft", result.draft_kn, poundsForce);
    await assertEstimate(page, "Fuel per area", result.fuel_l_per_ha, gallonsPerAcre);
    await assertEstimate(page, "Wheel slip", result.slip_pct);
    const lines = await plotted(page, "Fuel per area against speed");
    assert.equal(lines["Your setting"][0].x, 4);
    assertClose(lines["Your setting"][0].y, gallonsPerAcre(result.fuel_l_per_ha.value));
    assertClose(lines.Estimate[0].x, 3 / 1.609344);
    await sees(page, /Assumed: .*wheelbase [\d.]+ ft/);
    await assertUsable(page);
  }));

test("switching back and forth changes no value, and the choice is remembered", () =>
  inUsUnits("fuel", async (page) => {
    await enter(page, "Area (ac)", "80,123456789");
    const asked = await requestedRow(page);
    assertClose(acres(asked.area_ha), 80.123456789);
    await switchTo(page, "Metric");
    assert.equal(await typed(page, "Area (ha)"), "32.425");
    assert.equal(await typed(page, "Engine power (kW)"), "160");
    assert.deepEqual(await requestedRow(page), asked);
    await switchTo(page, "US");
    assert.equal(await typed(page, "Area (ac)"), "80,123456789");
    assert.deepEqual(await requestedRow(page), asked);

    await page.reload();
    await answered(page);
    assert.equal(await button(page, "US").getAttribute("aria-pressed"), "true");
    assert.equal(await typed(page, "Area (ac)"), "80.123");
    assert.deepEqual(await requestedRow(page), asked);
  }));

test("a message has the page's labels and units, and follows the switch", () =>
  inUsUnits("traction", async (page) => {
    await enter(page, "Speed (mph)", "30");
    assert.equal(
      await errorBeside(page, "Speed (mph)"),
      "Speed is 30 mph; expected 0.062137 mph to 24.855 mph.",
    );
    await switchTo(page, "Metric");
    assert.equal(
      await errorBeside(page, "Speed (km/h)"),
      "Speed is 48.28032 km/h; expected 0.1 km/h to 40 km/h.",
    );
    await enter(page, "Speed (km/h)", "fast");
    await switchTo(page, "US");
    assert.equal(await typed(page, "Speed (mph)"), "fast");
    assert.match(await errorBeside(page, "Speed (mph)"), /^Enter a number/);
    await enter(page, "Speed (mph)", "4");
    await enter(page, "Rear tire", "{}{depth_cm}");
    assert.match(await errorBeside(page, "Rear tire"), /^Rear tire is "\{\}\{depth_cm\}"; /);
  }));

test("a message counts a job's time in hours, as its field does", () =>
  onPredictPage(site, "fuel", async (page) => {
    await button(page, "Finished").click();
    await sees(page, "Example: Finished");
    await enter(page, "Working time (h)", "6");
    assert.equal(
      await errorBeside(page, "Working time (h)"),
      "Working time is 6 h; expected at most total time, 5 h.",
    );
  }));

test("soil temperatures are in °F, and their download reads back as input", () =>
  inUsUnits("soil-temperature", async (page) => {
    assert.equal(await typed(page, "Plant at (°F)"), "50");
    await sees(page, "For a mean of 50 °F at 10 cm (4 in).");
    const [{ days, ready_date }] = (await runCurl(page)).results;
    const lines = await plotted(page, "Soil temperature by depth");
    const last = days.at(-1).soil_temp_10cm_c;
    assertClose(lines["10 cm (4 in)"].at(-1).y, fahrenheit(last.value));
    assertClose(lines["90% interval at 10 cm (4 in)"].at(-1).y, fahrenheit(last.high));
    assert.deepEqual(lines["Planting date"], [{ x: Date.parse(ready_date), y: 50 }]);
    await assertEstimate(page, "Soil at 10 cm", last, fahrenheit);

    const saved = await download(page);
    assertClose(csvRows(saved).at(-1).soil_temp_10cm_f, fahrenheit(last.value));
    const read = await call(site, "/v1/convert/soil-temperature", saved);
    const { soil_temp_10cm_c } = read.soil_temperature.rows[0].days.at(-1);
    assert.ok(Math.abs(soil_temp_10cm_c - last.value) < 1e-6, `${soil_temp_10cm_c}`);

    await enter(page, "Plant at (°F)", "32");
    assert.equal((await requestedRow(page)).threshold_c, 0);
  }));

test("a file's rows and their download are in US units", () =>
  inUsUnits("fuel", async (page) => {
    const jobs = "id,rated_power_kw,total_time_s\na,100,3600\nb,1491.39974316,3600\n";
    await drop(page, { "jobs.csv": jobs });
    await sees(page, "Engine power is 2000 hp; expected 1.341 hp to 1341 hp.");
    await answered(page);
    const [{ fuel_l }] = (await call(site, "/v1/predict/fuel?allow_partial=true", jobs)).results;
    const rows = page.getByRole("group", { name: "Rows" });
    assert.equal(await rows.locator("th").nth(1).innerText(), "Fuel (gal)");
    assertShown(Number(await rows.locator("td").nth(1).innerText()), gallons(fuel_l.value));
    const [good, bad] = csvRows(await download(page));
    assertClose(good.fuel_gal, gallons(fuel_l.value));
    assertClose(good.fuel_gal_high, gallons(fuel_l.high));
    assert.match(bad.result, /^Engine power is 2000 hp/);
  }));

test("a log's summary follows the switch, and stays on its job", () =>
  site.visit("#/logs", async (page) => {
    await field(page, "Job (6 in the files)").selectOption({ index: 4 });
    await button(page, "US").click();
    assert.equal(await typed(page, "Engine power (hp)"), "187.74");
    const { jobs } = await runCurl(page, { cwd: path.join(ROOT, "clients/examples") });
    const job = jobs[4];
    assert.equal(job.rated_power_kw, 140);
    assertShown((await stat(page, "Fuel burned"))[0], gallons(job.fuel_l));
    await assertEstimate(page, "Fuel expected", job.expected_fuel_l, gallons);
    const miles = (job.traveled_distance_m / 1609.344).toPrecision(3);
    await sees(page, `${Number(miles)} mi`);
    assert.match(await page.locator(".map .scale").innerText(), /^[125][0,]* ft$/);

    await field(page, "Working width (ft)").fill("10");
    await page.keyboard.press("Enter");
    await sees(page, "width_m%3D3.048");
    assertShown((await stat(page, "Area"))[0], acres((job.working_distance_m * 3.048) / 1e4));
  }));
