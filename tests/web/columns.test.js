import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { startSite } from "./harness.js";
import {
  answered,
  assertEstimate,
  assertMarkupIsText,
  assertShown,
  assertUsable,
  button,
  call,
  csvCell,
  csvRows,
  download,
  drop,
  enter,
  errorBeside,
  field,
  MARKUP,
  onPredictPage,
  plotted,
  runCurl,
  sees,
  stat,
} from "./pages.js";

const site = await startSite();
after(site.stop);

const onPage = (...visit) => onPredictPage(site, ...visit);
const columns = (page) => page.getByRole("region", { name: "Columns" });
const value = (page, label) => field(page, label).inputValue();

/** Drops a file, which the page's curl command can then find too. */
async function dropFile(page, name, text) {
  fs.writeFileSync(path.join(site.folder, name), text);
  await drop(page, { [name]: text });
  await columns(page).waitFor();
}

async function choose(page, label, option) {
  await field(page, label).selectOption({ label: option });
  await answered(page);
}

const headers = (page) => columns(page).getByRole("rowheader").allInnerTexts();

test("each column has its meaning, unit and first values, and another can be chosen", () =>
  onPage("soil-properties", async (page) => {
    const header = `Sand (%),Clay (%),Organic carbon (%),${csvCell(MARKUP)}`;
    await dropFile(page, "soil.csv", `${header}\n40,22,2.4,31\n`);
    await answered(page);
    assert.deepEqual(await headers(page), ["Sand (%)", "Clay (%)", "Organic carbon (%)", MARKUP]);
    assert.equal(await value(page, "Meaning of Organic carbon (%)"), "soc_g_per_kg");
    assert.equal(await value(page, "Unit of Organic carbon (%)"), "pct");
    assert.equal(await value(page, `Meaning of ${MARKUP}`), "-");
    await columns(page).getByRole("cell", { name: "2.4", exact: true }).waitFor();
    await sees(page, "3 of 4 columns used.");
    assert.deepEqual(await stat(page, "Organic carbon"), [24]);
    await assertMarkupIsText(page);
    await assertUsable(page);

    await choose(page, `Meaning of ${MARKUP}`, "CEC");
    await choose(page, `Unit of ${MARKUP}`, "mmol/kg");
    assert.deepEqual(await stat(page, "CEC"), [3.1]);
    await choose(page, "Meaning of Organic carbon (%)", "Not used");
    const [result] = (await runCurl(page, { cwd: site.folder })).results;
    assert.equal(result.cec_cmol_per_kg.value, 3.1);
    assertShown((await stat(page, "Organic carbon"))[0], result.soc_g_per_kg.value);

    await button(page, "Undo my choices").click();
    await answered(page);
    assert.deepEqual(await stat(page, "Organic carbon"), [24]);
    await button(page, "Acid sand").click();
    await columns(page).waitFor({ state: "hidden" });
  }));

test("a lab's organic matter is a field of the row, and gives its carbon", () =>
  onPage("soil-properties", async (page) => {
    await dropFile(page, "lab.csv", "Sample ID,OM %,Soil pH 1:1\nS1,4.2,6.6\n");
    await answered(page);
    assert.equal(await value(page, "Organic matter (%)"), "4.2");
    const [result] = (await runCurl(page, { cwd: site.folder })).results;
    assert.equal(Math.round(result.soc_g_per_kg.value), 24);
    assertShown((await stat(page, "Organic carbon"))[0], result.soc_g_per_kg.value);
  }));

test("a unit that contradicts the header is refused, and can be taken back", () =>
  onPage("soil-properties", async (page) => {
    await dropFile(page, "soil.csv", "Sand (%),Clay (%),Organic carbon (%)\n40,22,2.4\n");
    await choose(page, "Unit of Organic carbon (%)", "g/kg");
    await sees(page, "The files were not read.");
    await choose(page, "Unit of Organic carbon (%)", "%");
    assert.deepEqual(await stat(page, "Organic carbon"), [24]);
  }));

const IN_DOUBT =
  "date,lat,tmin,tmax\n2024-01-01,42,-4,5\n2024-01-02,42,5,14\n2024-01-03,42,-4,14\n";

test("a unit in doubt is asked for beside its column", () =>
  onPage("soil-temperature", async (page) => {
    await dropFile(page, "january.csv", IN_DOUBT);
    await answered(page);
    assert.equal(await errorBeside(page, "Unit of tmin"), "Is it in °C or °F?");
    await sees(page, "No answer yet: choose the units");
    assert.doesNotMatch(await page.locator("main").innerText(), /--/);
    await assertUsable(page);

    await field(page, "Unit of tmin").focus();
    await choose(page, "Unit of tmin", "°F");
    assert.equal(await field(page, "Unit of tmin").and(page.locator(":focus")).count(), 1);
    await choose(page, "Unit of tmax", "°F");
    const celsius = "2024-01-01,42,-20,-15\n2024-01-02,42,-15,-10\n2024-01-03,42,-20,-10\n";
    const clean = `date,latitude,air_temp_min_c,air_temp_max_c\n${celsius}`;
    const [{ days }] = (await call(site, "/v1/predict/soil-temperature", clean)).results;
    const drawn = (await plotted(page, "Soil temperature by depth"))["10 cm"];
    assert.deepEqual(
      drawn.map(({ y }) => y.toFixed(4)),
      days.map((day) => day.soil_temp_10cm_c.value.toFixed(4)),
    );
  }));

test("a value that was typed stays when the file is read again, and goes with the file", () =>
  onPage("soil-temperature", async (page) => {
    const text = "date,air_temp_mean_c,relative_humidity_pct,gauge (mm)\n2024-01-01,2,80,5\n";
    await dropFile(page, "station.csv", text);
    await answered(page);
    assert.equal(await value(page, "Meaning of relative_humidity_pct"), "-");
    await sees(page, "Left out: the model does not use it");
    await enter(page, "Latitude", "45");
    await choose(page, "Meaning of gauge (mm)", "Precipitation");
    await sees(page, "Result for station.csv");
    const command = await page.getByLabel("curl command").textContent();
    assert.match(command, /"latitude": 45/);
    assert.match(command, /"precipitation_mm": 5/);
    await dropFile(page, "another.csv", text);
    assert.match(await errorBeside(page, "Latitude"), /^Latitude is missing/);
  }));

test("of 60 columns, the unused ones are shown on request", () =>
  onPage("fuel", async (page) => {
    const others = Array.from({ length: 58 }, (_, i) => `channel ${i}`);
    const text = `rated_power_kw,total_time_s,${others}\n100,3600,${others.map((_, i) => i)}\n`;
    await dropFile(page, "wide.csv", text);
    await answered(page);
    assert.deepEqual(await headers(page), ["rated_power_kw", "total_time_s"]);
    await button(page, "Show 58 unused columns").click();
    assert.equal((await headers(page)).length, 60);
    await choose(page, "Meaning of channel 57", "Engine load");
    assert.equal(await value(page, "Engine load (%)"), "57");
    await assertUsable(page);
  }));

test("the time zone decides which readings make a day", () =>
  onPage("soil-temperature", async (page) => {
    // Three whole days in Chicago, which is six hours behind in January.
    const hours = Array.from({ length: 72 }, (_, i) => new Date(Date.UTC(2024, 0, 1, 6 + i)));
    const lines = hours.map((time) => `${time.toISOString()},42,2\n`).join("");
    await dropFile(page, "hourly.csv", `time,latitude,air_temp_mean_c\n${lines}`);
    await answered(page);
    const days = async () =>
      (await plotted(page, "Soil temperature by depth"))["5 cm"].map(({ x }) => x);
    const local = [1, 2, 3].map((day) => Date.UTC(2024, 0, day));
    assert.notDeepEqual(await days(), local);
    await page.getByText("How to read the files").click();
    await field(page, "Time zone").fill("America/Chicago");
    await button(page, "Read again").click();
    await answered(page);
    assert.deepEqual(await days(), local);
  }));

test("a warning about the files is on the answer, and in its download", () =>
  onPage("soil-properties", async (page) => {
    const text = "id,sand_pct,clay_pct,pH CaCl2\na,40,22,5.1\nb,30,30,6.2\n";
    const { warnings } = await call(site, "/v1/convert/soil-properties", text);
    await dropFile(page, "lab.csv", text);
    await answered(page);
    const answer = page.locator(".card", { hasText: "Result for a" });
    assert.match(await answer.locator(".notice.warning").first().innerText(), /pH CaCl2/);
    const [{ code, field: name = "" }] = warnings;
    assert.deepEqual(
      csvRows(await download(page)).map((row) => row.warnings.startsWith(`${code}:${name}`)),
      [true, true],
    );
  }));

test("a bad cell stops only its row, until a value is typed in its place", () =>
  onPage("fuel", async (page) => {
    const header = "id,rated_power_kw,total_time_s,engine_load_pct\n";
    await dropFile(page, "jobs.csv", `${header}a,100,3600,50\nb,100,3600,heavy\n`);
    await sees(page, "2 rows, 1 with an error");
    await answered(page);
    const [{ fuel_l }] = (await call(site, "/v1/predict/fuel", `${header}a,100,3600,50\n`)).results;
    await assertEstimate(page, "Fuel", fuel_l);
    const [good, bad] = csvRows(await download(page));
    assert.deepEqual([good.fuel_l, bad.fuel_l], [fuel_l.value, ""]);
    assert.match(bad.result, /heavy/);

    await button(page, "b").click();
    assert.match(await errorBeside(page, "Engine load (%)"), /heavy/);
    await enter(page, "Area (ha)", "1");
    assert.match(await errorBeside(page, "Engine load (%)"), /heavy/);
    await enter(page, "Area (ha)", "");
    await enter(page, "Engine load (%)", "50");
    await sees(page, "Result for b");
    await assertEstimate(page, "Fuel", fuel_l);
  }));

test("training rows are stored as their columns were chosen", () =>
  site.visit("#/jobs", async (page) => {
    await dropFile(page, "jobs.csv", "rated_power_kw,total_time_s,pumped\n100,3600,5\n");
    await field(page, "Meaning of pumped").selectOption({ label: "Fuel" });
    await field(page, "Unit of pumped").selectOption({ label: "gal" });
    await field(page, "Dataset name").fill("pumped");
    await assertUsable(page);
    await button(page, "Upload").click();
    await sees(page, "Added 1 row to pumped.");
    const stored = await (await fetch(`${site.url}/v1/datasets/pumped/rows`)).text();
    assert.match(stored, /\bfuel_l\b[^]*\b18\.927058/);
  }));

const rates = (seconds) =>
  Array.from({ length: seconds + 1 }, (_, i) => `${new Date(1.8e12 + i * 1000).toJSON()},36`);

for (const [size, padding] of [
  ["small", ""],
  ["too large for one request", "x".repeat(2500)],
]) {
  test(`the columns of a log that is ${size} can be chosen`, () =>
    site.visit("#/logs", async (page) => {
      await sees(page, "All 6 jobs");
      const lines = rates(3600).map((line) => `${line},5,${padding}\n`);
      await drop(page, { "log.csv": `time,channel 7,speed_km_per_h,remark\n${lines.join("")}` });
      await field(page, "Meaning of channel 7").selectOption({ label: "Fuel per hour" });
      await field(page, "Unit of channel 7").selectOption({ label: "gal/h" });
      await sees(page, "gal%2Fh");
      assert.deepEqual(await stat(page, "Fuel burned"), [136]);
    }));
}
