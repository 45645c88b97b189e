#include "clients/cli/io/output.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>

#include "absl/strings/str_split.h"
#include "engine/data/files/text/csv_line.h"
#include "engine/data/text.h"
#include "server/http/json/json_messages.h"

namespace furrow {
namespace {

constexpr size_t kGap = 2;

size_t TerminalWidth() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 100;
}

size_t Characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::vector<size_t> Widths(const Sheet& sheet) {
  std::vector<size_t> widths(sheet.front().size());
  for (const auto& row : sheet) {
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], Characters(row[i]) + kGap);
  }
  return widths;
}

bool Fits(const std::vector<size_t>& widths) {
  return std::reduce(widths.begin(), widths.end()) <= TerminalWidth() + kGap;
}

Sheet Transposed(const Sheet& sheet) {
  Sheet turned(sheet.front().size());
  for (const auto& row : sheet) {
    for (size_t i = 0; i < row.size(); ++i) turned[i].push_back(row[i]);
  }
  return turned;
}

void WriteColumns(const Sheet& sheet, const std::vector<size_t>& columns,
                  const std::vector<size_t>& widths, std::ostream& out) {
  for (const auto& row : sheet) {
    std::string line;
    for (const size_t i : columns) {
      line += Printable(row[i]) + std::string(widths[i] - Characters(row[i]), ' ');
    }
    out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  }
}

void WriteInParts(const Sheet& sheet, size_t key_columns, std::ostream& out) {
  const std::vector<size_t> widths = Widths(sheet);
  size_t next = key_columns;
  do {
    if (next > key_columns) out << '\n';
    std::vector<size_t> columns(key_columns);
    std::iota(columns.begin(), columns.end(), 0);
    size_t used = 0;
    for (const size_t key : columns) used += widths[key];
    while (next < widths.size() &&
           (columns.size() == key_columns || used + widths[next] <= TerminalWidth() + kGap)) {
      used += widths[next];
      columns.push_back(next++);
    }
    WriteColumns(sheet, columns, widths, out);
  } while (next < widths.size());
}

}  // namespace

void WriteCsvLine(const std::vector<std::string>& cells, std::ostream& out) {
  out << CsvLine(cells);
}

void WriteAligned(const Sheet& sheet, size_t key_columns, std::ostream& out) {
  const bool turn = key_columns == 1 && sheet.size() < sheet.front().size() && !Fits(Widths(sheet));
  WriteInParts(turn ? Transposed(sheet) : sheet, key_columns, out);
}

void WriteWholeLines(const Sheet& sheet, std::ostream& out) {
  std::vector<size_t> columns(sheet.front().size());
  std::iota(columns.begin(), columns.end(), 0);
  WriteColumns(sheet, columns, Widths(sheet), out);
}

void WriteJson(const google::protobuf::Message& message, std::ostream& out) {
  const absl::StatusOr<std::string> json = ToJson(message);
  json.ok() ? void(out << Indented(*json)) : out.setstate(std::ios::failbit);
}

void WriteSheetOrJson(const Sheet& sheet, const google::protobuf::Message& message,
                      OutputFormat format, std::ostream& out) {
  if (format == OutputFormat::kJson) WriteJson(message, out);
  if (format == OutputFormat::kTable) WriteAligned(sheet, /*key_columns=*/2, out);
  if (format == OutputFormat::kCsv) {
    for (const auto& line : sheet) WriteCsvLine(line, out);
  }
}

void WriteLineOrJson(std::string_view line, const google::protobuf::Message& message,
                     OutputFormat format, std::ostream& out) {
  if (format == OutputFormat::kJson) {
    WriteJson(message, out);
  } else {
    out << Printable(line) << '\n';
  }
}

std::string TimeText(const google::protobuf::Timestamp& time) {
  using google::protobuf::util::TimeUtil;
  return time.seconds() == 0 ? ""
                             : TimeUtil::ToString(TimeUtil::SecondsToTimestamp(time.seconds()));
}

std::string VersionText(uint32_t version) { return version == 0 ? "" : std::to_string(version); }

std::string Wrapped(std::string_view text, size_t indent) {
  constexpr size_t kReadableWidth = 100;
  const size_t width = std::min(TerminalWidth(), kReadableWidth);
  std::string wrapped;
  size_t used = indent;
  for (const absl::string_view part : absl::StrSplit(Printable(text), ' ')) {
    const std::string word(part);
    if (used > indent) {
      const bool full = used + 1 + Characters(word) > width;
      wrapped += full ? "\n" + std::string(indent, ' ') : " ";
      used = full ? indent : used + 1;
    }
    wrapped += word;
    used += Characters(word);
  }
  return wrapped;
}

std::string Printable(std::string_view text) {
  std::string printable(text);
  std::ranges::replace_if(printable, [](unsigned char c) { return c < ' ' || c == 0x7F; }, '?');
  return printable;
}

std::string Rounded(double value) {
  const double size = std::abs(value);
  return size >= 100 && size < 1e9 ? Format("%.0f", value) : Format("%.3g", value);
}

void Tell(std::string_view kind, std::string_view text) {
  std::cerr << kind << ": " << Printable(text) << '\n';
}

}  // namespace furrow
