import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { PHONE, PROGRAM, startService, startSite, withPage } from "./harness.js";
import {
  answered,
  assertShown,
  assertUsable,
  button,
  drop,
  errorBeside,
  example,
  field,
  runCurl,
  sees,
  stat,
} from "./pages.js";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "furrow-tokens-"));
const tokens = path.join(folder, "tokens");
const tokenCommand = (...words) =>
  execFileSync(PROGRAM, ["token", ...words, "--tokens", tokens], {
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
const newToken = (name, owner) => tokenCommand("new", name, "--scope", "admin", "--owner", owner);
const secret = tokenCommand("new", "viewer", "--scope", "predict");
const [north, south] = ["north", "south"].map((owner) => newToken(`${owner}-office`, owner));
const northViewer = tokenCommand("new", "north-viewer", "--scope", "predict", "--owner", "north");
const [leaver, renewed] = ["leaver", "renewed"].map((name) => newToken(name, "north"));
const site = await startSite("--tokens", tokens, "--job-nice", "0");
after(() => site.stop().then(() => fs.rmSync(folder, { recursive: true })));

function callAs(token, route, body) {
  const type = body?.startsWith("{") ? "application/json" : "text/csv";
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": type };
  return fetch(site.url + route, { method: body ? "POST" : "GET", headers, body });
}

/** Waits until the service has read its file of tokens again. */
async function untilStatus(token, status) {
  while ((await callAs(token, "/v1/caller")).status !== status)
    await new Promise((resolve) => setTimeout(resolve, 50));
}

for (const [route, body] of [
  ["/v1/fleets/hilltop/machines", "machine_id\nhilltop-tractor\n"],
  ["/v1/datasets/hilltop/rows?task=fuel", example("fuel-jobs.csv")],
])
  assert.ok((await callAs(north, route, body)).ok);

const header = (page) => page.getByRole("group", { name: "Signed in" });
const signedInAs = (page, name) => header(page).getByText(name, { exact: true }).waitFor();

/** Gives a list that gets each call made with the token from now on. */
function callsWith(page, token) {
  const calls = [];
  page.on("request", (request) => {
    if (request.headers().authorization === `Bearer ${token}`)
      calls.push(`${request.method()} ${request.url()}`);
  });
  return calls;
}

async function assertNothingOfNorth(page) {
  const stored = await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]));
  for (const text of [page.url(), await page.content(), stored]) {
    assert.doesNotMatch(text, /hilltop|north[.-]|"north"/);
    assert.ok(!text.includes(north));
  }
}

async function switchTo(page, token, name) {
  await button(page, "Switch").click();
  await enterToken(page, token);
  await signedInAs(page, name);
}

async function chooseMachines(page) {
  await field(page, "What the files hold").selectOption("machines");
  await drop(page, { "hilltop.csv": "machine_id\nhilltop-combine\n" });
}

async function enterToken(page, token) {
  await field(page, "Access token").fill(token);
  await page.keyboard.press("Enter");
}

test("a token is asked for, kept for the tab alone, and never shown", () =>
  site.visit("#/fuel", async (page) => {
    await enterToken(page, "wrong");
    assert.equal(await errorBeside(page, "Access token"), "That token was refused.");
    await enterToken(page, ` ${secret} `);
    await answered(page);
    assert.ok(!(await page.content()).includes(secret));
    assert.deepEqual(await page.context().storageState(), { cookies: [], origins: [] });
    const { results } = await runCurl(page, { env: { ...process.env, FURROW_TOKEN: secret } });
    assertShown((await stat(page, "Fuel"))[0], results[0].fuel_l.value);

    await page.getByRole("link", { name: "Training" }).click();
    await sees(page, /Not allowed: .*train/);
    assert.match(await header(page).innerText(), /Signed in as viewer\s+All owners · predict/);
    await assertUsable(page);
    await button(page, "Sign out").click();
    await button(page, "Cancel").click();
    await sees(page, "This service needs an access token.");
    assert.ok(!(await page.evaluate(() => JSON.stringify(sessionStorage))).includes(secret));

    await button(page, "Sign in").click();
    await enterToken(page, north);
    await signedInAs(page, "north-office");
    await page.getByRole("heading", { name: "Training", exact: true }).waitFor();
    assert.equal(await page.locator(".notice.error").count(), 0);
  }));

test("another farm's token finds nothing of the last one's, on any page or by Back", () =>
  site.visit("#/datasets", async (page) => {
    await enterToken(page, north);
    await sees(page, "north.hilltop");
    const addresses = [
      "datasets/hilltop/uploads",
      "jobs?dataset=hilltop",
      "models/hilltop",
      "fuel?model=hilltop",
      "fleets/hilltop/events",
      "fleets/hilltop/report?machine_id=hilltop-tractor",
      "fleets/hilltop/jobs",
      "fleets/hilltop/setup",
    ];
    for (const address of addresses) await page.goto(`${site.url}/#/${address}`);
    await sees(page, "hilltop-tractor");
    await chooseMachines(page);

    await button(page, "Switch").click();
    await enterToken(page, "wrong");
    await errorBeside(page, "Access token");
    await button(page, "Cancel").click();
    await sees(page, "hilltop.csv");

    const calls = callsWith(page, south);
    await switchTo(page, south, "south-office");
    await sees(page, "There is no fleet yet.");
    await assertNothingOfNorth(page);
    for (const address of [...addresses.slice(0, -1).reverse(), "datasets"]) {
      await page.goBack();
      const bare = `#/${/^\w+/.exec(address)}`;
      await page.waitForFunction((hash) => location.hash.split("?")[0] === hash, bare);
      await page.locator("main h1").waitFor();
      await assertNothingOfNorth(page);
    }
    assert.doesNotMatch(calls.join(), /hilltop/);
  }));

test("signing out clears the page and its address", () =>
  site.visit("#/fleets/hilltop/setup", async (page) => {
    await enterToken(page, north);
    await sees(page, "hilltop-tractor");
    await button(page, "Sign out").click();
    await field(page, "Access token").waitFor();
    await assertNothingOfNorth(page);
  }));

test("a document that Back restores is cleared if its token has been forgotten since", () =>
  site.visit("#/datasets", async (page) => {
    await enterToken(page, north);
    await sees(page, "north.hilltop");
    // Playwright turns off the browser's cache of documents, so this stands in for it.
    await page.evaluate(() => {
      sessionStorage.clear();
      dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
    });
    await field(page, "Access token").waitFor();
    await assertNothingOfNorth(page);
  }));

test("a token of the same farm keeps the address, and the refusal goes", () =>
  site.visit("#/fleets/hilltop/setup", async (page) => {
    await enterToken(page, northViewer);
    await sees(page, "Not allowed");
    await switchTo(page, north, "north-office");
    await sees(page, "hilltop-tractor");
    assert.equal(await page.locator(".notice.error").count(), 0);
  }));

test("a write that was refused is not sent again under another farm's token", () =>
  site.visit("#/fleets/hilltop/setup", async (page) => {
    await enterToken(page, leaver);
    await sees(page, "hilltop-tractor");
    await chooseMachines(page);
    tokenCommand("revoke", "leaver");
    await untilStatus(leaver, 401);
    const calls = callsWith(page, south);
    await button(page, "Upload").click();
    await sees(page, "Your token is no longer accepted");
    await enterToken(page, south);
    await sees(page, "There is no fleet yet.");
    await assertNothingOfNorth(page);
    assert.doesNotMatch(calls.join(), /POST|hilltop/);
    assert.equal((await callAs(south, "/v1/fleets/hilltop")).status, 404);
  }));

test("a caller whose token is renewed goes on where it was", () =>
  site.visit("#/fleets/valley/setup", async (page) => {
    await enterToken(page, renewed);
    await sees(page, "Its first upload makes it.");
    await chooseMachines(page);
    tokenCommand("revoke", "renewed");
    const fresh = newToken("renewed", "north");
    await untilStatus(fresh, 200);
    await button(page, "Upload").click();
    await enterToken(page, fresh);
    await sees(page, "Stored 1 machine.");
    assert.equal(await page.locator(".notice.error").count(), 0);
  }));

test("a service that is down is said to be so", async () => {
  const service = await startService();
  await withPage(site.browser, `${service.url}/#/fuel`, async (page) => {
    await answered(page);
    assert.ok(!(await header(page).isVisible()));
    await service.stop();
    await field(page, "Area (ha)").fill("3");
    await sees(page, "The service does not answer.");
    await page.getByRole("link", { name: "Machine logs" }).click();
    await page.locator(".workbench").waitFor({ state: "detached" });
    await sees(page, "The service does not answer.");
  });
});

test("a phone has a menu, and a wrong address a message", () =>
  site.visit(
    "#/nowhere",
    async (page) => {
      await sees(page, "There is no such page.");
      const link = page.getByRole("link", { name: "Soil temperature" });
      assert.ok(!(await link.isVisible()));
      await button(page, "Menu").click();
      await link.click();
      await link.waitFor({ state: "hidden" });
      assert.equal(await page.title(), "Soil temperature · Furrow");
    },
    { viewport: PHONE },
  ));

test("an address may leave out the owner of a model or a fleet", async () => {
  const request = JSON.stringify({ model: "hilltop", dataset: "hilltop" });
  const { id } = await (await callAs(north, "/v1/jobs", request)).json();
  await (await callAs(north, `/v1/jobs/${id}/events`)).text();
  await site.visit("#/fuel?model=hilltop", async (page) => {
    await enterToken(page, north);
    await answered(page);
    assert.equal(await field(page, "Model").inputValue(), "north.hilltop");
    await page.goto(`${site.url}/#/models/hilltop`);
    await page.getByRole("link", { name: "north.hilltop@1" }).waitFor();
    await page.goto(`${site.url}/#/fleets/hilltop`);
    await page.getByRole("heading", { name: "Fleet north.hilltop" }).waitFor();
  });
});
