// Shares out the lines of a reply's GeoJSON among its jobs.

/**
 * @param {Api.JobSummary} job
 * @param {Api.TrackLine["properties"]} line
 */
const hasIdsOf = ({ job_id = "", machine_id = "" }, line) =>
  line.job_id === job_id && line.machine_id === machine_id;

/**
 * True also where the log has no dates.
 * @param {Api.JobSummary} job
 * @param {number} time
 */
const spans = ({ start_time = "", end_time = "" }, time) =>
  !(time < Date.parse(start_time) || time > Date.parse(end_time));

/**
 * Ids do not tell jobs apart: every export numbers its tasks from TSK1, and two machines that give
 * no serial number may even work at the same time. But the lines come in the order of their jobs,
 * and each job's in the order of time.
 * @param {Api.JobSummary[]} jobs
 * @param {Api.TrackLine[]} features
 * @returns {Api.TrackLine[][]} By the index of the job.
 */
export function tracksByJob(jobs, features) {
  const tracks = jobs.map(() => /** @type {Api.TrackLine[]} */ ([]));
  let current = 0;
  let reached = -Infinity;
  for (const feature of features) {
    const line = feature.properties;
    const time = Date.parse(line.start_time ?? "");
    const fits = (/** @type {Api.JobSummary} */ job) => hasIdsOf(job, line) && spans(job, time);
    if (time < reached || !fits(jobs[current])) {
      const searches = [
        jobs.findIndex((job, i) => i > current && fits(job)),
        jobs.findIndex((job, i) => i >= current && hasIdsOf(job, line)),
      ];
      const found = searches.find((index) => index >= 0);
      if (found === undefined) continue;
      current = found;
    }
    tracks[current].push(feature);
    reached = time + Math.round(1000 * line.duration_s);
  }
  return tracks;
}
