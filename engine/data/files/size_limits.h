#pragma once

#include <cstddef>
#include <string_view>

#include "absl/status/status.h"
#include "engine/data/text.h"

// What the readers refuse, so that no file can exhaust memory. docs/reference/files.md lists the
// same.
namespace furrow::files {

inline constexpr size_t kMebibyte = size_t{1} << 20;
inline constexpr size_t kMaxFileBytes = 512 * kMebibyte;
inline constexpr size_t kMaxRowBytes = 4 * kMebibyte;
// Parsed, JSON and ISOXML take about eight times their size.
inline constexpr size_t kMaxUnzippedBytes = 128 * kMebibyte;
inline constexpr size_t kMaxColumns = 10'000;
inline constexpr size_t kMaxFileRows = 5'000'000;
inline constexpr size_t kMaxCells = 40'000'000;

inline absl::Status FileTooLarge(std::string_view file) {
  return absl::InvalidArgumentError(
      Format("%s is larger than the limit of %d MiB.", file, kMaxFileBytes / kMebibyte));
}

// For text that is copied onto many rows.
inline absl::Status CheckCopiedText(size_t bytes) {
  if (bytes <= kMaxFileBytes) return absl::OkStatus();
  return absl::InvalidArgumentError(Format(
      "Copying a long text onto every row passes the limit of %d MiB.", kMaxFileBytes / kMebibyte));
}

inline absl::Status CheckTableSize(size_t rows, size_t columns) {
  if (rows <= kMaxFileRows && columns <= kMaxColumns && rows * columns <= kMaxCells) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      Format("The input makes %d rows by %d columns; the limits are %d rows, %d columns and %d "
             "cells.",
             rows, columns, kMaxFileRows, kMaxColumns, kMaxCells));
}

}  // namespace furrow::files
