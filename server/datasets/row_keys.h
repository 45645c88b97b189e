#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/data/table.h"
#include "engine/tasks/task.h"

namespace furrow {

// A job's identity, with machine_id.
inline constexpr std::string_view kJobIdColumn = "job_id";
inline constexpr std::string_view kStartTimeColumn = "start_time";

// Such as `id "north", date "2024-03-01"`.
std::string DescribeCells(std::span<const Column* const> columns, size_t row);

// Tells whether two rows are the same row, and whether they then agree. The key of a fuel job is
// its machine, job and start time, and that of a day its site and date. No other row has one: an
// `id` alone is often just a line number.
//
// A row's entry is 16 bytes of the SHA-256 of its key and 8 of that of its other values, or zeros
// if it has no key. Entries are stored, so how they are made must never change.
class RowKeys {
 public:
  static constexpr size_t kKeyBytes = 16;
  static constexpr size_t kEntryBytes = 24;

  // `table` must outlive this.
  RowKeys(const Task& task, const Table& table);

  // Empty if no row of the table can have a key.
  std::string_view Entry(size_t row) const { return EntryAt(entries_, row); }
  bool HasKey(size_t row) const { return !KeyColumns(row).empty(); }

  // Empty if the row has no whole key.
  std::vector<const Column*> KeyColumns(size_t row) const;

  std::string Describe(size_t row) const { return DescribeCells(KeyColumns(row), row); }

  // The first value in which `row` differs from a row of `other`, in words.
  std::string Difference(size_t row, const Table& other, size_t other_row) const;

  static std::string_view EntryAt(std::string_view entries, size_t row) {
    return entries.empty() ? entries : entries.substr(row * kEntryBytes, kEntryBytes);
  }
  static std::string_view KeyOf(std::string_view entry) { return entry.substr(0, kKeyBytes); }

 private:
  const Table& table_;
  bool days_;
  // Each is null if the table lacks it.
  const Column* id_;
  const Column* job_id_;
  const Column* machine_;
  const Column* time_;
  std::string entries_;
};

}  // namespace furrow
