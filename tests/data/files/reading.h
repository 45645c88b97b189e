#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/data/files/read.h"
#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "tests/support/matchers.h"

// The vocabulary that the readers' tests share.
namespace furrow {

using Texts = std::vector<std::string>;

using testing::AllOf;
using testing::Contains;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsNan;

inline ReadOptions ForJobs(Texts maps = {}, Texts sets = {}) {
  static constexpr const Quantity* kVocabulary[] = {
      &quantity::kId,    &quantity::kImplement, &quantity::kWidth,     &quantity::kDepth,
      &quantity::kSpeed, &quantity::kSlope,     &quantity::kConeIndex, &quantity::kLongitude,
      &quantity::kDate,  &quantity::kSoc,       &quantity::kDuals};
  return {.vocabulary = kVocabulary, .maps = std::move(maps), .sets = std::move(sets)};
}

inline ReadOptions ForWeather(Texts maps = {}, Texts sets = {}) {
  static constexpr const Quantity* kVocabulary[] = {
      &quantity::kId,          &quantity::kDate,          &quantity::kLatitude,
      &quantity::kLongitude,   &quantity::kAirTempMin,    &quantity::kAirTempMax,
      &quantity::kAirTempMean, &quantity::kPrecipitation, &quantity::kSolar,
      &quantity::kWindSpeed,   &quantity::kSoilTemp10,    &quantity::kSearchFrom};
  return {
      .vocabulary = kVocabulary, .series = true, .maps = std::move(maps), .sets = std::move(sets)};
}

inline ReadOptions ForAnyTable() {
  static constexpr const Quantity* kVocabulary[] = {&quantity::kId};
  return {.vocabulary = kVocabulary};
}

// The files are called a.csv, b.csv and so on.
inline absl::StatusOr<FileTable> ReadAll(const Texts& contents, const ReadOptions& options) {
  std::vector<NamedBytes> files;
  for (const std::string& bytes : contents) {
    files.push_back({Format("%c.csv", static_cast<char>('a' + files.size())), bytes});
  }
  return ReadTables(files, options);
}

inline absl::StatusOr<FileTable> Read(const std::string& bytes,
                                      const ReadOptions& options = ForJobs()) {
  return ReadAll({bytes}, options);
}

template <typename T>
std::vector<T> CellsOf(const absl::StatusOr<FileTable>& read, std::string_view name) {
  EXPECT_THAT(read, IsOk());
  if (!read.ok()) return {};
  const std::span<const T> cells = read->table.Get<T>(name);
  return {cells.begin(), cells.end()};
}

inline std::vector<double> Numbers(const absl::StatusOr<FileTable>& read, std::string_view name) {
  return CellsOf<double>(read, name);
}

inline Texts Words(const absl::StatusOr<FileTable>& read, std::string_view name) {
  return CellsOf<std::string>(read, name);
}

inline Texts Names(const absl::StatusOr<FileTable>& read) {
  const FileTable files = Must(read);
  Texts names;
  for (const Column& column : files.table.columns()) names.push_back(column.name);
  return names;
}

inline Texts NotesOf(const absl::StatusOr<FileTable>& read) { return Must(read).notes; }

inline auto Near(double value) { return DoubleNear(value, 1e-9); }

inline std::string Repeated(std::string_view text, size_t times) {
  std::string repeated;
  for (size_t i = 0; i < times; ++i) repeated += text;
  return repeated;
}

}  // namespace furrow
