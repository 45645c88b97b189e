// What was typed on a prediction, plan or outlook page is kept, and never taken for something else.
// The jobs are made up, and the weather is simulated.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startSite } from "./harness.js";
import {
  answered,
  button,
  call,
  csvRows,
  download,
  drop,
  enter,
  errorBeside,
  example,
  field,
  onPredictPage,
  plotted,
  press,
  runCurl,
  sees,
} from "./pages.js";

const site = await startSite();
after(site.stop);

const onPage = (...visit) => onPredictPage(site, ...visit);
const typed = (page, label) => field(page, label).inputValue();
const JOBS =
  "id,rated_power_kw,engine_load_pct,total_time_s,area_ha\na,100,60,3600,2\nb,120,70,7200,3\n";

async function dropped(page, name, text) {
  await drop(page, { [name]: text });
  await page.getByRole("region", { name: "Columns" }).waitFor();
  await answered(page);
}

async function choose(page, label, value) {
  await field(page, label).selectOption(value);
  await answered(page);
}

async function assertTypo(page, label, text) {
  assert.equal(await typed(page, label), text);
  assert.match(await errorBeside(page, label), /^Enter a/);
  await sees(page, "No answer yet: correct the marked field.");
}

/** Made-up weather with the seasons of the north, as lines of date, minimum and maximum. */
function weather(firstYear, days) {
  return Array.from({ length: days }, (_, i) => {
    const mean = 9 - 14 * Math.cos((2 * Math.PI * (i - 15)) / 365.25);
    const date = new Date(Date.UTC(firstYear, 0, 1 + i)).toJSON().slice(0, 10);
    return `${date},${(mean - 5).toFixed(1)},${(mean + 5).toFixed(1)}\n`;
  }).join("");
}
const WEATHER_HEADER = "date,air_temp_min_c,air_temp_max_c\n";

test("a typo stays, with its error, when the model, the units or the row changes", () =>
  onPage("fuel", async (page) => {
    await field(page, "Area (ha)").clear();
    await field(page, "Area (ha)").pressSequentially("4..8");
    await choose(page, "Model", "fuel-asabe");
    await assertTypo(page, "Area (ha)", "4..8");
    await press(page, "US");
    await assertTypo(page, "Area (ac)", "4..8");
    await press(page, "Metric");

    await dropped(page, "jobs.csv", JOBS);
    await field(page, "Area (ha)").clear();
    await field(page, "Area (ha)").pressSequentially("4O");
    await answered(page);
    await press(page, "b");
    await sees(page, "Result for b");
    const { results } = await runCurl(page);
    assert.deepEqual(
      results.map(({ id }) => id),
      ["b"],
    );
    await choose(page, "Model", "fuel");
    await sees(page, "Result for b");
    const [a, b] = csvRows(await download(page));
    assert.deepEqual([a.fuel_l, a.result], ["", 'Area is ""4O"". Enter a number, with no unit.']);
    assert.ok(b.fuel_l > 0);
    await press(page, "a");
    await assertTypo(page, "Area (ha)", "4O");
    await enter(page, "Total time (h)", "1e308");
    assert.equal(await errorBeside(page, "Total time (h)"), "Enter a smaller number.");
  }));

test("half a date is an error, and not a date that was left out", () =>
  onPage("outlook", async (page) => {
    await field(page, "Outlook until").pressSequentially("04");
    await answered(page);
    assert.match(await errorBeside(page, "Outlook until"), /^Enter a whole date/);
    await page.reload();
    await assertTypo(page, "Outlook until", "unfinished");
    await enter(page, "Outlook until", "2026-03-20");
    await sees(page, "by Mar 20, 2026");
  }));

test("an edit whose call fails leaves nothing to download", () =>
  onPage("fuel", async (page) => {
    await dropped(page, "jobs.csv", JOBS);
    const [before] = csvRows(await download(page));
    const held = new Promise((resolve) => page.route("**/v1/predict/fuel", resolve, { times: 1 }));
    await field(page, "Engine power (kW)").fill("200");
    const route = await held;
    assert.ok(await button(page, "Download as CSV").isDisabled());
    await route.abort();
    await sees(page, "The service does not answer");
    assert.equal(await button(page, "Download as CSV").count(), 0);
    assert.doesNotMatch(await page.getByRole("group", { name: "Rows" }).innerText(), /\d/);
    await press(page, "Try again");
    await sees(page, "Changed by you");
    assert.ok(csvRows(await download(page))[0].fuel_l > 1.5 * before.fuel_l);
  }));

test("reading the files again keeps what was typed, until they give something new", () =>
  onPage("outlook", async (page) => {
    const lines = weather(2025, 420).replaceAll("\n", ",42\n");
    await dropped(page, "site.csv", WEATHER_HEADER.replace("\n", ",latitude\n") + lines);
    await enter(page, "Latitude", "44");
    await enter(page, "Outlook until", "2026-06-01");
    await enter(page, "Longitude", "9O");
    await page.getByText("How to read the files").click();
    await field(page, "Time zone").fill("Nowhere");
    await press(page, "Read again");
    await sees(page, '“Time zone” is "Nowhere"');
    await field(page, "Time zone").clear();
    await press(page, "Read again");
    assert.equal(await typed(page, "Latitude"), "44");
    assert.equal(await typed(page, "Outlook until"), "2026-06-01");
    await assertTypo(page, "Longitude", "9O");
    await field(page, "Values for every row").fill("longitude=-90");
    await press(page, "Read again");
    const command = await page.getByLabel("curl command").textContent();
    for (const part of ['"latitude": 44', '"longitude": -90', '"outlook_until": "2026-06-01"'])
      assert.ok(command.includes(part), part);
  }));

test("the page says when another reading has no place for what was typed", () =>
  onPage("soil-temperature", async (page) => {
    const lines = weather(2025, 60).split("\n").slice(0, -1);
    const rows = lines.map((line, i) => `${line},${i < 30 ? "x" : "y"}\n`).join("");
    await dropped(page, "sites.csv", WEATHER_HEADER.replace("\n", ",spot code\n") + rows);
    await enter(page, "Latitude", "44");
    await choose(page, "Meaning of spot code", "id");
    await sees(page, "what you typed into 1 row is gone");
  }));

test("errors speak of the page's fields and units, and not of flags or seconds", () =>
  onPage("fuel", async (page) => {
    await press(page, "Finished");
    await enter(page, "Total time (h)", "5000");
    assert.equal(
      await errorBeside(page, "Total time (h)"),
      "Total time is 5000 h, too long for a job. Check its unit.",
    );
    await dropped(page, "jobs.csv", 'rated_power_kw,total_time_s\n100,"3,600"\n');
    await sees(page, "3.6 with a decimal comma");
    assert.doesNotMatch(await page.locator("main").innerText(), / --[a-z]/);

    const reworded = await page.evaluate(
      async (texts) => texts.map((await import("/files/flags.js")).withoutFlags),
      [
        `If it is soil_temp_10cm_c, give --map 'Bob'\\''s probe=soil_temp_10cm_c'`,
        `Say which with --map 'T=air_temp_min_c:degF'.`,
        `Leave it out with --map 'a=b=-'.`,
        `If it is the bottom, give --map 'Depth=bottom_cm:cm' --set top_cm=0`,
        `name their dates with --map 'THEIR HEADER=date'.`,
        `Give it with --set latitude=DEGREES.`,
        `--sheet.csv has the cell "give --set a=1".`,
      ],
    );
    assert.deepEqual(reworded, [
      `If it is soil at 10 cm, set "Bob's probe" to Soil at 10 cm under “Columns”`,
      `Say which by setting "T" to Minimum air temperature in °F under “Columns”.`,
      `Leave it out by setting "a=b" to Not used under “Columns”.`,
      `If it is the bottom, set "Depth" to Bottom of layer in cm under “Columns”, and under “Values for every row” give top_cm=0`,
      `name their dates by setting the column to Date under “Columns”.`,
      `Give it with latitude=DEGREES under “Values for every row”.`,
      `--sheet.csv has the cell "give --set a=1".`,
    ]);
  }));

test("the page says how to give every row a value that they lack", () =>
  onPage("fuel", async (page) => {
    await press(page, "US");
    await dropped(page, "jobs.csv", "total_time_s\n3600\n7200\n");
    await sees(page, "write rated_power_hp=VALUE (in hp) under “Values for every row”");
    await field(page, "Values for every row").fill("rated_power_hp=150");
    await press(page, "Read again");
    assert.equal(await typed(page, "Engine power (hp)"), "150");
  }));

test("a station's spare columns share one line, and are no warnings", () =>
  onPage("soil-temperature", async (page) => {
    const header = WEATHER_HEADER.replace("\n", ",latitude,pressure_kpa,wind_speed_m_per_s\n");
    await dropped(page, "station.csv", header + weather(2025, 60).replaceAll("\n", ",42,99,3\n"));
    await sees(page, "not used by this model: air pressure, wind speed.");
    assert.equal(await page.locator(".notice", { hasText: "was not read" }).count(), 0);
  }));

test("fifteen years of weather open on the planting season, and the CSV has the date's range", () =>
  onPage("soil-temperature", async (page) => {
    const text = WEATHER_HEADER + weather(2010, 15 * 365);
    await dropped(page, "years.csv", text);
    await enter(page, "Latitude", "42");
    const route = "/v1/predict/soil-temperature?set=latitude=42&set=threshold_c=10";
    const [result] = (await call(site, route, text)).results;
    const drawn = async () => (await plotted(page, "Soil temperature by depth"))["10 cm"];
    await button(page, "50 cm").click();
    const season = await drawn();
    assert.ok(season.length < 200, `${season.length} days`);
    assert.ok(season[0].x < Date.parse(result.ready_date_earliest));
    assert.ok(season.at(-1).x > Date.parse(result.ready_date_latest));
    await button(page, "All days").click();
    assert.equal((await drawn()).length, result.days.length);

    const [first] = csvRows(await download(page));
    for (const name of ["ready_date", "ready_date_earliest", "ready_date_latest"])
      assert.equal(first[name], result[name]);
  }));

test("an outlook over years opens on the planting season too", () =>
  onPage("outlook", async (page) => {
    await enter(page, "Show days from", example("outlook.csv").match(/\d{4}-\d\d-\d\d/)[0]);
    const days = async () => (await plotted(page, "Chances by day"))["Warm enough"].length;
    assert.ok((await days()) < 200);
    await button(page, "All days").first().click();
    assert.ok((await days()) > 366);
  }));
