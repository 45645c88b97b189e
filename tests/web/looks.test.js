// Every page, on a desktop and a phone, in light and dark.
//
//   FURROW_WEB_PICTURES   if set, a folder that gets a screenshot of each
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, describe, it, test } from "node:test";
import { DESKTOP, PHONE, ROOT, startService, startSite, withPage } from "./harness.js";
import {
  assertTablesScroll,
  COLOR_RULES,
  cutNumbers,
  drawn,
  keyboardFaults,
  unfold,
  violations,
} from "./looks.js";
import { button } from "./pages.js";
import { stock, STOPS, writeReport } from "./tour.js";

const site = await startSite("--job-nice", "0");
after(site.stop);
await stock(site);

const STILL = { reducedMotion: "reduce" };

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

function check(name, url, prepare, options) {
  const use = async (page) => {
    await prepare(page);
    await assertLooksRight(page, name);
  };
  return withPage(site.browser, url, use, { ...STILL, ...options });
}

describe("the console's pages", { concurrency: 2 }, () => {
  for (const [name, hash, prepare] of STOPS)
    it(name, () => check(name, `${site.url}/${hash}`, prepare));
});

test("report as a file", () =>
  check("report as a file", writeReport(site), (page) => page.locator(".taylor").waitFor()));

test("dialog for a token", async (t) => {
  const tokens = path.join(site.folder, "tokens");
  fs.writeFileSync(tokens, "");
  const guarded = await startService("--tokens", tokens);
  t.after(guarded.stop);
  await check("dialog for a token", `${guarded.url}/#/fuel`, (page) =>
    page.getByRole("dialog").waitFor(),
  );
});

test("menu on a phone", () =>
  check("menu", `${site.url}/#/nowhere`, (page) => button(page, "Menu").click(), {
    viewport: PHONE,
  }));

test("the tour has every page of the menu", () => {
  const index = fs.readFileSync(path.join(ROOT, "clients/web/console/index.html"), "utf8");
  const toured = new Set(STOPS.map(([, hash]) => hash));
  const missed = index.match(/#\/[\w-]+/g).filter((hash) => !toured.has(hash));
  assert.deepEqual(missed, []);
});
