// Lays a level out on the page, and draws each state of its machine.

import { el, fill } from "../dom.js";
import { Cab } from "./cab.js";
import { within } from "./machine.js";
import { startSession } from "./session.js";

/** @typedef {import("../dom.js").Child} Child */
/** @typedef {import("./settings.js").Control} Control */

/**
 * @typedef {object} Feedback
 * @property {string} title
 * @property {"good" | "warning" | "error" | ""} tone Without one, the scene shows no banner.
 * @property {Child[]} body
 */

/**
 * @template G, R
 * @typedef {import("./machine.js").State<G, R>} State
 */

/**
 * @template G, R
 * @typedef {object} Level
 * @property {import("./machine.js").Rules<G, R>} rules
 * @property {G} game
 * @property {readonly Control[]} controls
 * @property {boolean} hasTrials
 * @property {(game: G) => G} again A fresh game.
 * @property {(game: G, signal: AbortSignal) => Promise<R>} ask
 * @property {(state: State<G, R>) => {setting: import("./machine.js").Setting,
 *   shown: readonly Control[], locked?: string, hint: string}} cab
 * @property {(state: State<G, R>) => import("./scene.js").Look} look
 * @property {(state: State<G, R>) => import("./scene.js").Drive} drive
 * @property {(game: G) => Child[]} goal
 * @property {(game: G) => Child[]} gauges
 * @property {(game: G, running: boolean) => Feedback} feedback
 * @property {(game: G) => Child[]} history
 * @property {string} source Where the numbers come from.
 */

/**
 * Leaves alone what has not changed, which a screen reader would read out again.
 * @param {HTMLElement} element
 * @param {Child[]} children
 */
function update(element, children) {
  const fresh = fill(/** @type {HTMLElement} */ (element.cloneNode()), children);
  if (!fresh.isEqualNode(element)) element.replaceChildren(...fresh.childNodes);
}

/**
 * Keys reach the game from its own page, but not from the menu or a dialog.
 * @param {EventTarget | null} focused
 */
const isOnPage = (focused) =>
  focused === document.body || (focused instanceof Element && focused.closest("main") !== null);

/** @param {KeyboardEvent} event */
const isForGame = ({ target, ctrlKey, altKey, metaKey }) =>
  isOnPage(target) && !ctrlKey && !altKey && !metaKey;

/**
 * @template G, R
 * @param {Level<G, R>} level
 * @param {import("./scene.js").Scene} scene
 * @param {AbortSignal} signal Ends the game.
 */
export function board(level, scene, signal) {
  const cab = new Cab(level, (event) => dispatch(event));
  const goal = el("section", { class: "card game-goal", "aria-label": "Goal" });
  const banner = el("p", { class: "game-banner", "aria-hidden": "true" });
  const gauges = el("div", { class: "game-gauges" });
  const feedback = el("section", { class: "card game-feedback", role: "status" });
  const history = el("section", { class: "card game-history", "aria-label": "Record" });
  const element = el(
    "div",
    { class: "game" },
    goal,
    el("div", { class: "card game-view" }, scene.element, banner, gauges),
    cab.element,
    feedback,
    history,
    el("p", { class: "muted small game-source" }, level.source),
  );

  /** @param {State<G, R>} state */
  function draw(state) {
    const running = within(state, "running");
    const { title, tone, body } = level.feedback(state.game, running);
    const fresh = within(state, "running.feedback") || within(state, "over");
    element.dataset.state = state.at;
    element.dataset.tone = tone;
    update(goal, level.goal(state.game));
    update(banner, [fresh && tone && title]);
    update(gauges, level.gauges(state.game));
    update(feedback, [el("h2", {}, title), ...body]);
    update(history, level.history(state.game));
    scene.show(level.look(state), running);
    cab.show(state);
  }

  /** @type {import("./session.js").Work<G, R>} */
  const work = {
    ask: level.ask,
    move: (state, signal) => scene.drive(level.drive(state), signal),
    draw,
  };
  const dispatch = startSession(level.rules, level.game, work, signal);
  document.addEventListener(
    "keydown",
    (event) => {
      if (isForGame(event) && cab.press(event)) event.preventDefault();
    },
    { signal },
  );
  const follow = (/** @type {EventTarget | null} */ focused) =>
    cab.offerEnter(isOnPage(focused), focused);
  document.addEventListener("focusin", ({ target }) => follow(target), { signal });
  document.addEventListener("focusout", () => follow(document.body), { signal });
  follow(document.activeElement);
  return element;
}
