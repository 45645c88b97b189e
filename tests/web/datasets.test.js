import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { PHONE, PROGRAM, startService, startSite, withPage } from "./harness.js";
import { violations } from "./looks.js";
import {
  assertMarkupIsText,
  assertUsable,
  button,
  call,
  csvCell,
  download,
  drop,
  example,
  errorBeside,
  field,
  MARKUP,
  sees,
} from "./pages.js";

const site = await startSite();
after(site.stop);

const HEADER = "id,machine_id,start_time,operation,rated_power_kw,total_time_s,fuel_l\n";
const job = (id, fuel) => `${id},red,2026-04-06T08:00:00Z,plowing,120,7200,${fuel}\n`;
const jobs = (count) =>
  HEADER + Array.from({ length: count }, (_, i) => job(`job-${i + 1}`, 41 + i)).join("");

const upload = (name, rows, task = "fuel") =>
  call(site, `/v1/datasets/${name}/rows?task=${task}`, rows);

/** The rows that the service has, each by the names of its columns. */
async function stored(name) {
  const { columns, rows = [] } = await call(site, `/v1/datasets/${name}/table?page_size=1000`);
  return rows.map(({ cells }) => Object.fromEntries(columns.map((one, i) => [one, cells[i]])));
}
const fuelOf = async (name) => (await stored(name)).map(({ id, fuel_l }) => `${id} ${fuel_l}`);

const dialog = (page) => page.getByRole("dialog");
const tab = (page, name) => page.getByRole("link", { name, exact: true }).click();
const hasFocus = (locator) => locator.evaluate((one) => one === document.activeElement);

test("rows are paged, downloaded and removed, down to the end of a page", async () => {
  await upload("paged", jobs(52));
  await site.visit("#/datasets", async (page) => {
    await sees(page, "52 rows");
    await tab(page, "paged");
    await sees(page, "job-50");
    assert.equal(await page.locator("tbody tr").count(), 50);
    await assertUsable(page);
    const exported = await fetch(`${site.url}/v1/datasets/paged/rows`);
    assert.equal(await download(page), await exported.text());

    await field(page, "Choose row 1").check();
    await button(page, "Next").click();
    await field(page, "Choose row 51").check();
    await field(page, "Choose row 52").check();
    await button(page, "Remove 2 rows").click();
    assert.match(await dialog(page).innerText(), /Remove 2 rows from paged\?[^]*job-51[^]*job-52/);
    await button(page, "Cancel").click();
    assert.equal((await stored("paged")).length, 52);

    await button(page, "Remove 2 rows").click();
    await button(page, "Remove").click();
    await sees(page, "Removed 2 rows.");
    await sees(page, "50 rows · for the task fuel");
    await sees(page, "job-50");
    assert.equal((await fuelOf("paged")).at(-1), "job-50 90");
    assert.equal((await stored("paged")).length, 50);
  });
});

test("a failed edit keeps what was typed, and one that worked can be undone", async () => {
  await upload("edited", jobs(3));
  const before = await fuelOf("edited");
  await site.visit("#/datasets/edited", async (page) => {
    const refused = async (message) => {
      await button(page, "Replace the row").click();
      await dialog(page).getByRole("alert").getByText(message).waitFor();
      assert.deepEqual(await fuelOf("edited"), before);
    };
    await button(page, "Edit row 2").click();
    await refused("Change a value first.");
    await field(page, "fuel_l").fill("forty");
    await sees(page, "Was 42");
    await refused(/^fuel_l is "forty"/);
    assert.equal(await errorBeside(page, "fuel_l"), 'fuel_l is "forty"; expected a number.');
    assert.ok(await hasFocus(field(page, "fuel_l")));
    assert.equal(await field(page, "fuel_l").inputValue(), "forty");
    await field(page, "fuel_l").fill("40.5");
    await field(page, "id").fill("job-1");
    await refused(/job-1/);
    assert.equal(await field(page, "fuel_l").getAttribute("aria-invalid"), null);
    await field(page, "id").fill("job-2");
    await page.route("**/rows?*", (route) => route.abort());
    await refused("The service does not answer.");
    await page.unroute("**/rows?*");
    await assertUsable(page);

    await button(page, "Replace the row").click();
    await sees(page, "Replaced row 2.");
    assert.deepEqual(await fuelOf("edited"), ["job-1 41", "job-3 43", "job-2 40.5"]);

    await tab(page, "Uploads");
    await page.getByRole("button", { name: "Undo edit of row 2" }).click();
    await sees(page, /the 1 row that it added, and bring back the 1 row that it replaced/);
    await assertUsable(page);
    await button(page, "Undo the upload").click();
    await sees(page, "Removed 1 row. Brought back 1 row.");
    await sees(page, "Undone");
    assert.deepEqual(await fuelOf("edited"), before);
  });
});

test("an edit whose reply was lost is made once, and a row that has gone is not revived", async () => {
  await upload("keyless", "x,y\n1,2\n3,4\n", "table");
  await site.visit("#/datasets/keyless", async (page) => {
    await button(page, "Edit row 1").click();
    await field(page, "y").fill("5");
    const lose = (route) => route.fetch().then(() => route.abort());
    await page.route("**/rows?*", lose, { times: 1 });
    await button(page, "Replace the row").click();
    await sees(page, "The service does not answer.");
    await button(page, "Replace the row").click();
    await sees(page, "Replaced row 1.");
    assert.deepEqual(await stored("keyless"), [
      { x: "3", y: "4" },
      { x: "1", y: "5" },
    ]);

    await button(page, "Edit row 2").click();
    await field(page, "y").fill("6");
    await call(site, "/v1/datasets/keyless/rows?replace_rows=2", "x,y\n3,7\n");
    await button(page, "Replace the row").click();
    await dialog(page).getByRole("alert").getByText(/\b2\b/).waitFor();
    assert.deepEqual(
      (await stored("keyless")).map(({ y }) => y),
      ["5", "7"],
    );
  });
});

test("users' text stays text, and an edit leaves a row's other cells as they were", async () => {
  const notes = [MARKUP, "=1+1", "'=2", 'a "b", c;\td', "two\r\nlines", "007", "1,5", "Ørsted", ""];
  const lines = notes.map((note, i) => `${csvCell(note)},${i}.125,${i}e-7\n`);
  await upload("texts", `${csvCell(MARKUP)},x,y\n${lines.join("")}`, "table");
  const before = await stored("texts");
  await site.visit("#/datasets/texts", async (page) => {
    for (let number = 1; number <= notes.length; ++number) {
      await button(page, `Edit row ${number}`).click();
      await assertMarkupIsText(page);
      await field(page, "x").fill("-1");
      await button(page, "Replace the row").click();
      await sees(page, `Replaced row ${number}.`);
    }
    assert.deepEqual(
      await stored("texts"),
      before.map((row) => ({ ...row, x: "-1" })),
    );

    await tab(page, "Add or replace rows");
    await drop(page, { "<img id=evil src=x>.csv": "x,y\n8,9\n" });
    await button(page, "Upload").click();
    await sees(page, "Added 1 row to texts.");
    await tab(page, "Uploads");
    await page.getByRole("button", { name: "Undo <img" }).click();
    await sees(page, "Undo <img id=evil src=x>.csv?");
    assert.equal(await page.locator("#evil").count(), 0);
  });
});

test("a row of each task keeps all but its edited cell", async () => {
  await call(site, "/v1/logs?dataset=logged&set=rated_power_kw=140", example("fleet-log.csv"));
  await upload("passes", example("traction-design.csv"), "traction");
  await upload("days", example("soil-temperature.csv"), "soil-temperature");
  await upload("cores", example("soil-properties.csv"), "soil-properties");
  for (const [name, column] of Object.entries({
    logged: "fuel_l",
    passes: "depth_cm",
    days: "precipitation_mm",
    cores: "clay_pct",
  })) {
    const [first, ...others] = await stored(name);
    await site.visit(`#/datasets/${name}`, async (page) => {
      await button(page, "Edit row 1").click();
      await field(page, column).fill("12.5");
      await button(page, "Replace the row").click();
      await sees(page, "Replaced row 1.");
    });
    assert.deepEqual(await stored(name), [...others, { ...first, [column]: "12.5" }]);
  }
});

test("a file replaces rows only when that is asked for and confirmed", async () => {
  await upload("refilled", jobs(2));
  await site.visit("#/datasets/refilled/add", async (page) => {
    await drop(page, { "fixed.csv": HEADER + job("job-2", 50) + job("job-3", 60) });
    await sees(page, "2 rows will be added to refilled, which already has 2 rows.");
    await button(page, "Upload").click();
    assert.match(await page.getByRole("alert").innerText(), /job-2.*with “Replace stored rows/);
    await field(page, "Replace stored rows that match").check();
    await assertUsable(page);
    await button(page, "Upload").click();
    await sees(
      page,
      /Each stored row that has the same machine_id, id, start_time as a row of fixed.csv will go/,
    );
    await button(page, "Cancel").click();
    assert.deepEqual(await fuelOf("refilled"), ["job-1 41", "job-2 42"]);
    await button(page, "Upload").click();
    await button(page, "Upload and replace").click();
    await sees(page, "1 stored row");
    assert.deepEqual(await fuelOf("refilled"), ["job-1 41", "job-2 50", "job-3 60"]);
  });
});

test("a dataset is corrected and deleted by keyboard, on a phone in the dark", async () => {
  await upload("typed", jobs(2));
  const use = async (page) => {
    const tabTo = async (target) => {
      await target.waitFor();
      for (let presses = 0; !(await hasFocus(target)); ++presses) {
        assert.ok(presses < 40, "Tab does not reach it");
        await page.keyboard.press("Tab");
      }
    };
    const press = async (target, key = "Enter") => {
      await tabTo(target);
      await page.keyboard.press(key);
    };
    await press(button(page, "Edit row 1"));
    await tabTo(field(page, "fuel_l"));
    await page.keyboard.type("39");
    assert.deepEqual(await violations(page), []);
    const { x, y, width, height } = await dialog(page).boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= PHONE.width && y + height <= PHONE.height);
    await page.keyboard.press("Enter");
    await sees(page, "Replaced row 1.");
    assert.ok(await hasFocus(page.getByRole("status")));

    await press(field(page, "Choose row 2"), "Space");
    assert.deepEqual(await violations(page), []);
    await press(button(page, "Remove 1 row"));
    await press(button(page, "Remove"));
    await sees(page, "Removed 1 row.");
    assert.deepEqual(await fuelOf("typed"), ["job-1 39"]);

    for (const declines of ["Escape", "Enter"]) {
      await press(button(page, "Delete dataset"));
      await sees(page, "It goes for good, with its 1 row");
      await page.keyboard.press(declines);
      await dialog(page).waitFor({ state: "detached" });
      assert.ok(await hasFocus(button(page, "Delete dataset")));
    }
    await page.keyboard.press("Enter");
    await press(button(page, "Delete the dataset"));
    await sees(page, "Deleted typed.");
    assert.equal((await fetch(`${site.url}/v1/datasets/typed`)).status, 404);
  };
  await site.visit("#/datasets/typed", use, { viewport: PHONE, colorScheme: "dark" });
});

test("an owner's bare name works, and a token that lacks a scope is told which", async (t) => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "furrow-tokens-"));
  const tokens = path.join(folder, "tokens");
  const [ingest, train] = ["ingest", "train"].map((scope) => {
    const flags = ["--scope", scope, "--owner", "north", "--tokens", tokens];
    const options = { encoding: "utf8", stdio: "pipe" };
    return execFileSync(PROGRAM, ["token", "new", scope, ...flags], options).trim();
  });
  const service = await startService("--tokens", tokens);
  t.after(() => service.stop().then(() => fs.rmSync(folder, { recursive: true })));
  const visit = (token, hash, use) =>
    withPage(site.browser, `${service.url}/${hash}`, async (page) => {
      await field(page, "Access token").fill(token);
      await page.keyboard.press("Enter");
      await use(page);
    });

  await visit(train, "#/jobs", async (page) => {
    await drop(page, { "jobs.csv": jobs(2) });
    await field(page, "Dataset name").fill("jobs");
    // This token may not inspect files.
    await sees(page, "The columns could not be listed, so choose this yourself.");
    await field(page, "What the rows measure").selectOption("fuel");
    await button(page, "Upload").click();
    await sees(page, "Added 2 rows to north.jobs.");
    await page.goto(`${service.url}/#/datasets/jobs`);
    await sees(page, "Dataset north.jobs");
    await button(page, "Edit row 1").click();
    await field(page, "fuel_l").fill("39");
    await button(page, "Replace the row").click();
    await sees(page, "Replaced row 1.");
    await button(page, "Delete dataset").click();
    await button(page, "Delete the dataset").click();
    await dialog(page)
      .getByText(/Not allowed: .*admin/)
      .waitFor();
  });
  await visit(ingest, "#/datasets/north.jobs", async (page) => {
    await sees(page, /Not allowed: .*train/);
    await tab(page, "Uploads");
    await page.getByRole("button", { name: "Undo jobs.csv" }).click();
    await button(page, "Undo the upload").click();
    await dialog(page)
      .getByText(/Not allowed: .*train/)
      .waitFor();
  });
});
