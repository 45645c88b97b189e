#include "engine/logs/files/jobs.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <ranges>
#include <string>
#include <utility>

#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"
#include "engine/logs/files/log_limits.h"
#include "engine/logs/files/merge.h"
#include "engine/logs/files/names.h"

namespace furrow::logs {
namespace {

using files::Refusal;

// A piece, with what is asked about it often.
struct Member {
  Piece piece;
  TimeSpan span;  // of its first run
  Signals signals;
  size_t job = 0;  // the index of the member that names its job

  bool named() const { return !piece.facts.job_id.empty(); }
  bool located() const { return signals[IndexOf(Field::kLatitude)]; }
  std::span<const Sample> samples() const { return piece.runs.front().samples; }
};

// A task that was exported twice, perhaps after more work, holds the same time log both times.
bool ShareATimeLog(const Piece& a, const Piece& b) {
  return std::ranges::any_of(a.runs, [&](const Run& one) {
    return std::ranges::any_of(b.runs, [&](const Run& other) {
      return one.samples.front().time_ms == other.samples.front().time_ms;
    });
  });
}

// Absent unless both counted.
TerminalTotals Sum(const TerminalTotals& a, const TerminalTotals& b) {
  return {a.area_ha + b.area_ha, a.working_distance_m + b.working_distance_m, a.fuel_l + b.fuel_l};
}

bool SameValues(const Sample& a, const Sample& b) {
  for (size_t index = 0; index < kSignalCount; ++index) {
    const auto signal = static_cast<Field>(index);
    // A copy that went through a spreadsheet has lost digits.
    if (std::abs(ValueOf(a, signal) - ValueOf(b, signal)) > 1e-6) return false;
  }
  return true;
}

// Whether two files have the same signals, and the same rows where they overlap.
bool AreCopies(const Member& a, const Member& b) {
  if (a.signals != b.signals || a.span.SharedMs(b.span) <= 0) return false;
  const std::span<const Sample> shared = Within(b.span, a.samples());
  size_t matches = 0;
  for (const Sample& sample : shared) {
    const std::span<const Sample> same = Within({sample.time_ms, sample.time_ms}, b.samples());
    if (same.empty()) continue;
    if (!SameValues(sample, same.front())) return false;
    ++matches;
  }
  return 2 * matches > shared.size();
}

bool MostlyOverlap(const Member& a, const Member& b) {
  const int64_t shared_ms = a.span.SharedMs(b.span);
  return shared_ms >= 0 && 2 * shared_ms >= std::min(a.span.length_ms(), b.span.length_ms());
}

// Two machines' logs of one hour share signals; one machine's files share at most these.
bool Clash(const Member& a, const Member& b) {
  Signals shared = a.signals & b.signals;
  if (shared == a.signals && shared == b.signals) return true;
  for (const Field either : {Field::kSpeed, Field::kWorking, Field::kAutonomous, Field::kWidth}) {
    shared.reset(IndexOf(either));
  }
  return shared.any();
}

bool CouldShareMachine(const Member& a, const Member& b) {
  const std::string& one = a.piece.facts.machine_id;
  const std::string& other = b.piece.facts.machine_id;
  return one.empty() || other.empty() || one == other;
}

// The characters that two paths share at their start, and their stems at their end.
size_t Resemblance(std::string_view a, std::string_view b) {
  const auto shared = [](const auto& one, const auto& other) -> size_t {
    return std::ranges::mismatch(one, other).in1 - one.begin();
  };
  return shared(a, b) + shared(StemOf(a) | std::views::reverse, StemOf(b) | std::views::reverse);
}

class Gathering {
 public:
  Gathering(std::vector<Piece> pieces, files::Notes& notes) : notes_(notes) {
    for (Piece& piece : pieces) {
      const TimeSpan span = SpanOf(piece.runs.front());
      // They serve only to compare one piece with another.
      const Signals signals = pieces.size() > 1 ? SignalsOf(piece.runs.front().samples) : Signals();
      members_.push_back({std::move(piece), span, signals, members_.size()});
    }
  }

  absl::StatusOr<std::vector<JobLog>> Gather() {
    // A file joins one that has an id or a track, and never the other way round.
    std::vector<size_t> order(members_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [this](size_t index) {
      return std::pair(!members_[index].named(), !members_[index].located());
    });
    for (const size_t index : order) {
      Member& member = members_[index];
      RETURN_IF_ERROR(member.named() ? PlaceById(member) : PlaceByTime(member));
      placed_.push_back(&member);
    }
    NameAfterFiles();
    return Merged();
  }

 private:
  absl::Status PlaceById(Member& member) const {
    const Piece& piece = member.piece;
    for (const Member* other : placed_) {
      const Piece& earlier = other->piece;
      if (piece.facts.job_id != earlier.facts.job_id || piece.is_task != earlier.is_task) continue;
      const bool one_machine = piece.facts.machine_id == earlier.facts.machine_id;
      if (piece.is_task ? one_machine && ShareATimeLog(piece, earlier)
                        : one_machine || (CouldShareMachine(member, *other) &&
                                          MostlyOverlap(member, *other))) {
        member.job = other->job;
        break;
      }
    }
    return absl::OkStatus();
  }

  absl::Status PlaceByTime(Member& member) {
    std::vector<const Member*> beside;
    for (const Member* other : placed_) {
      if (other->piece.is_task || !CouldShareMachine(member, *other)) continue;
      if (AreCopies(member, *other)) return Join(member, *other, "repeats rows of");
      if (MostlyOverlap(member, *other)) beside.push_back(other);
    }
    ASSIGN_OR_RETURN(const Member* companion, Companion(member, beside));
    if (companion == nullptr) return absl::OkStatus();
    return Join(member, *companion, "holds other signals for the time of");
  }

  // The file, of those that overlap it, whose job lacks its signals. Null if there is none.
  absl::StatusOr<const Member*> Companion(const Member& member,
                                          std::vector<const Member*> beside) const {
    std::vector<bool> clashes(members_.size());
    for (const Member* other : beside) {
      if (Clash(member, *other)) clashes[other->job] = true;
    }
    std::erase_if(beside, [&](const Member* other) { return clashes[other->job]; });
    if (beside.empty()) return nullptr;
    const auto fit = [&](const Member* other) {
      return std::pair(Resemblance(member.piece.path, other->piece.path),
                       member.span.SharedMs(other->span));
    };
    const Member* best = std::ranges::max(beside, {}, fit);
    for (const Member* other : beside) {
      if (other->job == best->job || fit(other).first < fit(best).first) continue;
      return Refusal(
          "%s could go with %s or with %s, as it has no job_id. Give each job's files a folder of "
          "their own, or join them all with --set job_id=ID.",
          Shown(member.piece.path), Described(*best), Described(*other));
    }
    return best;
  }

  static std::string Described(const Member& member) {
    const std::string file = Shown(member.piece.path);
    return member.named() ? Format("job %s of %s", Quoted(member.piece.facts.job_id), file) : file;
  }

  absl::Status Join(Member& member, const Member& other, std::string_view reason) {
    member.job = other.job;
    notes_.push_back(Format("%s %s %s, so they are read as one job.", Shown(member.piece.path),
                            reason, Shown(other.piece.path)));
    return absl::OkStatus();
  }

  // By the stem alone, or a job would be stored under another id when given with other files. Only
  // machines that work at once need their folders to be told apart.
  void NameAfterFiles() {
    std::map<std::string_view, std::vector<Member*>> by_stem;
    for (size_t index = 0; index < members_.size(); ++index) {
      Member& member = members_[index];
      if (member.job == index && !member.named())
        by_stem[StemOf(member.piece.path)].push_back(&member);
    }
    for (const auto& [stem, namesakes] : by_stem) {
      for (Member* member : namesakes) {
        const auto at_once = [&](const Member* other) {
          return other != member && CouldShareMachine(*member, *other) &&
                 MostlyOverlap(*member, *other);
        };
        const std::string_view folder = FolderOf(member->piece.path);
        const std::string_view parent = BaseOf(folder.substr(0, folder.size() - 1));
        const bool bare = parent.empty() || std::ranges::none_of(namesakes, at_once);
        const auto beside = [&](const Member* other) {
          return at_once(other) && FolderOf(other->piece.path) == folder;
        };
        std::string id = AsId(bare ? stem : Format("%s/%s", parent, stem));
        // Only their endings tell these apart.
        if (std::ranges::any_of(namesakes, beside)) id = AsId(BaseOf(member->piece.path));
        member->piece.facts.job_id = id.empty() ? "log" : id;
      }
    }
  }

  absl::StatusOr<std::vector<JobLog>> Merged() {
    std::map<size_t, Piece> jobs;
    for (Member& member : members_) {
      Piece& job = jobs.try_emplace(member.job, Piece{.facts = members_[member.job].piece.facts})
                       .first->second;
      const TerminalTotals before = job.facts.terminal;
      const bool more_work = !job.runs.empty() && !ShareATimeLog(job, member.piece);
      FillFacts(member.piece.facts, job.facts);
      if (more_work) job.facts.terminal = Sum(before, member.piece.facts.terminal);
      std::ranges::move(member.piece.runs, std::back_inserter(job.runs));
      if (job.runs.size() > kMaxRunsInJob) {
        return Refusal("Job %s passes the limit of %d files or time logs.",
                       Quoted(job.facts.job_id), kMaxRunsInJob);
      }
    }
    std::vector<JobLog> logs;
    logs.reserve(jobs.size());
    for (auto& [index, job] : jobs) logs.push_back(MergeRuns(job.facts, std::move(job.runs)));
    return logs;
  }

  files::Notes& notes_;
  std::vector<Member> members_;
  std::vector<const Member*> placed_;
};

}  // namespace

absl::StatusOr<std::vector<JobLog>> GatherJobs(std::vector<Piece> pieces, files::Notes& notes) {
  return Gathering(std::move(pieces), notes).Gather();
}

}  // namespace furrow::logs
