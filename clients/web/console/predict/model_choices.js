import { get, listAll } from "../api.js";
import { refOf } from "../format.js";

/**
 * A task's versions, with its built-in first. One that serves goes by its bare name, as callers
 * would ask for it.
 * @param {Api.Model[]} models
 * @param {string} task
 * @returns {import("../fields.js").Choice[]}
 */
export function modelChoices(models, task) {
  const rank = (/** @type {Api.Model} */ model) => Number(model.source !== "built-in");
  return models
    .filter((model) => model.task === task && !model.load_error)
    .sort((a, b) => rank(a) - rank(b))
    .map((model) => {
      if (!model.aliases?.includes("default"))
        return [refOf(model), `${refOf(model)} (not serving)`];
      return [
        model.name,
        `${model.name} (${rank(model) ? `version ${model.version}` : "built-in"})`,
      ];
    });
}

/**
 * The versions that a page can answer by.
 * @param {import("./task.js").Task} task
 * @param {AbortSignal} signal
 */
export async function usableModels({ name, decision }, signal) {
  /** @type {Api.Model[]} */
  const listed = await listAll("/v1/models", "models", signal);
  const models = listed.filter((one) => one.task === (decision?.task ?? name) && !one.load_error);
  const canUse = decision?.canUse;
  if (!canUse) return models;
  // The list does not say what kind a model is. One that cannot be got says why if it is chosen.
  const isUsable = (/** @type {Api.Model} */ model) =>
    model.source === "built-in" ||
    get(`/v1/models/${encodeURIComponent(refOf(model))}`, signal).then(canUse, () => true);
  const usable = await Promise.all(models.map(isUsable));
  signal.throwIfAborted();
  return models.filter((_, i) => usable[i]);
}

/**
 * The value in `modelChoices` for NAME, NAME@VERSION or NAME@ALIAS, if there is one.
 * @param {Api.Model[]} models
 * @param {string} ref
 */
function choiceFor(models, ref) {
  const wanted = ref.includes("@") ? ref : `${ref}@default`;
  const model = models.find(({ name, version, aliases = [] }) =>
    [version, ...aliases].some((tag) => `${name}@${tag}` === wanted),
  );
  return model && (model.aliases?.includes("default") ? model.name : refOf(model));
}

/**
 * The same for a name that may lack its owner, which only the service can add.
 * @param {Api.Model[]} models
 * @param {string} ref
 * @param {AbortSignal} signal
 */
export async function findChoice(models, ref, signal) {
  const listed = choiceFor(models, ref);
  if (listed) return listed;
  const model = await get(`/v1/models/${encodeURIComponent(ref)}`, signal).catch(() => undefined);
  signal.throwIfAborted();
  return model && choiceFor(models, refOf(model));
}
