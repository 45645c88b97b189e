// The router. A page is a module whose `mount(container, visit)` may return a function that cleans up.
import { send } from "./api.js";
import { el, errorNotice } from "./dom.js";
import { clearRetiredAddress } from "./retired_addresses.js";
import { SignIn } from "./sign_in.js";
import { chooseUnits, isUs } from "./units.js";
import { buttonGroup } from "./widgets.js";

/**
 * @typedef {object} Visit
 * @property {string[]} path The address's parts after "#/".
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Aborted when the user leaves the page.
 *
 * @typedef {(() => void) | void} Cleanup
 * @typedef {{mount: (container: HTMLElement, visit: Visit) => Cleanup | Promise<Cleanup>}} Page
 */

/** The module of each first part of an address. */
const PAGES = new Map([
  ["traction", "./predict/page.js"],
  ["fuel", "./predict/page.js"],
  ["soil-temperature", "./predict/page.js"],
  ["soil-properties", "./predict/page.js"],
  ["table", "./predict/page.js"],
  ["plan", "./predict/page.js"],
  ["outlook", "./predict/page.js"],
  ["logs", "./logs/page.js"],
  ["fleets", "./fleets/page.js"],
  ["datasets", "./datasets/page.js"],
  ["jobs", "./training/page.js"],
  ["models", "./models/page.js"],
  ["game", "./game/page.js"],
]);
const HOME = "traction";

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const main = byId("page");
let leaving = new AbortController();
const signIn = new SignIn(byId("caller"), { enter: route, leave: () => leaving.abort() });

/** @param {string} name */
function markLink(name) {
  document.title = "Furrow";
  for (const link of byId("pages").querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Furrow`;
  }
  byId("menu").ariaExpanded = "false";
}

/**
 * Tells a service that is down from a page that is broken.
 * @param {unknown} error
 * @returns {Promise<never>}
 */
async function notLoaded(error) {
  await send("/");
  throw error;
}

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  // Each visit has its own container, so a late reply to an earlier one draws where nobody looks.
  const container = el("div", { class: "page" });
  main.replaceChildren(container);
  try {
    clearRetiredAddress();
    const [address, query] = location.hash.replace(/^#\/?/, "").split("?");
    const path = (address || HOME).split("/").map(decodeURIComponent);
    markLink(path[0]);
    const file = PAGES.get(path[0]);
    if (!file) throw new Error("There is no such page. Choose one from the menu.");
    await signIn.admit();
    /** @type {Page} */
    const page = await import(file).catch(notLoaded);
    if (signal.aborted) return;
    const cleanup = await page.mount(container, {
      path,
      query: new URLSearchParams(query),
      signal,
    });
    if (signal.aborted) cleanup?.();
    else signal.addEventListener("abort", () => cleanup?.());
  } catch (error) {
    // A browser remembers a module that failed to load, until the document is loaded again.
    container.append(errorNotice(error, () => location.reload()));
  }
}

const unitsButton = buttonGroup();
byId("units").append(
  unitsButton("Metric", !isUs(), () => chooseUnits("metric")),
  unitsButton("US", isUs(), () => chooseUnits("us")),
);
byId("skip").addEventListener("click", () => main.focus());
byId("menu").addEventListener("click", () => {
  byId("menu").ariaExpanded = String(byId("menu").ariaExpanded !== "true");
});
window.addEventListener("hashchange", () => {
  window.scrollTo(0, 0);
  main.focus({ preventScroll: true });
  route();
});
route();
