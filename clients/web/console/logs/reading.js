// One reading of some files, by one model.
import { ApiError, post } from "../api.js";
import { machineKey } from "./machine_facts.js";

export class Reading {
  /** @type {Map<string, Api.LogReport>} By their settings, as the files may be large. */
  #reports = new Map();
  #body;
  #query;

  /**
   * @param {FormData} body
   * @param {URLSearchParams} query How to read the files, and the model.
   */
  constructor(body, query) {
    this.#body = body;
    this.#query = query;
  }

  /**
   * @param {string[]} settings For every job.
   * @param {boolean} withTracks
   */
  path(settings, withTracks) {
    const query = new URLSearchParams(this.#query);
    for (const setting of settings) query.append("set", setting);
    if (withTracks) query.set("geojson", "true");
    return `/v1/logs?${query}`;
  }

  /**
   * @param {string[]} settings With none, the report has the tracks too.
   * @param {AbortSignal} signal
   * @returns {Promise<Api.LogReport>}
   */
  async report(settings, signal) {
    const path = this.path(settings, settings.length === 0);
    const report = this.#reports.get(path) ?? (await post(path, this.#body, signal));
    signal.throwIfAborted();
    this.#reports.set(path, report);
    return report;
  }

  /**
   * The jobs, each summarized with the facts of its own machine. A call's settings hold for all
   * its jobs, so machines with different facts take a call each.
   * @param {Map<string, import("./machine_facts.js").MachineFacts>} machines By `machineKey`.
   * @param {AbortSignal} signal
   */
  async jobsWith(machines, signal) {
    const { jobs } = await this.report([], signal);
    /** @type {Map<string, Api.JobSummary[]>} */
    const summaries = new Map();
    for (const key of new Set(jobs.map(machineKey))) {
      const facts = machines.get(key);
      try {
        summaries.set(key, (await this.report(facts?.settings() ?? [], signal)).jobs);
        facts?.setRefusal(undefined);
      } catch (error) {
        if (!(error instanceof ApiError && error.status === 400)) throw error;
        facts?.setRefusal(error);
      }
    }
    return jobs.map((job, i) => summaries.get(machineKey(job))?.[i] ?? job);
  }
}
