#include "tests/support/matchers.h"
#include "tests/support/models/ask.h"

namespace furrow {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const Line kRow = {{"a", 4.0}, {"b", 5.0}, {"soil", "clay"}};

class TableTaskTest : public testing::Test {
 protected:
  Reply Predict(const Line& changes = {}) const { return Ask(*model_, With(kRow, changes)); }

 private:
  std::shared_ptr<const Model> model_ =
      ModelOf({.task = "table", .targets = {"y"}}, PlaneRows(100));
};

TEST_F(TableTaskTest, LearnsFromNumbersAndCategories) {
  EXPECT_NEAR(Predict()["y"].value, 7, 0.15);
  EXPECT_NEAR(Predict({{"soil", "sand"}})["y"].value, 2, 0.15);
  EXPECT_EQ(Predict()["y"].basis, Basis::kCalibrated);
}

TEST_F(TableTaskTest, WarnsOfWhatItWasNotTrainedOn) {
  EXPECT_THAT(Predict({{"a", 50.0}}).warnings(), ElementsAre("outside_training_range:a"));
  EXPECT_THAT(Predict({{"soil", "peat"}}).warnings(), ElementsAre("outside_training_range:soil"));
  EXPECT_THAT(Predict({{"c", 1.0}}).warnings(), ElementsAre("unused_input:extra"));
}

TEST_F(TableTaskTest, NamesWhatIsWrongWithARow) {
  EXPECT_THAT(Predict({{"b", kAbsent}}).error(), HasSubstr("rows[0].b is missing"));
  EXPECT_THAT(Predict({{"b", "five"}}).error(), HasSubstr("expected a number"));
  EXPECT_THAT(Predict({{"b", 1e308}}).error(), HasSubstr("beyond"));
}

}  // namespace
}  // namespace furrow
