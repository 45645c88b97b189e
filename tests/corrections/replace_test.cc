#include "corrections_fixture.h"
#include "tests/support/paths.h"

namespace furrow {
namespace {

TEST_P(SqliteCorrectionsTest, AGrownFileLeavesOutWhatWasRemovedOrReplacedAndSaysSo) {
  const std::string file = kJobHeader + JobLine(1, 10) + JobLine(2, 20);
  Must(jobs_.Upload(file));
  Must(jobs_.Remove("row_numbers: 1"));
  Must(jobs_.Replace(kJobHeader + JobLine(2, 21)));

  const auto grown = Must(jobs_.Upload(file + JobLine(3, 30)));
  EXPECT_EQ(grown.rows_removed_before(), 2);
  EXPECT_THAT(grown.notes(), HasNote("--replace"));
  EXPECT_EQ(Must(jobs_.Upload(kJobHeader + JobLine(1, 11))).rows_added(), 1);
  EXPECT_EQ(jobs_.Export(), kJobHeader + JobLine(2, 21) + JobLine(3, 30) + JobLine(1, 11));
}

TEST_P(SqliteCorrectionsTest, SamplesAreReplacedByIdWhereThatIsClear) {
  Must(soil_.Upload("Sample ID,top_cm,ph_h2o\na,0,6\ncore,0,5\ncore,10,55\n"));

  EXPECT_THAT(soil_.Replace("Sample ID,top_cm,ph_h2o\na,0,7\ncore,10,5.5\n"),
              IsBlocked("line 3: Sample ID \"core\" is on 1 rows here and on 2"));
  EXPECT_THAT(soil_.Replace("top_cm,ph_h2o\n10,5.5\n"), IsRefused("neither a whole key nor an id"));
  const std::string right = "Sample ID,top_cm,ph_h2o\ncore,0,5\na,0,7\ncore,10,5.5\nb,0,8\n";
  const auto reply = Must(soil_.Replace(right));
  EXPECT_EQ(reply.rows_replaced(), 2);
  EXPECT_EQ(reply.rows_repeated(), 1);
  EXPECT_THAT(reply.notes(), HasNote("1 rows matched no row"));
  EXPECT_EQ(Must(soil_.Replace(right)).upload(), "");
  EXPECT_EQ(soil_.Export(), right);
  EXPECT_THAT(Must(soil_.Replace("Sample ID,ph_h2o\na,7\n")).notes(), HasNote("\"top_cm\""));
}

TEST_P(SqliteCorrectionsTest, AnIdAloneDoesNotReplaceARowThatHasAKey) {
  Must(jobs_.Upload(kJobHeader + JobLine(1, 10)));

  EXPECT_THAT(jobs_.Replace("job_id,fuel_l\nj1,11\n"), IsRefused("lacks a part of its key"));
}

TEST_P(CorrectionsTest, AnEditByNumberIsSafeToRetryAndRefusedOnceTheRowHasGone) {
  Must(jobs_.Upload(kJobHeader + JobLine(1, 10) + JobLine(2, 20) + JobLine(3, 30)));
  Must(jobs_.Remove("row_numbers: 3"));
  const auto edit = [&](const std::string& line) {
    return jobs_.Upload(kJobHeader + line, "replace_rows: 1");
  };

  EXPECT_THAT(edit(JobLine(2, 21)), StatusIs(absl::StatusCode::kAlreadyExists, testing::_));
  EXPECT_EQ(Must(edit(JobLine(3, 30))).rows_replaced(), 1);
  EXPECT_EQ(Must(edit(JobLine(3, 30))).rows_repeated(), 1);
  EXPECT_THAT(edit(JobLine(1, 12)), IsBlocked("Row 1 has been removed or replaced"));
  EXPECT_EQ(jobs_.Export(), kJobHeader + JobLine(2, 20) + JobLine(3, 30));
}

TEST_P(CorrectionsTest, AnUndoneFileCanComeAgainButALateRetryDoesNotBringItBack) {
  const std::string file = "id,ph_h2o\na,6\nb,7\n";
  const std::string upload = Must(soil_.Upload(file, "request_id: 'monday'")).upload();
  EXPECT_EQ(Must(soil_.Upload(file, "request_id: 'monday'")).upload(), upload);
  EXPECT_EQ(Must(soil_.Undo(upload)).rows_removed(), 2);

  EXPECT_THAT(Must(soil_.Undo(upload)).notes(), HasNote("undone already"));
  EXPECT_EQ(Must(soil_.Upload(file, "request_id: 'monday'")).rows_removed_before(), 2);
  EXPECT_EQ(Must(soil_.Upload(file)).rows_added(), 2);
  Must(soil_.RemoveFile("id\na\n"));
  const auto again = Must(soil_.Upload(file));
  EXPECT_EQ(again.rows_repeated(), 1);
  EXPECT_EQ(again.rows_removed_before(), 1);

  const auto newest = soil_.Uploads("page_size: 1");
  const auto oldest = soil_.Uploads(Format("page_token: '%s'", newest.next_page_token()));
  EXPECT_EQ(newest.uploads(0).source(), "new.csv");
  EXPECT_FALSE(newest.uploads(0).undone());
  EXPECT_EQ(oldest.uploads(0).id(), upload);
  EXPECT_TRUE(oldest.uploads(0).undone());
}

TEST_P(SqliteCorrectionsTest, AnUndoNamesTheLaterChangeThatIsInItsWay) {
  const std::string first = Must(jobs_.Upload(kJobHeader + JobLine(1, 10))).upload();
  const std::string second = Must(jobs_.Replace(kJobHeader + JobLine(1, 11))).upload();
  EXPECT_THAT(jobs_.Undo(first), IsBlocked("upload " + second + " has replaced"));
  Must(jobs_.Remove("row_numbers: 2"));
  Must(jobs_.Upload(kJobHeader + JobLine(1, 12)));
  EXPECT_THAT(jobs_.Undo(second), IsBlocked("row 1, whose key the later row 3 has"));

  Must(soil_.Upload("id,lab\na,12\n"));
  const std::string dropped = Must(soil_.Replace("id,ph_h2o\na,6\n")).upload();
  Must(soil_.Upload("id,lab\nb,north\n"));
  EXPECT_THAT(soil_.Undo(dropped), IsBlocked("numbers or text"));
}

TEST_P(CorrectionsTest, AnEarlierReleasesUploadIsUndoneIfItIsAloneAndElseRefused) {
  const std::filesystem::path folder = SourcePath("tests/store/stored/4");
  StorePlace place(GetParam());
  if (GetParam() == std::string_view("postgres")) {
    place.postgres().Restore(Contents(folder / "store.sql"));
  } else {
    std::filesystem::copy_file(folder / "store.db", place.location());
  }
  const auto server = Must(Server::Start({.store = place.location()}));
  server->Open();
  DatasetClient days(*server, "days");
  DatasetClient jobs(*server, "jobs");

  EXPECT_EQ(Must(days.Undo(days.Uploads().uploads(0).id())).dataset().rows(), 0);
  Must(days.Upload(Contents(folder / "days.csv")));
  EXPECT_EQ(days.Export(), Contents(folder / "days.csv"));
  ASSERT_EQ(jobs.Uploads().uploads_size(), 2);
  EXPECT_THAT(jobs.Undo(jobs.Uploads().uploads(0).id()), IsBlocked("an earlier release"));
  EXPECT_EQ(Must(jobs.RemoveFile(Contents(folder / "jobs.csv"))).dataset().rows(), 0);
}

}  // namespace
}  // namespace furrow
