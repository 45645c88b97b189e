#include "engine/data/files/join.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "engine/data/files/size_limits.h"
#include "engine/data/files/words.h"
#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"

namespace furrow::files {
namespace {

constexpr size_t kNoRow = SIZE_MAX;

// Makes one row of the stacked rows that share a site and a time.
class Merger {
 public:
  // `advice` ends the message about a conflict.
  Merger(const Part& stacked, std::string_view advice, const Context& context)
      : stacked_(stacked), advice_(advice), context_(context), targets_(stacked.table.size()) {
    const std::vector<uint32_t> sites = SiteNumbers(stacked.table);
    const auto key = [&](size_t row) { return std::pair(sites[row], stacked.times[row]); };
    for (const size_t row : BySiteAndTime(sites, stacked.times)) {
      if (firsts_.empty() || key(firsts_.back()) != key(row)) firsts_.push_back(row);
      targets_[row] = firsts_.size() - 1;
    }
  }

  // Marks a column's cells in some stacked rows as good only where no other row has a value.
  void AddStandIn(const std::string& name, size_t begin, size_t end) {
    std::vector<bool>& rows = stand_ins_[name];
    rows.resize(targets_.size());
    std::fill(rows.begin() + begin, rows.begin() + end, true);
  }

  absl::StatusOr<Part> Merge() {
    Part merged{.table = Table(firsts_.size())};
    for (const size_t row : firsts_) {
      merged.origins.push_back(stacked_.origins[row]);
      merged.times.push_back(stacked_.times[row]);
    }
    for (const Column& column : stacked_.table.columns()) {
      ASSIGN_OR_RETURN(Cells cells, VisitCells(column, [&](const auto& typed) {
                         return MergeCells(column, typed);
                       }));
      merged.table.Put({column.name, std::move(cells)});
    }
    return merged;
  }

 private:
  template <typename T>
  absl::StatusOr<Cells> MergeCells(const Column& column, const std::vector<T>& cells) {
    // Record numbers and quality flags differ between files, so only quantities must agree.
    const bool declared = FindQuantity(context_.vocabulary, column.name) != nullptr;
    const std::vector<bool>& stand_in = stand_ins_[column.name];
    const auto yields = [&](size_t row) { return !stand_in.empty() && stand_in[row]; };
    bool noted = false;
    std::vector<size_t> sources(firsts_.size(), kNoRow);
    for (size_t row = 0; row < cells.size(); ++row) {
      if (!IsPresent(cells[row])) continue;
      size_t& source = sources[targets_[row]];
      if (source == kNoRow || yields(source)) {
        source = row;
      } else if (!noted && !yields(row) && !Agree(cells[source], cells[row])) {
        if (declared) return context_.Conflict(stacked_, column, source, row, advice_);
        context_.notes.push_back(Format(
            "%s differs between %s and %s; the first was kept.", Quoted(column.name),
            context_.PlaceOf(stacked_.origins[source]), context_.PlaceOf(stacked_.origins[row])));
        noted = true;
      }
    }
    std::vector<T> merged;
    merged.reserve(sources.size());
    for (const size_t row : sources) merged.push_back(row == kNoRow ? AbsentCell<T>() : cells[row]);
    return merged;
  }

  const Part& stacked_;
  std::string_view advice_;
  const Context& context_;
  std::vector<size_t> targets_;  // for each stacked row, its merged row
  std::vector<size_t> firsts_;   // for each merged row, its first stacked row
  std::unordered_map<std::string, std::vector<bool>> stand_ins_;
};

// For each row of the series, the row of its site.
std::vector<size_t> SiteRows(const Part& sites, const Part& series, const Context& context) {
  const auto site_ids = sites.table.Get<std::string>(quantity::kId.name);
  std::unordered_map<std::string_view, size_t> row_of;
  for (size_t row = 0; row < site_ids.size(); ++row) row_of.emplace(site_ids[row], row);

  std::vector<size_t> rows(series.table.size(), 0);
  const auto ids = series.table.Get<std::string>(quantity::kId.name);
  bool noted = false;
  for (size_t row = 0; row < ids.size(); ++row) {
    const auto found = row_of.find(ids[row]);
    rows[row] = found == row_of.end() ? kNoRow : found->second;
    if (rows[row] == kNoRow && !std::exchange(noted, true)) {
      context.notes.push_back(Format("%s has no line for some ids, such as %s.",
                                     context.files[sites.origins.front().file].name,
                                     Quoted(ids[row])));
    }
  }
  return rows;
}

size_t TextToCopy(const Table& sites, std::span<const size_t> site_rows) {
  size_t bytes = 0;
  for (const Column& column : sites.columns()) {
    const auto* texts = std::get_if<std::vector<std::string>>(&column.cells);
    if (texts == nullptr) continue;
    for (const size_t row : site_rows) bytes += row == kNoRow ? 0 : (*texts)[row].size();
  }
  return bytes;
}

// Returns whether a different value was replaced.
template <typename T>
bool Spread(const std::vector<T>& from, std::span<const size_t> site_rows, std::span<T> to) {
  bool replaced = false;
  for (size_t row = 0; row < to.size(); ++row) {
    if (site_rows[row] == kNoRow || !IsPresent(from[site_rows[row]])) continue;
    replaced = replaced || (IsPresent(to[row]) && !Agree(to[row], from[site_rows[row]]));
    to[row] = from[site_rows[row]];
  }
  return replaced;
}

}  // namespace

absl::StatusOr<Part> JoinDays(std::vector<Part> parts, const Context& context) {
  std::vector<std::pair<size_t, std::vector<std::string>>> sizes_and_stand_ins;
  sizes_and_stand_ins.reserve(parts.size());
  for (const Part& part : parts)
    sizes_and_stand_ins.emplace_back(part.table.size(), part.stand_ins);
  ASSIGN_OR_RETURN(const Part stacked, Stack(std::move(parts)));
  Merger merger(stacked, "for the same day. If they are two sites, give each an id.", context);
  size_t begin = 0;
  for (const auto& [size, names] : sizes_and_stand_ins) {
    for (const std::string& name : names) merger.AddStandIn(name, begin, begin + size);
    begin += size;
  }
  return merger.Merge();
}

absl::Status JoinSites(std::vector<Part> sites, Part& series, const Context& context) {
  ASSIGN_OR_RETURN(Part stacked, Stack(std::move(sites)));
  stacked.times.resize(stacked.table.size());
  ASSIGN_OR_RETURN(const Part merged,
                   Merger(stacked,
                          "for the same site. If these lines are days, name their dates with "
                          "--map 'THEIR HEADER=date'.",
                          context)
                       .Merge());
  RETURN_IF_ERROR(CheckTableSize(series.table.size(),
                                 series.table.columns().size() + merged.table.columns().size()));
  const std::vector<size_t> site_rows = SiteRows(merged, series, context);
  RETURN_IF_ERROR(CheckCopiedText(TextToCopy(merged.table, site_rows)));
  for (const Column& column : merged.table.columns()) {
    const bool replaced = VisitCells(column, [&]<typename T>(const std::vector<T>& cells) {
      return Spread(cells, site_rows, series.table.Edit<T>(column.name));
    });
    if (replaced) {
      context.notes.push_back(
          Format("%s from the table of sites replaced the days' own values.", Quoted(column.name)));
    }
  }
  return absl::OkStatus();
}

}  // namespace furrow::files
