// What a dataset's views share.
import { post } from "../api.js";
import { count, number } from "../format.js";
import { adviceText } from "./advice.js";

/**
 * @typedef {object} Setting
 * @property {Api.Dataset} dataset As it was when the page opened.
 * @property {AbortSignal} signal
 * @property {(dataset: Api.Dataset, outcome: string, notes?: string[]) => void} onChange
 *
 * @typedef {{element: HTMLElement, refresh: () => unknown}} DatasetView
 */

/** @param {string} name */
export const pathOf = (name, part = "") => `/v1/datasets/${encodeURIComponent(name)}${part}`;

/** @param {string} name */
export const hrefOf = (name, view = "rows") => `#/datasets/${encodeURIComponent(name)}/${view}`;

/**
 * Uploads files. An error is reworded here, as a dialog shows its message as it is.
 * @param {string} name
 * @param {URLSearchParams} query
 * @param {FormData} files
 * @returns {Promise<Api.DatasetUpload>}
 */
export const postRows = (name, query, files) =>
  post(pathOf(name, `/rows?${query}`), files).catch((error) => {
    error.message = adviceText(error);
    throw error;
  });

/** @param {Api.DatasetUpload} reply */
export function uploadOutcome({ dataset, rows_added, rows_repeated, ...corrected }) {
  const { rows_replaced, rows_removed_before } = corrected;
  const repeated = rows_repeated ? `, and ${number(rows_repeated)} were there already` : "";
  return [
    `Added ${count(rows_added, "row")} to ${dataset.name}${repeated}.`,
    rows_replaced && `They took the place of ${count(rows_replaced, "stored row")}.`,
    rows_removed_before && `Left out ${count(rows_removed_before, "row")} removed earlier.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Api.Removal} reply */
export function removalOutcome({ rows_removed, rows_restored, rows_not_found }) {
  return [
    `Removed ${count(rows_removed, "row")}.`,
    rows_restored && `Brought back ${count(rows_restored, "row")}.`,
    rows_not_found && `${count(rows_not_found, "row")} had gone already.`,
  ]
    .filter(Boolean)
    .join(" ");
}
