#pragma once

#include <array>

#include "engine/data/vocabulary.h"

namespace furrow {

inline constexpr size_t kDepthCount = 5;

template <typename T>
using ByDepth = std::array<T, kDepthCount>;

inline constexpr ByDepth<int> kDepthsCm = {5, 10, 20, 50, 100};
inline constexpr ByDepth<const Quantity*> kSoilTemps = {
    &quantity::kSoilTemp5, &quantity::kSoilTemp10, &quantity::kSoilTemp20, &quantity::kSoilTemp50,
    &quantity::kSoilTemp100};

// The depth that planting dates refer to: 10 cm.
inline constexpr size_t kSeedDepth = 1;

inline constexpr ByDepth<double> kNoTemperatures = {kAbsent, kAbsent, kAbsent, kAbsent, kAbsent};

}  // namespace furrow
