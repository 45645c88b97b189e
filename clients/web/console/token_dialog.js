// Asks for an access token, until the service accepts one or the user gives up.
import { ApiError, callerOf } from "./api.js";
import { el } from "./dom.js";
import { Field } from "./fields.js";
import { errorText } from "./problems.js";

/** @typedef {{token: string, caller: Api.Caller}} Accepted */

const OCCASIONS = {
  needed: { title: "This service needs a token", effect: "", decline: "Cancel" },
  refused: {
    title: "Your token is no longer accepted",
    effect:
      "It may have expired or been revoked. With a new token of the same name and rights, you go " +
      "on where you were. Any other token clears the page, and its last request is not sent again.",
    decline: "Sign out",
  },
  switch: {
    title: "Switch to another token",
    effect: "The page is cleared, with any files that you chose.",
    decline: "Cancel",
  },
};

const tokenField = () =>
  new Field(
    "Access token",
    el("input", {
      type: "password",
      required: true,
      autocomplete: "off",
      // What a header can carry.
      pattern: "\\s*[!-~]+\\s*",
      title: "The secret alone, with no spaces in it",
    }),
  );

/** @param {unknown} error */
const reasonOf = (error) =>
  error instanceof ApiError && error.status === 401 ? "That token was refused." : errorText(error);

/**
 * @param {keyof OCCASIONS} occasion
 * @returns {Promise<Accepted | undefined>} Nothing if the user declines.
 */
export function askForToken(occasion) {
  const { title, effect, decline } = OCCASIONS[occasion];
  const field = tokenField();
  /** @type {Accepted | undefined} */
  let accepted;
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    const token = field.text;
    field.setError("");
    try {
      accepted = { token, caller: await callerOf(token) };
      dialog.close();
    } catch (error) {
      field.setError(reasonOf(error));
      field.control.select();
    }
  };
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { "aria-label": title },
    el(
      "form",
      { class: "stack", onsubmit },
      el("h2", {}, title),
      effect && el("p", {}, effect),
      el(
        "p",
        { class: "muted" },
        "The service's operator makes a token with ",
        el("code", {}, "furrow token new"),
        ". It is kept only until you close this tab.",
      ),
      field.element,
      el(
        "div",
        { class: "row" },
        el("button", { class: "primary" }, "Continue"),
        el("button", { type: "button", onclick: () => dialog.close() }, decline),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(accepted);
    });
  });
}
