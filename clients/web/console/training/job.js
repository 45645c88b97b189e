// Watches one job as it runs.
import { ApiError, events, post } from "../api.js";
import { adviceText } from "../datasets/advice.js";
import { el, errorNotice, fill, pageHeader } from "../dom.js";
import { duration, moment, number, sentence, words } from "../format.js";
import { pause } from "../latest.js";
import { badge, hint, notice, stats } from "../widgets.js";

const RECONNECT_MS = 2000;
/** @type {Map<string, "good" | "warning" | "error">} */
const TONES = new Map([
  ["running", "warning"],
  ["succeeded", "good"],
  ["failed", "error"],
]);

/** @param {Api.Job} job */
export const hasEnded = ({ state }) => state !== "queued" && state !== "running";

/** @param {Api.Job} job */
export const stateBadge = ({ state }) =>
  badge(TONES.get(state) ?? "", state === "cancelled" ? "Canceled" : words(state));

/** @param {Api.Job} job */
function progressOf(job) {
  const { stage = "", fraction = 0, loss, fits_done = 0, fits_planned } = job.progress ?? {};
  const [began, ended] = [job.start_time, job.end_time].map((time) => Date.parse(time ?? ""));
  const running = !hasEnded(job);
  /** @type {import("../widgets.js").Stat[]} */
  const figures = [{ label: "Rows", value: number(job.dataset_rows), note: `of ${job.dataset}` }];
  if (fits_planned)
    figures.push({
      label: "Fits done",
      value: number(fits_done),
      note: `of ${number(fits_planned)}`,
    });
  // A job runs many inner fits, each with a loss of its own, so this may rise as well as fall.
  if (running && loss !== undefined)
    figures.push({ label: "Training loss", value: number(loss), note: "of the latest inner fit" });
  if (ended >= began) figures.push({ label: "Took", value: duration((ended - began) / 1000) });
  return [
    running && el("progress", { value: fraction, "aria-label": "Progress" }),
    running &&
      hint(
        job.state === "queued"
          ? "Waiting for a worker."
          : `${Math.floor(100 * fraction)}% done. ${stage && `Now: ${stage}.`}`,
      ),
    stats(figures),
  ];
}

/** @param {Api.Job} job */
function outcomeOf({ state, message, model, version, promoted, task }) {
  if (state !== "succeeded")
    return [message && notice(state === "failed" ? "error" : "", adviceText(message))];
  const link = (/** @type {string} */ href, /** @type {string} */ text, kind = "") =>
    el("a", { class: `button ${kind}`, href }, text);
  return [
    notice(
      "",
      `${model}@${version} was stored, and ${promoted ? "now serves" : "does not serve yet"}.`,
    ),
    hint(message && sentence(message)),
    el(
      "div",
      { class: "row" },
      link(`#/models/${model}/${version}`, "See its report", "primary"),
      link(`#/models/${model}`, "Compare versions"),
      link(`#/${task}?model=${model}@${version}`, "Try it"),
    ),
  ];
}

/**
 * The job on each change until it has ended. A job outlives the replica that tells of it, so a lost
 * connection is made again.
 * @param {string} path
 * @param {(error: ApiError) => void} onLost
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Api.Job>}
 */
async function* changesOf(path, onLost, signal) {
  for (;;) {
    try {
      for await (const job of events(`${path}/events`, signal)) {
        yield job;
        if (hasEnded(job)) return;
      }
    } catch (error) {
      if (!(error instanceof ApiError && [0, 502, 503, 504].includes(error.status))) throw error;
      onLost(error);
    }
    await pause(RECONNECT_MS, signal);
  }
}

/**
 * @param {HTMLElement} container
 * @param {string} id
 * @param {AbortSignal} signal
 */
export async function watchJob(container, id, signal) {
  const path = `/v1/jobs/${encodeURIComponent(id)}`;
  const [heading, progress, outcome, trouble, refusal] = Array.from({ length: 5 }, () =>
    el("div", { class: "stack" }),
  );
  const state = el("div", { role: "status" });
  const cancel = el("button", { type: "button" }, "Cancel the job");
  cancel.addEventListener("click", () =>
    post(`${path}/cancel`, {}).catch((error) => fill(refusal, errorNotice(error))),
  );
  const panel = el(
    "section",
    { class: "card", hidden: true },
    el("div", { class: "row apart" }, state, cancel),
    progress,
    outcome,
    refusal,
  );
  container.append(
    el("a", { class: "small", href: "#/jobs" }, "← Training"),
    heading,
    trouble,
    panel,
  );

  const onLost = (/** @type {ApiError} */ error) =>
    fill(trouble, notice("warning", `${error.message} Trying again…`));
  let before = "";
  for await (const job of changesOf(path, onLost, signal)) {
    fill(
      heading,
      pageHeader(`Training ${job.model}`, `Started ${moment(job.create_time)} · ${job.id}`),
    );
    fill(trouble);
    if (job.state !== before) fill(state, stateBadge(job));
    before = job.state;
    fill(progress, progressOf(job));
    fill(outcome, outcomeOf(job));
    cancel.hidden = hasEnded(job);
    panel.hidden = false;
  }
}
