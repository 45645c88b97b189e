#include "engine/data/files/columns/columns.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "absl/time/time.h"
#include "engine/data/files/cells/dates.h"
#include "engine/data/files/cells/iso_time.h"
#include "engine/data/files/cells/number_text.h"
#include "engine/data/files/cells/numbers.h"
#include "engine/data/files/columns/unit_inference.h"
#include "engine/data/files/exports/export_format.h"
#include "engine/data/files/series/time_zone.h"
#include "engine/data/files/size_limits.h"
#include "engine/data/files/text/text_normalization.h"
#include "engine/data/status_macros.h"
#include "engine/data/vocabulary.h"

namespace furrow::files {
namespace {

using Texts = std::vector<std::string>;

constexpr std::string_view kMissingChoices[] = {"-999", "-9999"};

Texts ReadTexts(const Sheet& sheet, size_t column) {
  Texts texts;
  texts.reserve(sheet.rows.size());
  for (size_t row = 0; row < sheet.rows.size(); ++row) texts.emplace_back(sheet.At(row, column));
  return texts;
}

Texts ReadChoices(const Sheet& sheet, size_t column) {
  // A column has few choices, unless it is something else.
  constexpr size_t kMostRemembered = 1000;
  std::unordered_map<std::string_view, size_t> first_rows;
  Texts choices;
  choices.reserve(sheet.rows.size());
  for (size_t row = 0; row < sheet.rows.size(); ++row) {
    const std::string_view text = sheet.At(row, column);
    if (const auto first = first_rows.find(text); first != first_rows.end()) {
      choices.push_back(choices[first->second]);
      continue;
    }
    choices.push_back(IsMissingWord(text) || IsOneOf(text, kMissingChoices) ? "" : AsChoice(text));
    if (first_rows.size() < kMostRemembered) first_rows.emplace(text, row);
  }
  return choices;
}

Texts Spelled(const DateCells& dates, bool with_times) {
  Texts texts(dates.size());
  for (size_t row = 0; row < dates.size(); ++row) {
    if (!dates[row]) continue;
    const DateCell& cell = *dates[row];
    texts[row] = with_times ? FormatTime(cell.date + cell.time_of_day) : FormatDate(cell.date);
  }
  return texts;
}

// In UTC where a file states a zone, so that one instant has one spelling.
Texts SpelledAsTimes(const Sheet& sheet, size_t column, DateCells dates) {
  for (size_t row = 0; row < dates.size(); ++row) {
    if (!dates[row] || !dates[row]->fine.ahead_of_utc) continue;
    const std::optional<IsoTime> iso = ParseIsoTime(sheet.At(row, column));
    if (!iso) continue;
    const Time time = iso->WithoutZone() - *dates[row]->fine.ahead_of_utc;
    dates[row] = {DayOf(time), time - DayOf(time)};
  }
  return Spelled(dates, std::ranges::any_of(dates, [](const auto& cell) {
                   return cell && cell->time_of_day.count() != 0;
                 }));
}

// The rows that have a date.
absl::StatusOr<std::vector<Time>> SeriesTimes(const Sheet& sheet, const DateColumns& columns,
                                              const std::string& time_zone, DateCells dates,
                                              Notes& notes) {
  std::erase(dates, std::nullopt);
  // Only a file whose times end intervals writes 24:00.
  const bool has_2400 = std::ranges::any_of(
      dates, [](const auto& cell) { return cell->time_of_day == std::chrono::days(1); });
  // A day is a day in any zone.
  if (!time_zone.empty() &&
      std::ranges::any_of(dates, [](const auto& cell) { return cell->time_of_day.count() != 0; })) {
    ASSIGN_OR_RETURN(const absl::TimeZone zone, FindTimeZone(time_zone));
    const std::string& header =
        sheet.columns[columns.hour.value_or(columns.date.value_or(0))].header;
    const std::optional<std::chrono::seconds> offset = OffsetInHeader(header);
    if (!offset && !dates.front()->fine.ahead_of_utc &&
        (sheet.local_times || NamesLocalClock(header))) {
      notes.push_back(
          Format("%s has local times already, so --time-zone did not move them.", sheet.file));
    } else {
      MoveToZone(zone, offset.value_or(sheet.unix_time_offset), dates);
    }
  }
  const std::chrono::seconds early(sheet.times_end_intervals || has_2400 ? 1 : 0);
  std::vector<Time> times;
  times.reserve(dates.size());
  for (const auto& cell : dates) times.push_back(cell->date + cell->time_of_day - early);
  return times;
}

bool IsDepthRange(const Binding& binding) { return binding.name == quantity::kSampleDepth.name; }

RangeEnd RangeEndOf(const Binding& binding) {
  if (binding.name == quantity::kBottom.name) return RangeEnd::kHigh;
  return binding.name == quantity::kTop.name || IsDepthRange(binding) ? RangeEnd::kLow
                                                                      : RangeEnd::kNone;
}

class ColumnReader {
 public:
  ColumnReader(const Sheet& sheet, BoundTable& table, const ReadOptions& options, Notes& notes)
      : sheet_(sheet),
        table_(table),
        options_(options),
        notes_(notes),
        marks_(table.marks),
        date_order_(table.date_order) {
    if (options.allow_partial) bad_.emplace(sheet.damaged);
    if (date_order_ == DateOrder::kUnknown) date_order_ = options.date_order;
    for (const Binding& binding : table.bindings) {
      if (date_order_ == DateOrder::kUnknown && binding.quantity != nullptr &&
          binding.quantity->kind == Kind::kDate)
        date_order_ = OrderShown(sheet, binding.column, IsSeriesDate(binding), notes);
    }
  }

  absl::StatusOr<Part> Read(uint32_t file) {
    // Even without dates, so that an inspection shows which units are in doubt as well.
    const absl::StatusOr<DateCells> read = ReadSeriesDates();
    const DateCells none;
    const DateCells& dates = read.ok() ? *read : none;
    const absl::Status inferred = InferUnits(sheet_, dates, options_, table_, notes_);
    RETURN_IF_ERROR(read.status());
    RETURN_IF_ERROR(inferred);
    Part part{.table = Table(sheet_.rows.size()),
              .modeled = sheet_.format != nullptr && sheet_.format->modeled};
    part.origins.reserve(sheet_.rows.size());
    for (const size_t row : sheet_.rows) part.origins.push_back({file, sheet_.grid.Line(row)});
    RETURN_IF_ERROR(ReadCells(part));
    AddPositions(part);
    AddSurface(part);
    if (bad_) ListBadCells(part);
    if (!table_.dates.found()) return part;

    std::vector<size_t> dated;
    for (size_t row = 0; row < dates.size(); ++row) {
      if (dates[row]) dated.push_back(row);
    }
    if (dated.size() < dates.size()) part = part.Select(dated);
    ASSIGN_OR_RETURN(part.times,
                     SeriesTimes(sheet_, table_.dates, options_.time_zone, dates, notes_));
    part.table.Put({std::string(quantity::kDate.name), DaysOf(part.times)});
    return part;
  }

 private:
  BadRows* bad() { return bad_ ? &*bad_ : nullptr; }

  bool IsSeriesDate(const Binding& binding) const {
    return table_.dates.date == binding.column && binding.name == quantity::kDate.name;
  }

  // Empty outside a series. A row that is listed as bad may have none.
  absl::StatusOr<DateCells> ReadSeriesDates() {
    if (!table_.dates.found()) return DateCells();
    const auto whole = std::ranges::find_if(
        table_.bindings, [this](const Binding& one) { return IsSeriesDate(one); });
    const bool split = whole == table_.bindings.end();
    ASSIGN_OR_RETURN(DateCells dates, split
                                          ? ReadSplitDates(sheet_, table_.dates, bad())
                                          : ReadDates(sheet_, *whole, date_order_, notes_, bad()));
    for (size_t row = 0; !split && row < dates.size(); ++row) {
      if (!dates[row] && (!bad_ || IsMissingWord(sheet_.At(row, whole->column))))
        RETURN_IF_ERROR(
            sheet_.Refuse(row, whole->column, whole->name, "; every line needs a date.", bad()));
    }
    RETURN_IF_ERROR(AddTimesOfDay(sheet_, table_.dates, dates, bad()));
    for (const BadRow& damaged : sheet_.damaged) dates[damaged.row].reset();
    return dates;
  }

  absl::Status ReadCells(Part& part) {
    std::vector<std::optional<NumberColumn>> numbers(table_.bindings.size());
    for (size_t index = 0; index < numbers.size(); ++index) {
      const Binding& binding = table_.bindings[index];
      if (binding.quantity != nullptr && !binding.quantity->numeric()) continue;
      const bool lenient = binding.quantity != nullptr && binding.name != options_.time_column;
      numbers[index]
          .emplace(sheet_, binding, options_.decimal, lenient ? bad() : nullptr,
                   RangeEndOf(binding))
          .Testify(marks_);
    }
    for (size_t index = 0; index < numbers.size(); ++index) {
      const Binding& binding = table_.bindings[index];
      RETURN_IF_ERROR(options_.check_wanted());
      ASSIGN_OR_RETURN(Cells cells, ReadColumn(binding, numbers[index]));
      const bool numeric = std::holds_alternative<std::vector<double>>(cells);
      if (numeric && !numbers[index]->Note().empty()) notes_.push_back(numbers[index]->Note());
      numbers[index].reset();
      part.table.Put({binding.name, std::move(cells)});
      if (IsMeanFlux(binding.unit)) part.fluxes.push_back(binding.name);
    }
    const auto depths = std::ranges::find_if(table_.bindings, IsDepthRange);
    return depths == table_.bindings.end() ? absl::OkStatus()
                                           : SplitDepthRanges(*depths, part.table);
  }

  absl::StatusOr<Cells> ReadColumn(const Binding& binding, std::optional<NumberColumn>& numbers) {
    if (binding.quantity == nullptr) return ReadUndeclared(binding, *numbers);
    if (binding.name == options_.time_column) return ReadTimesOrNumbers(binding, *numbers);
    if (binding.quantity->numeric()) return numbers->Finish(marks_);
    if (binding.quantity->kind == Kind::kText) return ReadTexts(sheet_, binding.column);
    if (binding.quantity->kind == Kind::kChoice) return ReadChoices(sheet_, binding.column);
    if (IsSeriesDate(binding)) return Texts();  // it keeps its place among the columns
    ASSIGN_OR_RETURN(const DateCells dates, ReadDates(sheet_, binding, date_order_, notes_, bad()));
    return Spelled(dates, /*with_times=*/false);
  }

  // A depth of 0-6 is a layer's top and bottom. The column has been read as the tops.
  absl::Status SplitDepthRanges(const Binding& depths, Table& table) {
    BadRows listed_already;
    ASSIGN_OR_RETURN(const std::vector<double> bottoms,
                     NumberColumn(sheet_, depths, options_.decimal,
                                  bad_ ? &listed_already : nullptr, RangeEnd::kHigh)
                         .Finish(marks_));
    const std::span<double> middles = table.Edit<double>(depths.name);
    bool single = false;
    for (size_t row = 0; row < middles.size(); ++row) {
      if (!ParseRangeText(sheet_.At(row, depths.column))) {
        single |= IsPresent(middles[row]);
        continue;
      }
      table.Edit<double>(quantity::kTop.name)[row] = std::exchange(middles[row], kAbsent);
      table.Edit<double>(quantity::kBottom.name)[row] = bottoms[row];
    }
    const std::string& label = sheet_.columns[depths.column].label;
    if (!single) table.Remove(depths.name);
    if (single && depths.unit_source != unit_source::kMap &&
        !AsName(label).starts_with("sample_depth_cm")) {
      notes_.push_back(Format(
          "%s: %s was read as the middle of each layer. If it is the bottom, give %s --set "
          "top_cm=0",
          sheet_.file, Quoted(label), MapFlag(label, quantity::kBottom.name, depths.unit->name)));
    }
    return absl::OkStatus();
  }

  void AddPositions(Part& part) const {
    const auto is_set = [](const std::string& set) { return AsName(set).starts_with("lat"); };
    if (sheet_.positions.empty() ||
        FindQuantity(options_.vocabulary, quantity::kLatitude.name) == nullptr ||
        part.table.Find(quantity::kLatitude.name) != nullptr) {
      return;
    }
    const auto ids = part.table.Get<std::string>(quantity::kId.name);
    const bool has_longitudes = part.table.Find(quantity::kLongitude.name) != nullptr;
    for (size_t row = 0; row < part.table.size(); ++row) {
      const auto position = ids.empty() || sheet_.positions.size() == 1
                                ? sheet_.positions.begin()
                                : std::ranges::find(sheet_.positions, ids[row], &Position::id);
      if (position == sheet_.positions.end()) continue;
      part.table.Edit<double>(quantity::kLatitude.name)[row] = position->latitude;
      if (!has_longitudes && IsPresent(position->longitude))
        part.table.Edit<double>(quantity::kLongitude.name)[row] = position->longitude;
    }
    part.placed_by_preamble = true;
    if (!part.modeled && sheet_.positions.size() == 1 &&
        std::ranges::none_of(options_.sets, is_set)) {
      notes_.push_back(Format("%s: took latitude %s from the lines above the rows.", sheet_.file,
                              ExactNumber(sheet_.positions.front().latitude)));
    }
  }

  // The network's probes lie under grass or other natural cover.
  void AddSurface(Part& part) const {
    const std::string_view name = quantity::kSurface.name;
    const auto is_set = [&](const std::string& set) { return set.starts_with(name); };
    if (sheet_.layout == Layout::kUscrn && FindQuantity(options_.vocabulary, name) != nullptr &&
        std::ranges::none_of(options_.sets, is_set))
      std::ranges::fill(part.table.Edit<std::string>(name), "grass");
  }

  void ListBadCells(Part& part) const {
    const auto ids = part.table.Get<std::string>(quantity::kId.name);
    for (const BadRow& cell : *bad_)
      part.bad_cells.push_back(
          {part.origins[cell.row], ids.empty() ? "" : ids[cell.row], cell.field, cell.cause});
  }

  absl::StatusOr<Cells> ReadUndeclared(const Binding& binding, NumberColumn& numbers) {
    if (std::ranges::count(options_.text_columns, binding.name) > 0) {
      return ReadDatesOrTexts(binding, /*used=*/false);
    }
    absl::StatusOr<std::vector<double>> values = numbers.Finish(marks_);
    if (values.ok()) return *std::move(values);
    if (std::ranges::count(options_.number_columns, binding.name) > 0) return values.status();
    // A task with no numbers of its own trains on these columns, so a doubt must stop it.
    const bool used = std::ranges::none_of(options_.vocabulary, &Quantity::numeric);
    if (used && numbers.status().ok()) return values.status();
    if (const auto& mixed = options_.mixed_columns;
        mixed && numbers.has_only_strays() && std::ranges::count(*mixed, binding.name) == 0) {
      return Refusal(
          "%s If the column holds codes, ignore it in training, or upload it with --mixed.",
          values.status().message());
    }
    if (numbers.mostly_numbers()) {
      notes_.push_back(Format("%s The column was read as text.", values.status().message()));
      return ReadTexts(sheet_, binding.column);
    }
    return ReadDatesOrTexts(binding, used);
  }

  // Numbers that are no spreadsheet's dates, such as seconds since 1970, stay numbers.
  absl::StatusOr<Cells> ReadTimesOrNumbers(const Binding& binding, NumberColumn& numbers) {
    absl::StatusOr<DateCells> dates = ReadDates(sheet_, binding, date_order_, notes_);
    if (dates.ok()) return SpelledAsTimes(sheet_, binding.column, *std::move(dates));
    if (numbers.mostly_numbers()) return numbers.Finish(marks_);
    return dates.status();
  }

  // Dates are respelled so that they sort by time.
  Texts ReadDatesOrTexts(const Binding& binding, bool used) {
    absl::StatusOr<DateCells> dates = ReadDates(sheet_, binding, date_order_, notes_);
    if (dates.ok()) return SpelledAsTimes(sheet_, binding.column, *std::move(dates));
    if (used && !sheet_.rows.empty() && ParseDateText(sheet_.At(0, binding.column))) {
      notes_.push_back(Format("%s The column was read as text.", dates.status().message()));
    }
    return ReadTexts(sheet_, binding.column);
  }

  const Sheet& sheet_;
  BoundTable& table_;
  const ReadOptions& options_;
  Notes& notes_;
  MarksSeen& marks_;
  DateOrder& date_order_;
  std::optional<BadRows> bad_;
};

}  // namespace

absl::StatusOr<Part> ReadColumns(const Sheet& sheet, BoundTable& table, uint32_t file,
                                 const ReadOptions& options, Notes& notes) {
  RETURN_IF_ERROR(CheckTableSize(sheet.rows.size(), table.bindings.size()));
  return ColumnReader(sheet, table, options, notes).Read(file);
}

absl::StatusOr<Column> ReadSetting(const Setting& setting, size_t rows, const ReadOptions& options,
                                   Notes& notes) {
  RETURN_IF_ERROR(CheckCopiedText(setting.value.size() * rows));
  const std::string& name = setting.binding.name;
  Sheet sheet{.file = "--set", .columns = {{name, name}}, .rows = {0}};
  // On a command line 53.289 has a decimal point, whatever the files have.
  sheet.grid.Add(setting.value, /*stored_number=*/setting.value.find(',') == std::string::npos);
  sheet.grid.Add(name);  // keeps the row when the value is blank
  RETURN_IF_ERROR(sheet.grid.EndRow(sheet.file, /*line=*/0));
  BoundTable table{{setting.binding}};
  if (setting.binding.unit_open() && BareNumber(setting.value)) {
    return Refusal("--set gives no unit for %s. Use that name, or put a unit after the value.",
                   name);
  }
  ReadOptions strict = options;
  strict.allow_partial = false;
  ASSIGN_OR_RETURN(const Part part, ReadColumns(sheet, table, 0, strict, notes));
  if (part.table.Find(name) == nullptr)
    return Refusal("--set gives a range for %s; set top_cm and bottom_cm.", name);
  return VisitCells(part.table.columns().front(), [&](const auto& cells) {
    return Column{name, std::vector(rows, cells.front())};
  });
}

}  // namespace furrow::files
