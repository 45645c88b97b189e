// A name's versions: which one serves, how they compare, and who changed what.
import { ApiError, get, listAll, post } from "../api.js";
import { el, errorNotice, fill, pageHeader } from "../dom.js";
import { moment, refOf } from "../format.js";
import { latestOnly } from "../latest.js";
import { badge, card, entries, notice } from "../widgets.js";
import { comparisonCard } from "./comparison.js";
import { changesOf, servedBefore } from "./rollback.js";

const MOST_CHANGES_SHOWN = 100;

const serves = (/** @type {Api.Model} */ model) => model.aliases?.includes("default") ?? false;

/** @param {Api.Model} model */
function statusOf(model) {
  if (model.load_error) return [el("span", { class: "field-error" }, model.load_error)];
  return (model.aliases ?? []).map((alias) =>
    alias === "default" ? badge("good", "Serving") : badge("", alias),
  );
}

/** @param {Api.Change} change */
function describe({ action, version, previous_version, alias }) {
  const as = alias && alias !== "default" ? ` as ${alias}` : "";
  const texts = new Map([
    ["train", `Trained version ${version}`],
    ["import", `Imported version ${version}`],
    ["promote", `Promoted version ${version}${as}`],
    ["rollback", `Rolled back from version ${previous_version} to ${version}${as}`],
    ["unalias", `Removed the alias ${alias}`],
    ["delete", `Deleted version ${version}`],
    ["shadow", `Started version ${version} as a shadow`],
    ["canary", `Started version ${version} as a canary`],
    ["stop", `Stopped the rollout of version ${version}`],
    ["withdraw", `Withdrew version ${version}`],
    ["follow", "Set to follow a dataset"],
    ["unfollow", "Stopped following its dataset"],
  ]);
  return texts.get(action) ?? action;
}

/** @param {Api.Change[] | Error} changes */
function history(changes) {
  if (changes instanceof Error) return errorNotice(changes);
  return entries(
    changes.slice(0, MOST_CHANGES_SHOWN).map((change) => ({
      title: describe(change),
      about: [moment(change.create_time), change.actor, change.note],
    })),
  );
}

class Versions {
  #outcome = el("div", { class: "stack", role: "status", tabindex: -1 });
  #body = el("div", { class: "stack" });
  element = el("div", { class: "stack" }, this.#outcome, this.#body);

  /**
   * @param {string} name
   * @param {AbortSignal} leaving
   */
  constructor(name, leaving) {
    this.name = name;
    this.latest = latestOnly(leaving, (error) =>
      fill(
        this.#body,
        errorNotice(error, () => this.draw()),
      ),
    );
  }

  draw() {
    return this.latest(async (signal) => {
      /** @type {Api.Model[]} */
      const all = await listAll("/v1/models", "models", signal);
      const versions = all.filter(({ name }) => name === this.name).reverse();
      if (versions.length === 0) throw new Error(`There is no model ${this.name}.`);
      const stored = versions[0].source === "stored";
      /** @type {Api.Change[] | Error} */
      const changes = stored ? await changesOf(this.name, signal).catch((error) => error) : [];
      signal.throwIfAborted();
      const loaded = versions.filter((model) => !model.load_error);
      const entry = (/** @type {Api.Model} */ model) => ({
        title: [
          el("a", { href: `#/models/${model.name}/${model.version}` }, refOf(model)),
          ...statusOf(model),
        ],
        about: [model.create_time && moment(model.create_time), model.description],
        aside: stored && this.#action(model, versions, changes),
      });
      fill(
        this.#body,
        card("Versions", entries(versions.map(entry))),
        loaded.length > 1 && comparisonCard(loaded, loaded.find(serves), signal),
        stored && card("History", history(changes)),
      );
    });
  }

  /**
   * @param {Api.Model} model
   * @param {Api.Model[]} versions
   * @param {Api.Change[] | Error} changes
   */
  #action(model, versions, changes) {
    if (model.load_error) return undefined;
    if (!serves(model)) return this.#button("Promote", model, () => this.#promote(model));
    // A token may be allowed to roll back, and not to read the history. The service then decides.
    const unknown = changes instanceof Error;
    const earlier = unknown ? undefined : servedBefore(changes, versions);
    const possible = unknown ? versions.length > 1 : earlier && !earlier.load_error;
    return possible && this.#button("Roll back", model, () => this.#rollBack(model, earlier));
  }

  /**
   * @param {string} label
   * @param {Api.Model} model
   * @param {() => void} onclick
   */
  #button(label, model, onclick) {
    return el(
      "button",
      { type: "button", "aria-label": `${label} ${refOf(model)}`, onclick },
      label,
    );
  }

  /** @param {Api.Model} model */
  #promote(model) {
    if (!confirm(`Serve ${refOf(model)} to every caller of ${model.name}?`)) return;
    const path = `/v1/models/${refOf(model)}/promote`;
    this.#move(path, {}, () => this.#move(path, { force: true }));
  }

  /**
   * @param {Api.Model} model
   * @param {Api.Model} [earlier]
   */
  #rollBack(model, earlier) {
    const to = earlier ? refOf(earlier) : "the version that served before it";
    if (!confirm(`Go back from ${refOf(model)} to ${to}?`)) return;
    // With its number, so that a page that is out of date cannot go two steps back.
    this.#move(`/v1/models/${model.name}/rollback`, { from_version: model.version });
  }

  /**
   * @param {string} path
   * @param {object} request
   * @param {() => void} [force] Is offered if the version is refused for its score.
   */
  async #move(path, request, force) {
    let outcome;
    try {
      const { version, note } = await post(path, request);
      outcome = notice("", `Version ${version} now serves.${note ? ` Note: ${note}` : ""}`);
    } catch (error) {
      outcome = errorNotice(error);
      if (force && error instanceof ApiError && error.code === "FAILED_PRECONDITION")
        outcome.append(el("button", { type: "button", onclick: force }, "Promote it anyway"));
    }
    await this.draw();
    fill(this.#outcome, outcome).focus();
  }
}

/**
 * @param {HTMLElement} container
 * @param {string} typed The model's name.
 * @param {AbortSignal} signal
 */
export async function showVersions(container, typed, signal) {
  // The name may lack its owner. If the service knows no such model, the list says so.
  const { name } = await get(`/v1/models/${encodeURIComponent(typed)}`, signal).catch(() => ({
    name: typed,
  }));
  const versions = new Versions(name, signal);
  container.append(
    el("a", { class: "small", href: "#/models" }, "← Models"),
    pageHeader(
      name,
      "Promoting or rolling back takes effect at once, with no restart. Open a version for its report.",
    ),
    versions.element,
  );
  return versions.draw();
}
