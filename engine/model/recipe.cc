#include "engine/model/recipe.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "engine/data/check.h"
#include "engine/data/headers.h"
#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "engine/model/column_roles.h"
#include "engine/tasks/fuel/fuel.h"

namespace furrow {
namespace {

bool HasValues(const Column& column, size_t rows) {
  for (size_t row = 0; row < rows; ++row) {
    if (column.Has(row)) return true;
  }
  return rows == 0;
}

absl::Status NoSuchColumn(const Table& table, std::string_view role, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Column& column : table.columns()) names.push_back(column.name);
  const std::string_view nearest = Nearest(name, names);
  return absl::InvalidArgumentError(
      Format("%s %s is not in the table%s", role, Quoted(name),
             nearest.empty() ? "" : "; the nearest is " + Quoted(nearest)));
}

// The columns that training may read, without their rows.
Table UsableColumns(const TrainingSpec& spec, const Table& table) {
  Table columns;
  for (const Column& column : table.columns()) {
    if (std::ranges::count(spec.ignore, column.name) == 0 && HasValues(column, table.size())) {
      columns.Put(column.Select({}));
    }
  }
  return columns;
}

// The first feature set that suits the table. From scratch, one that never adapts goes first.
absl::StatusOr<const Task*> ChooseTask(const TrainingSpec& spec, const Table& columns) {
  ASSIGN_OR_RETURN(const Task* named, FindTask(spec.task, spec.feature_set));
  if (!spec.feature_set.empty()) {
    if (spec.direct && named->approach != Approach::kDirect) {
      return absl::InvalidArgumentError(Format("%s is no direct model", named->feature_set));
    }
    if (!spec.from_scratch || named->start != Start::kBuiltin) return named;
    return absl::InvalidArgumentError(Format(
        "%s starts from the built-in, so it cannot be trained from scratch", named->feature_set));
  }
  std::vector<const Task*> tasks = FeatureSetsOf(spec.task);
  if (spec.direct) return *std::ranges::find(tasks, Approach::kDirect, &Task::approach);
  std::erase_if(tasks, [&](const Task* task) {
    return (spec.from_scratch && task->start == Start::kBuiltin) ||
           !task->Suits(columns, spec.targets);
  });
  // A direct model is the last resort, though it does start from scratch.
  const auto plain = [&](const Task* task) {
    return task->start == Start::kScratch && task->approach != Approach::kDirect;
  };
  if (tasks.empty()) return named;
  const auto preferred = std::ranges::find_if(tasks, plain);
  return spec.from_scratch && preferred != tasks.end() ? *preferred : tasks.front();
}

absl::Status CheckNumeric(const Table& table, std::string_view role, std::string_view name) {
  const Column& column = *table.Find(name);
  const auto* texts = std::get_if<std::vector<std::string>>(&column.cells);
  if (texts == nullptr || !HasValues(column, table.size())) return absl::OkStatus();
  const auto word = std::ranges::find_if(*texts, IsWord);
  const std::string example = word == texts->end() ? ""
                                                   : Format(", such as %s in row %d", Quoted(*word),
                                                            word - texts->begin() + 1);
  return absl::InvalidArgumentError(
      Format("%s %s holds text%s; expected numbers", role, Quoted(name), example));
}

absl::Status CheckNamedColumns(const TrainingSpec& spec, const Table& table) {
  for (const std::string& name : spec.ignore) {
    if (table.Find(name) == nullptr) return NoSuchColumn(table, "the ignored column", name);
  }
  for (const KeepRange& range : spec.keep) {
    if (table.Find(range.column) == nullptr)
      return NoSuchColumn(table, "the numeric column to keep by", range.column);
    RETURN_IF_ERROR(CheckNumeric(table, "the column to keep by", range.column));
    if (!(range.min <= range.max)) {
      return absl::InvalidArgumentError(Format("the range to keep of %s, %g to %g, is empty",
                                               Quoted(range.column), range.min, range.max));
    }
  }
  const std::string split = spec.SplitColumn();
  if (split != spec.group && split != spec.time && split != spec.folds) {
    return absl::InvalidArgumentError("choose one of group, time and folds");
  }
  if (!split.empty() && table.Find(split) == nullptr)
    return NoSuchColumn(table, "the column to split by", split);
  return absl::OkStatus();
}

absl::Status CheckTarget(const Task& task, const TrainingSpec& spec, const Table& table,
                         const std::string& name) {
  if (task.other_columns != OtherColumns::kInputsOrTargets &&
      FindQuantity(task.targets, name) == nullptr) {
    std::vector<std::string_view> possible;
    for (const Quantity* target : task.targets) possible.push_back(target->name);
    return UnknownChoice("the target", name, possible);
  }
  if (FindQuantity(task.unread_inputs, name) != nullptr)
    return absl::InvalidArgumentError(Format("%s cannot learn %s", task.feature_set, name));
  if (table.Find(name) == nullptr) return NoSuchColumn(table, "the target", name);
  if (name == spec.SplitColumn()) {
    return absl::InvalidArgumentError(
        Format("the target %s cannot also split the rows", Quoted(name)));
  }
  if (std::ranges::count(spec.ignore, name) > 0) {
    return absl::InvalidArgumentError(Format("the target %s cannot also be ignored", Quoted(name)));
  }
  return CheckNumeric(table, "the target", name);
}

absl::Status SettleTargets(const Task& task, const Table& table, const Table& columns,
                           TrainingSpec& spec) {
  std::vector<std::string> targets;
  std::vector<std::string_view> possible;
  for (const std::string& name : spec.targets) {
    if (std::ranges::count(targets, name) == 0) targets.push_back(name);
  }
  for (const Quantity* target : task.targets) {
    possible.push_back(target->name);
    if (spec.targets.empty() && columns.Find(target->name) != nullptr &&
        task.LearnsUnasked(*target, columns)) {
      targets.emplace_back(target->name);
    }
  }
  for (const std::string& name : targets) RETURN_IF_ERROR(CheckTarget(task, spec, table, name));
  spec.targets = std::move(targets);
  if (!spec.targets.empty()) return absl::OkStatus();
  if (possible.empty())
    return absl::InvalidArgumentError("name the column to predict, with --target");
  return absl::InvalidArgumentError(Format(
      "the table has nothing to learn; it needs %s%s", Listed(possible),
      task.other_columns == OtherColumns::kInputsOrTargets ? ", or a column named by --target"
                                                           : ""));
}

absl::Status CheckDeclaredColumns(const Task& task, const Table& table, const Table& columns) {
  for (const Quantity* needed : task.needed_columns) {
    if (columns.Find(needed->name) != nullptr) continue;
    return absl::InvalidArgumentError(
        Format("the table has no values of %s, which %s needs", needed->name, task.name));
  }
  const std::vector<const Quantity*> fields = task.TrainingFields();
  for (const Quantity* quantity : Schema{fields, task.inputs.days}.All()) {
    const bool read = columns.Find(quantity->name) != nullptr &&
                      FindQuantity(task.unread_inputs, quantity->name) == nullptr;
    if (read && quantity->numeric())
      RETURN_IF_ERROR(CheckNumeric(table, "the column", quantity->name));
  }
  return absl::OkStatus();
}

// The readers gave a column such as "pH" its quantity's name, and the spec may use either.
void UseQuantityNames(const Task& task, const Table& table, TrainingSpec& spec) {
  const std::vector<const Quantity*> fields = task.TrainingFields();
  const std::vector<const Quantity*> vocabulary = Schema{fields, task.inputs.days}.All();
  const auto respell = [&](std::string& name) {
    if (name.empty() || table.Find(name) != nullptr) return;
    for (const Meaning& meaning : MeaningsInTable(name, vocabulary)) {
      if (table.Find(meaning.quantity->name) == nullptr) continue;
      name = meaning.quantity->name;
      return;
    }
  };
  std::ranges::for_each(spec.targets, respell);
  std::ranges::for_each(spec.ignore, respell);
  for (std::string* split : {&spec.group, &spec.time, &spec.folds}) respell(*split);
}

// A column called `fold` gives the folds unless the spec says otherwise.
void UseFoldColumn(const Table& table, TrainingSpec& spec) {
  for (const Column& column : table.columns()) {
    const std::string& name = column.name;
    const std::string split = spec.SplitColumn();
    if (!absl::EqualsIgnoreCase(name, "fold") || !split.empty() ||
        std::ranges::count(spec.targets, name) + std::ranges::count(spec.ignore, name) > 0) {
      continue;
    }
    spec.folds = name;
  }
}

absl::Status CheckStartIsUsed(const Task& task, const TrainingSpec& spec) {
  if (spec.start_from.empty()) return absl::OkStatus();
  if (task.start == Start::kScratch) {
    return absl::InvalidArgumentError(Format(
        "start_from is of no use here: this training is %s, which learns from its rows alone",
        task.feature_set));
  }
  if (!spec.from_scratch) return absl::OkStatus();
  return absl::InvalidArgumentError("choose one of start_from and from_scratch");
}

// A task's option for one trainer, say, is no fault of a user who chooses another.
void AddOptionsThatApply(const Options& usual, LearnerChoice& choice) {
  for (const auto& option : usual) {
    LearnerChoice more = choice;
    more.options.insert(option);
    if (MakeLearner(more).ok()) choice = std::move(more);
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Learner>> SettleLearner(const Task& task, LearnerChoice& choice) {
  const auto [usual, candidates] = task.DefaultLearners();
  if (choice.name == "auto" && candidates != nullptr)
    return MakeAutoLearner(candidates, choice.options);
  if (usual) {
    if (choice.name == "auto") choice.name = usual->name;
    if (choice.name == usual->name) AddOptionsThatApply(usual->options, choice);
  }
  if (choice.name != "none") {
    if (usual && usual->name == "none") {
      return absl::InvalidArgumentError(
          Format("%s has nothing to fit; its learner is none", task.feature_set));
    }
    return MakeLearner(choice);
  }
  if (task.approach != Approach::kEquations) {
    return absl::InvalidArgumentError(
        Format("%s cannot answer with nothing fitted; choose a learner", task.feature_set));
  }
  RETURN_IF_ERROR(OptionReader(choice.name, choice.options).Finish());
  return nullptr;
}

absl::StatusOr<Recipe> MakeRecipe(TrainingSpec spec, const Table& table) {
  Recipe recipe;
  ASSIGN_OR_RETURN(const Task* newest, FindTask(spec.task));
  UseQuantityNames(*newest, table, spec);
  const Table columns = UsableColumns(spec, table);
  if (newest->row_kind == RowKind::kFieldJob)
    RETURN_IF_ERROR(ChooseJobTarget(table, spec.ignore, spec.targets));
  ASSIGN_OR_RETURN(recipe.task, ChooseTask(spec, columns));
  RETURN_IF_ERROR(CheckStartIsUsed(*recipe.task, spec));
  UseFoldColumn(columns, spec);
  RETURN_IF_ERROR(CheckNamedColumns(spec, table));
  RETURN_IF_ERROR(SettleTargets(*recipe.task, table, columns, spec));
  RETURN_IF_ERROR(CheckDeclaredColumns(*recipe.task, table, columns));
  ASSIGN_OR_RETURN(recipe.learner, SettleLearner(*recipe.task, spec.learner));
  recipe.spec = std::move(spec);
  return recipe;
}

}  // namespace furrow
