// Who is signed in. A document serves one caller: for another it is loaded again, which no page's
// lists, dialogs, caches or waiting calls can outlast.
import { endAllCalls, get, hasToken, onUnauthenticated, useToken } from "./api.js";
import { el, fill } from "./dom.js";
import { retireAddresses } from "./retired_addresses.js";
import { askForToken } from "./token_dialog.js";
import { hint } from "./widgets.js";

const TOKEN_KEY = "furrow-token";
/** Whose the tab's addresses are. It is stored, as the token may be refused after a reload. */
const OWNER_KEY = "furrow-owner";

/** @typedef {import("./token_dialog.js").Accepted} Accepted */

/** @param {Api.Caller} caller */
const identityOf = ({ name, owner, scopes }) => JSON.stringify([name, owner, scopes]);

/** @param {Api.Caller} caller */
const callerLines = ({ name = "", owner, scopes = [] }) => [
  el("p", {}, "Signed in as ", el("strong", {}, name)),
  hint(owner ? `Owner: ${owner}` : "All owners", ` · ${scopes.join(", ")}`),
];

export class SignIn {
  /** @type {Api.Caller | undefined} Unknown until a page may be shown. */
  #caller;
  /** @type {Promise<boolean> | undefined} */
  #asking;
  #isDeclined = false;
  #token = sessionStorage.getItem(TOKEN_KEY);
  #element;
  #pages;

  /**
   * @param {HTMLElement} element Its place in the header.
   * @param {{enter: () => unknown, leave: () => unknown}} pages Open and end the address's page.
   */
  constructor(element, pages) {
    this.#element = element;
    this.#pages = pages;
    useToken(this.#token);
    // Calls that are refused together share one dialog.
    onUnauthenticated(
      () => (this.#asking ??= this.#renew().finally(() => (this.#asking = undefined))),
    );
    // Back may bring a whole document out of the browser's memory, with its token and its lists.
    window.addEventListener("pageshow", ({ persisted }) => {
      if (persisted && sessionStorage.getItem(TOKEN_KEY) !== this.#token) this.#reload();
    });
  }

  /** Returns once the caller is known, and throws if the user gives no token that is needed. */
  async admit() {
    try {
      /** @type {Api.Caller} */
      const caller = this.#caller ?? (await get("/v1/caller"));
      this.#caller = caller;
      if (hasToken()) sessionStorage.setItem(OWNER_KEY, caller.owner ?? "");
    } finally {
      this.#draw();
    }
  }

  /** Whether the refused calls may be sent again: only if they were the same caller's, or nobody's. */
  async #renew() {
    const isFirst = !this.#caller && !hasToken();
    const accepted = await askForToken(isFirst ? "needed" : "refused");
    const isSame =
      accepted && this.#caller && identityOf(accepted.caller) === identityOf(this.#caller);
    if (accepted && (isFirst || isSame)) {
      sessionStorage.setItem(TOKEN_KEY, accepted.token);
      this.#token = accepted.token;
      useToken(accepted.token);
      return true;
    }
    if (isFirst) this.#isDeclined = true;
    else this.#changeTo(accepted);
    return false;
  }

  async #switch() {
    const accepted = await askForToken("switch");
    if (accepted) this.#changeTo(accepted);
  }

  /** @param {Accepted} [next] None, to sign out. */
  #changeTo(next) {
    this.#pages.leave();
    const owner = next && (next.caller.owner ?? "");
    if (owner !== sessionStorage.getItem(OWNER_KEY)) {
      sessionStorage.clear();
      retireAddresses();
    }
    if (next) sessionStorage.setItem(TOKEN_KEY, next.token);
    this.#reload();
  }

  #reload() {
    this.#pages.leave();
    endAllCalls();
    fill(document.body);
    location.reload();
  }

  #draw() {
    const button = (/** @type {string} */ label, /** @type {() => unknown} */ onclick) =>
      el("button", { type: "button", class: "chip", onclick }, label);
    const buttons = hasToken()
      ? [button("Switch", () => this.#switch()), button("Sign out", () => this.#changeTo())]
      : this.#isDeclined && [button("Sign in", this.#pages.enter)];
    fill(
      this.#element,
      this.#caller?.name && el("div", {}, callerLines(this.#caller)),
      buttons && el("div", { class: "row" }, buttons),
    );
    this.#element.hidden = !this.#element.hasChildNodes();
  }
}
