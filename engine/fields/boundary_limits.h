#pragma once

#include <cstddef>

#include "engine/data/files/size_limits.h"

// What the readers refuse beside the limits of read.h, so that no upload takes much memory or time.
// All are our choices. docs/reference/field-boundaries.md lists the same.
namespace furrow::fields {

inline constexpr size_t kMaxFeatures = 100'000;  // several may be parts of one field
inline constexpr size_t kMaxBoundaryFileBytes = files::kMaxUnzippedBytes;
inline constexpr size_t kMaxBytesRead = 256 * files::kMebibyte;  // of all files, once unzipped
inline constexpr size_t kMaxPathBytes = 1024;
inline constexpr size_t kMaxJsonItems = 16'000'000;  // in one file; a point is three or four
inline constexpr size_t kMaxProjections = 32;        // each is looked up in PROJ's database
inline constexpr size_t kMaxProjectionBytes = 16'384;

// Of one part. A wider one has a stray point, or coordinates in another unit.
inline constexpr double kMaxPartWidthKm = 100;

// Nobody farms beyond these, so such a latitude is most likely a longitude.
inline constexpr double kSouthernmostLatitude = -60;
inline constexpr double kNorthernmostLatitude = 72;

// The steps that checking one upload's shapes may take. A plain outline takes a few for each point.
inline constexpr size_t kMaxCheckingSteps = 200'000'000;

}  // namespace furrow::fields
