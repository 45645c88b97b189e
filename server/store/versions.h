#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/store/aliases.h"
#include "server/store/blobs.h"
#include "server/store/owners.h"

namespace furrow {

// One version of a name. It never changes once it is stored.
struct VersionRecord {
  std::string name;
  std::string task;
  std::string description;
  std::string against_serving;  // a store.AgainstServing; left out of lists
  std::string job_id;           // empty if it was imported
  std::string request_id;       // of an import; of a trained version, the digest of its rows
  std::string creator;

  // Set by the store.
  uint32_t number = 0;
  std::string file_blob;
  std::string file_sha256;
  std::string held_out_blob;
  int64_t create_ms = 0;
  std::string report_blob;  // empty if it has no report
};

// A version whose bytes are in the store, and that has no number yet.
struct StagedVersion {
  VersionRecord record;
  std::unique_ptr<StagedBlob> file;
  std::unique_ptr<StagedBlob> held_out;
  std::unique_ptr<StagedBlob> report;  // may be null
};

struct AddedVersion {
  uint32_t number = 0;
  bool serves = false;  // as the name's only version, it got the default alias
};

absl::StatusOr<AddedVersion> AddVersionIn(sql::Transaction& transaction,
                                          const StagedVersion& staged);

// FAILED_PRECONDITION if the name has versions of another task, since a promotion would then fail
// its callers.
absl::Status CheckSameTask(sql::Session& session, const std::string& name, const std::string& task);

// Thread-safe.
class VersionStore {
 public:
  explicit VersionStore(sql::Database& database) : database_(database) {}

  absl::StatusOr<StagedVersion> Stage(VersionRecord record, std::string_view file,
                                      std::string_view held_out, std::string_view report = "");

  // Gives the version its name's next number. A `request_id` that the name has seen gives the
  // number that it got then, or ALREADY_EXISTS if the file differs.
  absl::StatusOr<uint32_t> Import(const StagedVersion& staged, const Allowance& allowance = {});

  absl::StatusOr<std::optional<VersionRecord>> Find(const std::string& name, uint32_t number);

  // 0 if the name has no version.
  absl::StatusOr<uint32_t> Highest(const std::string& name);

  // By name and then by number, after the given version.
  absl::StatusOr<std::vector<VersionRecord>> List(const std::string& after_name,
                                                  uint32_t after_number, size_t count,
                                                  std::string_view owner);

  absl::StatusOr<std::string> ReadFile(const VersionRecord& version);
  absl::StatusOr<std::string> ReadHeldOut(const VersionRecord& version);
  absl::StatusOr<std::string> ReadReport(const VersionRecord& version);

  // FAILED_PRECONDITION while an alias points at it.
  absl::Status Delete(const std::string& name, uint32_t number, const std::string& actor);

 private:
  sql::Database& database_;
};

}  // namespace furrow
