// Runs the real service and a real Chromium for a file of tests.
//
//   FURROW_PROGRAM         the program; by default build/bin/furrow
//   FURROW_WEB_FROM_DISK   if set, the console's files come from clients/web/console, so that a
//                          change can be tried without a build
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = process.env.FURROW_PROGRAM ?? path.join(ROOT, "build/bin/furrow");
export const DESKTOP = { width: 1360, height: 900 };
export const PHONE = { width: 375, height: 740 };

const { chromium } = createRequire(path.join(ROOT, "clients/web/"))("playwright-core");
// Only a fault waits this long, however loaded the machine is.
const PATIENCE_MS = 120_000;

/** Starts the service on free ports and an empty store, in a `folder` that `stop` removes. */
export async function startService(...flags) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "furrow-web-"));
  const store = path.join(folder, "store.db");
  const usual = "serve --listen 127.0.0.1:0 --http 127.0.0.1:0 --metrics off --drain-seconds 0";
  const child = spawn(PROGRAM, [...usual.split(" "), "--store", store, ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  process.once("exit", () => child.kill());
  let log = "";
  for await (const line of readline.createInterface(child.stderr)) {
    log += `${line}\n`;
    if (line.includes('"ready"')) break;
  }
  child.stderr.resume();
  assert.match(log, /"ready"/);
  const stop = async () => {
    child.kill();
    await exited;
    fs.rmSync(folder, { recursive: true, force: true });
  };
  return { url: log.match(/HTTP on (\S+)/)[1], folder, store, stop };
}

export function startBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--disable-smooth-scrolling"],
  });
}

async function serveFromDisk(route) {
  const { pathname } = new URL(route.request().url());
  const folder = pathname.startsWith("/examples/") ? "clients" : "clients/web/console";
  const file = path.join(ROOT, folder, pathname === "/" ? "index.html" : pathname);
  if (!fs.existsSync(file)) return route.fallback();
  // The index keeps the service's headers, and so its content policy.
  return route.fulfill({
    path: file,
    response: pathname === "/" ? await route.fetch() : undefined,
  });
}

/**
 * Opens `url` in a fresh profile and awaits `use(page)`. Fails on any uncaught error, breach of the
 * content policy, missing file of the console, or request to another origin.
 * `options` are Playwright's for a context, such as `{ viewport: PHONE }`.
 */
export async function withPage(browser, url, use, options = {}) {
  const context = await browser.newContext({ viewport: DESKTOP, locale: "en-US", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  const home = url.startsWith("file:") ? url : `${new URL(url).origin}/`;
  if (process.env.FURROW_WEB_FROM_DISK) await context.route(`${home}**`, serveFromDisk);
  await context.route(
    ({ href }) => !href.startsWith(home),
    (route) => {
      faults.push(`outside request: ${route.request().url()}`);
      return route.abort();
    },
  );
  const page = await context.newPage();
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("response", (response) => {
    if (!response.ok() && !response.url().includes("/v1/")) faults.push(`no ${response.url()}`);
  });
  page.on("console", (message) => {
    // A refused call is logged too, and is the page's to handle.
    const refused = message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !refused) faults.push(message.text());
  });
  try {
    await page.goto(url);
    await use(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

/**
 * A service and a browser. `visit("#/game", async (page) => {...}, options)` is `withPage` on them.
 *
 *   const site = await startSite();
 *   after(site.stop);
 */
export async function startSite(...flags) {
  const [service, browser] = await Promise.all([startService(...flags), startBrowser()]);
  return {
    ...service,
    browser,
    visit: (hash, use, options) => withPage(browser, `${service.url}/${hash}`, use, options),
    stop: () => Promise.all([browser.close(), service.stop()]),
  };
}
