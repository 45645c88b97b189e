// The pages of plans and outlooks. The rigs are made up, and the weather is simulated.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startSite } from "./harness.js";
import {
  answered,
  assertClose,
  assertEstimate,
  assertShown,
  assertUsable,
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

const KM_PER_MILE = 1.609344;
const HA_PER_ACRE = 0.40468564224;

const headline = (page) => page.locator(".headline").innerText();
const short = (date) =>
  new Date(date).toLocaleDateString("en-US", { timeZone: "UTC", month: "short", day: "numeric" });

async function dropped(page, name, text) {
  await drop(page, { [name]: text });
  await sees(page, /^Result for/);
  await answered(page);
}

test("a plan leads with its advice, which is the lowest point of its chart, in either units", () =>
  onPredictPage(site, "plan", async (page) => {
    const [plan] = (await runCurl(page)).results;
    const [, speed, ballast] = (await headline(page)).match(
      /^Plow at ([\d.]+) km\/h with ([\d,]+) kg less ballast$/,
    );
    assert.ok(Math.abs(speed - plan.speed_km_per_h) < 0.1);
    assert.ok(speed <= plan.near_best_speed_max_km_per_h);
    assertShown(Number(ballast.replace(",", "")), -plan.ballast_change_kg);
    await assertEstimate(page, "Saving", plan.saving_pct);
    await sees(page, /^Assumed: .*fuel price/);
    await assertUsable(page);

    const drawn = await plotted(page, "Cost per area against speed");
    const costs = drawn["Best at each speed"].map(({ y }) => y).filter(Number.isFinite);
    assert.ok(Math.abs(Math.min(...costs) / plan.cost_per_ha.value - 1) < 0.01);
    assert.ok(Math.max(...costs) > 1.05 * plan.cost_per_ha.value);
    const [present] = drawn["Your setting"];
    assert.equal(present.x, 7);
    assertClose(100 * (1 - plan.cost_per_ha.value / present.y), plan.saving_pct.value);

    await press(page, "US");
    const [, mph] = (await headline(page)).match(/at ([\d.]+) mph with [\d,]+ lb less ballast$/);
    assert.ok(Math.abs(mph - plan.speed_km_per_h / KM_PER_MILE) < 0.1);
    const [best] = (await plotted(page, "Cost per area against speed"))["The plan"];
    assertClose(best.y, plan.cost_per_ha.value * HA_PER_ACRE);

    await field(page, "Objective").selectOption("fuel");
    await page.getByRole("figure", { name: "Fuel per area against speed" }).waitFor();
    await enter(page, "Fuel price (/gal)", "-1");
    assert.match(await errorBeside(page, "Fuel price (/gal)"), /^Fuel price is -1/);
  }));

test("an impossible pass names a width that works, and a file's plans download", () =>
  onPredictPage(site, "plan", async (page) => {
    await press(page, "Too wide");
    const [, width] = (await headline(page)).match(/^No setting .* of ([\d.]+) m would work$/);
    await sees(page, /^No setting keeps to the limits: even at/);
    assert.equal(await page.getByRole("figure").count(), 0);
    await enter(page, "Working width (m)", width);
    assert.match(await headline(page), /^Plow at/);
    await enter(page, "Tractor mass (kg)", "");
    assert.match(await headline(page), /with the tractor ballasted to [\d,]+ kg$/);

    await dropped(page, "plan.csv", example("plan.csv"));
    const { results } = await call(site, "/v1/plan", example("plan.csv"));
    const [plow, , tooWide] = csvRows(await download(page));
    await sees(page, /Set the rear tires to \d+ kPa\./);
    assertClose(plow.speed_km_per_h, results[0].speed_km_per_h);
    assert.match(tooWide.result, new RegExp(`of ${results[2].max_tool_count} tools would work$`));
    assert.equal(tooWide.max_tool_count, results[2].max_tool_count);
  }));

test("an outlook leads with its dates, and says where warmth or wetness gives no date", () =>
  onPredictPage(site, "outlook", async (page) => {
    const [outlook] = (await call(site, "/v1/outlook", example("outlook.csv"))).results;
    const [early, likely, late] = [10, 50, 90].map((p) => short(outlook[`ready_date_p${p}`]));
    assert.equal(
      await headline(page),
      `Soil is most likely ready for corn on ${likely}, and between ${early} and ${late} in eight years of ten`,
    );
    const then = outlook.days.find(({ date }) => date === outlook.ready_date_p50);
    await sees(
      page,
      `On ${likely} that chance is ${Math.round(100 * then.workable_probability)}%.`,
    );
    await sees(page, /^Assumed: .*soil texture loam/);
    await sees(page, "The weather that was given ends on Mar 1, 2026.");
    assert.equal(await field(page, "Crop").locator(":checked").textContent(), "Corn assumed");
    await assertUsable(page);
    const chances = await plotted(page, "Chances by day");
    for (const [i, day] of outlook.days.entries()) {
      assertClose(chances["Warm enough"][i].y, 100 * day.ready_probability);
      assertClose(chances["Fit to work"][i].y, 100 * day.workable_probability);
    }

    await press(page, "US");
    await sees(page, "a mean of 50 °F");
    const [last, expected] = [csvRows(await download(page)).at(-1), outlook.days.at(-1)];
    assertClose(last.soil_temp_10cm_f, 32 + 1.8 * expected.soil_temp_10cm_c.value);
    assertClose(last.ready_probability, expected.ready_probability);
    for (const p of [10, 50, 90])
      assert.equal(last[`ready_date_p${p}`], outlook[`ready_date_p${p}`]);

    await field(page, "Crop").selectOption("sorghum");
    await enter(page, "Outlook until", "2026-03-20");
    assert.equal(await headline(page), "Soil is most likely not ready for sorghum by Mar 20, 2026");

    const dates = example("outlook.csv").match(/\d{4}-\d\d-\d\d/g);
    const tropics = dates.map((date, i) => `5,${date},${22 + (i % 3)},${31 + (i % 4)}\n`);
    await dropped(
      page,
      "warm.csv",
      `latitude,date,air_temp_min_c,air_temp_max_c\n${tropics.join("")}`,
    );
    assert.equal(await headline(page), "Warmth never limits planting sorghum here");
    await sees(page, "give the precipitation too");
  }));

test("the outlook's page offers the crops that the service knows", () =>
  onPredictPage(site, "outlook", async (page) => {
    const offered = await field(page, "Crop").evaluate(({ options }) =>
      [...options].map(({ value }) => value),
    );
    const request = { allow_partial: true, rows: [{ latitude: 42, crop: "?" }] };
    const [{ error }] = (await call(site, "/v1/outlook", request)).results;
    assert.ok(error.message.includes(offered.slice(1).join(", ")), error.message);
  }));
