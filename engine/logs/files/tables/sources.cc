#include "engine/logs/files/tables/sources.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "engine/data/files/cells/number_text.h"
#include "engine/data/files/columns/stated_units.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/headers.h"
#include "engine/data/status_macros.h"
#include "engine/logs/files/log_limits.h"
#include "engine/logs/files/remembered.h"
#include "engine/logs/files/states.h"

namespace furrow::logs {
namespace {

using files::Refusal;
using files::Sheet;

constexpr int kMappedRank = -1;
// A signal that never changes, from a sensor that is not fitted, comes after all that do.
constexpr int kUnvariedRanks = 10000;

// What CAN decoders write for J1939's reserved values, and programs for no number.
constexpr std::string_view kNoValueWords[] = {
    "not available", "not_available", "notavailable", "sna",  "error", "err",
    "invalid",       "reserved",      "unknown",      "none", "inf",   "-inf"};

inline bool IsFilled(std::string_view text) {
  return !text.empty() && (absl::ascii_isdigit(text.front()) || absl::ascii_isdigit(text.back()) ||
                           !(files::IsMissingWord(text) || files::IsOneOf(text, kNoValueWords)));
}

std::vector<uint32_t> FilledRows(const Sheet& sheet, size_t column) {
  std::vector<uint32_t> rows(sheet.rows.size());
  size_t count = 0;
  for (uint32_t row = 0; row < rows.size(); ++row) {
    if (IsFilled(sheet.At(row, column))) rows[count++] = row;
  }
  rows.resize(count);
  return rows;
}

const Quantity* LooksLikeSignal(std::string_view header) {
  return LooksLike(header, LogVocabulary());
}

size_t SlotOf(Field field) {
  return IndexOf(field == Field::kTankPercent ? Field::kTankLevel : field);
}

bool ShowsState(const Sheet& sheet, size_t column, std::span<const uint32_t> rows, Field state,
                const Flags& flags) {
  const auto yes = flags.yes_words.find(state);
  std::string_view before;
  bool told = false;
  bool can_be_yes = false;
  return std::ranges::any_of(rows, [&](uint32_t row) {
    const std::string_view text = sheet.At(row, column);
    if (text == std::exchange(before, text)) return false;
    const std::optional<StateWord> word = ReadStateWord(text, state);
    told = told || (word && word->telling);
    // "driving", "turning" and "stopped" alone would make a log without work.
    can_be_yes = can_be_yes || state != Field::kWorking || (word && word->state == true);
    if (told && can_be_yes) return true;
    // A code such as 1 could be any column's.
    return yes != flags.yes_words.end() && !absl::ascii_isdigit(text.front()) &&
           std::ranges::count(yes->second, files::AsName(text)) > 0;
  });
}

absl::Status Contradiction(std::string_view file, std::string_view name, const Unit& stated,
                           const Unit& given) {
  return Refusal("%s gives %s in %s, but --map says %s. Drop the map's unit, or correct the file.",
                 file, Quoted(name), stated.Symbol(), given.name);
}

}  // namespace

absl::StatusOr<const std::vector<Meaning>*> SourceFinder::MeaningsFor(const std::string& name) {
  const auto [entry, added] = meanings_.try_emplace(name);
  std::vector<Meaning>& meanings = entry->second;
  if (!added) return &meanings;
  if (meanings_.size() > kMaxSignalNames) {
    return Refusal("%s names more than the limit of %d signals.", file_, kMaxSignalNames);
  }
  flags_.Offer(name);
  seen_.push_back({.header = name});
  const std::string loose = Remembered<files::AsName>(name);
  if (flags_.left_out.contains(loose)) return &meanings;
  for (LogMap& map : flags_.maps) {
    if (map.header != name && (loose.empty() || files::AsName(map.header) != loose)) continue;
    map.used = true;
    meanings.push_back({map.field, kMappedRank, map.unit, map.unit != nullptr});
  }
  const std::vector<Meaning> usual =
      sender_ != nullptr ? sender_->MeaningsOf(name) : MeaningsOf(name);
  if (meanings.empty()) meanings = usual;
  // A map without a unit takes the one in the header, if there is one.
  for (Meaning& meaning : meanings) {
    const auto same = std::ranges::find(usual, meaning.field, &Meaning::field);
    const Unit* stated = UnitInHeader(name, QuantityOf(meaning.field));
    if (meaning.rank == kMappedRank && meaning.unit != nullptr && stated != nullptr &&
        !files::AreAlike(*stated, *meaning.unit))
      return Contradiction(file_, name, *stated, *meaning.unit);
    if (meaning.unit == nullptr) meaning.unit = same != usual.end() ? same->unit : stated;
  }
  std::erase_if(meanings, [this](const Meaning& meaning) { return flags_.IsSet(meaning.field); });
  return &meanings;
}

// Gives the meaning its unit. Nullopt if the cells cannot be read that way.
absl::StatusOr<std::optional<Meaning>> SourceFinder::Settle(Meaning meaning, const Sheet& sheet,
                                                            const Candidate& candidate) {
  const Field field = meaning.field;
  const std::string_view name = QuantityOf(field).name;
  const std::optional<Choice>& chosen = chosen_[SlotOf(field)];
  // What an earlier batch has shown still holds.
  if (chosen && chosen->name == candidate.name && candidate.unit.empty()) return chosen->meaning;
  if (meaning.guess && !ShowsState(sheet, candidate.column, candidate.rows, field, flags_)) {
    return std::nullopt;
  }
  if (UnitOf(field) == nullptr) return meaning;
  const bool mapped = meaning.rank == kMappedRank;
  const Unit* written = FindWrittenUnit(candidate.unit, QuantityOf(field));
  if (written != nullptr && meaning.unit_stated && !mapped && written != meaning.unit) {
    return Refusal("%s gives the unit of %s as %s. Say which is right with --map %s.", file_,
                   Quoted(candidate.name), Quoted(candidate.unit),
                   Quoted(Format("%s=%s:%s", candidate.name, name, written->name)));
  }
  if (written != nullptr && mapped && meaning.unit_stated &&
      !files::AreAlike(*written, *meaning.unit) &&
      UnitInHeader(candidate.name, QuantityOf(field)) == nullptr) {
    return Contradiction(file_, candidate.name, *written, *meaning.unit);
  }
  if (!meaning.unit_stated && (written != nullptr || IsFilled(candidate.unit))) {
    meaning.unit = written;
  }
  if (field == Field::kTime) return meaning;
  if (meaning.unit == nullptr && mapped) meaning.unit = UnitOf(field);
  std::string& advice = advice_[SlotOf(field)];
  if (meaning.unit == nullptr) {
    if (!advice.empty()) return std::nullopt;
    advice = Format("%s: %s was not used, as its unit is not known. Give it with --map %s.", file_,
                    Quoted(candidate.name),
                    Quoted(Format("%s=%s:%s", candidate.name, name, UnitOf(field)->name)));
    return std::nullopt;
  }
  if (field == Field::kTankPercent && !flags_.TakesTankPercent()) {
    advice = Format("%s: %s is in percent, and needs --set tank_capacity_l=LITERS to be used.",
                    file_, Quoted(candidate.name));
    return std::nullopt;
  }
  return meaning;
}

absl::Status SourceFinder::Choose(const Meaning& meaning, const Sheet& sheet,
                                  const Candidate& candidate, Sources& sources) {
  std::optional<Choice>& chosen = chosen_[SlotOf(meaning.field)];
  std::optional<Source>& source = sources[SlotOf(meaning.field)];
  const bool other =
      chosen && (chosen->name != candidate.name || chosen->column != candidate.column);
  if (other && meaning.rank >= chosen->meaning.rank) {
    // One value in two units leaves no doubt.
    if (meaning.rank > chosen->meaning.rank || meaning.unit != chosen->meaning.unit) {
      return absl::OkStatus();
    }
    return Refusal("%s: %s and %s both give %s. Choose one with --map, or rename one.", file_,
                   Quoted(chosen->name), Quoted(candidate.name), QuantityOf(meaning.field).name);
  }
  chosen = Choice{candidate.name, candidate.column, meaning};
  Sheet cells = sheet.View(candidate.column, candidate.name, candidate.rows);
  source = Source{meaning, std::move(cells), candidate.rows, other || (source && source->replaces)};
  return absl::OkStatus();
}

// Only a whole log shows whether such a column tells a state. Read in some messages and not in
// others, the state would be switched on and never off.
void SourceFinder::AdviseMap(const Meaning& meaning, const Sheet& sheet,
                             const Candidate& candidate) {
  if (meaning.guess && !ShowsState(sheet, candidate.column, candidate.rows, meaning.field, flags_))
    return;
  const std::string_view state = QuantityOf(meaning.field).name;
  advice_[SlotOf(meaning.field)] =
      Format("%s: %s was not used. If it tells %s, give --map %s.", file_, Quoted(candidate.name),
             state, Quoted(Format("%s=%s", candidate.name, state)));
}

absl::Status SourceFinder::Consider(const Sheet& sheet, const Candidate& candidate,
                                    Sources& sources) {
  ASSIGN_OR_RETURN(const std::vector<Meaning>* meanings, MeaningsFor(candidate.name));
  if (candidate.rows.empty()) return absl::OkStatus();
  const auto text_of = [&](uint32_t row) { return sheet.At(row, candidate.column); };
  const bool varies = std::ranges::adjacent_find(candidate.rows, std::not_equal_to(), text_of) !=
                      candidate.rows.end();
  if (!varies) unvaried_.insert(candidate.name);
  for (const Meaning& meaning : *meanings) {
    if (messages_ && (meaning.guess || meaning.hitch)) {
      AdviseMap(meaning, sheet, candidate);
      continue;
    }
    // The hitch does not move under a trailed implement.
    if (meaning.hitch && !varies && !Found(meaning.field)) continue;
    ASSIGN_OR_RETURN(std::optional<Meaning> settled, Settle(meaning, sheet, candidate));
    if (!settled) continue;
    const bool measured = QuantityOf(meaning.field).numeric() && meaning.field != Field::kTime;
    if (measured && meaning.rank != kMappedRank) {
      // One that lives keeps its place, as a rival that wakes late would erase its values.
      const std::optional<Choice>& chosen = chosen_[SlotOf(meaning.field)];
      const bool lives = chosen && chosen->meaning.rank < kUnvariedRanks
                             ? chosen->name == candidate.name || !unvaried_.contains(candidate.name)
                             : varies;
      settled->rank = meaning.rank + (lives ? 0 : kUnvariedRanks);
    }
    RETURN_IF_ERROR(Choose(*settled, sheet, candidate, sources));
  }
  return absl::OkStatus();
}

absl::Status SourceFinder::ConsiderSignals(const Sheet& sheet, Sources& sources) {
  const Choice names = *chosen_[IndexOf(Field::kSignalName)];
  const std::optional<Choice> units = chosen_[IndexOf(Field::kSignalUnit)];
  const size_t values = chosen_[IndexOf(Field::kSignalValue)]->column;
  const std::string_view prefix = files::AsName(names.name) == "spn" ? "SPN " : "";
  std::map<std::string_view, Candidate> signals;
  for (uint32_t row = 0; row < sheet.rows.size(); ++row) {
    const std::string_view name = sheet.At(row, names.column);
    if (name.empty() || !IsFilled(sheet.At(row, values))) continue;
    const auto [entry, added] = signals.try_emplace(name);
    if (added) {
      entry->second = {Format("%s%s", prefix, name.substr(0, 2 * kMaxIdBytes)),
                       values,
                       {},
                       units ? sheet.At(row, units->column) : ""};
    }
    entry->second.rows.push_back(row);
  }
  for (const auto& [name, signal] : signals) {
    ASSIGN_OR_RETURN(const std::vector<Meaning>* meanings, MeaningsFor(signal.name));
    NoteFirstValues(sheet, signal);
    // A signal called "time" is some other clock's.
    const auto lays_out = [](const Meaning& meaning) {
      return meaning.field == Field::kTime || meaning.field == Field::kDate ||
             meaning.field >= Field::kSignalName;
    };
    if (std::ranges::none_of(*meanings, lays_out))
      RETURN_IF_ERROR(Consider(sheet, signal, sources));
  }
  return absl::OkStatus();
}

std::optional<Qualifier> SourceFinder::QualifierFor(const std::string& name) const {
  if (!meanings_.at(name).empty() || flags_.left_out.contains(Remembered<files::AsName>(name)))
    return std::nullopt;
  return QualifierOf(name, sender_);
}

absl::StatusOr<Sources> SourceFinder::Find(const Sheet& sheet) {
  Sources sources;
  if (meanings_.empty() && !messages_) {
    sender_ = SenderOf(sheet);
    messages_ = flags_.for_fleet && sheet.rows.size() == 1;
  }
  flags_.met_messages = flags_.met_messages || messages_;
  qualifiers_.clear();
  for (size_t column = 0; column < sheet.columns.size(); ++column) {
    Candidate candidate{sheet.columns[column].header, column, {}, sheet.columns[column].unit};
    if (candidate.name.empty()) continue;
    ASSIGN_OR_RETURN(const std::vector<Meaning>* meanings, MeaningsFor(candidate.name));
    NoteFirstValues(sheet, candidate);
    if (const auto kind = QualifierFor(candidate.name)) qualifiers_.push_back({*kind, column});
    if (meanings->empty()) continue;
    candidate.rows = FilledRows(sheet, column);
    if (candidate.unit.empty() && !candidate.rows.empty() && meanings->front().unit == nullptr) {
      const auto number = files::ParseNumberText(sheet.At(candidate.rows.front(), column));
      if (number) candidate.unit = number->suffix;
    }
    RETURN_IF_ERROR(Consider(sheet, candidate, sources));
  }
  if (Found(Field::kSignalName) && Found(Field::kSignalValue)) {
    RETURN_IF_ERROR(ConsiderSignals(sheet, sources));
  }
  return sources;
}

void SourceFinder::NoteFirstValues(const Sheet& sheet, const Candidate& candidate) {
  if (seen_.back().header != candidate.name) return;
  std::vector<std::string>& values = seen_.back().first_values;
  const size_t count = candidate.rows.empty() ? sheet.rows.size() : candidate.rows.size();
  for (size_t i = 0; i < count && values.size() < ColumnReading::kFirstValues; ++i) {
    const std::string_view text =
        sheet.At(candidate.rows.empty() ? i : candidate.rows[i], candidate.column);
    if (!text.empty()) values.push_back(files::Excerpt(text));
  }
}

void SourceFinder::DescribeLeft(ColumnReading& reading) const {
  const std::vector<Meaning>& meanings = meanings_.at(reading.header);
  const Quantity* like = meanings.empty()         ? Remembered<LooksLikeSignal>(reading.header)
                         : meanings.front().guess ? nullptr
                                                  : &QuantityOf(meanings.front().field);
  reading.left_because = "it is no signal that Furrow reads";
  if (flags_.left_out.contains(Remembered<files::AsName>(reading.header)))
    reading.left_because = "--map leaves it out";
  if (like == nullptr || !like->numeric() ||
      flags_.left_out.contains(Remembered<files::AsName>(reading.header)))
    return;
  const Field field = *FieldNamed(like->name);
  if (const std::optional<Choice>& chosen = chosen_[SlotOf(field)]; chosen || flags_.IsSet(field)) {
    reading.left_because =
        Format("%s gives %s", chosen ? Quoted(chosen->name) : "--set", like->name);
  } else if (!reading.first_values.empty()) {
    reading.looks_like = like->name;
    reading.left_because =
        field == Field::kTankPercent && !flags_.TakesTankPercent()
            ? "it needs --set tank_capacity_l=LITERS"
            : Format("its meaning or unit is unclear. If it is %s, give %s", like->name,
                     MapFlag(reading.header, like->name,
                             UnitInHeader(reading.header, *like) ? "" : like->unit));
  }
}

void SourceFinder::Report() const {
  const bool long_form = Found(Field::kSignalName) && Found(Field::kSignalValue);
  for (ColumnReading reading : seen_) {
    for (const std::optional<Choice>& choice : chosen_) {
      if (!choice || choice->name != reading.header ||
          (!long_form && choice->meaning.field >= Field::kSignalName))
        continue;
      reading.quantity = QuantityOf(choice->meaning.field).name;
      if (choice->meaning.unit != nullptr) reading.unit = choice->meaning.unit->name;
      flags_.Report(reading);
    }
    if (!reading.quantity.empty()) continue;
    if (!QualifierFor(reading.header)) DescribeLeft(reading);
    flags_.Report(std::move(reading));
  }
}

std::string SourceFinder::Unused() const {
  constexpr size_t kMostListed = 20;
  const bool long_form = Found(Field::kSignalName) && Found(Field::kSignalValue);
  std::vector<std::string> names;
  size_t count = 0;
  for (const auto& entry : meanings_) {
    const bool used = std::ranges::any_of(chosen_, [&](const std::optional<Choice>& choice) {
      return choice && choice->name == entry.first &&
             (long_form || choice->meaning.field < Field::kSignalName);
    });
    if (!used && !QualifierFor(entry.first) && ++count <= kMostListed)
      names.push_back(Quoted(entry.first));
  }
  return Listed(names) + (count > kMostListed ? Format(" and %d more", count - kMostListed) : "");
}

void SourceFinder::Explain(files::Notes& notes) const {
  if (sender_ != nullptr)
    notes.push_back(Format("%s was read with the names and units of %s.", file_, sender_->title));
  for (size_t slot = 0; slot < kFieldCount; ++slot) {
    if (!chosen_[slot] && !advice_[slot].empty()) notes.push_back(advice_[slot]);
    if (chosen_[slot] && chosen_[slot]->meaning.guess) {
      notes.push_back(Format("%s: %s was read as %s, by its words.", file_,
                             Quoted(chosen_[slot]->name),
                             QuantityOf(chosen_[slot]->meaning.field).name));
    }
  }
  const std::string unused = Unused();
  if (!unused.empty()) notes.push_back(Format("%s: did not use %s.", file_, unused));
}

}  // namespace furrow::logs
