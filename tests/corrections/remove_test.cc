#include "corrections_fixture.h"
#include "server/datasets/append.h"

namespace furrow {

INSTANTIATE_TEST_SUITE_P(Both, CorrectionsTest, kBothStores, StoreKind);
INSTANTIATE_TEST_SUITE_P(One, SqliteCorrectionsTest, testing::Values("sqlite"), StoreKind);

namespace {

using testing::ElementsAre;

TEST_P(SqliteCorrectionsTest, AFileOfKeysRemovesItsRowsHoweverItIsSpelled) {
  Must(jobs_.Upload(kJobHeader + JobLine(1, 10) + JobLine(2, 20) + JobLine(3, 30)));

  const auto reply = Must(
      jobs_.RemoveFile("start_time;job_id;machine_id;why\r\n2024-05-01T10:00:00+02:00;j2;m;leak\r\n"
                       "2024-05-01T10:00:00+02:00;j9;m;\r\n"));

  EXPECT_EQ(reply.rows_removed(), 1);
  EXPECT_EQ(reply.rows_not_found(), 1);
  EXPECT_THAT(reply.notes(), HasNote("wrong.csv line 3: the dataset has no row with"));
  EXPECT_EQ(jobs_.Export(), kJobHeader + JobLine(1, 10) + JobLine(3, 30));
  EXPECT_EQ(Must(jobs_.RemoveFile("job_id\nj3\n")).rows_removed(), 1);
  EXPECT_EQ(Must(jobs_.RemoveFile(jobs_.Export())).dataset().rows(), 0);
}

TEST_P(SqliteCorrectionsTest, DaysAreRemovedBySiteAndDate) {
  DatasetClient days(*server_, "days", "soil-temperature");
  Must(
      days.Upload("id,date,soil_temp_10cm_c\na,2024-05-01,9\na,2024-05-02,99\na,2024-05-03,9\n"
                  "b,2024-05-02,8\n"));

  EXPECT_THAT(days.RemoveFile("date\n2024-05-02\n"), IsRefused("--set id=SITE"));
  EXPECT_THAT(days.RemoveFile("id\na\n"), IsBlocked("3 rows"));
  EXPECT_EQ(Must(days.RemoveFile("id,date\na,2024-05-03\na,2024-05-01\n")).rows_removed(), 2);
  EXPECT_EQ(days.Export(), "id,date,soil_temp_10cm_c\na,2024-05-02,99\nb,2024-05-02,8\n");
}

TEST_P(SqliteCorrectionsTest, AnIdRemovesASampleUnlessSeveralHaveIt) {
  Must(soil_.Upload("id,top_cm,ph_h2o\n007,0,6\n7,0,7\ncore,0,5\ncore,10,5.5\n"));

  EXPECT_THAT(soil_.RemoveFile("id\n007\ncore\n"), IsBlocked("such as the numbers 3, 4"));
  EXPECT_EQ(Must(soil_.RemoveFile("id\n007\n")).rows_removed(), 1);
  EXPECT_EQ(Must(soil_.RemoveFile("id,top_cm\ncore,0\n")).rows_removed(), 1);
  // A retry must not take the core's other layer, which is now alone with its id.
  EXPECT_EQ(Must(soil_.RemoveFile("id,top_cm\ncore,0\n")).rows_not_found(), 1);
  EXPECT_EQ(soil_.Export(), "id,top_cm,ph_h2o\n7,0,7\ncore,10,5.5\n");
  EXPECT_THAT(soil_.RemoveFile("name,lab\n7,x\n"), IsRefused("none of these columns"));
}

TEST_P(SqliteCorrectionsTest, AnExportRemovesRowsThatHaveNoIdAtAll) {
  DatasetClient table(*server_, "plain", "table");
  Must(table.Upload("x,note\n0.1,=a\n0.1,=a\n1e-300,\n"));

  EXPECT_THAT(table.RemoveFile("x,note\n0.1,=a\n"), IsBlocked("2 rows"));
  EXPECT_EQ(Must(table.RemoveFile(table.Export())).rows_removed(), 3);
}

TEST_P(SqliteCorrectionsTest, ARequestNamesItsRowsInExactlyOneWay) {
  EXPECT_THAT(jobs_.Remove("row_numbers: 1"), StatusIs(absl::StatusCode::kNotFound, testing::_));
  Must(jobs_.Upload(kJobHeader + JobLine(1, 10)));

  EXPECT_THAT(jobs_.Remove(""), IsRefused("has none"));
  EXPECT_THAT(jobs_.Remove("row_numbers: 1 upload: 'x'"), IsRefused("has several"));
  EXPECT_THAT(jobs_.Undo("1-other"), StatusIs(absl::StatusCode::kNotFound, testing::_));
  const auto reply = Must(jobs_.Remove("row_numbers: [0, 1, 1, 18446744073709551615]"));
  EXPECT_EQ(reply.rows_removed(), 1);
  EXPECT_EQ(reply.rows_not_found(), 2);
}

TEST_P(SqliteCorrectionsTest, AColumnGoesWithItsLastValueAndMayReturnAsAnotherType) {
  Must(soil_.Upload("id,ph_h2o,lab\na,6,\nb,7,12\n"));

  EXPECT_THAT(Must(soil_.Remove("row_numbers: 2")).dataset().columns(),
              ElementsAre("id", "ph_h2o"));
  EXPECT_EQ(soil_.Export(), "id,ph_h2o\na,6\n");
  EXPECT_EQ(Must(ReadDataset(store_.datasets, Must(store_.datasets.Get("soil")))).Find("lab"),
            nullptr);
  Must(soil_.Upload("id,ph_h2o,lab\nc,7,north\n"));
  EXPECT_EQ(soil_.Export(), "id,ph_h2o,lab\na,6,\nc,7,north\n");
}

TEST_P(CorrectionsTest, PagesSkipWhatWasRemovedAcrossSegmentsAndMaskBlocks) {
  DatasetClient table(*server_, "plain", "table");
  std::string many = "x\n";
  for (int row = 2; row <= 9000; ++row) many += Format("%d\n", row);
  Must(table.Upload("x\n1\n"));
  const std::string upload = Must(table.Upload(many)).upload();
  Must(table.Upload("x,y\n9001,a\n"));
  Must(table.Remove("row_numbers: [4096, 4097, 4099]"));

  const auto middle = Must(table.Page("page_size: 2 page_token: '4094'"));
  EXPECT_THAT(middle.rows(0).cells(), ElementsAre("4095", ""));
  EXPECT_EQ(middle.rows(1).number(), 4098);
  EXPECT_EQ(Must(table.Undo(upload)).rows_not_found(), 3);
  const auto all = Must(table.Page("page_size: 2"));
  EXPECT_THAT(all.rows(1).cells(), ElementsAre("9001", "a"));
  EXPECT_EQ(all.next_page_token(), "");
  EXPECT_THAT(table.Page("page_token: '-1'"), IsRefused("page_token"));
}

TEST_P(SqliteCorrectionsTest, APageOfLongRowsEndsBeforeItsReplyIsTooLarge) {
  DatasetClient table(*server_, "plain", "table");
  std::string csv = "x,text\n";
  for (int row = 0; row < 6; ++row) csv += Format("%d,%s\n", row, std::string(900'000, 'a'));
  Must(table.Upload(csv));

  const auto page = Must(table.Page());
  EXPECT_EQ(page.rows_size(), 2);
  EXPECT_EQ(page.next_page_token(), "2");
}

TEST_P(CorrectionsTest, AnOwnerOverItsAllowanceCanRemoveAndUndoButNotReplace) {
  DatasetClient soil(*server_, "north.soil", "soil-properties");
  Must(soil.Upload("id,ph_h2o\na,6\nb,7\n"));
  const std::string upload = Must(soil.Replace("id,ph_h2o\na,5\n")).upload();
  const auto stored_bytes = [&] {
    return Must(store_.database.Query("SELECT stored_bytes FROM furrow_owners", {})).at(0).Int(0);
  };
  const int64_t before = stored_bytes();
  Table row(1);
  row.Edit<std::string>("id")[0] = "b";

  EXPECT_THAT(AppendRows(store_.datasets, {.dataset = "north.soil",
                                           .task = "soil-properties",
                                           .table = row,
                                           .allowance = {"north", 1},
                                           .replace = true}),
              StatusIs(absl::StatusCode::kResourceExhausted, testing::_));
  EXPECT_EQ(soil.Export(), "id,ph_h2o\nb,7\na,5\n");
  Must(soil.Undo(upload));
  Must(soil.Remove("row_numbers: 2"));
  EXPECT_EQ(stored_bytes(), before);
  ASSERT_THAT(store_.datasets.Delete("north.soil"), IsOk());
  EXPECT_EQ(stored_bytes(), 0);
  EXPECT_EQ(CountRows(store_, "furrow_removals"), 0);
}

}  // namespace
}  // namespace furrow
