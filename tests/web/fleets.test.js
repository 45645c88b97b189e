import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PHONE, startSite } from "./harness.js";
import { columnsInView, drawn as painted, scrollByKey } from "./looks.js";
import {
  assertClose,
  assertMarkupIsText,
  assertShown,
  assertUsable,
  button,
  call,
  csvCell,
  csvRows,
  download,
  drop,
  errorBeside,
  example,
  field,
  MARKUP,
  metersOnMap,
  sees,
  stat,
} from "./pages.js";

const site = await startSite();
after(site.stop);

const [HEADER, ...SAMPLES] = example("fleet-log.csv").trim().split("\n");
const samplesWith = (text) => [HEADER, ...SAMPLES.filter((line) => line.includes(text))].join("\n");

async function finish(name) {
  let { settled } = await call(site, `/v1/fleets/${name}/finish`, {});
  while (!settled) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    ({ settled } = await call(site, `/v1/fleets/${name}`));
  }
}

async function makeFleet(name, samples = example("fleet-log.csv")) {
  await call(site, `/v1/fleets/${name}/machines`, example("fleet-machines.csv"));
  await call(site, `/v1/fleets/${name}/fields`, JSON.parse(example("fields.geojson")));
  await call(site, `/v1/fleets/${name}/samples`, samples);
  await finish(name);
}
await makeFleet("farm");

const jobsOf = async (name, query = "") =>
  (await call(site, `/v1/fleets/${name}/jobs?${query}`)).jobs;
const rows = (page, table) => page.getByRole("group", { name: table }).locator("tbody tr");
const link = (page, name) => page.getByRole("link", { name, exact: true });
const viewOf = async (page) =>
  (await page.locator(".map > svg").getAttribute("viewBox")).split(" ").map(Number);

async function drawn(page, tracks) {
  await page.waitForFunction(
    (count) =>
      document.querySelector('[aria-busy="false"]')?.querySelectorAll(".tracks g").length === count,
    tracks,
  );
}

/** Where a position is on the screen, by the corners of the rectangular field "north". */
async function placeOf(page, [longitude, latitude]) {
  await page.locator(".map").scrollIntoViewIfNeeded();
  const box = await page.locator('[data-field="north"]').boundingBox();
  return [
    box.x + (box.width * (longitude - 8.0999)) / (8.1055 - 8.0999),
    box.y + (box.height * (52.3035 - latitude)) / (52.3035 - 52.2999),
  ];
}

test("the example loads, and a job has its figures and its track to scale", () =>
  site.visit("#/fleets", async (page) => {
    await link(page, "farm").waitFor();
    await assertUsable(page);
    await button(page, "Load the example").click();
    await sees(page, "Fleet simulated-farm");
    await finish("simulated-farm");
    const jobs = await jobsOf("simulated-farm");
    await drawn(page, jobs.length);
    assert.equal(await rows(page, "Jobs").count(), jobs.length);

    const [{ job_id, summary }] = jobs;
    await rows(page, "Jobs").last().getByRole("button").click();
    await page.getByRole("heading", { name: "red · North field" }).waitFor();
    assert.equal(await page.locator(".tracks .faded").count(), jobs.length - 1);
    await page.reload();
    assertShown((await stat(page, "Fuel burned"))[0], summary.fuel_l);
    assertShown((await stat(page, "Fuel expected"))[0], summary.expected_fuel_l.value);
    await drawn(page, jobs.length);
    const working = await metersOnMap(page, `[data-job="${job_id}"] [data-state=working]`);
    assert.ok(Math.abs(working / summary.working_distance_m - 1) < 0.02, `${working} m`);
    await assertUsable(page);
  }));

test("the map moves, and a click on a field but not in its hole narrows the jobs", () =>
  site.visit("#/fleets/farm", async (page) => {
    const all = (await jobsOf("farm")).length;
    await drawn(page, all);
    const [left, , width] = await viewOf(page);
    const [x, y] = await placeOf(page, [8.104, 52.301]);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 60, y, { steps: 3 });
    await page.mouse.up();
    assert.equal(Math.round((await placeOf(page, [8.104, 52.301]))[0] - x), 60);
    await page.keyboard.press("+");
    assertClose((await viewOf(page))[2], width / 2);
    await button(page, "Show all").click();
    assert.ok(Math.abs((await viewOf(page))[0] - left) < width / 20);

    await page.mouse.click(...(await placeOf(page, [8.115, 52.30285])));
    assert.equal(await field(page, "Field").inputValue(), "");
    await page.mouse.click(...(await placeOf(page, [8.115, 52.3005])));
    await drawn(page, (await jobsOf("farm", "field_id=pond")).length);
    await field(page, "Machine").fill("green");
    await page.keyboard.press("Enter");
    await drawn(page, 1);
    assert.match(await rows(page, "Jobs").innerText(), /green\s+By the pond/);
  }));

test("a field far from the first is still drawn to scale", async () => {
  const square = (field_id, west, south) => ({
    type: "Feature",
    properties: { field_id },
    geometry: {
      type: "Polygon",
      coordinates: [[0, 1, 1, 0, 0].map((east, i) => [west + east / 100, south + (i & 2) / 200])],
    },
  });
  const features = [square("a", 25, 64), square("b", 30, 0)];
  await call(site, "/v1/fleets/spread/fields", { type: "FeatureCollection", features });
  await site.visit("#/fleets/spread/jobs?field_id=b", async (page) => {
    await page.locator(".map .name").waitFor();
    // A hundredth of a degree is 1,113 m along the equator, and 1,106 m across it.
    const around = await metersOnMap(page, '[data-field="b"]');
    assert.ok(Math.abs(around / (2 * (1113 + 1106)) - 1) < 0.01, `${around} m`);
  });
});

test("the report sums in the chosen zone, and downloads in the page's units", () =>
  site.visit(
    "#/fleets/farm/report",
    async (page) => {
      const report = await call(site, "/v1/fleets/farm/report?by=machine,month");
      assertShown((await stat(page, "Fuel"))[0], report.total.fuel_l);
      assertShown((await stat(page, "Time"))[0], report.total.total_time_s / 3600);
      await assertUsable(page);
      await button(page, "US").click();
      const [green, red, ...rest] = csvRows(await download(page));
      assert.deepEqual([green.machine_id, red.month, rest], ["green", "2026-04", []]);
      assertClose(red.fuel_gal, report.rows[1].fuel_l / 3.785411784);
      assertClose(red.covered_area_ac, report.rows[1].covered_area_ha / 0.40468564224);
      assertShown(
        (await stat(page, "Area covered"))[0],
        red.covered_area_ac + green.covered_area_ac,
      );

      // Red's first job starts at 08:00 UTC on April 6, which is still April 5 in Honolulu.
      await field(page, "Last day").fill("2026-04-05");
      await rows(page, "Report").filter({ hasText: "green" }).waitFor({ state: "detached" });
      assert.deepEqual(await stat(page, "Jobs"), [1]);
      for (const zone of ["Mars/Olympus", "Europe/Berlin"]) {
        await field(page, "Time zone").fill(zone);
        await page.keyboard.press("Enter");
        if (zone === "Mars/Olympus") assert.match(await errorBeside(page, "Time zone"), /a zone/);
      }
      assert.deepEqual(await stat(page, "Jobs"), [0]);

      await field(page, "Last day").fill("2026-04-06");
      await page.getByRole("checkbox", { name: "Month" }).uncheck();
      await page.reload();
      await page.getByRole("heading", { name: "By machine", exact: true }).waitFor();
      assert.equal(await field(page, "Last day").inputValue(), "2026-04-06");
      assert.equal(await field(page, "Time zone").inputValue(), "Europe/Berlin");
    },
    { timezoneId: "Pacific/Honolulu" },
  ));

test("jobs show their faults and their own clock, keep their filters, and download", async () => {
  const faulty = samplesWith("red,north").replace(/(T08:05:00Z.*,)[\d.]+/, "$13275");
  await call(site, "/v1/fleets/faulty/samples", faulty);
  await finish("faulty");
  const [{ summary }] = await jobsOf("faulty", "kind=field");
  const use = async (page) => {
    await rows(page, "Jobs").getByText("impossible fuel rate ×1").waitFor();
    await field(page, "Kind").selectOption("field");
    await field(page, "Time zone").fill("Mars/Olympus");
    await page.keyboard.press("Enter");
    await sees(page, "Correct the marked field");
    await field(page, "Time zone").fill("UTC");
    await page.keyboard.press("Enter");
    await page.reload();
    await rows(page, "Jobs")
      .getByRole("button", { name: /^Apr 6, 2026, 8:/ })
      .click();
    assert.equal(await field(page, "Kind").inputValue(), "field");
    await button(page, "US").click();
    const [job, ...rest] = csvRows(await download(page));
    assert.deepEqual(
      [job.kind, job.start_time, job.idle_time_s, job.corrections, rest],
      ["field", summary.start_time, summary.idle_time_s, "impossible_fuel_rate=1", []],
    );
    assertClose(job.fuel_gal, summary.fuel_l / 3.785411784);
    await link(page, "Upload a table of machines").click();
    await field(page, "What the files hold").waitFor();
  };
  await site.visit("#/fleets/faulty", use, { timezoneId: "Pacific/Honolulu" });
});

test("a drive with no work has no field efficiency", async () => {
  const drive = Array.from({ length: 60 }, (_, i) => {
    const time = new Date(Date.UTC(2026, 3, 6, 8, 0, 5 * i)).toISOString();
    return `red,,${time},${52 + i / 2000},8,0,20`;
  });
  await call(site, "/v1/fleets/road/samples", [HEADER, ...drive].join("\n"));
  await finish("road");
  const [{ job_id, summary }] = await jobsOf("road");
  assert.equal(summary.field_efficiency_pct, 0);
  await site.visit(`#/fleets/road/jobs?job=${job_id}`, async (page) => {
    await stat(page, "Fuel burned");
    assert.equal(await page.getByText("Field efficiency").count(), 0);
  });
});

test("an upload's time zone turns its local times into UTC", () =>
  site.visit("#/fleets", async (page) => {
    await field(page, "Fleet name").fill("local");
    await button(page, "Start").click();
    await field(page, "What the files hold").selectOption("samples");
    await drop(page, { "log.csv": samplesWith("red,north").replaceAll("Z,", ",") });
    await sees(page, "log.csv");
    await field(page, "Time zone").fill("Europe/Berlin");
    await button(page, "Upload").click();
    await sees(page, "Stored 199 samples.");
    await finish("local");
    assert.equal((await jobsOf("local"))[0].summary.start_time, "2026-04-06T06:00:00Z");
  }));

test("events come as they happen, the latest first, and lead to their jobs", async () => {
  await makeFleet("live", samplesWith("red,north"));
  await site.visit("#/fleets/live/events", async (page) => {
    await sees(page, "Job finished");
    await button(page, "Only alerts").click();
    await sees(page, "There is none yet.");
    const thirsty = samplesWith("red,south").replace(/,([\d.]+)$/gm, (_, rate) => `,${20 * rate}`);
    await call(site, "/v1/fleets/live/machines", "machine_id,rated_power_kw\nblue,10\n");
    await call(site, "/v1/fleets/live/samples", thirsty.replaceAll("red,", "blue,"));
    await finish("live");
    await rows(page, "Events").first().waitFor();
    await button(page, "All").click();
    const { events } = await call(site, "/v1/fleets/live/events");
    await rows(page, "Events")
      .nth(events.length - 1)
      .waitFor();
    assert.deepEqual(
      await rows(page, "Events").locator("td:last-child").allInnerTexts(),
      events.map(({ message }) => message).reverse(),
    );
    await assertUsable(page);
    await rows(page, "Events").first().getByRole("link").click();
    await page.getByRole("heading", { name: "blue · By the pond" }).waitFor();
  });
});

test("events go on from their cursor when their replica stops", () =>
  site.visit("#/fleets", async (page) => {
    const { events } = await call(site, "/v1/fleets/farm/events");
    const replies = [
      await call(site, "/v1/fleets/farm/events?page_size=2"),
      { error: { code: 503, message: "the service is stopping" } },
    ];
    const body = replies.map((reply) => `data: ${JSON.stringify(reply)}\n\n`).join("");
    await page.route(/events\/watch/, (route) => route.fulfill({ body }), { times: 1 });
    await page.goto(`${site.url}/#/fleets/farm/events`);
    await rows(page, "Events").nth(2).waitFor();
    assert.equal(await rows(page, "Events").count(), events.length);
  }));

test("uploads make a fleet, and its names stay text", () =>
  site.visit("#/fleets", async (page) => {
    const machine = `=${MARKUP}`;
    const upload = async (content, files, outcome, before) => {
      await field(page, "What the files hold").selectOption(content);
      await drop(page, files);
      await sees(page, Object.keys(files)[0]);
      await before?.();
      await button(page, "Upload").click();
      await sees(page, outcome);
    };
    const start = async (name, outcome) => {
      await field(page, "Fleet name").fill(name);
      await button(page, "Start").click();
      await sees(page, outcome);
    };
    await start("My Farm", "Begin with a lower-case letter");
    await start("farm", "This fleet exists.");
    await start("new", "Its first upload makes it.");
    await drop(page, { "log.csv": samplesWith("red,north") });
    await button(page, "Upload").click();
    assert.match(await errorBeside(page, "What the files hold"), /Choose/);
    await upload("machines", { "a.csv": "machine_id,rear_tire\nred,big\n" }, /line 2: rear_tire/);
    const machines = `machine_id,width_ft\n${csvCell(machine)},10\n`;
    await upload("machines", { "b.csv": machines }, "Stored 1 machine.");
    assert.match(await rows(page, "Machines").innerText(), /3\.05/);
    const fields = example("fields.geojson").replace('"North field"', JSON.stringify(MARKUP));
    await upload("fields", { "c.geojson": fields }, "Stored 2 fields.");
    const nameless = samplesWith("red,north").replace(/^\w+,/gm, "");
    await upload("samples", { "d.csv": nameless }, /Refused 199 samples.* is missing/);
    assert.match(await errorBeside(page, "Machine id"), /Name the machine/);
    await upload("samples", { "e.csv": nameless }, "Stored 199 samples.", () =>
      field(page, "Machine id").fill(machine),
    );
    await assertUsable(page);

    await link(page, "See the jobs").click();
    await rows(page, "Jobs").getByText("Open").waitFor();
    await button(page, "End the open jobs").click();
    await rows(page, "Jobs").getByText("Open").waitFor({ state: "detached" });
    for (const view of ["Map and jobs", "Events", "Report"]) {
      await link(page, view).click();
      await page.locator("a[aria-current]").getByText(view).waitFor();
      await assertMarkupIsText(page);
    }
    assert.equal(csvRows(await download(page))[0].machine_id, `'${machine.replaceAll('"', '""')}`);
  }));

test("a link to a job that is gone says so, and the others are shown", () =>
  site.visit("#/fleets/farm/jobs?job=0123456789abcdef", async (page) => {
    await page.getByRole("alert").getByText("0123456789abcdef").waitFor();
    await drawn(page, (await jobsOf("farm")).length);
  }));

test("the focus follows a chosen job to its figures, and comes back to its row", () =>
  site.visit("#/fleets/farm", async (page) => {
    const opener = rows(page, "Jobs").last().getByRole("button");
    await opener.press("Enter");
    await page.locator(":focus").getByRole("heading", { name: "red · North field" }).waitFor();
    await button(page, "Close").press("Enter");
    await opener.and(page.locator(":focus")).waitFor();
  }));

test("a new event leaves the focus and the columns in view where they were", async () => {
  await makeFleet("watched", samplesWith("red,north"));
  const watch = async (page) => {
    const table = page.getByRole("group", { name: "Events" });
    await table.waitFor();
    await painted(page);
    for (let column = 0; column < 2; column++) await scrollByKey(table, "ArrowRight");
    const [before, events] = [await columnsInView(table), await rows(page, "Events").count()];
    await call(site, "/v1/fleets/watched/samples", samplesWith("red,south"));
    await finish("watched");
    await page.locator(".scroll:focus tbody tr").nth(events).waitFor();
    await painted(page);
    assert.deepEqual((await columnsInView(table)).slice(0, 2), before.slice(0, 2));
  };
  await site.visit("#/fleets/watched/events", watch, { viewport: PHONE });
});
