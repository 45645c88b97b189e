#include "engine/logs/files/tables/values.h"

#include <algorithm>
#include <optional>

#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"
#include "engine/logs/files/states.h"
#include "engine/logs/files/tables/degree_text.h"
#include "engine/logs/files/tables/times.h"

namespace furrow::logs {
namespace {

absl::StatusOr<double> ReadState(const Source& source, size_t cell, const Flags& flags) {
  const Field state = source.meaning.field;
  const std::string_view text = source.cells.At(cell, 0);
  if (const auto yes = flags.yes_words.find(state); yes != flags.yes_words.end()) {
    return std::ranges::count(yes->second, files::AsName(text)) > 0 ? 1.0 : 0.0;
  }
  if (const std::optional<StateWord> word = ReadStateWord(text, state)) {
    return word->state ? static_cast<double>(*word->state) : kAbsent;
  }
  // Decoders have their own words for the hitch, and a number for its error.
  if (source.meaning.hitch) {
    const std::string words = files::AsName(text);
    if (words.ends_with("out_of_work")) return 0;
    return words.ends_with("in_work") ? 1 : kAbsent;
  }
  const std::string_view name = QuantityOf(state).name;
  return files::Refusal(
      "%s, which is no known word for %s or not. List all that mean %s with --set %s=A,B.",
      source.cells.Describe(cell, 0), name, name, YesWordsSetting(state));
}

absl::StatusOr<std::vector<double>> ReadStates(const Source& source, const Flags& flags) {
  std::vector<double> states(source.rows.size());
  // A column has few words for its states, unless they are the user's own.
  constexpr size_t kMostRemembered = 16;
  std::vector<std::pair<std::string_view, double>> known;
  for (size_t cell = 0; cell < states.size(); ++cell) {
    const std::string_view text = source.cells.At(cell, 0);
    const auto same =
        std::ranges::find_if(known, [&](const auto& one) { return one.first == text; });
    if (same != known.end()) {
      states[cell] = same->second;
      continue;
    }
    ASSIGN_OR_RETURN(states[cell], ReadState(source, cell, flags));
    if (known.size() == kMostRemembered) known.clear();
    known.emplace_back(text, states[cell]);
  }
  return states;
}

bool HoldsNumbers(const Source& source) {
  const Field field = source.meaning.field;
  return field == Field::kTime ? TimeReader::AreNumbers(source) : QuantityOf(field).numeric();
}

}  // namespace

absl::StatusOr<Values> ReadValues(const Sources& sources, Intake& intake, files::MarksSeen& marks,
                                  CoordinateReader& coordinates) {
  std::array<std::optional<files::Sheet>, kFieldCount> rewritten;
  std::array<files::Binding, kFieldCount> bindings;
  std::array<std::optional<files::NumberColumn>, kFieldCount> columns;
  for (size_t slot = 0; slot < kFieldCount; ++slot) {
    if (!sources[slot] || !HoldsNumbers(*sources[slot])) continue;
    const Meaning& meaning = sources[slot]->meaning;
    bindings[slot] = {.quantity = &QuantityOf(meaning.field), .unit = meaning.unit};
    if (IsCoordinate(meaning.field)) {
      bindings[slot].unit = nullptr;
      ASSIGN_OR_RETURN(rewritten[slot], AsPlainNumbers(*sources[slot]));
    }
    const files::Sheet& cells = rewritten[slot] ? *rewritten[slot] : sources[slot]->cells;
    columns[slot].emplace(cells, bindings[slot], intake.options().decimal);
    columns[slot]->Testify(marks);
  }
  Values values;
  for (size_t slot = 0; slot < kFieldCount; ++slot) {
    if (!sources[slot]) continue;
    const Field field = sources[slot]->meaning.field;
    if (IsState(field)) {
      ASSIGN_OR_RETURN(values[slot], ReadStates(*sources[slot], intake.flags()));
    } else if (columns[slot]) {
      ASSIGN_OR_RETURN(values[slot], columns[slot]->Finish(marks));
    }
    if (field != Field::kTankPercent) continue;
    for (double& level : values[slot]) {
      // J1939's reserved values decode to 100.4% and more, which in liters would pass for a level.
      level = level > 100 ? kAbsent : level * intake.flags().TankPercentScale();
    }
  }
  const auto source = [&](Field field) {
    const std::optional<Source>& found = sources[IndexOf(field)];
    return found ? &*found : nullptr;
  };
  coordinates.ToDegrees(source(Field::kLatitude), values[IndexOf(Field::kLatitude)],
                        source(Field::kLongitude), values[IndexOf(Field::kLongitude)]);
  return values;
}

}  // namespace furrow::logs
