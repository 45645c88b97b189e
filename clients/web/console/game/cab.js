// The cab: turns keys, taps and sliders into the machine's events.

import { el, fill } from "../dom.js";
import { within } from "./machine.js";
import { slider } from "./slider.js";

/**
 * What the main button says and does in a state, or in one inside it.
 * @type {[string, string, "start" | "plow" | "next" | "restart" | null][]}
 */
const MAIN_ACTIONS = [
  ["off", "Start the engine", "start"],
  ["running.plowing", "Plowing…", null],
  ["running.feedback.round", "Next round", "next"],
  ["running", "Plow the strip", "plow"],
  ["over", "Play again", "restart"],
];

/** @param {EventTarget | null} target */
const takesEnter = (target) => target instanceof Element && target.closest("a, button, summary");

/** @template G, R */
export class Cab {
  /** @type {import("./machine.js").State<G, R> | undefined} */
  #state;
  #level;
  #dispatch;
  #sliders;
  #main = button("", "Enter", () => this.#act());
  #engine = this.#sideButton("Stop engine", "E", () => this.#toggleEngine());
  #trial = this.#sideButton("Test pull", "T", () => this.#tryPull());
  #restart = this.#sideButton("Start over", "", () => this.#startOver());
  #hint = el("p", { class: "muted small" });
  #notice = el("p", { class: "notice warning" });

  /**
   * @param {import("./board.js").Level<G, R>} level
   * @param {(event: import("./machine.js").Event<G, R>) => void} dispatch
   */
  constructor(level, dispatch) {
    this.#level = level;
    this.#dispatch = dispatch;
    this.#sliders = level.controls.map((control) => slider(control, dispatch));
    this.#main.classList.add("primary");
    this.#restart.classList.add("quiet");
    this.element = el(
      "section",
      { class: "card game-cab", "aria-label": "Controls" },
      this.#sliders.map(({ element }) => element),
      this.#main,
      el("div", { role: "alert" }, this.#notice),
      this.#hint,
      el("div", { class: "row" }, level.hasTrials && this.#trial, this.#engine, this.#restart),
    );
  }

  /**
   * Hands the focus to the main button after use, so that the next Enter does what that one says.
   * @param {string} label
   * @param {string} key
   * @param {() => void} action
   */
  #sideButton(label, key, action) {
    return button(label, key, () => {
      action();
      this.#main.focus({ preventScroll: true });
    });
  }

  /**
   * The main button names the key only while the key would press it.
   * @param {boolean} isOnPage Whether keys reach the game.
   * @param {EventTarget | null} focused
   */
  offerEnter(isOnPage, focused) {
    const reaches = isOnPage && (focused === this.#main || !takesEnter(focused));
    const key = /** @type {HTMLElement} */ (this.#main.children[1]);
    key.style.visibility = reaches ? "" : "hidden";
  }

  /** @param {string} path */
  #in(path) {
    return this.#state !== undefined && within(this.#state, path);
  }

  #mainAction() {
    return MAIN_ACTIONS.filter(([path]) => this.#in(path))[0];
  }

  #act() {
    const [, , type] = this.#mainAction();
    if (type === "restart") this.#startOver();
    else if (type) this.#send(type);
  }

  /**
   * The machine sets out from the first control, but the player's hand may be on another.
   * @param {"start" | "stop" | "plow" | "next"} type
   */
  #send(type) {
    this.#dispatch({ type });
    const held = this.#sliders.find(({ input }) => input === document.activeElement);
    if (held && type !== "plow") this.#dispatch({ type: "select", control: held.name });
  }

  #startOver() {
    if (this.#state) this.#dispatch({ type: "restart", game: this.#level.again(this.#state.game) });
  }

  #toggleEngine() {
    this.#send(this.#in("off") ? "start" : "stop");
  }

  #tryPull() {
    if (this.#level.hasTrials) this.#dispatch({ type: "plow", trial: true });
  }

  /** @param {import("./machine.js").State<G, R>} state */
  show(state) {
    const focused = document.activeElement;
    this.#state = state;
    const { setting, shown, locked, hint } = this.#level.cab(state);
    const driving = this.#mainAction()[2] === "plow";
    for (const { name, element, show } of this.#sliders) {
      const free = this.#level.rules.controls.includes(name) ? driving : this.#in("off");
      element.hidden = !shown.some((control) => control.name === name);
      show(setting[name], {
        free: free && name !== locked,
        locked: name === locked,
        lit: this.#in(`running.setting.${name}`),
      });
    }
    const isTesting = state.trial && this.#in("running.plowing");
    this.#main.children[0].textContent = isTesting ? "Testing…" : this.#mainAction()[1];
    this.#main.ariaDisabled = String(this.#in("running.plowing"));
    this.#trial.ariaDisabled = String(!driving);
    this.#engine.ariaDisabled = String(this.#in("running.plowing.moving"));
    this.#trial.hidden = this.#engine.hidden = !this.#in("running");
    this.#restart.hidden = this.#in("over");
    fill(this.#hint, hint);
    if (this.#notice.textContent !== state.notice) fill(this.#notice, state.notice);
    if (this.element.contains(focused) && focused?.closest("[hidden]")) this.#main.focus();
  }

  /**
   * Whether the key was one of the game's.
   * @param {KeyboardEvent} event
   */
  press({ key, target, repeat }) {
    const shown = this.#sliders.filter(({ element }) => !element.hidden);
    if (key === "ArrowLeft" || key === "ArrowRight") {
      const free = shown.filter(({ input }) => input.ariaDisabled === "false");
      const chosen = free.find(({ name }) => this.#in(`running.setting.${name}`)) ?? free[0];
      if (target instanceof HTMLInputElement || !chosen) return false;
      chosen.input.focus();
      chosen.nudge(key === "ArrowLeft" ? -1 : 1);
      return true;
    }
    if (key === "Enter" && takesEnter(target)) return repeat;
    const action = new Map([
      ["enter", () => this.#act()],
      ["e", () => this.#toggleEngine()],
      ["t", () => this.#tryPull()],
      ...shown.map(({ key, input }) => /** @type {const} */ ([key, () => input.focus()])),
    ]).get(key.toLowerCase());
    // A key that is held down must not run through several strips.
    if (!repeat) action?.();
    return action !== undefined;
  }
}

/**
 * @param {string} label
 * @param {string} key
 * @param {() => void} onclick
 */
function button(label, key, onclick) {
  return el(
    "button",
    { type: "button", "aria-keyshortcuts": key || null, onclick },
    el("span", {}, label),
    key && el("kbd", { "aria-hidden": "true" }, key),
  );
}
