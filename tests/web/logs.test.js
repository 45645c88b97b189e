import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { ROOT, startSite } from "./harness.js";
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
  runCurl,
  sees,
  stat,
} from "./pages.js";

const site = await startSite();
after(site.stop);

const onLogs = (use) =>
  site.visit("#/logs", async (page) => {
    await sees(page, "All 6 jobs");
    await use(page);
  });

const POWER = "Engine power (kW)";
const jobRows = (page) => page.getByRole("group", { name: "Jobs" }).locator("tbody tr");
const choice = (page) => page.getByLabel(/^Job \(\d+ in the files\)$/);

async function enterPower(page, text) {
  await field(page, POWER).fill(text);
  await page.keyboard.press("Enter");
}

/**
 * An ISOXML export whose one task, TSK1, drives north at about 2.2 m/s from a minute of a day. Its
 * terminal names no machine.
 */
function isoxmlExport(folder, { day, minute, seconds, longitude }) {
  const records = Array.from({ length: seconds + 1 }, (_, second) => {
    const record = Buffer.alloc(15);
    record.writeUInt32LE((60 * minute + second) * 1000, 0);
    record.writeUInt16LE(16_900 + day, 4);
    record.writeInt32LE(52e7 + 200 * second, 6);
    record.writeInt32LE(longitude * 1e7, 10);
    return record;
  });
  return Object.entries({
    "TASKDATA.XML": `<ISO11783_TaskData VersionMajor="4" VersionMinor="3" DataTransferOrigin="2">
      <TSK A="TSK1" G="4"><TLG A="TLG00001"/></TSK></ISO11783_TaskData>`,
    "TLG00001.XML": '<TIM A="" D="4"><PTN A="" B=""/></TIM>',
    "TLG00001.BIN": Buffer.concat(records),
  }).map(([name, content]) => ({
    name: `${folder}/${name}`,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(content),
  }));
}

test("each job has its summary, and its track to scale", () =>
  onLogs(async (page) => {
    const { jobs } = await runCurl(page, { cwd: path.join(ROOT, "clients/examples") });
    await field(page, "Job (6 in the files)").selectOption({ index: 4 });
    assertShown((await stat(page, "Fuel burned"))[0], jobs[4].fuel_l);
    assertShown((await stat(page, "Fuel expected"))[0], jobs[4].expected_fuel_l.value);
    assert.deepEqual(await page.getByLabel("Legend").getByRole("listitem").allInnerTexts(), [
      "Working",
      "Turning",
      "Traveling",
      "Idle",
    ]);
    const colors = await page
      .locator(".map path")
      .evaluateAll((lines) => lines.map((line) => getComputedStyle(line).stroke));
    assert.equal(new Set(colors).size, 4);
    for (const view of ["Whole track", "Worked area"]) {
      await button(page, view).click();
      for (const state of ["working", "traveling"]) {
        const ratio =
          (await metersOnMap(page, `[data-state=${state}]`)) / jobs[4][`${state}_distance_m`];
        assert.ok(Math.abs(ratio - 1) < 0.02, `${state}: ${ratio}`);
      }
    }
    await assertUsable(page);
  }));

test("dropped logs keep their names as text, and do not get the example's engine", () =>
  onLogs(async (page) => {
    const [header, ...lines] = example("fleet-log.csv").split("\n");
    const job = (name, id) =>
      [
        header,
        ...lines
          .filter((line) => line.startsWith(`${name},`))
          .map((line) => line.replace(name, `a,${csvCell(id)}`)),
      ].join("\n");
    await drop(page, { "1.csv": job("red,north", MARKUP), "2.csv": job("red,south", "b") });
    await sees(page, "Give the engine's power");
    await sees(page, "All 2 jobs");
    await page.getByRole("heading", { name: MARKUP }).waitFor();
    assert.equal(await page.locator(".map path").count(), 4);
    await assertMarkupIsText(page);
    await assertUsable(page);

    for (const [power, message] of [
      ["lots", /Enter a number/],
      ["90000", /90000/],
    ]) {
      await enterPower(page, power);
      await sees(page, message);
      assert.match(await errorBeside(page, "Engine power (kW)"), message);
    }
    await enterPower(page, "1");
    await sees(page, "burned far more than expected");
  }));

test("exports that share a task id keep their own tracks, on other days or at the same time", () =>
  onLogs(async (page) => {
    const drives = [
      { day: 0, minute: 480, seconds: 200, longitude: 8 },
      { day: 0, minute: 481, seconds: 60, longitude: 9 },
      { day: 1, minute: 480, seconds: 30, longitude: 8 },
    ];
    const files = drives.flatMap((drive, i) => isoxmlExport(`export-${i}`, drive));
    await page.locator("input[type=file]").setInputFiles(files);
    await sees(page, "All 3 jobs");
    const jobs = csvRows(await download(page));
    assert.deepEqual(new Set(jobs.map(({ job_id }) => job_id)), new Set(["TSK1"]));
    for (const [index, { traveled_distance_m }] of jobs.entries()) {
      await choice(page).selectOption({ index });
      let drawn = 0;
      for (let path = await page.locator(".map path").count(); path > 0; --path)
        drawn += await metersOnMap(page, `svg > path:nth-child(${path})`);
      assert.ok(Math.abs(drawn / traveled_distance_m - 1) < 0.02, `job ${index}: ${drawn} m`);
      // Nothing says that these are one machine.
      assert.equal(await field(page, POWER).inputValue(), "");
      await enterPower(page, `${100 + index}`);
      await sees(page, `rated_power_kw%3D${100 + index}`);
    }
    const powers = csvRows(await download(page)).map((job) => job.rated_power_kw);
    assert.deepEqual(powers, [100, 101, 102]);
  }));

test("an engine's power stays with its machine, and the chosen job stays chosen", () =>
  onLogs(async (page) => {
    const log = example("fleet-log.csv");
    await drop(page, { "monday.csv": log });
    await sees(page, "Give the engine's power");
    const machines = csvRows(await download(page)).map((job) => job.machine_id);
    const [red, green] = ["red", "green"].map((id) => machines.lastIndexOf(id));
    await jobRows(page).nth(red).getByRole("button").click();
    await enterPower(page, "200");
    const { jobs } = await call(site, "/v1/logs?set=rated_power_kw=200", log);
    assertShown((await stat(page, "Fuel expected"))[0], jobs[red].expected_fuel_l.value);
    assert.equal(await choice(page).inputValue(), `${red}`);

    await choice(page).selectOption({ index: green });
    await sees(page, "Give the engine's power");
    assert.equal(await field(page, POWER).inputValue(), "");
    await enterPower(page, "9O");
    await sees(page, "These figures leave out what you typed");
    await enterPower(page, "90");
    await stat(page, "Fuel expected");
    await field(page, "Model of the expected fuel").selectOption("fuel-asabe");
    await sees(page, "model=fuel-asabe");
    assert.equal(await choice(page).inputValue(), `${green}`);
    assert.deepEqual(
      csvRows(await download(page)).map((job) => job.rated_power_kw),
      machines.map((id) => ({ red: 200, green: 90 })[id]),
    );

    await drop(page, { "tuesday.csv": log });
    await sees(page, "Give the engine's power");
    assert.equal(await field(page, POWER).inputValue(), "");
  }));

test("the table of jobs has idling and faults, and downloads safely in the page's units", () =>
  onLogs(async (page) => {
    const lines = example("fleet-log.csv").replaceAll("red,north,", "red,=1+1,").split("\n");
    lines[50] = lines[50].replace(/[\d.]+$/, "3275");
    lines.splice(100, 30);
    const log = lines.join("\n");
    const { jobs } = await call(site, "/v1/logs?set=rated_power_kw=1", log);
    const index = jobs.findIndex(({ job_id }) => job_id === "=1+1");
    const job = jobs[index];
    await drop(page, { "faulty.csv": log });
    await sees(page, "Give the engine's power");
    await choice(page).selectOption({ index });
    await enterPower(page, "1");
    await stat(page, "Fuel expected");
    await button(page, "US").click();
    const titles = await page.getByRole("group", { name: "Jobs" }).locator("th").allInnerTexts();
    const cell = (title) =>
      jobRows(page).nth(index).locator("td").nth(titles.indexOf(title)).innerText();
    const [, minutes, gallons] = /^(\d+) min\s+([\d.]+) gal$/.exec(await cell("Idle"));
    assertShown(Number(minutes), Math.round(job.idle_time_s / 60));
    assertShown(Number(gallons), job.idle_fuel_l / 3.785411784);
    for (const fault of [/Fuel high/, /Log gaps/, /gap ×1, impossible fuel rate ×1/])
      assert.match(await cell("Faults"), fault);

    const row = csvRows(await download(page))[index];
    assert.deepEqual(
      [row.job_id, row.start_time, row.idle_time_s, row.alert, row.corrections],
      [
        "'=1+1",
        "2026-04-06 08:00:00",
        job.idle_time_s,
        "fuel_high",
        "gap=1 impossible_fuel_rate=1",
      ],
    );
    assert.match(row.warnings, /log_gaps/);
    assertClose(row.fuel_gal, job.fuel_l / 3.785411784);
    assertClose(row.expected_fuel_gal_high, job.expected_fuel_l.high / 3.785411784);
    assertClose(row.traveled_distance_ft, job.traveled_distance_m / 0.3048);
    assert.deepEqual(
      Object.keys(row).filter((name) => /_(l|m|ha|kg|kw|kn)(_|$)/.test(name)),
      [],
    );
  }));

test("a log without positions has a summary, and a file that is no log has a reason", () =>
  onLogs(async (page) => {
    await drop(page, {
      "rate.csv": "time,fuel_l_per_h\n2026-04-06T08:00:00Z,36\n2026-04-06T08:00:10Z,36\n",
    });
    await sees(page, "This job's log has no positions.");
    assert.deepEqual(await stat(page, "Fuel burned"), [0.1]);
    await drop(page, { "notes.txt": "hello\n" });
    await sees(page, "The log was not read.");
    assert.match(
      (await page.locator(".notice.error, .field-error").allInnerTexts()).join(),
      /notes\.txt/,
    );
    await button(page, "Show the example").click();
    await sees(page, "All 6 jobs");
  }));

test("a dropped folder is read with the folders in it", () =>
  onLogs(async (page) => {
    const [header, ...lines] = example("fleet-log.csv").split("\n");
    fs.mkdirSync(path.join(site.folder, "export/more"), { recursive: true });
    for (const [name, job] of [
      ["export/a.csv", "red,north"],
      ["export/more/a.csv", "green,north"],
    ]) {
      const text = [header, ...lines.filter((line) => line.startsWith(job))].join("\n");
      fs.writeFileSync(path.join(site.folder, name), text);
    }
    // Only the browser itself can put a folder into a drop.
    const browser = await page.context().newCDPSession(page);
    const data = { items: [], files: [path.join(site.folder, "export")], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await browser.send("Input.dispatchDragEvent", { type, x: 700, y: 40, data });
    }
    await sees(page, "All 2 jobs");
    assert.equal((await runCurl(page, { cwd: site.folder })).jobs.length, 2);
  }));
