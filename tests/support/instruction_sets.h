#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <vector>

#include "engine/learn/simd/arrays.h"
#include "hwy/targets.h"

namespace furrow {

// Those that the kernels are built for and this processor has. On arm64 that is only NEON.
inline std::vector<int64_t> InstructionSets() {
  std::vector<int64_t> sets;
  for (const int64_t set : {HWY_AVX3, HWY_AVX2}) {
    if ((hwy::SupportedTargets() & set) != 0) sets.push_back(set);
  }
  sets.push_back(HWY_ARCH_ARM_A64 ? HWY_NEON : HWY_BASELINE_SCALAR);
  return sets;
}

// Highway falls back in silence from a set that was not built.
inline void UseInstructionSet(int64_t set) {
  hwy::SetSupportedTargetsForTest(set);
  ASSERT_STREQ(hwy::TargetName(simd::InstructionSet()), hwy::TargetName(set));
}

template <typename Test>
void OnEachInstructionSet(Test test) {
  for (const int64_t set : InstructionSets()) {
    SCOPED_TRACE(hwy::TargetName(set));
    UseInstructionSet(set);
    test();
    hwy::SetSupportedTargetsForTest(0);
  }
}

// For a suite that is instantiated with InstructionSets.
class InstructionSetTest : public testing::TestWithParam<int64_t> {
 public:
  static std::string Name(const testing::TestParamInfo<int64_t>& info) {
    return hwy::TargetName(info.param);
  }

 protected:
  void SetUp() override { UseInstructionSet(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  // Whether a product and a sum are rounded as one.
  static bool Fuses() { return GetParam() != HWY_BASELINE_SCALAR; }
};

}  // namespace furrow
