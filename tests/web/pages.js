// What the tests of several pages look for.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { PHONE, ROOT } from "./harness.js";

/** Makes an element, runs a script and ends a script element wherever it is taken for markup. */
export const MARKUP = `</script><img id=evil src=x onerror="throw 1">`;

export const examplePath = (name) => path.join(ROOT, "clients/examples", name);
export const example = (name) => fs.readFileSync(examplePath(name), "utf8");
export const csvCell = (text) => `"${text.replaceAll('"', '""')}"`;
export const field = (page, label) => page.getByLabel(label, { exact: true });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const sees = (page, text) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

/** Waits until a prediction page has answered what was last done to it. */
export const answered = (page) => page.locator('.workbench[aria-busy="false"]').waitFor();

/** Opens a prediction page, and waits for its example's answer. */
export const onPredictPage = (site, name, use, options) =>
  site.visit(
    `#/${name}`,
    async (page) => {
      await answered(page);
      await use(page);
    },
    options,
  );

export async function enter(page, label, text) {
  await field(page, label).fill(text);
  await answered(page);
}

export async function press(page, name) {
  await button(page, name).click();
  await answered(page);
}

/** Drops files, given as `{name: text}`, on the page. */
export async function drop(page, files) {
  await page.locator(".drop").waitFor();
  await page.evaluate((texts) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(texts))
      dataTransfer.items.add(new File([text], name));
    document
      .querySelector(".drop")
      .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, files);
}

/** Downloads the answers, and gives the file's text. */
export async function download(page) {
  const saving = page.waitForEvent("download");
  await button(page, "Download as CSV").click();
  return fs.readFileSync(await (await saving).path(), "utf8");
}

/** A downloaded file's rows, each by the names of its columns. No cell may have a line break. */
export function csvRows(text) {
  const cellsOf = (line) =>
    [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)].map(
      ([, quoted, bare]) => quoted ?? (bare && Number(bare)),
    );
  const [header, ...lines] = text.trim().split("\r\n").map(cellsOf);
  return lines.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]])));
}

/** The number of a figure such as "Wheel slip 4.5 %", and those of its range. */
export async function stat(page, label) {
  const term = page.locator("dt").getByText(label, { exact: true }).first();
  const texts = await term.locator("..").innerText();
  return texts
    .slice(label.length)
    .replaceAll("−", "-")
    .match(/-?\d[\d,]*(\.\d+)?/g)
    .map((text) => Number(text.replaceAll(",", "")));
}

/** Checks a number as the page rounds it. */
export function assertShown(shown, exact) {
  const decimals = String(shown).split(".")[1]?.length ?? 0;
  const tolerance = Math.min(0.5001 / 10 ** decimals, 0.05 * Math.abs(exact) + 0.005);
  assert.ok(Math.abs(shown - exact) <= tolerance, `${shown} is shown for ${exact}`);
}

/** Checks a figure and its range. `convert` turns the API's unit into the page's. */
export async function assertEstimate(page, label, { value, low, high }, convert = (same) => same) {
  const shown = await stat(page, label);
  assert.equal(shown.length, 3);
  [value, low, high].forEach((exact, i) => assertShown(shown[i], convert(exact)));
}

export function assertClose(actual, expected) {
  assert.ok(Math.abs(actual - expected) <= 1e-8 * Math.abs(expected), `${actual} ≠ ${expected}`);
}

/** Waits for the error that is tied to a field, and gives it. */
export async function errorBeside(page, label) {
  const control = field(page, label).and(page.locator('[aria-invalid="true"]'));
  const [id] = (await control.getAttribute("aria-describedby")).split(" ");
  return page.locator(`#${id}`).innerText();
}

/** The datasets of a figure's chart, by their labels. */
export function plotted(page, title) {
  return page
    .getByRole("figure", { name: title, exact: true })
    .locator("furrow-chart")
    .evaluate(({ chart }) =>
      Object.fromEntries(chart.data.datasets.map(({ label, data }) => [label ?? "", data])),
    );
}

/** The length on the screen of a path of the map, in meters by the scale bar. */
export function metersOnMap(page, selector) {
  return page.locator(".map").evaluate((map, selector) => {
    const line = map.querySelector(selector);
    const bar = map.querySelector(".scale");
    return (
      (line.getTotalLength() * line.getScreenCTM().a * parseFloat(bar.textContent)) /
      bar.getBoundingClientRect().width
    );
  }, selector);
}

/** Runs the page's curl command in a shell, and gives the reply. */
export async function runCurl(page, options) {
  const command = await page.getByLabel("curl command").textContent();
  return JSON.parse(execFileSync("sh", ["-c", command], options).toString());
}

export async function assertMarkupIsText(page) {
  await sees(page, MARKUP);
  assert.equal(await page.locator("#evil").count(), 0);
}

/** Checks that every control and picture has a name, and that nothing sticks out of a phone. */
export async function assertUsable(page) {
  const nameless = await page.evaluate(() =>
    [...document.querySelectorAll("input, select, textarea, button, a, canvas, [role=img]")]
      .filter(
        (one) =>
          !(one.ariaLabel || (one.labels?.[0] ?? one).textContent.trim()) ||
          (one.matches("select") && !one.labels.length),
      )
      .map((one) => one.cloneNode().localName + one.id),
  );
  assert.deepEqual(nameless, []);
  const before = page.viewportSize();
  await page.setViewportSize(PHONE);
  await page.waitForFunction((width) => document.documentElement.scrollWidth <= width, PHONE.width);
  await page.setViewportSize(before);
}

/** Calls the API as JSON, or with a text as CSV. */
export async function call(site, route, body) {
  const csv = typeof body === "string";
  const headers = { "Content-Type": csv ? "text/csv" : "application/json" };
  const response = await fetch(
    site.url + route,
    body && { method: "POST", headers, body: csv ? body : JSON.stringify(body) },
  );
  const reply = await response.json();
  assert.ok(response.ok, reply.error?.message);
  return reply;
}

/** Trains a name's next version on a dataset of its own. */
export async function train(site, model, task, rows, spec = {}) {
  const dataset = `${model}-${rows.length}`;
  await call(site, `/v1/datasets/${dataset}/rows?task=${task}`, rows);
  const { id } = await call(site, "/v1/jobs", { model, dataset, spec });
  await (await fetch(`${site.url}/v1/jobs/${id}/events`)).text();
  const job = await call(site, `/v1/jobs/${id}`);
  assert.equal(job.state, "succeeded", job.message);
}
