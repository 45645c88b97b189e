// Checks of how a page looks, whatever is on it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { ROOT } from "./harness.js";

const AXE = fs.readFileSync(
  path.join(ROOT, "clients/web/node_modules/axe-core/axe.min.js"),
  "utf8",
);
const WCAG_21_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];
/** The rules that a change of colors alone can break. */
export const COLOR_RULES = ["color-contrast", "link-in-text-block"];

/** Waits until the page has been laid out and drawn, and its transitions have ended. */
export const drawn = (page) =>
  page.evaluate(async () => {
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
  });

/** Opens all that is folded away, and what that brings to light. */
export async function unfold(page) {
  const closed = page.locator("details:not([open])");
  while (await closed.evaluateAll((all) => all.map((one) => (one.open = true)).length))
    await drawn(page);
}

/**
 * What axe-core finds, by default with every rule of WCAG 2.1's levels A and AA. The rows of a
 * chart's numbers are all alike, and hundreds of them would take most of the time.
 */
export async function violations(page, runOnly = WCAG_21_AA) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  return page.evaluate(async (runOnly) => {
    const { violations } = await window.axe.run(
      { exclude: "figure tbody tr:nth-child(n + 4)" },
      { runOnly, resultTypes: ["violations"], preload: false },
    );
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
    );
  }, runOnly);
}

/** The numbers within `root` that are broken over two lines, or of which only a part is seen. */
export const cutNumbers = (root) =>
  root.evaluate((root) => {
    // A chart's later rows are out of sight, and lie in the same columns as its first.
    const isSeen = (one) =>
      !one.closest(".visually-hidden, textarea, option, figure tr:nth-child(n + 15)") &&
      one.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      getComputedStyle(one).color !== "rgba(0, 0, 0, 0)";
    function seenBetween(one) {
      let [from, to] = [0, document.documentElement.clientWidth];
      for (let box = one; box; box = box.parentElement) {
        if (getComputedStyle(box).overflowX === "visible") continue;
        const { left, right } = box.getBoundingClientRect();
        [from, to] = [Math.max(from, left), Math.min(to, right)];
      }
      const first = one.closest("tr")?.cells[0];
      if (first && !first.contains(one) && getComputedStyle(first).left === "0px")
        from = Math.max(from, first.getBoundingClientRect().right);
      return [from, to];
    }
    const cut = [];
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const range = new Range();
    for (let text; (text = texts.nextNode());) {
      if (!/\d/.test(text.data) || !isSeen(text.parentElement)) continue;
      const [from, to] = seenBetween(text.parentElement);
      // Digits within a name or a hash are no number.
      for (const { 0: number, index } of text.data.matchAll(/−?\b\d+([.,]\d+)*\b/g)) {
        range.setStart(text, index);
        range.setEnd(text, index + number.length);
        const lines = new Set([...range.getClientRects()].map(({ top }) => top));
        const { left, right, width } = range.getBoundingClientRect();
        const seen = Math.min(right, to) - Math.max(left, from);
        if (lines.size > 1 || (seen > 1 && seen < width - 2)) cut.push(`${number} in ${text.data}`);
      }
    }
    return cut;
  });

/** The positions of a table's columns that are wholly in view. */
export const columnsInView = (view) =>
  view.evaluate((view) => {
    const { left, right } = view.getBoundingClientRect();
    const cells = [...view.querySelector("tr").cells];
    return cells.flatMap((cell, column) => {
      const box = cell.getBoundingClientRect();
      // The first column may stay in place, and cover others.
      const from = column === 0 ? left : Math.max(left, cells[0].getBoundingClientRect().right);
      const seen = getComputedStyle(cell).color !== "rgba(0, 0, 0, 0)";
      return seen && box.left > from - 2 && box.right < right + 2 ? [column] : [];
    });
  });

/** Presses an arrow key on a table, and waits until it has moved. The browser does not glide. */
export async function scrollByKey(view, key) {
  const from = await view.evaluate(({ scrollLeft }) => scrollLeft);
  await view.press(key);
  await view.evaluate(async (view, from) => {
    do await new Promise(requestAnimationFrame);
    while (view.scrollLeft === from);
    await new Promise(requestAnimationFrame);
  }, from);
}

/** Checks that the right arrow key brings each column into view, and never cuts a number. */
async function assertEveryColumnIsReached(view, label) {
  const reached = new Set(await columnsInView(view));
  while (await view.evaluate((one) => one.scrollWidth - one.scrollLeft - one.clientWidth > 1)) {
    await scrollByKey(view, "ArrowRight");
    assert.deepEqual(await cutNumbers(view), [], label);
    for (const column of await columnsInView(view)) reached.add(column);
  }
  assert.equal(reached.size, await view.locator("thead th").count(), `${label}: columns reached`);
  await view.evaluate((one) => one.scrollTo({ left: 0 }));
}

/** Checks that each table that scrolls says so, and can be read to its end by keyboard. */
export async function assertTablesScroll(page) {
  const front = (await page.locator("dialog").count()) > 0 ? page.locator("dialog") : page;
  for (const view of await front.locator("table").filter({ visible: true }).locator("..").all()) {
    const { label, wide, tall, cue } = await view.evaluate((one) => ({
      label: one.ariaLabel ?? one.querySelector("tr").innerText,
      wide: one.scrollWidth > one.clientWidth + 1,
      tall: one.scrollHeight > one.clientHeight + 1,
      cue: one.previousElementSibling?.checkVisibility()
        ? one.previousElementSibling.innerText
        : "",
    }));
    assert.equal(/^Scroll for .*(more column|the rest)/.test(cue), wide, `${label}: "${cue}"`);
    assert.equal(/^Scroll for more rows/.test(cue), tall, `${label}: "${cue}"`);
    if (wide) await assertEveryColumnIsReached(view, label);
  }
}

/** The controls that Tab never reaches, and those that show no ring when it does. */
export async function keyboardFaults(page) {
  const walk = await page.evaluateHandle(() => {
    const all = "a[href], button, input, select, textarea, summary, [tabindex]";
    const controls = [
      ...(document.querySelector("dialog") ?? document).querySelectorAll(all),
    ].filter(
      (one) => one.checkVisibility() && !one.matches(':disabled, [tabindex="-1"], [inert] *'),
    );
    const ringed = new Map();
    const hasRing = (one) => one && getComputedStyle(one).outlineStyle !== "none";
    document.addEventListener("focusin", ({ target }) =>
      ringed.set(target, hasRing(target) || hasRing(target.closest("label"))),
    );
    return { controls, ringed };
  });
  // A date's field has several stops, and one more lies outside the page.
  const stops = await walk.evaluate(
    ({ controls }) => controls.length + 3 * controls.filter(({ type }) => type === "date").length,
  );
  await Promise.all(Array.from({ length: stops + 2 }, () => page.keyboard.press("Tab")));
  return walk.evaluate(({ controls, ringed }) =>
    controls
      .filter((one) => !ringed.get(one))
      .map((one) => `${ringed.has(one) ? "no ring" : "not reached"}: ${one.outerText || one.id}`),
  );
}
