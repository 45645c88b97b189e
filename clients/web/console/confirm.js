// Asks before a step that takes something away, and then takes the step.
import { el, errorNotice, fill } from "./dom.js";

/**
 * If the step fails, the dialog stays open with all that it holds, and says why.
 * @template Result
 * @param {object} step
 * @param {string} step.title
 * @param {import("./dom.js").Child[]} step.content What will go, and any fields.
 * @param {string} step.verb The label of the button that takes the step.
 * @param {() => Promise<Result>} step.take
 * @param {boolean} [step.wide]
 * @param {AbortSignal} leaving
 * @returns {Promise<Result | undefined>} Nothing if the user declines.
 */
export function confirmStep({ title, content, verb, take, wide = false }, leaving) {
  /** @type {Result | undefined} */
  let result;
  let busy = false;
  const failure = el("div", { class: "stack" });
  // Not `disabled`, which would take the focus from the button.
  const setBusy = (/** @type {boolean} */ now) => {
    busy = now;
    for (const button of buttons) button.ariaDisabled = String(now);
  };
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    fill(failure);
    try {
      result = await take();
      dialog.close();
    } catch (error) {
      fill(failure, errorNotice(error));
    }
    setBusy(false);
  };
  const cancel = () => busy || dialog.close();
  // Enter must not destroy anything by accident, so the first focus is on a field or on Cancel.
  const autofocus = !content.some((part) => part instanceof Element && part.querySelector("label"));
  const buttons = [
    el("button", { class: "danger" }, verb),
    el("button", { type: "button", onclick: cancel, autofocus }, "Cancel"),
  ];
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { class: wide ? "step wide" : "step", "aria-labelledby": "step-title" },
    el(
      "form",
      { onsubmit },
      el("h2", { id: "step-title" }, title),
      el("div", { class: "stack content" }, content),
      failure,
      el("div", { class: "row" }, buttons),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  leaving.addEventListener("abort", () => dialog.close());
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      // Escape cannot call back a step that is under way.
      if (busy && !leaving.aborted) return dialog.showModal();
      dialog.remove();
      resolve(result);
    });
  });
}
