#include "engine/data/table.h"

#include "tests/support/matchers.h"

namespace furrow {
namespace {

using testing::ElementsAre;
using testing::IsNan;

TEST(TableTest, NewCellsAreAbsentNotZero) {
  Table table(2);
  table.Edit<double>("x")[0] = 0;
  table.Resize(3);

  EXPECT_THAT(std::get<std::vector<double>>(table.Find("x")->cells),
              ElementsAre(0, IsNan(), IsNan()));
}

TEST(TableTest, AColumnOfAnotherTypeReadsAsEmpty) {
  Table table(1);
  table.Edit<std::string>("x")[0] = "loam";

  EXPECT_TRUE(table.Get<double>("x").empty());
  EXPECT_EQ(table.Get<std::string>("x")[0], "loam");
}

TEST(TableTest, SelectsRowsInTheOrderAsked) {
  Table table(3);
  table.Put({"x", std::vector<double>{1, 0.1, 100000}});

  const Table selected = table.Select(std::vector<size_t>{2, 1});

  EXPECT_EQ(selected.Find("x")->TextAt(0), "100000");
  EXPECT_EQ(selected.Find("x")->TextAt(1), "0.1");
}

}  // namespace
}  // namespace furrow
