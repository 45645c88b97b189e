#include "server/service/inference/outputs.h"

#include <functional>
#include <map>
#include <set>

#include "engine/data/check.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "server/service/inference/tensors.h"
#include "server/service/messages/limits.h"

namespace furrow {
namespace {

void AddWord(std::string_view word, std::string& text, char separator = ' ') {
  if (!text.empty()) text += separator;
  text += word;
}

constexpr size_t kNoResult = SIZE_MAX;

// For each row, the place of its results.
std::vector<size_t> RowSources(const Results& results) {
  std::vector<size_t> sources(results.reports.size());
  for (size_t row = 0; row < sources.size(); ++row)
    sources[row] = results.reports[row].error ? kNoResult : row;
  return sources;
}

// The same for each line of a series. A site's results are its last days, one for one.
std::vector<size_t> DaySources(const InputRows& inputs, const Results& results) {
  std::vector<size_t> sources(inputs.rows.days.size(), kNoResult);
  const std::vector<size_t>& starts = results.values.day_starts;
  for (size_t site = 0; site < inputs.lines_of_sites.size(); ++site) {
    if (results.reports[site].error || site + 1 >= starts.size()) continue;
    auto line = inputs.lines_of_sites[site].rbegin();
    for (size_t day = starts[site + 1]; day > starts[site]; --day) sources[*line++] = day - 1;
  }
  return sources;
}

// Null if there is no column, or it has other cells.
template <typename T>
const std::vector<T>* CellsIn(const Column* column) {
  return column == nullptr ? nullptr : std::get_if<std::vector<T>>(&column->cells);
}

std::vector<double> ResultNumbers(const Column* result, Holds holds,
                                  std::span<const size_t> sources) {
  std::vector<double> numbers(sources.size(), kAbsent);
  const auto gather = [&](const auto& cells, const auto& number_of) {
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i] != kNoResult && IsPresent(cells[sources[i]]))
        numbers[i] = std::invoke(number_of, cells[sources[i]]);
    }
  };
  if (const auto* estimates = CellsIn<Estimate>(result)) {
    const auto bound = holds == Holds::kLow ? &Estimate::low : &Estimate::high;
    gather(*estimates, holds == Holds::kValue ? &Estimate::value : bound);
  } else if (const auto* plain = CellsIn<double>(result)) {
    gather(*plain, std::identity());
  }
  return numbers;
}

class OutputWriter {
 public:
  // With `shorten`, only the first problem of each code and field has its message.
  OutputWriter(const InputRows& inputs, const Results& results, bool shorten)
      : ids_(inputs.rows.fields.Get<std::string>(quantity::kId.name)),
        results_(results),
        row_sources_(RowSources(results)),
        day_sources_(DaySources(inputs, results)),
        shorten_(shorten) {}

  // Returns about the bytes that it added.
  size_t Write(const OutputColumn& output, bool raw, inference::ModelInferResponse* response) {
    const std::vector<size_t>& sources = output.table == &Rows::days ? day_sources_ : row_sources_;
    OutputTensor tensor(output.name, output.texts, sources.size(), raw, response);
    if (output.table == nullptr) {
      for (size_t row = 0; row < sources.size(); ++row) tensor.Add(ReportText(output.holds, row));
      return tensor.Bytes();
    }
    const Column* result = (results_.values.*output.table).Find(output.result);
    if (output.texts) {
      for (const size_t source : sources) tensor.Add(ResultText(result, source));
    } else {
      tensor.Add(ResultNumbers(result, output.holds, sources));
    }
    return tensor.Bytes();
  }

 private:
  // These two are valid until the next call of either.

  std::string_view ResultText(const Column* result, size_t source) {
    if (result == nullptr || source == kNoResult) return "";
    if (const auto* texts = CellsIn<std::string>(result)) return (*texts)[source];
    if (const auto* estimates = CellsIn<Estimate>(result))
      return IsPresent((*estimates)[source]) ? BasisName((*estimates)[source].basis) : "";
    text_ = result->TextAt(source);
    if (const auto* flags = CellsIn<Flags>(result)) {
      for (const Flag& flag : (*flags)[source]) {
        AddWord(flag.name, text_);
        text_ += flag.measured ? "(measured)" : "(estimated)";
      }
    }
    return text_;
  }

  std::string_view ReportText(Holds holds, size_t row) {
    if (holds == Holds::kId)
      return ids_.empty() || ids_[row].size() > kMaxTextBytes ? std::string_view() : ids_[row];
    const RowReport& report = results_.reports[row];
    text_.clear();
    if (report.error) {
      if (holds == Holds::kError) text_ = Told(*report.error);
    } else if (holds == Holds::kWarnings) {
      for (const Problem& warning : report.warnings) AddWord(Told(warning), text_, '\n');
    } else if (holds == Holds::kAssumed) {
      for (const Column& column : results_.assumed.columns()) {
        if (!column.Has(row)) continue;
        AddWord(column.name, text_);
        AddWord(column.TextAt(row), text_, '=');
      }
    }
    return text_;
  }

  std::string Told(const Problem& problem) {
    const bool whole = !shorten_ || told_.emplace(problem.code, problem.field).second;
    return problem.code + ": " + (whole ? problem.Message() : problem.field);
  }

  std::span<const std::string> ids_;
  const Results& results_;
  std::vector<size_t> row_sources_;
  std::vector<size_t> day_sources_;
  bool shorten_;
  std::string text_;
  std::set<std::pair<std::string, std::string>> told_;
};

// So that a caller who names only some outputs still hears of them.
void SumUpProblems(const Results& results, inference::ModelInferResponse* response) {
  auto& parameters = *response->mutable_parameters();
  int64_t warnings = 0;
  int64_t errors = 0;
  for (const RowReport& report : results.reports) {
    if (report.error) {
      ++errors;
    } else if (!report.warnings.empty()) {
      if (warnings == 0) {
        parameters["first_warning"].set_string_param(Format(
            "rows[%d].%s", &report - results.reports.data(), report.warnings.front().Message()));
      }
      warnings += std::ssize(report.warnings);
    }
  }
  if (errors > 0) parameters["error_count"].set_int64_param(errors);
  if (warnings > 0) parameters["warning_count"].set_int64_param(warnings);
}

}  // namespace

absl::StatusOr<std::vector<OutputColumn>> WantedOutputs(
    const Model& model, const inference::ModelInferRequest& request) {
  std::vector<OutputColumn> all = OutputsOf(model);
  if (request.outputs().empty()) return all;
  std::map<std::string_view, const OutputColumn*> unused;
  std::vector<std::string_view> names;
  for (const OutputColumn& output : all) unused[names.emplace_back(output.name)] = &output;
  std::vector<OutputColumn> wanted;
  for (const auto& asked : request.outputs()) {
    const auto found = unused.find(asked.name());
    if (found == unused.end()) return NoSuchTensor("output", asked.name(), names);
    if (found->second == nullptr) {
      return absl::InvalidArgumentError(Format("output %s is named twice", Quoted(asked.name())));
    }
    wanted.push_back(*std::exchange(found->second, nullptr));
  }
  return wanted;
}

absl::Status WriteOutputs(std::span<const OutputColumn> outputs, const InputRows& inputs,
                          const Results& results, bool raw,
                          inference::ModelInferResponse* response) {
  SumUpProblems(results, response);
  for (const bool shorten : {false, true}) {
    response->clear_outputs();
    response->clear_raw_output_contents();
    OutputWriter writer(inputs, results, shorten);
    size_t bytes = 0;
    for (const OutputColumn& output : outputs) {
      if (bytes <= kMaxReplyBytes) bytes += writer.Write(output, raw, response);
    }
    if (response->ByteSizeLong() <= kMaxReplyBytes) return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      Format("the reply would pass %d MiB; name only the outputs that you need, or send fewer rows",
             kMaxReplyBytes >> 20));
}

}  // namespace furrow
