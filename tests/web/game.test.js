// The game in Chromium, on the real models.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { drawRounds } from "../../clients/web/console/game/bin/rounds.js";
import * as bin from "../../clients/web/console/game/bin/rules.js";
import * as fields from "../../clients/web/console/game/field/fields.js";
import { outcome } from "../../clients/web/console/game/field/rules.js";
import { everySetting } from "../../clients/web/console/game/settings.js";
import { seeded } from "./game_fakes.js";
import { PHONE, ROOT, startSite } from "./harness.js";

const site = await startSite();
after(site.stop);

const STILL = { reducedMotion: "reduce" };

async function predict(task, body) {
  const response = await fetch(`${site.url}/v1/predict/${task}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  assert.equal(response.status, 200);
  return response.json();
}

async function predictForces() {
  const settings = everySetting(bin.CONTROLS);
  const columns = [
    { name: "speed_cm_s", numbers: settings.map(({ gear }) => [6.8, 10.2, 19.92][gear - 1]) },
    { name: "angle_deg", numbers: settings.map(({ angle }) => angle) },
    { name: "depth_cm", numbers: settings.map(({ depth }) => depth) },
  ];
  const [force] = (await predict("table", { model: "plow-force", columns })).columns;
  return settings.map((setting, row) => ({
    setting,
    force: Math.round(force.values[row]),
    high: Math.round(force.highs[row]),
  }));
}

async function predictField(field) {
  const settings = everySetting([...fields.RIG, ...fields.CONTROLS]);
  const choices = field.strips.flatMap((_, strip) =>
    settings.map((setting) => ({ strip, setting })),
  );
  const rows = choices.map(({ strip, setting }) =>
    fields.tractionRow(field.strips[strip], setting),
  );
  const { results } = await predict("traction", { rows });
  return choices.map((choice, row) => ({ ...choice, pull: results[row] }));
}

/** The rigs that can finish in time, each with its passes. Every strip is plowed as fast as can be. */
function finishes({ field, options }) {
  const pulled = options.filter(({ pull }) => outcome(pull) === "pulled");
  const sum = (numbers) => numbers.reduce((a, b) => a + b);
  const deepEnough = everySetting(field.strips.map((_, name) => ({ ...fields.CONTROLS[1], name })))
    .map(Object.values)
    .filter((depths) => sum(depths) >= fields.MEAN_DEPTH_CM * depths.length);
  return everySetting(fields.RIG).flatMap((rig) => {
    const own = pulled.filter(({ setting }) =>
      fields.RIG.every(({ name }) => setting[name] === rig[name]),
    );
    const fastest = (depth, strip) =>
      own.findLast((pass) => pass.strip === strip && pass.setting.depth === depth);
    const minutes = (pass) => (pass ? fields.stripMinutes(pass.setting) : Infinity);
    const passes = deepEnough
      .map((depths) => depths.map(fastest))
      .find((tried) => fields.fittingMinutes(rig) + sum(tried.map(minutes)) <= field.limitMinutes);
    return passes ? [{ rig, passes }] : [];
  });
}

const forces = await predictForces();
const surveys = [];
for (const field of fields.FIELDS) surveys.push({ field, options: await predictField(field) });

const runAt = (...values) =>
  forces.find(({ setting }) => String(Object.values(setting)) === String(values));
const reach = (page, state) => page.locator(`.game[data-state^="${state}"]`).waitFor();
const said = (page) => page.locator(".game [role=status]").innerText();
const figure = (page, name) => page.locator(`dt:text-is("${name}") + dd`).innerText();

/** Presses Enter, and waits for the state that it should lead to. */
async function enter(page, state) {
  await page.keyboard.press("Enter");
  await reach(page, state);
}

async function setByKeys(page, controls, setting) {
  for (const { name, key, values } of controls) {
    await page.keyboard.press(key);
    const notch = await page.evaluate(() => document.activeElement.valueAsNumber);
    const steps = values.indexOf(setting[name]) - notch;
    for (let step = 0; step < Math.abs(steps); step++) {
      await page.keyboard.press(steps > 0 ? "ArrowRight" : "ArrowLeft");
    }
  }
}

test("every target can be reached, and none by standing still", () => {
  const table = fs.readFileSync(`${ROOT}/clients/examples/plow-soil-bin.csv`, "utf8");
  const measured = table.match(/[\d.]+$/gm).map((force) => ({ force: Number(force) }));
  assert.equal(measured.length, 18);
  for (let seed = 1; seed <= 100; seed++) {
    for (const round of drawRounds(forces, measured, seeded(seed))) {
      const miss = (setting) => Math.abs(runAt(...Object.values(setting)).force - round.target);
      assert.ok(miss(round.solution) <= round.tolerance);
      assert.ok(miss(round.start) > round.tolerance);
      assert.equal(round.solution[round.locked], round.start[round.locked]);
    }
  }
});

test("each field can be finished, but not with just any rig", () => {
  for (const survey of surveys) {
    const { length } = finishes(survey);
    assert.ok(
      length > 0 && length < everySetting(fields.RIG).length,
      `${survey.field.name}: ${length}`,
    );
  }
});

test("the game's clock agrees with the service's", () => {
  const pulled = surveys[0].options.filter(({ pull }) => pull.limit === "none");
  assert.ok(pulled.length > 0);
  for (const { setting, pull } of pulled) {
    assert.ok(Math.abs(fields.stripMinutes(setting) - pull.total_time_s.value / 60) < 0.51);
  }
});

test("level 1 is played to the end by keyboard", async () => {
  const play = async (page) => {
    await reach(page, "off");
    await enter(page, "running.setting");
    await enter(page, "running.feedback.strip");
    const { force, high } = runAt(1, 65, 3.5);
    const first = await said(page);
    assert.match(first, new RegExp(`force of ${force} \\(90% interval \\d+ to ${high}\\)`));
    assert.match(first, /The soil bin measured 68\.8\./);
    const [down, up] = [64, 66].map((angle) => Math.abs(runAt(1, angle, 3.5).force - force));
    assert.match(first, new RegExp(`Cutting angle\\s+\\+${down}\\D+−${up}\\b`));

    for (const [round, locked] of ["", "depth", "gear", "angle", ""].entries()) {
      const target = parseInt(await figure(page, "Target force"));
      const fixed = { depth: 7, gear: 3, angle: 60 }[locked];
      const [best] = forces
        .filter(({ setting }) => setting[locked] === fixed)
        .sort((a, b) => Math.abs(a.force - target) - Math.abs(b.force - target));
      await setByKeys(page, bin.CONTROLS, best.setting);
      await enter(page, round < 4 ? "running.feedback.round" : "over");
      assert.match(await said(page), /on target/i);
      if (round < 4) await enter(page, "running.setting");
    }
    assert.match(await said(page), /Final score: 490 of 500/);
    // The paper's conclusion.
    assert.match(await said(page), /\+\d+ as the gear.*−\d+ as the angle.*\+\d+ as the depth/);
    await enter(page, "off");
    assert.equal(parseInt(await figure(page, "Score")), 0);
  };
  await site.visit("#/game", play, STILL);
});

test("level 2 is lost in the mud, then finished, by keyboard", async () => {
  const { field } = surveys[1];
  const [{ rig, passes }] = finishes(surveys[1]);
  const liters = passes
    .reduce((sum, { pull }) => sum + Number(pull.fuel_l.value.toFixed(1)), 0)
    .toFixed(1);
  const play = async (page) => {
    await reach(page, "off");
    await setByKeys(page, fields.RIG, { bottoms: 6, ballast: 0, duals: 0 });
    await enter(page, "running.setting");
    await setByKeys(page, fields.CONTROLS, { speed: 8, depth: 20 });
    await page.keyboard.press("t");
    await reach(page, "running.feedback");
    assert.match(await said(page), /it would stall/);
    assert.equal(parseInt(await figure(page, "Minutes left")), field.limitMinutes - 5);
    await setByKeys(page, fields.CONTROLS, { speed: 4, depth: 20 });
    for (const state of ["running.feedback", "over"]) await enter(page, state);
    assert.match(await said(page), /^Bogged down/);

    await enter(page, "off");
    await setByKeys(page, fields.RIG, rig);
    await enter(page, "running.setting");
    for (const { strip, setting } of passes) {
      await setByKeys(page, fields.CONTROLS, setting);
      await enter(page, strip < 4 ? "running.feedback" : "over");
    }
    assert.match(await said(page), new RegExp(`finished on ${liters} L`));
    await enter(page, "off");
    assert.equal(await figure(page, "Fuel, L"), `0.0 your best ${liters}`);
  };
  await site.visit("#/game/field/2", play, STILL);
});

test("Enter does what the main button says, also after a click on another", async () => {
  const play = async (page) => {
    const click = (name) => page.getByRole("button", { name }).click();
    const main = page.locator(".game .primary");
    await click("Start the engine");
    let held;
    const asked = new Promise((resolve) => (held = resolve));
    await page.route("**/v1/predict/traction", held, { times: 1 });
    await click("Test pull");
    assert.match(await main.innerText(), /^Testing/);
    await (await asked).continue();
    await reach(page, "running.feedback");
    assert.match(await main.innerText(), /^Plow the strip\s*Enter$/);
    await page.keyboard.press("Enter");
    await page.locator('dt:text-is("Strips done") + dd').getByText("1 of 5").waitFor();

    await click("Start over");
    await enter(page, "running.setting");
    await click("Stop engine");
    await enter(page, "running.setting");
    // On a button that Tab reached, Enter presses that button.
    await page.keyboard.press("Tab");
    assert.equal((await main.innerText()).trim(), "Plow the strip");
    await enter(page, "running.feedback");
    assert.equal(await figure(page, "Strips done"), "0 of 5");
    await page.getByRole("button", { name: "Metric" }).click();
    assert.equal((await main.innerText()).trim(), "Plow the strip");
  };
  await site.visit("#/game/field/1", play, STILL);
});

test("a call that fails or hangs costs nothing", async () => {
  const play = async (page) => {
    await reach(page, "off");
    await enter(page, "running.setting");
    const json = { error: { message: "<b>Busy</b>" } };
    await page.route("**/v1/predict/table", (route) => route.fulfill({ status: 503, json }));
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText("That did not count. <b>Busy</b>").waitFor();

    await page.route("**/v1/predict/table", () => {});
    await enter(page, "running.plowing.asking");
    await page.keyboard.press("e");
    await enter(page, "running.setting");
    assert.equal(await figure(page, "Strips left"), "5 of 5");

    await page.unroute("**/v1/predict/table");
    await enter(page, "running.feedback");
    assert.equal(await figure(page, "Strips left"), "4 of 5");
  };
  await site.visit("#/game", play, STILL);
});

test("on a phone a strip is set and plowed by touch, in sight of the button", async () => {
  const play = async (page) => {
    const tap = (name) => page.getByRole("button", { name }).tap();
    await tap("Start the engine");
    await tap("Depth up");
    await tap("Plow the strip");
    await reach(page, "running.feedback");
    assert.match(await said(page), /65° and 4 cm .* has no run at this setting/);
    assert.ok(Number(await page.locator(".turned").getAttribute("width")) > 0);
    const scene = await page.locator(".scene").boundingBox();
    const button = await page.locator(".game .primary").boundingBox();
    assert.ok(button.y + button.height - scene.y < PHONE.height);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.width);
  };
  await site.visit("#/game", play, { viewport: PHONE, hasTouch: true });
});

test("reduced motion stills the scene, and leaving the page frees the keys", async () => {
  await site.visit("#/game", async (page) => {
    const animations = () =>
      page.evaluate(() => document.getAnimations().map((a) => a.animationName));
    await reach(page, "off");
    await enter(page, "running");
    assert.ok((await animations()).includes("game-smoke"));
    await page.emulateMedia(STILL);
    assert.deepEqual((await animations()).filter(Boolean), []);

    await page.getByRole("link", { name: "Home field" }).click();
    await page.getByText("In the yard").waitFor();
    const taken = (key) => !document.body.dispatchEvent(new KeyboardEvent("keydown", key));
    const press = (key) => page.evaluate(taken, { key, bubbles: true, cancelable: true });
    assert.deepEqual([await press("b"), await press("g")], [true, false]);
  });
});
