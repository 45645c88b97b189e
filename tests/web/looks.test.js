// Every page, on a desktop and a phone, in light and dark.
//
//   FURROW_WEB_PICTURES   if set, a folder that gets a screenshot of each
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, describe, it, test } from "node:test";
import { DESKTOP, PHONE, PROGRAM, ROOT, startService, startSite, withPage } from "./harness.js";
import {
  assertTablesScroll,
  COLOR_RULES,
  cutNumbers,
  drawn,
  keyboardFaults,
  unfold,
  violations,
} from "./looks.js";
import { button, field, sees } from "./pages.js";
import { stock, STOPS, writeReport } from "./tour.js";

const site = await startSite("--job-nice", "0");
after(site.stop);
await stock(site);

async function photograph(page, name) {
  const folder = process.env.FURROW_WEB_PICTURES;
  if (!folder) return;
  await page.evaluate(() => window.scrollTo(0, 0));
  await page.screenshot({ path: path.join(folder, `${name}.png`), fullPage: true });
}

async function assertLooksRight(page, name) {
  await unfold(page);
  for (const viewport of [DESKTOP, PHONE]) {
    await page.setViewportSize(viewport);
    for (const [colorScheme, rules] of [["light"], ["dark", COLOR_RULES]]) {
      await page.emulateMedia({ colorScheme });
      await drawn(page);
      await photograph(page, `${name} ${viewport.width} ${colorScheme}`);
      assert.deepEqual(await violations(page, rules), [], `${viewport.width} px, ${colorScheme}`);
    }
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    assert.deepEqual(await cutNumbers(page.locator("body")), []);
    await assertTablesScroll(page);
  }
  assert.deepEqual(await keyboardFaults(page), []);
}

function check(name, url, prepare) {
  const use = async (page) => {
    await prepare(page);
    await assertLooksRight(page, name);
  };
  return withPage(site.browser, url, use, { reducedMotion: "reduce" });
}

describe("the console's pages", { concurrency: 2 }, () => {
  for (const [name, hash, prepare] of STOPS)
    it(name, () => check(name, `${site.url}/${hash}`, prepare));
});

test("report as a file", () =>
  check("report as a file", writeReport(site), (page) => page.locator(".taylor").waitFor()));

test("dialog for a token, and the menu of one who is signed in", async (t) => {
  const tokens = path.join(site.folder, "tokens");
  const words = "token new north-office --owner north --scope predict,ingest,train".split(" ");
  const secret = execFileSync(PROGRAM, [...words, "--tokens", tokens], { stdio: "pipe" });
  const guarded = await startService("--tokens", tokens);
  t.after(guarded.stop);
  await check("signed in", `${guarded.url}/#/datasets`, async (page) => {
    await page.getByRole("dialog").waitFor();
    await assertLooksRight(page, "dialog for a token");
    await field(page, "Access token").fill(secret.toString());
    await page.keyboard.press("Enter");
    await sees(page, "Signed in as");
    await page.getByRole("heading", { name: "Datasets", exact: true }).waitFor();
    await button(page, "Menu").click();
  });
});

test("the tour has every page of the menu", () => {
  const index = fs.readFileSync(path.join(ROOT, "clients/web/console/index.html"), "utf8");
  const toured = new Set(STOPS.map(([, hash]) => hash));
  const missed = index.match(/#\/[\w-]+/g).filter((hash) => !toured.has(hash));
  assert.deepEqual(missed, []);
});
