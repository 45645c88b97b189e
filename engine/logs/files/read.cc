#include "engine/logs/files/read.h"

#include <algorithm>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <set>
#include <utility>

#include "engine/data/files/archives/zip_archive.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"
#include "engine/logs/files/fleet_jobs.h"
#include "engine/logs/files/formats.h"
#include "engine/logs/files/isoxml/export.h"
#include "engine/logs/files/jobs.h"
#include "engine/logs/files/log_limits.h"
#include "engine/logs/files/names.h"
#include "engine/logs/files/tables/table_file.h"

namespace furrow::logs {
namespace {

using files::NextBlock;
using files::Refusal;
using files::ZipArchive;

bool LeadsOutside(std::string_view name) {
  const std::string path = "/" + AsPath(name) + "/";
  const bool has_drive = name.size() > 1 && name[1] == ':';
  return name.starts_with('/') || name.starts_with('\\') || has_drive ||
         path.find("/../") != std::string::npos;
}

template <typename Named>
std::set<std::string> NamesOf(const std::vector<Named>& files) {
  std::set<std::string> names;
  for (const Named& file : files) names.insert(file.name);
  return names;
}

absl::Status DamagedZip(std::string_view path) {
  return Refusal("%s is damaged or cut short, and cannot be unpacked.", Shown(path));
}

// The entries that may be logs. A zip that is too large, or that is not what it seems, is refused
// before any is unpacked.
absl::StatusOr<std::vector<ZipArchive::Entry>> LogEntries(const std::string& path,
                                                          const ZipArchive& zip, Intake& intake) {
  std::vector<ZipArchive::Entry> entries;
  for (size_t index = 0; index < zip.size(); ++index) {
    std::optional<ZipArchive::Entry> entry = zip.At(index);
    if (!entry) return DamagedZip(path);
    if (LeadsOutside(entry->name)) {
      return Refusal("%s names a path outside itself: %s.", Shown(path), Quoted(entry->name));
    }
    RETURN_IF_ERROR(intake.CountUnpacked(path, entry->size));
    const std::string name = AsPath(entry->name);
    const bool folder = entry->name.ends_with('/') || entry->name.ends_with('\\');
    const bool may_be_log = IsIsoxmlMember(name) || HasTableExtension(name) || MayBeRecording(name);
    if (folder || IsDecoy(name) || !may_be_log) continue;
    if (entry->encrypted) return Refusal("%s has a password. Unpack it first.", Shown(path));
    entry->name = Format("%s/%s", path, name);
    entries.push_back(*std::move(entry));
  }
  std::ranges::stable_sort(entries, {}, &ZipArchive::Entry::name);
  return entries;
}

absl::Status Skip(const std::string& path, const NextBlock& next) {
  const NextBlock rest = UpToTheLimit(Shown(path), next);
  while (true) {
    ASSIGN_OR_RETURN(const std::string block, rest());
    if (block.empty()) return absl::OkStatus();
  }
}

// The same blocks, but `next` is not asked again once it has ended: the stream may go on with
// another file.
NextBlock UntilItsEnd(NextBlock next) {
  return [shared = std::make_shared<NextBlock>(std::move(next))]() -> absl::StatusOr<std::string> {
    if (*shared == nullptr) return "";
    absl::StatusOr<std::string> block = (*shared)();
    if (block.ok() && block->empty()) *shared = nullptr;
    return block;
  };
}

// Reads the file if its content shows one of the formats, or its name promises one. Otherwise
// leaves it to be read from its start.
absl::StatusOr<bool> ReadByFormat(LogFile& file, BagFolders& bags, Intake& intake) {
  std::string head;
  const NextBlock rest = UntilItsEnd(std::move(file.next));
  RETURN_IF_ERROR(files::FillTo(files::kBlockBytes, rest, head).status());
  file.next = files::Prepended(head, rest);
  head.resize(std::min(head.size(), files::kBlockBytes));
  if (const LogFormat* format = FormatOf(head)) {
    // A bag that has images is larger than any text.
    if (!IsMcap(head)) file.next = UpToTheLimit(Shown(file.name), file.next);
    RETURN_IF_ERROR(format->read({head, file, intake, bags}));
  } else if (HasRecordingExtension(file.name)) {
    intake.notes().push_back(
        Format("%s was left out, as it %s.", Shown(file.name),
               head.empty() ? "is empty" : "does not start as a file of that kind does"));
  } else {
    return false;
  }
  RETURN_IF_ERROR(Skip(file.name, file.next));
  return true;
}

absl::Status ReadZipOrTable(const LogFile& file, int zip_depth, Intake& intake);

absl::Status ReadZip(const std::string& path, const ZipArchive& zip, int depth, Intake& intake) {
  if (depth > kMaxZipDepth) {
    return Refusal("%s is a zip in a zip in a zip. Unpack it first.", Shown(path));
  }
  ASSIGN_OR_RETURN(const auto entries, LogEntries(path, zip, intake));
  BagFolders bags(NamesOf(entries), intake);
  std::vector<ExportFile> members;
  bool has_log = false;
  for (const ZipArchive::Entry& entry : entries) {
    const auto open = [&] { return intake.WhileWanted(zip.Blocks(entry, DamagedZip(entry.name))); };
    if (IsIsoxmlMember(entry.name)) {
      members.push_back({entry.name, open});
      continue;
    }
    LogFile file{entry.name, open()};
    ASSIGN_OR_RETURN(const bool read, ReadByFormat(file, bags, intake));
    if (!read && !HasTableExtension(file.name)) continue;
    has_log = true;
    if (!read) RETURN_IF_ERROR(ReadZipOrTable(file, depth, intake));
  }
  if (!has_log && members.empty())
    intake.notes().push_back(Format("%s holds no log.", Shown(path)));
  RETURN_IF_ERROR(bags.Finish());
  return ReadExports(members, intake);
}

// A zip, a workbook, a text table or JSON, by its content.
absl::Status ReadZipOrTable(const LogFile& file, int zip_depth, Intake& intake) {
  const std::string& path = file.name;
  NamedBytes whole{Shown(path)};
  RETURN_IF_ERROR(files::FillTo(files::kBlockBytes, file.next, whole.bytes).status());
  constexpr std::string_view kEmptyZip = "PK\x05\x06";
  if (!whole.bytes.starts_with(files::kZipSignature) && !whole.bytes.starts_with(kEmptyZip)) {
    return ReadTextLog(path, std::move(whole.bytes), file.next, intake);
  }
  RETURN_IF_ERROR(files::ReadToEnd(whole.name, file.next, whole.bytes));
  RETURN_IF_ERROR(intake.CountFiles(ZipArchive::MostEntries(whole.bytes)));
  const std::optional<ZipArchive> zip = ZipArchive::Open(whole.bytes);
  if (!zip) return DamagedZip(path);
  const bool workbook =
      zip->Find("xl/workbook.xml") || zip->Find("xl/workbook.bin") || zip->Find("content.xml");
  if (!workbook) return ReadZip(path, *zip, zip_depth + 1, intake);
  return ReadWorkbookLog(path, whole, intake);
}

// An export's files come in any order and are read twice, so they wait in memory.
class LooseMembers {
 public:
  absl::Status Add(const std::string& path, const NextBlock& next) {
    const auto bytes = std::make_shared<std::string>();
    RETURN_IF_ERROR(files::ReadToEnd(Shown(path), next, *bytes));
    bytes_ += bytes->size();
    if (bytes_ > files::kMaxFileBytes) {
      return Refusal("%s brings the ISOXML files past the limit of %d MiB. Give fewer at a time.",
                     Shown(path), files::kMaxFileBytes / files::kMebibyte);
    }
    members_.push_back({path, [bytes] { return files::BlocksOfBytes(*bytes); }});
    return absl::OkStatus();
  }

  absl::Status Read(Intake& intake) const { return ReadExports(members_, intake); }

 private:
  std::vector<ExportFile> members_;
  size_t bytes_ = 0;
};

// In their order and each to its end, as they may all come from one stream.
absl::Status ReadFiles(std::vector<LogFile> files, Intake& intake) {
  RETURN_IF_ERROR(intake.CountFiles(files.size()));
  std::set<std::string_view> exports;
  for (LogFile& file : files) {
    file.name = AsPath(file.name);
    file.next = intake.WhileWanted(std::move(file.next));
    if (IsTaskData(file.name)) exports.insert(FolderOf(file.name));
  }
  LooseMembers loose;
  BagFolders bags(NamesOf(files), intake);
  for (LogFile& file : files) {
    const std::string& path = file.name;
    intake.flags().file = &file - files.data();
    if (IsDecoy(path)) {
      RETURN_IF_ERROR(Skip(path, file.next));
      continue;
    }
    ASSIGN_OR_RETURN(const bool read, ReadByFormat(file, bags, intake));
    if (read) continue;
    if (IsIsoxmlMember(path)) {
      RETURN_IF_ERROR(loose.Add(path, file.next));
    } else if (exports.contains(FolderOf(path)) && !HasTableExtension(path)) {
      RETURN_IF_ERROR(Skip(path, file.next));
    } else {
      RETURN_IF_ERROR(ReadZipOrTable(file, /*zip_depth=*/0, intake));
    }
  }
  RETURN_IF_ERROR(bags.Finish());
  const auto task_data = std::ranges::find_if(files, IsTaskData, &LogFile::name);
  if (task_data != files.end()) intake.flags().file = task_data - files.begin();
  return loose.Read(intake);
}

files::Notes Tidied(const files::Notes& notes) {
  files::Notes tidy;
  std::set<std::string_view> seen;
  for (const std::string& note : notes) {
    if (seen.insert(note).second) tidy.push_back(AsUtf8(note));
  }
  files::Shorten(tidy);
  return tidy;
}

absl::Status NoSamples(const files::Notes& notes) {
  constexpr size_t kMostReasons = 5;
  std::string message = "The files hold no samples.";
  for (size_t index = 0; index < std::min(notes.size(), kMostReasons); ++index) {
    message += " " + notes[index];
  }
  return Refusal("%s", message);
}

// `take` is null unless the jobs are to go to it.
absl::StatusOr<LogSet> Read(std::vector<LogFile> files, const ReadOptions& options,
                            ReadingAccount* account,
                            const std::function<absl::Status(const JobLog&)>& take) {
  if (files.empty()) return Refusal("No file was given.");
  ASSIGN_OR_RETURN(Flags flags, Flags::Parse(options));
  FleetJobs fleet(flags);
  const Intake::Spill spill = [&](std::vector<Piece> pieces) -> absl::Status {
    for (const JobLog& job : fleet.Of(std::move(pieces))) RETURN_IF_ERROR(take(job));
    return absl::OkStatus();
  };
  Intake intake(options, std::move(flags), take == nullptr ? nullptr : spill);
  const absl::Status read = ReadFiles(std::move(files), intake);
  if (account != nullptr) *account = {Tidied(intake.notes()), intake.flags().readings};
  RETURN_IF_ERROR(read);
  RETURN_IF_ERROR(options.check_wanted());
  const bool has_samples = !intake.pieces().empty() || fleet.count() > 0;
  if (has_samples || !intake.flags().offered.empty()) {
    const absl::Status maps = intake.flags().CheckMapsUsed();
    // One message need not have every signal.
    if (!intake.flags().met_messages) RETURN_IF_ERROR(maps);
    if (!maps.ok()) intake.notes().emplace_back(maps.message());
  }
  if (!has_samples) return NoSamples(Tidied(intake.notes()));
  std::vector<JobLog> jobs;
  if (take != nullptr) {
    RETURN_IF_ERROR(spill(std::move(intake.pieces())));
  } else if (intake.flags().for_fleet) {
    jobs = fleet.Of(std::move(intake.pieces()));
  } else {
    ASSIGN_OR_RETURN(jobs, GatherJobs(std::move(intake.pieces()), intake.notes()));
  }
  fleet.AddNotes(intake.notes());
  std::vector<Problem> warnings = ColumnWarnings(intake.flags().readings);
  std::ranges::move(intake.warnings(), std::back_inserter(warnings));
  return LogSet{std::move(jobs), Tidied(intake.notes()), std::move(warnings),
                intake.lost_records()};
}

absl::StatusOr<LogSet> ReadSafely(std::vector<LogFile> files, const ReadOptions& options,
                                  ReadingAccount* account,
                                  const std::function<absl::Status(const JobLog&)>& take) {
  try {
    absl::StatusOr<LogSet> logs = Read(std::move(files), options, account, take);
    if (logs.ok()) return logs;
    return absl::Status(logs.status().code(), AsUtf8(std::string(logs.status().message())));
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("The logs do not fit in memory. Give fewer at a time.");
  }
}

}  // namespace

absl::StatusOr<LogSet> ReadLogs(std::vector<LogFile> files, const ReadOptions& options,
                                ReadingAccount* account) {
  return ReadSafely(std::move(files), options, account, /*take=*/nullptr);
}

absl::StatusOr<LogSet> ReadFleetLogs(std::vector<LogFile> files, ReadOptions options,
                                     const std::function<absl::Status(const JobLog&)>& take) {
  options.keeps_tank_percent = true;
  return ReadSafely(std::move(files), options, /*account=*/nullptr, take);
}

}  // namespace furrow::logs
