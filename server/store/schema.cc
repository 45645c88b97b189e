#include "server/store/schema.h"

namespace furrow {
namespace {

// Times are milliseconds since 1970. Where a value can be lacking it is 0 or empty, never NULL.
// proto/furrow/server/store.proto describes the columns that hold messages.
const std::vector<std::string> kVersion1 = {
    // Anything large, in parts. A blob is loose while nothing refers to it.
    R"(CREATE TABLE furrow_blobs (
         id {name} NOT NULL,
         part BIGINT NOT NULL,
         bytes {bytes} NOT NULL,
         PRIMARY KEY (id, part)))",
    R"(CREATE TABLE furrow_loose_blobs (
         id {name} NOT NULL PRIMARY KEY,
         keep_until_ms BIGINT NOT NULL))",

    // A name outlives its versions, so that no number is used twice.
    R"(CREATE TABLE furrow_models (
         name {name} NOT NULL PRIMARY KEY,
         last_number BIGINT NOT NULL))",
    R"(CREATE TABLE furrow_versions (
         name {name} NOT NULL,
         number BIGINT NOT NULL,
         task TEXT NOT NULL,
         description {bytes} NOT NULL,
         file_blob {name} NOT NULL,
         file_sha256 TEXT NOT NULL,
         held_out_blob {name} NOT NULL,
         against_serving {bytes} NOT NULL,
         job_id TEXT NOT NULL,
         request_id TEXT NOT NULL,
         creator {bytes} NOT NULL,
         create_ms BIGINT NOT NULL,
         PRIMARY KEY (name, number)))",
    // A stack for each alias: it points at the version with the highest position.
    R"(CREATE TABLE furrow_aliases (
         name {name} NOT NULL,
         alias {name} NOT NULL,
         position BIGINT NOT NULL,
         number BIGINT NOT NULL,
         PRIMARY KEY (name, alias, position)))",
    // Both the record of who did what, and the feed that replicas follow.
    R"(CREATE TABLE furrow_changes (
         id BIGINT NOT NULL PRIMARY KEY,
         name {name} NOT NULL,
         action TEXT NOT NULL,
         alias TEXT NOT NULL,
         number BIGINT NOT NULL,
         previous_number BIGINT NOT NULL,
         actor {bytes} NOT NULL,
         note {bytes} NOT NULL,
         time_ms BIGINT NOT NULL))",
    "CREATE INDEX furrow_changes_by_name ON furrow_changes (name, id)",

    R"(CREATE TABLE furrow_datasets (
         name {name} NOT NULL PRIMARY KEY,
         id {name} NOT NULL UNIQUE,
         task TEXT NOT NULL,
         sample {bytes} NOT NULL,
         row_count BIGINT NOT NULL,
         byte_count BIGINT NOT NULL,
         create_ms BIGINT NOT NULL,
         update_ms BIGINT NOT NULL))",
    R"(CREATE TABLE furrow_segments (
         dataset_id {name} NOT NULL,
         first_row BIGINT NOT NULL,
         row_count BIGINT NOT NULL,
         table_blob {name} NOT NULL,
         row_keys {bytes} NOT NULL,
         PRIMARY KEY (dataset_id, first_row)))",
    R"(CREATE TABLE furrow_uploads (
         dataset_id {name} NOT NULL,
         request_id {name} NOT NULL,
         digest TEXT NOT NULL,
         PRIMARY KEY (dataset_id, request_id)))",
    "CREATE INDEX furrow_uploads_by_digest ON furrow_uploads (dataset_id, digest)",

    R"(CREATE TABLE furrow_jobs (
         id {name} NOT NULL PRIMARY KEY,
         position BIGINT NOT NULL UNIQUE,
         request_id {name} NOT NULL UNIQUE,
         request_digest TEXT NOT NULL,
         model {name} NOT NULL,
         task TEXT NOT NULL,
         dataset TEXT NOT NULL,
         dataset_id {name} NOT NULL,
         dataset_rows BIGINT NOT NULL,
         spec {bytes} NOT NULL,
         promote_if_better BIGINT NOT NULL,
         creator {bytes} NOT NULL,
         create_ms BIGINT NOT NULL,
         state {name} NOT NULL DEFAULT 'queued',
         attempts BIGINT NOT NULL DEFAULT 0,
         lease TEXT NOT NULL DEFAULT '',
         lease_end_ms BIGINT NOT NULL DEFAULT 0,
         progress {bytes} NOT NULL DEFAULT '',
         error_code BIGINT NOT NULL DEFAULT 0,
         remark {bytes} NOT NULL DEFAULT '',
         version BIGINT NOT NULL DEFAULT 0,
         promoted BIGINT NOT NULL DEFAULT 0,
         start_ms BIGINT NOT NULL DEFAULT 0,
         end_ms BIGINT NOT NULL DEFAULT 0))",
    "CREATE INDEX furrow_jobs_by_state ON furrow_jobs (state, position)",
    "CREATE INDEX furrow_jobs_by_model ON furrow_jobs (model, position)",
};

// A job keeps the allowance of the token that made it, for its version. With -1 there is none.
const std::vector<std::string> kVersion2 = {
    "ALTER TABLE furrow_jobs ADD COLUMN allowance_owner TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE furrow_jobs ADD COLUMN allowance_bytes BIGINT NOT NULL DEFAULT -1",
};

// Reports, and studies. While a study's fits run, its job is running with no lease, and the end of
// that lease lies far ahead; the last fit of a round brings it forward.
const std::vector<std::string> kVersion3 = {
    "ALTER TABLE furrow_versions ADD COLUMN report_blob {name} NOT NULL DEFAULT ''",
    "ALTER TABLE furrow_jobs ADD COLUMN fits_done BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE furrow_jobs ADD COLUMN fits_planned BIGINT NOT NULL DEFAULT 0",
    // They go when their job ends. One that is done has an outcome or a failure.
    R"(CREATE TABLE furrow_fits (
         job_position BIGINT NOT NULL,
         number BIGINT NOT NULL,
         turn BIGINT NOT NULL,
         job_id {name} NOT NULL,
         work_order {bytes} NOT NULL,
         done BIGINT NOT NULL DEFAULT 0,
         attempts BIGINT NOT NULL DEFAULT 0,
         lease TEXT NOT NULL DEFAULT '',
         lease_end_ms BIGINT NOT NULL DEFAULT 0,
         outcome_blob {name} NOT NULL DEFAULT '',
         failure {bytes} NOT NULL DEFAULT '',
         PRIMARY KEY (job_id, number)))",
    "CREATE INDEX furrow_fits_to_do ON furrow_fits (done, turn, job_position, number)",
};

// A dataset has an upload for each logged job, too many to count at every write.
const std::vector<std::string> kVersion4 = {
    "ALTER TABLE furrow_datasets ADD COLUMN upload_count BIGINT NOT NULL DEFAULT 0",
    "UPDATE furrow_datasets SET upload_count = "
    "(SELECT COUNT(*) FROM furrow_uploads WHERE dataset_id = furrow_datasets.id)",
};

// Checksums, as digest.h computes them; a row for each owner, as owners.h keeps it; removals of
// datasets' rows; and the fleets, which server/fleet/tables reads and writes.
const std::vector<std::string> kVersion5 = {
    "ALTER TABLE furrow_blobs ADD COLUMN checksum {bytes} NOT NULL DEFAULT ''",
    "UPDATE furrow_blobs SET checksum = substr(sha256(bytes), 1, 8)",
    "ALTER TABLE furrow_segments ADD COLUMN keys_checksum {bytes} NOT NULL DEFAULT ''",
    "UPDATE furrow_segments SET keys_checksum = substr(sha256(row_keys), 1, 8)",
    "ALTER TABLE furrow_datasets ADD COLUMN sample_checksum {bytes} NOT NULL DEFAULT ''",
    "UPDATE furrow_datasets SET sample_checksum = substr(sha256(sample), 1, 8)",

    // A job is of its model's owner.
    "ALTER TABLE furrow_jobs ADD COLUMN owner {name} NOT NULL DEFAULT ''",
    "UPDATE furrow_jobs SET owner = rtrim(substr(model, 1, {find}(model, '.')), '.')",
    "CREATE INDEX furrow_jobs_by_dataset ON furrow_jobs (dataset_id)",
    "ALTER TABLE furrow_fits ADD COLUMN owner {name} NOT NULL DEFAULT ''",
    "UPDATE furrow_fits SET owner = (SELECT owner FROM furrow_jobs WHERE id = job_id)",
    "DROP INDEX furrow_fits_to_do",
    "CREATE INDEX furrow_fits_to_do ON furrow_fits (done, owner, turn, job_position, number)",

    // Names without an owner count as those of ''. In each queue the lowest turn is next.
    R"(CREATE TABLE furrow_owners (
         owner {name} NOT NULL PRIMARY KEY,
         stored_bytes BIGINT NOT NULL,
         job_turn BIGINT NOT NULL DEFAULT 0,
         fit_turn BIGINT NOT NULL DEFAULT 0,
         fits_claimed BIGINT NOT NULL DEFAULT 0))",
    R"(INSERT INTO furrow_owners (owner, stored_bytes)
       SELECT rtrim(substr(name, 1, {find}(name, '.')), '.'), SUM(size) FROM (
         SELECT name, byte_count + 256 * upload_count AS size FROM furrow_datasets
         UNION ALL SELECT name, LENGTH(bytes) FROM furrow_versions
           JOIN furrow_blobs ON id IN (file_blob, held_out_blob, report_blob)
         UNION ALL SELECT model, 256 + LENGTH(spec) FROM furrow_jobs
           JOIN furrow_datasets ON furrow_datasets.id = dataset_id) AS sizes
       GROUP BY 1)",

    // As uploads.h has them. Nothing tells the order of earlier uploads, nor their rows (-1),
    // unless a dataset has only one.
    "ALTER TABLE furrow_uploads ADD COLUMN number BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE furrow_uploads ADD COLUMN source BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE furrow_uploads ADD COLUMN source_name {bytes} NOT NULL DEFAULT ''",
    "ALTER TABLE furrow_uploads ADD COLUMN first_row BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE furrow_uploads ADD COLUMN row_count BIGINT NOT NULL DEFAULT -1",
    "ALTER TABLE furrow_uploads ADD COLUMN replaced_rows BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE furrow_uploads ADD COLUMN undone BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE furrow_uploads ADD COLUMN create_ms BIGINT NOT NULL DEFAULT 0",
    R"(UPDATE furrow_uploads SET number = numbered.place FROM (
         SELECT dataset_id AS dataset, request_id AS request,
           ROW_NUMBER() OVER (PARTITION BY dataset_id ORDER BY request_id) AS place
         FROM furrow_uploads) AS numbered
       WHERE dataset_id = numbered.dataset AND request_id = numbered.request)",
    R"(UPDATE furrow_uploads SET row_count = whole.row_count, create_ms = whole.create_ms
       FROM furrow_datasets AS whole WHERE whole.id = dataset_id AND whole.upload_count = 1)",
    "CREATE INDEX furrow_uploads_by_number ON furrow_uploads (dataset_id, number)",

    // As removals.h has them. `restoral` is the number of the undo that took one back.
    R"(CREATE TABLE furrow_removals (
         dataset_id {name} NOT NULL,
         first_row BIGINT NOT NULL,
         removal BIGINT NOT NULL,
         mask {bytes} NOT NULL,
         cause BIGINT NOT NULL,
         upload BIGINT NOT NULL,
         restoral BIGINT NOT NULL,
         PRIMARY KEY (dataset_id, first_row, removal)))",
    "ALTER TABLE furrow_datasets ADD COLUMN removals BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE furrow_datasets ADD COLUMN removed_rows BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE furrow_jobs ADD COLUMN dataset_removals BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE furrow_jobs ADD COLUMN dataset_removed_rows BIGINT NOT NULL DEFAULT 0",

    // A name's latest rollout. `id` is that of the change which began it.
    R"(CREATE TABLE furrow_rollouts (
         name {name} NOT NULL PRIMARY KEY,
         id BIGINT NOT NULL,
         alias TEXT NOT NULL,
         serving_number BIGINT NOT NULL,
         candidate_number BIGINT NOT NULL,
         share_ppm BIGINT NOT NULL,
         sticky_by TEXT NOT NULL,
         state {name} NOT NULL,
         tally {bytes} NOT NULL,
         create_ms BIGINT NOT NULL,
         end_ms BIGINT NOT NULL))",
    // Hashes of the truths that a running rollout has counted, so that it counts none twice.
    R"(CREATE TABLE furrow_rollout_truths (
         name {name} NOT NULL,
         truth BIGINT NOT NULL,
         PRIMARY KEY (name, truth)))",

    // The models that follow a dataset, as followers.h keeps them. Of an owner's that are due, the
    // lowest `turn` is next: it is the position of the last job.
    R"(CREATE TABLE furrow_retraining (
         name {name} NOT NULL PRIMARY KEY,
         owner {name} NOT NULL,
         dataset {name} NOT NULL,
         every_rows BIGINT NOT NULL,
         changed_rows BIGINT NOT NULL,
         due BIGINT NOT NULL,
         spec {bytes} NOT NULL,
         creator {bytes} NOT NULL,
         allowance_owner TEXT NOT NULL,
         allowance_bytes BIGINT NOT NULL,
         turn BIGINT NOT NULL DEFAULT 0,
         last_job_id TEXT NOT NULL DEFAULT '',
         error {bytes} NOT NULL DEFAULT ''))",
    "CREATE INDEX furrow_retraining_by_dataset ON furrow_retraining (dataset)",
    "CREATE INDEX furrow_retraining_due ON furrow_retraining (due) WHERE due = 1",

    // Erasures that run, and receipts of those that have ended, as erasures.h describes them.
    // `create_ms` is the time of the last step. The row 'last job' of furrow_models keeps the
    // highest position that an erased or pruned job had.
    R"(CREATE TABLE furrow_erasures (
         owner {name} NOT NULL PRIMARY KEY,
         counts {bytes} NOT NULL,
         create_ms BIGINT NOT NULL))",

    R"(CREATE TABLE furrow_fleets (
         id BIGINT NOT NULL PRIMARY KEY,
         name {name} NOT NULL UNIQUE,
         owner {name} NOT NULL,
         model TEXT NOT NULL DEFAULT '',
         keep_days BIGINT NOT NULL,
         machine_count BIGINT NOT NULL DEFAULT 0,
         field_count BIGINT NOT NULL DEFAULT 0,
         fields_version BIGINT NOT NULL DEFAULT 0,
         byte_count BIGINT NOT NULL DEFAULT 0,
         last_event BIGINT NOT NULL DEFAULT 0,
         rated BIGINT NOT NULL DEFAULT 0,
         close_ms BIGINT NOT NULL DEFAULT 0,
         closed_ms BIGINT NOT NULL DEFAULT 0,
         delete_ms BIGINT NOT NULL DEFAULT 0,
         due_ms BIGINT NOT NULL DEFAULT 0,
         lease TEXT NOT NULL DEFAULT '',
         lease_end_ms BIGINT NOT NULL DEFAULT 0,
         error {bytes} NOT NULL DEFAULT ''))",
    // An owner's count is spread over several rows, so that its batches do not wait for each other.
    R"(CREATE TABLE furrow_fleet_bytes (
         owner {name} NOT NULL,
         stripe BIGINT NOT NULL,
         stored_bytes BIGINT NOT NULL,
         PRIMARY KEY (owner, stripe)))",
    // engine/fleet/pack.h has the formats of a parcel and of a block.
    R"(CREATE TABLE furrow_fleet_inbox (
         fleet_id BIGINT NOT NULL,
         arrival_ms BIGINT NOT NULL,
         id BIGINT NOT NULL,
         samples BIGINT NOT NULL,
         parcel {bytes} NOT NULL,
         PRIMARY KEY (fleet_id, arrival_ms, id)))",
    // A `record` is a checksum, and then a message.
    R"(CREATE TABLE furrow_fleet_machines (
         fleet_id BIGINT NOT NULL,
         machine_id {name} NOT NULL,
         machine_key BIGINT NOT NULL,
         last_sample_ms BIGINT NOT NULL,
         redo_ms BIGINT NOT NULL,
         record {bytes} NOT NULL,
         PRIMARY KEY (fleet_id, machine_id)))",
    "CREATE INDEX furrow_fleet_redo ON furrow_fleet_machines (fleet_id, redo_ms) WHERE redo_ms > 0",
    R"(CREATE TABLE furrow_fleet_fields (
         fleet_id BIGINT NOT NULL,
         field_id {name} NOT NULL,
         points BIGINT NOT NULL,
         record {bytes} NOT NULL,
         parts {bytes} NOT NULL,
         digest {bytes} NOT NULL,
         PRIMARY KEY (fleet_id, field_id)))",
    R"(CREATE TABLE furrow_fleet_blocks (
         machine_key BIGINT NOT NULL,
         start_ms BIGINT NOT NULL,
         fleet_id BIGINT NOT NULL,
         arrival_day BIGINT NOT NULL,
         samples BIGINT NOT NULL,
         block {bytes} NOT NULL,
         PRIMARY KEY (machine_key, start_ms)))",
    "CREATE INDEX furrow_fleet_expiry ON furrow_fleet_blocks (fleet_id, arrival_day)",
    // The columns after `record` are the report's, in thousandths; -1 is absent.
    R"(CREATE TABLE furrow_fleet_jobs (
         id {name} NOT NULL PRIMARY KEY,
         fleet_id BIGINT NOT NULL,
         machine_key BIGINT NOT NULL,
         start_ms BIGINT NOT NULL,
         end_ms BIGINT NOT NULL,
         after_break BIGINT NOT NULL,
         sealed BIGINT NOT NULL,
         superseded BIGINT NOT NULL,
         due_ms BIGINT NOT NULL,
         unfiled BIGINT NOT NULL,
         record {bytes} NOT NULL,
         machine_id {name} NOT NULL,
         field_id {name} NOT NULL,
         operation {name} NOT NULL,
         kind {name} NOT NULL,
         total_time_s BIGINT NOT NULL,
         working_time_s BIGINT NOT NULL,
         idle_time_s BIGINT NOT NULL,
         engine_off_time_s BIGINT NOT NULL,
         traveled_distance_m BIGINT NOT NULL,
         working_distance_m BIGINT NOT NULL,
         area_ha BIGINT NOT NULL,
         covered_area_ha BIGINT NOT NULL,
         fuel_l BIGINT NOT NULL,
         idle_fuel_l BIGINT NOT NULL,
         fuel_lost_l BIGINT NOT NULL,
         energy_kwh BIGINT NOT NULL,
         co2_kg BIGINT NOT NULL))",
    "CREATE INDEX furrow_fleet_jobs_by_start ON furrow_fleet_jobs (fleet_id, start_ms, id)",
    "CREATE INDEX furrow_fleet_jobs_by_machine ON furrow_fleet_jobs (machine_key, start_ms)",
    R"(CREATE INDEX furrow_fleet_jobs_by_field ON furrow_fleet_jobs (fleet_id, field_id, start_ms)
         WHERE field_id <> '')",
    R"(CREATE INDEX furrow_fleet_jobs_due ON furrow_fleet_jobs (fleet_id, due_ms, start_ms)
         WHERE due_ms > 0)",
    R"(CREATE INDEX furrow_fleet_jobs_unfiled ON furrow_fleet_jobs (fleet_id, unfiled)
         WHERE unfiled > 0)",
    R"(CREATE TABLE furrow_fleet_events (
         fleet_id BIGINT NOT NULL,
         number BIGINT NOT NULL,
         record {bytes} NOT NULL,
         PRIMARY KEY (fleet_id, number)))",
};

}  // namespace

const sql::Migrations& StoreMigrations() {
  static const sql::Migrations migrations = {kVersion1, kVersion2, kVersion3, kVersion4, kVersion5};
  return migrations;
}

}  // namespace furrow
