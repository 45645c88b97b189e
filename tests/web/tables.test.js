// A table that is too wide for a phone. looks.test.js checks the tables of every page.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESKTOP, PHONE, startSite } from "./harness.js";
import { columnsInView, cutNumbers, drawn, scrollByKey, violations } from "./looks.js";
import { button, call, drop, onPredictPage } from "./pages.js";

const site = await startSite();
after(site.stop);

const NAMES = ["a", "b", "c", "d", "e", "f"];
const row = (first) => NAMES.map((_, column) => `${first + column}912345.25`);
const ROWS = [NAMES, row(1), row(2)].join("\n");
await call(site, "/v1/datasets/wide/rows?task=table", ROWS);

const onTable = (use) =>
  site.visit(
    "#/datasets/wide",
    async (page) => {
      const view = page.getByRole("group", { name: "The dataset's rows" });
      await view.waitFor();
      await drawn(page);
      await use(page, view);
    },
    { viewport: PHONE },
  );

test("no number is cut at any width, or in the middle of a swipe", () =>
  onTable(async (page, view) => {
    for (const width of [320, 350, 390, 430]) {
      await page.setViewportSize({ ...PHONE, width });
      await drawn(page);
      assert.deepEqual(await cutNumbers(view), [], `${width} px`);
    }
    await view.evaluate((one) => (one.style.scrollSnapType = "none"));
    for (const left of [25, 50, 75, 100]) {
      await view.evaluate((one, left) => one.scrollTo({ left }), left);
      await drawn(page);
      assert.deepEqual(await cutNumbers(view), [], `scrolled by ${left} px`);
    }
  }));

test("the buttons and the arrow keys move by a column, and the first column stays", () =>
  onTable(async (page, view) => {
    const click = async (title) => {
      await page.getByTitle(title).click();
      await drawn(page);
      return (await columnsInView(view)).slice(0, 2);
    };
    const unseen = 1 + NAMES.length - (await columnsInView(view)).length;
    await page.getByText(`Scroll for ${unseen} more columns`).waitFor();
    assert.deepEqual(await click("Later columns"), [0, 2]);
    assert.deepEqual(await click("Later columns"), [0, 3]);
    assert.deepEqual(await click("Earlier columns"), [0, 2]);
    await scrollByKey(view, "ArrowLeft");
    assert.deepEqual((await columnsInView(view)).slice(0, 2), [0, 1]);

    await page.setViewportSize(DESKTOP);
    await page.getByText("Scroll for").waitFor({ state: "hidden" });
    assert.equal((await columnsInView(view)).length, 1 + NAMES.length);
  }));

test("a screen reader and the printer get every cell", () =>
  onTable(async (page, view) => {
    for (const name of row(2).slice(-4))
      await view.getByRole("row").last().getByRole("cell", { name, exact: true }).waitFor();
    await page.emulateMedia({ media: "print" });
    const colors = await view
      .locator("td")
      .evaluateAll((cells) => cells.map((cell) => getComputedStyle(cell).color));
    assert.equal(new Set(colors).size, 1);
  }));

test("the checks do find a cut number and faint text", () =>
  onTable(async (page, view) => {
    await view.evaluate((one) => {
      // A copy has no script to keep its numbers whole.
      const copy = one.cloneNode(true);
      for (const cell of copy.querySelectorAll("td")) delete cell.dataset.place;
      const { left, width } = one.querySelector(".cell").getBoundingClientRect();
      copy.style.width = `${left + width / 2 - one.getBoundingClientRect().left}px`;
      one.replaceWith(copy);
    });
    assert.match((await cutNumbers(view))[0], /^1912345.25/);
    await button(page, "Delete dataset").evaluate((one) => (one.style.color = "#999"));
    assert.match((await violations(page)).join(), /color-contrast: .*Delete dataset/);
  }));

test("the focus stays in a table once its last rows are shown", () =>
  onPredictPage(site, "fuel", async (page) => {
    await drop(page, { "many.csv": `rated_power_kw,total_time_s\n${"90,3600\n".repeat(201)}` });
    await button(page, "Show more (1 row left)").press("Enter");
    await page.locator('.scroll[aria-label="Rows"]:focus tbody tr:nth-child(201)').waitFor();
  }));
