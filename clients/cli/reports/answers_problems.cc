#include "absl/container/flat_hash_set.h"
#include "clients/cli/io/output.h"
#include "clients/cli/reports/answers.h"
#include "engine/data/text.h"

namespace furrow {
namespace {

constexpr size_t kMostErrorsTold = 10;
constexpr size_t kMostValuesTold = 3;

// Stops once there are more than are told.
template <typename T, typename TextOf>
void ListValues(std::span<const T> cells, const TextOf& text_of, std::set<std::string>& texts) {
  absl::flat_hash_set<T> seen;
  for (size_t row = 0; row < cells.size() && texts.size() <= kMostValuesTold; ++row) {
    if (!IsPresent(cells[row]) || (row > 0 && cells[row] == cells[row - 1])) continue;
    if (seen.insert(cells[row]).second) texts.insert(text_of(cells[row]));
  }
}

}  // namespace

void ProblemTally::Add(const Answers& answers, const RowPlaces& places) {
  const std::vector<RowReport>& reports = answers.results.reports;
  rows_ += reports.size();
  for (size_t row = 0; row < reports.size(); ++row) {
    if (reports[row].error && ++errors_ <= kMostErrorsTold)
      first_errors_.push_back(places.Describe(row, *reports[row].error, units_));
    for (const Problem& warning : reports[row].warnings) {
      auto entry = warnings_.find(Names(warning.code, warning.field));
      if (entry == warnings_.end())
        entry = warnings_.try_emplace({warning.code, warning.field}).first;
      Kind& kind = entry->second;
      // A later file may add a column to those that are named.
      if (kind.rows++ == 0 || (row == 0 && warning.code == code::kUnusedColumn))
        kind.first = places.Describe(row, warning, units_);
    }
  }
  AddAssumed(answers.results.assumed);
}

void ProblemTally::AddAssumed(const Table& assumed) {
  const auto rounded = [](double number) { return ExactNumber(Significant(number, 6)); };
  for (const Column& column : assumed.columns()) {
    auto entry =
        std::ranges::find(assumed_, column.name, [](const auto& one) { return one.first; });
    if (entry == assumed_.end()) entry = assumed_.insert(entry, {column.name, {}});
    ListValues(assumed.Get<double>(column.name), rounded, entry->second);
    ListValues(assumed.Get<std::string>(column.name), std::identity(), entry->second);
  }
}

absl::Status ProblemTally::FirstError() const {
  if (errors_ == 0) return absl::OkStatus();
  // A column that was left is often the cause.
  for (const auto& [key, kind] : warnings_) {
    if (key.first == code::kUnusedColumn) furrow::Tell("warning", kind.first);
  }
  return absl::InvalidArgumentError(
      first_errors_.front() +
      (errors_ < rows_
           ? Format(" (%d of %d rows failed; --allow-partial answers the others)", errors_, rows_)
           : ""));
}

void ProblemTally::WriteUnusedColumns(std::ostream& out) {
  std::erase_if(warnings_, [&](const auto& entry) {
    if (entry.first.first != code::kUnusedColumn) return false;
    out << "warning: " << Printable(entry.second.first) << '\n';
    return true;
  });
}

void ProblemTally::Tell() const {
  for (const std::string& error : first_errors_) furrow::Tell("no answer", error);
  if (errors_ > kMostErrorsTold)
    furrow::Tell("no answer", Format("%d more rows", errors_ - kMostErrorsTold));
  for (const auto& [key, kind] : warnings_) {
    const bool repeats = kind.rows > 1 && key.first != code::kUnusedColumn;
    furrow::Tell("warning",
                 kind.first + (repeats ? Format(" (%d more like it)", kind.rows - 1) : ""));
  }
  std::vector<std::string> defaults;
  for (const auto& [name, values] : assumed_) {
    std::string text;
    for (const std::string& value : values) text += (text.empty() ? "" : " or ") + value;
    defaults.push_back(
        Format("%s=%s%s", name, text, values.size() > kMostValuesTold ? "/..." : ""));
  }
  if (!defaults.empty()) furrow::Tell("assumed where not given", Listed(defaults));
}

}  // namespace furrow
