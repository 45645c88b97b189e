#include "engine/logs/files/tables/table_log.h"

#include <algorithm>
#include <cmath>

#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"
#include "engine/logs/files/names.h"

namespace furrow::logs {
namespace {

constexpr Field kFactFields[] = {Field::kMachineId, Field::kJobId, Field::kOperation,
                                 Field::kRatedPower, Field::kRatedEngineSpeed};

// Marks each row whose cell of this source, or lack of one, is not that of the row before.
void MarkChanges(const Source& source, std::span<const double> numbers,
                 std::vector<bool>& changes) {
  const std::vector<uint32_t>& rows = source.rows;
  for (size_t cell = 0; cell < rows.size(); ++cell) {
    const bool same = cell > 0 && rows[cell - 1] + 1 == rows[cell] &&
                      source.cells.At(cell, 0) == source.cells.At(cell - 1, 0) &&
                      (numbers.empty() || numbers[cell] == numbers[cell - 1]);
    if (!same) changes[rows[cell]] = true;
    if (cell + 1 == rows.size() || rows[cell + 1] != rows[cell] + 1) changes[rows[cell] + 1] = true;
  }
}

void PutFact(Field field, std::string_view text, double number, JobFacts& facts) {
  if (field == Field::kMachineId) facts.machine_id = AsId(text);
  if (field == Field::kJobId) facts.job_id = AsId(text);
  if (field == Field::kOperation) facts.operation = AsId(files::AsChoice(text));
  if (field == Field::kRatedPower) facts.rated_power_kw = number;
  if (field == Field::kRatedEngineSpeed) facts.rated_engine_speed_rpm = number;
}

// Whether a row's id leaves it in the job that has the other.
bool Fits(const std::string& given, const std::string& current) {
  return given.empty() || current.empty() || given == current;
}

// A tractor without a radar may still send a ground speed: zero, or "not available".
void DropUnfittedRadar(std::span<Sample> samples) {
  const auto moves = [samples](float Sample::* speed) {
    return std::ranges::any_of(samples, [speed](const Sample& one) {
      return one.*speed > 0 && one.*speed <= kTopSpeedKmPerH;
    });
  };
  if (moves(&Sample::speed_km_per_h) || !moves(&Sample::wheel_speed_km_per_h)) return;
  for (Sample& sample : samples) sample.speed_km_per_h = kNoReading;
}

// Ids are kept as they are written, so a slip in one splits a job.
void NoteNearIds(std::span<const Piece> pieces, files::Notes& notes) {
  for (const auto id : {&JobFacts::machine_id, &JobFacts::job_id}) {
    std::map<std::string, std::string_view> spellings;
    for (const Piece& piece : pieces) {
      const std::string& text = piece.facts.*id;
      const std::string_view first = spellings.try_emplace(files::AsName(text), text).first->second;
      if (first == text) continue;
      notes.push_back(Format("%s: the ids %s and %s are nearly the same, but were kept apart.",
                             Shown(piece.path), Quoted(first), Quoted(text)));
    }
  }
}

}  // namespace

TableLog::TableLog(const std::string& path, Intake& intake)
    : path_(path),
      intake_(intake),
      finder_(Shown(path), intake.flags()),
      times_(intake.options().date_order, intake.notes()),
      coordinates_(intake.notes()),
      qualifier_(intake.flags().for_fleet) {}

absl::Status TableLog::ReadTimes(const Sources& sources, const Values& values,
                                 std::vector<Row>& rows) {
  const std::optional<Source>& dates = sources[IndexOf(Field::kDate)];
  const bool apart = finder_.Found(Field::kTime);
  const std::optional<Source>& times = apart ? sources[IndexOf(Field::kTime)] : dates;
  // Dates alone are some other table's, such as the weather's.
  if (!times || (!apart && times->cells.At(0, 0).find(':') == std::string_view::npos)) {
    return absl::OkStatus();
  }
  std::vector<int64_t> times_ms;
  if (const std::vector<double>& numbers = values[IndexOf(Field::kTime)]; !numbers.empty()) {
    ASSIGN_OR_RETURN(times_ms, times_.FromNumbers(*times, numbers, dates ? &*dates : nullptr));
  } else {
    ASSIGN_OR_RETURN(times_ms, times_.FromTexts(*times, apart && dates ? &*dates : nullptr));
  }
  for (size_t cell = 0; cell < times_ms.size(); ++cell) {
    rows[times->rows[cell]].sample.time_ms = times_ms[cell];
  }
  return absl::OkStatus();
}

void TableLog::ReadSignal(Field signal, const Source& source, std::span<const double> values,
                          std::vector<Row>& rows) {
  if (source.replaces) Forget(signal);
  if (IsCoordinate(signal) && coordinates_.in_doubt()) return;
  // A sender's speed has no sign, and -1 stands for unknown.
  const bool unsigned_speed = signal == Field::kSpeed && finder_.sender() != nullptr;
  WithPutter(signal, [&](const auto& put) {
    for (size_t cell = 0; cell < source.rows.size(); ++cell) {
      const double value = values.empty() ? kAbsent : values[cell];
      if (unsigned_speed && value < 0) continue;
      Row& row = rows[source.rows[cell]];
      put(value, row.sample);
      ++(std::isnan(value) ? row.reserved : row.values);
    }
  });
}

void TableLog::ReadFacts(const Sources& sources, const Values& values, Batch& batch) {
  std::vector<bool> changes(batch.rows.size() + 1);
  for (const Field field : kFactFields) {
    if (const auto& source = sources[IndexOf(field)])
      MarkChanges(*source, values[IndexOf(field)], changes);
  }
  uint32_t latest = 0;
  for (size_t row = 0; row < batch.rows.size(); ++row) {
    if (changes[row]) ++latest;
    batch.rows[row].facts = latest;
  }
  batch.facts.resize(latest + 1);
  for (const Field field : kFactFields) {
    const std::optional<Source>& source = sources[IndexOf(field)];
    const std::vector<double>& numbers = values[IndexOf(field)];
    for (size_t cell = 0; source && cell < source->rows.size(); ++cell) {
      const uint32_t row = source->rows[cell];
      if (!changes[row]) continue;
      PutFact(field, source->cells.At(cell, 0), numbers.empty() ? kAbsent : numbers[cell],
              batch.facts[batch.rows[row].facts]);
    }
  }
}

absl::StatusOr<TableLog::Batch> TableLog::ReadRows(const Sources& sources, size_t count) {
  ASSIGN_OR_RETURN(const Values values, ReadValues(sources, intake_, marks_, coordinates_));
  Batch batch{std::vector<Row>(count)};
  RETURN_IF_ERROR(ReadTimes(sources, values, batch.rows));
  for (size_t slot = 0; slot < kSignalCount; ++slot) {
    if (sources[slot])
      ReadSignal(static_cast<Field>(slot), *sources[slot], values[slot], batch.rows);
  }
  ReadFacts(sources, values, batch);
  return batch;
}

void TableLog::Qualify(const files::Sheet& sheet, Batch& batch) {
  if (finder_.qualifiers().empty()) return;
  for (size_t index = 0; index < sheet.rows.size(); ++index) {
    Row& row = batch.rows[index];
    const auto [no_fix, old_fix] = qualifier_.Apply(sheet, index, finder_.qualifiers(),
                                                    batch.facts[row.facts].machine_id, row.sample);
    row.no_fix = no_fix;
    if (old_fix) batch.rows.push_back({.sample = *old_fix, .values = 1, .facts = row.facts});
  }
}

// Two sources' values never follow each other: one may be the trip's fuel, and one the lifetime's.
void TableLog::Forget(Field signal) {
  for (Piece& piece : pieces_) {
    for (Sample& sample : piece.runs.front().samples) Put(kAbsent, signal, sample);
  }
}

// Makes the piece with these ids the current one.
absl::Status TableLog::TurnTo(const JobFacts& facts) {
  std::pair ids(facts.machine_id, facts.job_id);
  if (intake_.flags().for_fleet) {
    ids.second.clear();
  } else if (!pieces_.empty()) {
    const JobFacts& current = pieces_[current_].facts;
    const bool same_machine = Fits(ids.first, current.machine_id);
    if (same_machine && Fits(ids.second, current.job_id)) return absl::OkStatus();
    by_ids_.try_emplace({current.machine_id, current.job_id}, current_);
    if (ids.first.empty()) ids.first = current.machine_id;
  }
  const auto [entry, added] = by_ids_.try_emplace(ids, pieces_.size());
  if (added) {
    RETURN_IF_ERROR(intake_.CountPiece(path_));
    pieces_.push_back({.path = path_, .facts = {ids.first, ids.second}, .runs = {Run()}});
  }
  current_ = entry->second;
  return absl::OkStatus();
}

absl::Status TableLog::AddRow(const Row& row, const JobFacts* facts) {
  const size_t before = current_;
  if (facts != nullptr) RETURN_IF_ERROR(TurnTo(*facts));
  Piece* const piece = &pieces_[current_];
  // Jobs that take turns row by row are two machines' at once.
  const bool returns = !intake_.flags().for_fleet && current_ != before && rows_in_turn_ > 1 &&
                       pieces_[before].facts.machine_id == piece->facts.machine_id;
  rows_in_turn_ = current_ == before ? rows_in_turn_ + 1 : 1;
  if (facts != nullptr) FillFacts(*facts, piece->facts);
  Run& run = piece->runs.front();
  ++run.records;
  run.corrections[Correction::kInvalidValue] += row.reserved;
  if (row.no_fix) ++run.corrections[Correction::kNoFix];
  if (row.sample.time_ms == kNoTime) {
    if (row.values == 0) return absl::OkStatus();
    ++untimed_rows_;
    ++run.corrections[Correction::kDamagedRecord];
    return absl::OkStatus();
  }
  const bool new_time = run.samples.empty() || run.samples.back().time_ms != row.sample.time_ms;
  // A bus carries many more signals than are read, each at its own times.
  if (row.values == 0 && (!new_time || finder_.Found(Field::kSignalValue))) return absl::OkStatus();
  if (new_time) RETURN_IF_ERROR(intake_.CountSamples(path_, 1));
  held_samples_ += new_time ? 1 : 0;
  run.Add(row.sample);
  // The machine did another job meanwhile, whose fuel its counter has too.
  if (returns && new_time && run.samples.size() > 1) {
    const int64_t away_ms = row.sample.time_ms - run.samples[run.samples.size() - 2].time_ms;
    const Run& other = pieces_[before].runs.front();
    const int64_t since_ms =
        other.samples.empty() ? away_ms : row.sample.time_ms - other.samples.back().time_ms;
    run.samples.back().after_pause = since_ms > 0 && since_ms < away_ms;
  }
  return absl::OkStatus();
}

absl::Status TableLog::Add(const files::Sheet& sheet) {
  ASSIGN_OR_RETURN(const Sources sources, finder_.Find(sheet));
  rows_ += sheet.rows.size();
  if (!finder_.Found(Field::kTime) && !finder_.Found(Field::kDate)) return absl::OkStatus();
  ASSIGN_OR_RETURN(Batch batch, ReadRows(sources, sheet.rows.size()));
  Qualify(sheet, batch);
  const JobFacts* before = nullptr;
  for (const Row& row : batch.rows) {
    const JobFacts* facts = &batch.facts[row.facts];
    RETURN_IF_ERROR(AddRow(row, std::exchange(before, facts) == facts ? nullptr : facts));
  }
  return intake_.WantsEarly(held_samples_) ? HandOverEarly() : absl::OkStatus();
}

absl::Status TableLog::HandOverEarly() {
  DropEmptyPieces();
  HandOver();
  return intake_.MakeRoom();
}

// A fleet keeps a tracker's message that has only a time, as it would among others.
void TableLog::DropEmptyPieces() {
  const bool time_suffices = intake_.flags().for_fleet && finder_.sender() != nullptr;
  std::erase_if(pieces_, [&](const Piece& piece) {
    const std::vector<Sample>& samples = piece.runs.front().samples;
    return samples.empty() || (!time_suffices && std::ranges::none_of(samples, ReportedIn));
  });
}

// A spreadsheet may name its machine only in the first row.
void TableLog::NameTheOnlyMachine() {
  if (pieces_.size() != 2 || messages_) return;
  std::string& first = pieces_.front().facts.machine_id;
  std::string& second = pieces_.back().facts.machine_id;
  if (first.empty()) first = second;
  if (second.empty()) second = first;
}

void TableLog::HandOver() {
  if (intake_.flags().for_fleet) NameTheOnlyMachine();
  for (Piece& piece : pieces_) {
    DropUnfittedRadar(piece.runs.front().samples);
    piece.runs.front().local_time = times_.local();
    piece.tank_from_percent = finder_.TankFromPercent();
    intake_.Add(std::move(piece));
    handed_over_ = true;
  }
  pieces_.clear();
  by_ids_.clear();
  current_ = held_samples_ = 0;
}

void TableLog::Finish() {
  const std::string file = Shown(path_);
  files::Notes& notes = intake_.notes();
  if (!pieces_.empty()) {
    pieces_[current_].runs.front().corrections[Correction::kDamagedRecord] += cut_records_;
  }
  std::erase_if(pieces_, [](const Piece& piece) { return piece.runs.front().samples.empty(); });
  const bool timed =
      handed_over_ || !pieces_.empty() || (finder_.Found(Field::kTime) && untimed_rows_ == 0);
  intake_.lost_records() += timed ? untimed_rows_ : static_cast<int64_t>(rows_);
  DropEmptyPieces();
  if (rows_ == 0) {
    notes.push_back(Format("%s has no rows.", file));
    return;
  }
  if (!timed && messages_) {
    notes.push_back(Format(
        "%s: left out %d record%s with no time. If there is one, use --map 'THEIR NAME=time'.",
        file, rows_, rows_ == 1 ? "" : "s"));
    return;
  }
  if (!timed) {
    notes.push_back(Format(
        "%s was left out, as it has no times. If it is a log, use --map 'THEIR HEADER=time'.",
        file));
    return;
  }
  if (pieces_.empty() && !handed_over_) {
    notes.push_back(Format("%s was left out, as it has no known signal; --map names one.", file));
  } else if (untimed_rows_ > 0) {
    notes.push_back(Format("%s: left out %d row%s with no time, or a negative one.", file,
                           untimed_rows_, untimed_rows_ == 1 ? "" : "s"));
  }
  finder_.Explain(notes);
  NoteNearIds(pieces_, notes);
  HandOver();
}

}  // namespace furrow::logs
