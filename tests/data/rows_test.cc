#include "engine/data/rows.h"

#include "engine/data/vocabulary.h"
#include "tests/support/matchers.h"

namespace furrow {
namespace {

namespace q = quantity;
using testing::ElementsAre;

constexpr const Quantity* kSiteFields[] = {&q::kId, &q::kLatitude};
constexpr const Quantity* kDayFields[] = {&q::kPrecipitation};

Table TwoSites(std::vector<double> latitudes) {
  Table flat(3);
  flat.Put({"id", std::vector<std::string>{"b", "a", "b"}});
  flat.Put({"latitude", std::move(latitudes)});
  flat.Put({"precipitation_mm", std::vector<double>{1, 2, 3}});
  return flat;
}

TEST(RowsTest, LinesThatShareAnIdAreOneSite) {
  const Rows rows = Must(GatherRows(TwoSites({kAbsent, 10, 20}), {kSiteFields, kDayFields}));

  ASSERT_EQ(rows.size(), 2);
  const Row site(rows, 0);
  const auto rain = site.Days<double>(q::kPrecipitation);
  EXPECT_EQ(site.Text(q::kId), "b");
  EXPECT_EQ(site.Number(q::kLatitude), 20);
  EXPECT_THAT(std::vector(rain.begin(), rain.end()), ElementsAre(1, 3));
}

TEST(RowsTest, RefusesASiteWithTwoLatitudes) {
  EXPECT_THAT(GatherRows(TwoSites({5, 10, 20}), {kSiteFields, kDayFields}),
              IsRefused("site \"b\" has two values of latitude"));
}

TEST(RowsTest, ColumnsOutsideTheSchemaAreExtra) {
  const Rows rows = Must(GatherRows(TwoSites({5, 10, 20}), {kSiteFields}));

  EXPECT_EQ(rows.size(), 3);
  EXPECT_EQ(rows.extra.Get<double>("precipitation_mm")[2], 3);
}

}  // namespace
}  // namespace furrow
