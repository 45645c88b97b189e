#include <gtest/gtest.h>

#include "targets.h"

namespace furrow::fuzz {
namespace {

class FuzzTargetTest : public testing::TestWithParam<Target> {};

TEST_P(FuzzTargetTest, AcceptsItsSeeds) {
  const std::vector<std::string> seeds = GetParam().seeds();

  ASSERT_FALSE(seeds.empty());
  for (size_t index = 0; index < seeds.size(); ++index) {
    EXPECT_TRUE(GetParam().run(seeds[index])) << "seed " << index;
  }
}

TEST_P(FuzzTargetTest, RefusesNoise) {
  EXPECT_FALSE(GetParam().run(""));
  EXPECT_FALSE(GetParam().run(std::string("\0\x01\xff\x7f", 4)));
}

INSTANTIATE_TEST_SUITE_P(Every, FuzzTargetTest,
                         testing::Values(TimeLogTarget(), TableTarget(), ArtifactTarget(),
                                         TokenTarget()),
                         [](const auto& info) { return std::string(info.param.name); });

}  // namespace
}  // namespace furrow::fuzz
