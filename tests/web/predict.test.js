import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { ROOT, startSite } from "./harness.js";
import {
  answered,
  assertEstimate,
  assertMarkupIsText,
  assertShown,
  assertUsable,
  button,
  call,
  csvCell,
  download,
  drop,
  enter,
  errorBeside,
  example,
  field,
  MARKUP,
  onPredictPage,
  plotted,
  runCurl,
  sees,
  stat,
  train,
} from "./pages.js";

const site = await startSite("--job-nice", "0");
after(site.stop);

const onPage = (...visit) => onPredictPage(site, ...visit);

test("traction answers on arrival, as its curl command does, and shows where the tractor stops", () =>
  onPage("traction", async (page) => {
    const [result] = (await runCurl(page)).results;
    await assertEstimate(page, "Wheel slip", result.slip_pct);
    await assertEstimate(page, "Fuel per area", result.fuel_l_per_ha);
    await sees(page, "Ranges are nominal 90% intervals");
    await sees(page, "field efficiency 85%");
    await assertUsable(page);

    for (const [target, name] of [
      ["Wheel slip", "slip_pct"],
      ["Fuel per area", "fuel_l_per_ha"],
    ]) {
      for (const [input, own] of [
        ["speed", 7],
        ["depth", 20],
      ]) {
        const { Estimate: curve } = await plotted(page, `${target} against ${input}`);
        assertShown(curve.find(({ x }) => Math.abs(x - own) < 1e-9).y, result[name].value);
        assert.ok(Number.isNaN(curve.at(-1).y));
      }
    }
    const description = await page
      .getByRole("img", { name: /^Wheel slip against speed/ })
      .getAttribute("aria-label");
    const limit = Number(description.match(/Out of power from ([\d.]+)\.$/)[1]);
    await enter(page, "Speed (km/h)", String(limit));
    await sees(page, "The tractor can pull this.");
    await enter(page, "Speed (km/h)", String(limit + 0.2));
    await sees(page, "the engine runs out of power");
    await button(page, "Deep in clay").click();
    await sees(page, "The tractor cannot pull this");
  }));

test("an error appears beside its field, and goes when it is corrected", () =>
  onPage("traction", async (page) => {
    await enter(page, "Cone index (kPa)", "1.2");
    assert.equal(
      await errorBeside(page, "Cone index (kPa)"),
      "Cone index is 1.2 kPa; expected 50 kPa to 7000 kPa. Is it in MPa?",
    );
    assert.equal(await page.locator(".stale:not(:empty)").count(), 2);
    await enter(page, "Cone index (kPa)", "1,200");
    assert.equal(await errorBeside(page, "Cone index (kPa)"), "Write 1200 or 1.200.");
    await enter(page, "Cone index (kPa)", "1200");
    for (const [label, bad, good, message] of [
      ["Depth (cm)", "8 in", "20,5", /^Enter a number/],
      ["Speed (km/h)", "", "7", /^Speed is missing/],
      ["Number of tools", "2.5", "", /^Number of tools is 2.5/],
      ["Number of tools", "400", "", /^Number of tools is 400; expected a whole number/],
      ["Rear tire", MARKUP, "520/85R38", /^Rear tire is .*<img/],
    ]) {
      await enter(page, label, bad);
      assert.match(await errorBeside(page, label), message);
      await enter(page, label, good);
    }
    assert.equal(await page.locator('[aria-invalid="true"], .stale').count(), 0);
    assert.match(await page.getByLabel("curl command").textContent(), /"depth_cm": 20.5/);
  }));

test("a slow reply does not overwrite a newer one", () =>
  onPage("fuel", async (page) => {
    const [before] = await stat(page, "Fuel");
    const held = new Promise((resolve) => page.route("**/v1/predict/fuel", resolve, { times: 1 }));
    await field(page, "Area (ha)").fill("250");
    const slow = await held;
    const dropped = page.waitForEvent("requestfailed", (request) => request === slow.request());
    await enter(page, "Area (ha)", "50");
    await slow.continue();
    await dropped;
    assert.ok(Math.abs((await stat(page, "Fuel"))[0] - 2 * before) <= 1);
  }));

test("the implements on offer are those of the manual", () =>
  onPage("traction", async (page) => {
    const manual = fs.readFileSync(path.join(ROOT, "docs/reference/api.md"), "utf8");
    const rows = manual.split("| `implement` | needs |")[1].split("\n\n")[0].split("\n").slice(2);
    const listed = rows.flatMap((row) => row.split("|")[1].match(/[\w.]+/g));
    const offered = await field(page, "Implement").evaluate(({ options }) =>
      [...options].map(({ value }) => value),
    );
    assert.deepEqual(offered.filter(Boolean).sort(), listed.sort());
  }));

test("fuel takes a finished job's times in hours", () =>
  onPage("fuel", async (page) => {
    await button(page, "Finished").click();
    await sees(page, "Example: Finished");
    assert.equal(await field(page, "Total time (h)").inputValue(), "5");
    await enter(page, "Total time (h)", "6");
    assert.match(await page.getByLabel("curl command").textContent(), /"total_time_s": 21600/);
    await assertEstimate(page, "Fuel", (await runCurl(page)).results[0].fuel_l);
    await field(page, "Model").selectOption("fuel-asabe");
    await sees(page, "fuel-asabe@2");
    assert.equal(await field(page, "Total time (h)").inputValue(), "6");
    await assertUsable(page);
  }));

test("a dropped file's rows are answered one by one, and its names stay text everywhere", () =>
  onPage("fuel", async (page) => {
    const name = `it's $(a), "b"; <img id=evil>.csv`;
    const rows = `id,rated_power_kw,total_time_s\n${csvCell(MARKUP)},100,3600\n=1+1,5000,3600\n"'; $HOME\nJSON\n",90,7200\n`;
    fs.writeFileSync(path.join(site.folder, name), rows);
    await drop(page, { [name]: rows });
    await sees(page, "3 rows, 1 with an error");
    await answered(page);
    await assertMarkupIsText(page);
    const { results } = await runCurl(page, { cwd: site.folder });
    await assertEstimate(page, "Fuel", results[0].fuel_l);

    const saved = await download(page);
    assert.ok(saved.includes(`${csvCell(MARKUP)},${results[0].fuel_l.value},`), saved);
    assert.match(saved, /\n"'=1\+1",,.*expected 1 kW to 1000 kW/);

    await button(page, "=1+1").click();
    assert.match(await errorBeside(page, "Engine power (kW)"), /^Engine power is 5000/);
    await enter(page, "Engine power (kW)", "120");
    const edited = (await runCurl(page)).results;
    assert.deepEqual(
      edited.map(({ id }) => id),
      results.map(({ id }) => id),
    );
    await assertEstimate(page, "Fuel", edited[1].fuel_l);
    await assertUsable(page);
  }));

test("soil temperature shows each depth, its band and the planting date, in any time zone", () =>
  onPage(
    "soil-temperature",
    async (page) => {
      const [result] = (await runCurl(page)).results;
      const date = new Date(`${result.ready_date}T12:00`).toLocaleDateString("en-US", {
        dateStyle: "medium",
      });
      await sees(page, `Warm enough on ${date}`);
      await button(page, "50 cm").click();
      const lines = await plotted(page, "Soil temperature by depth");
      for (const cm of [5, 10, 20, 50, 100]) {
        assert.deepEqual(
          lines[`${cm} cm`].map(({ y }) => y),
          result.days.map((day) => day[`soil_temp_${cm}cm_c`].value),
        );
      }
      assert.deepEqual(
        lines["90% interval at 50 cm"].map(({ y }) => y),
        result.days.map((day) => day.soil_temp_50cm_c.high),
      );
      assert.deepEqual(lines["Planting date"], [{ x: Date.parse(result.ready_date), y: 10 }]);
      await assertUsable(page);
      await enter(page, "Plant at (°C)", "25");
      await sees(page, "Not warm enough yet");
    },
    { timezoneId: "America/Los_Angeles" },
  ));

test("the reader's question opens the settings that answer it", () =>
  onPage("soil-temperature", async (page) => {
    const weather = "date,air_temp_min_f,air_temp_max_c\n01/04/2025,41,7\n02/05/2025,43,16\n";
    fs.writeFileSync(path.join(site.folder, "weather.csv"), weather);
    await drop(page, { "weather.csv": weather });
    await page
      .getByRole("alert")
      .getByText(/weather\.csv.*with the day first/)
      .waitFor();
    await field(page, "Order of dates").selectOption("dmy");
    await button(page, "Read again").click();
    assert.match(await errorBeside(page, "Latitude"), /^Latitude is missing/);
    await field(page, "Values for every row").fill("latitude=45");
    await button(page, "Read again").click();
    await sees(page, "Result for weather.csv");
    assert.equal(await field(page, "Plant at (°C)").inputValue(), "10");
    const [{ days, assumed }] = (await runCurl(page, { cwd: site.folder })).results;
    assert.equal(assumed.threshold_days, 5);
    await sees(page, "The planting date is unknown");
    assert.equal(days[0].date, "2025-04-01");
    assert.equal(
      (await plotted(page, "Soil temperature by depth"))["5 cm"][0].y,
      days[0].soil_temp_5cm_c.value,
    );

    await drop(page, {
      "hot.csv": "date,latitude,air_temp_mean_c\n2025-04-01,45,9\n2025-04-02,45,99\n",
    });
    await sees(page, "On 2025-04-02, mean air temperature is 99 °C");
    assert.equal(await page.locator("figure").count(), 0);
    await drop(page, { "huge.csv": "x".repeat(9 << 20) });
    await sees(page, "The files are over 8 MiB");
  }));

test("Open-Meteo's JSON gets a planting date", () =>
  onPage("soil-temperature", async (page) => {
    const time = Array.from({ length: 28 }, (_, i) => `2025-04-${String(i + 1).padStart(2, "0")}`);
    const forecast = JSON.stringify({
      latitude: 47.5,
      longitude: 8.5,
      daily_units: { time: "iso8601", temperature_2m_max: "°F", temperature_2m_min: "°F" },
      daily: {
        time,
        temperature_2m_max: time.map((_, i) => 45 + i),
        temperature_2m_min: time.map((_, i) => 30 + i),
      },
    });
    fs.writeFileSync(path.join(site.folder, "forecast.json"), forecast);
    await drop(page, { "forecast.json": forecast });
    await sees(page, "Result for forecast.json");
    assert.equal(await field(page, "Latitude").inputValue(), "47.5");
    const [{ ready_date }] = (await runCurl(page, { cwd: site.folder })).results;
    await sees(page, `Warm enough on Apr ${Number(ready_date.slice(-2))}, 2025`);
  }));

test("soil properties have their ranges and flags", () =>
  onPage("soil-properties", async (page) => {
    const [result] = (await runCurl(page)).results;
    await assertEstimate(page, "Organic carbon", result.soc_g_per_kg);
    await assertEstimate(page, "CEC", result.cec_cmol_per_kg);
    await sees(page, "Aluminum toxicity");
    await assertUsable(page);
    await drop(page, { "samples.csv": example("soil-properties.csv") });
    await sees(page, "Vegetation (NDVI)");
    await button(page, "acid-sand").click();
    await sees(page, "as you gave it");
  }));

test("a table model has a field and a chart for each input", () =>
  onPage("table", async (page) => {
    await enter(page, "Depth (cm)", "9");
    const [{ values, lows, highs }] = (await runCurl(page)).columns;
    await assertEstimate(page, "force", { value: values[0], low: lows[0], high: highs[0] });
    assert.equal(await page.locator(".notice.warning").count(), 1);
    assert.equal((await plotted(page, "force against depth")).Estimate.at(-1).y, values[0]);
    await enter(page, "angle_deg", "");
    assert.match(await errorBeside(page, "angle_deg"), /missing/);
    await drop(page, { "runs.csv": example("plow-soil-bin.csv") });
    await sees(page, "18 rows");
    await answered(page);
    await assertUsable(page);
  }));

test("a trained model's further inputs get fields, and its results are shown", async () => {
  const rows = example("traction-design.csv")
    .replace("wheel_load_kn", csvCell(MARKUP))
    .replace("rut_depth_mm", "constructor");
  await train(site, "pull", "traction", rows, {
    direct: true,
    learner: "linear",
    targets: ["constructor"],
  });
  await onPage("traction?model=pull@1", async (page) => {
    assert.equal(await page.locator(".notice").count(), 0);
    await enter(page, MARKUP, "12");
    await assertMarkupIsText(page);
    assert.ok(
      (await page.getByLabel("curl command").textContent()).includes(
        `${JSON.stringify(MARKUP)}: 12`,
      ),
    );
    await assertEstimate(page, "constructor", (await runCurl(page)).results[0].extra.constructor);
    const { inputs } = await call(site, "/v1/models/pull");
    await field(page, "Draw another input").selectOption(inputs.at(-1).name);
    await page.getByRole("figure").nth(6).waitFor();
    await enter(page, MARKUP, "");
    assert.match(await errorBeside(page, MARKUP), /missing/);
    await field(page, "Model").selectOption("traction");
    await sees(page, "The tractor can pull this.");
  });
});
