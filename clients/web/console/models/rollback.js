// Finds the version that a rollback would serve. The API gives only the history of changes.
import { get } from "../api.js";

/** The store's limit on the steps that an alias can go back. */
const MOST_STEPS = 100;

/**
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Api.Change[]>} The latest first.
 */
export async function changesOf(name, signal) {
  const changes = [];
  let page_token = "";
  do {
    const query = new URLSearchParams({ name, page_size: "1000", page_token });
    const page = await get(`/v1/changes?${query}`, signal);
    changes.push(...(page.changes ?? []));
    page_token = page.next_page_token;
  } while (page_token);
  return changes;
}

/**
 * @param {Api.Change[]} changes The latest first.
 * @param {Api.Model[]} versions Those that have not been deleted.
 * @returns {Api.Model | undefined}
 */
export function servedBefore(changes, versions) {
  /** @type {number[]} The versions that the alias has pointed at, the present one last. */
  let served = [];
  for (const { action, alias, version = 0 } of [...changes].reverse()) {
    if (alias !== "default") continue;
    if (action === "promote") served = [...served.slice(-MOST_STEPS), version];
    if (action === "rollback") served = served.slice(0, served.lastIndexOf(version) + 1);
    if (action === "unalias") served = [];
  }
  return served
    .filter((number) => number !== served.at(-1))
    .flatMap((number) => versions.find(({ version }) => version === number) ?? [])
    .at(-1);
}
