#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "engine/model/training.h"

namespace furrow {

// A small vocabulary for putting rows to a model.

using Cell = std::variant<double, std::string>;

// One line of a flat table, as in {{"implement", "disk_bedder"}, {"row_count", 6.0}}.
using Line = std::map<std::string, Cell>;

// The line with `changes` on top. kAbsent and "" take a value away.
Line With(Line line, const Line& changes);

Table TableOfLines(const std::vector<Line>& lines);

// The answer to one row, or one site.
class Reply {
 public:
  explicit Reply(Results results) : results_(std::move(results)) {}

  // Each is absent or empty if the reply does not have it.
  Estimate operator[](std::string_view name) const;
  std::string Text(std::string_view name) const;
  std::string Assumed(std::string_view name) const;
  std::vector<Estimate> Days(std::string_view name) const;
  std::string error() const;

  // Each as "code:field".
  std::vector<std::string> warnings() const;

  const Results& results() const { return results_; }

 private:
  Results results_;
};

Reply Ask(const Model& model, const Line& line);
Reply AskSite(const Model& model, const std::vector<Line>& days);

// Whether every estimate is finite, in order (low <= value <= high) and within its valid range.
bool IsSound(const Model& model, const Results& results);

const Model& Builtin(std::string_view name);

// Trains as the service would, from the task's own built-in unless `builtin_file` names another.
absl::StatusOr<Trained> TrainTable(const TrainingSpec& spec, Table table,
                                   const Serving* serving = nullptr,
                                   std::string_view builtin_file = {});

// A model's file.
absl::StatusOr<std::string> TrainOn(const TrainingSpec& spec, const std::vector<Line>& lines);

// Throws if training fails.
std::shared_ptr<const Model> ModelOf(const TrainingSpec& spec, const std::vector<Line>& lines);

// The first with that rival, and if given that condition. Throws if there is none.
const artifact::Comparison& ComparisonWith(const Model& model, std::string_view rival,
                                           std::string_view condition = "");

// Simulated jobs of a machine that burns `l_per_h`, give or take 2%.
std::vector<Line> SteadyJobs(double l_per_h);

// Simulated rows of y = 3 a - 2 b + 5 where soil is "clay", with a little noise.
std::vector<Line> PlaneRows(size_t count);

}  // namespace furrow
