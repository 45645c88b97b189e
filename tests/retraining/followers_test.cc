#include "server/store/followers.h"

#include <iostream>
#include <map>
#include <thread>

#include "engine/data/text.h"
#include "furrow/v1/training_spec.pb.h"
#include "server/datasets/append.h"
#include "server/jobs/retraining.h"
#include "server/jobs/worker.h"
#include "tests/support/await.h"
#include "tests/support/messages.h"
#include "tests/support/models/ask.h"
#include "tests/support/stores/place.h"

namespace furrow {
namespace {

using absl::StatusCode;
using testing::ElementsAre;
using testing::HasSubstr;

// These take a worker's steps themselves, so that nothing depends on timing.
class FollowersTest : public testing::TestWithParam<const char*> {
 protected:
  void Add(const std::string& dataset, int rows) {
    std::vector<Line> lines(rows);
    for (Line& line : lines) line = {{"a", ++row_}, {"y", 2 * row_}};
    Must(AppendRows(store_->datasets,
                    {.dataset = dataset, .task = "table", .table = TableOfLines(lines)}));
  }

  Follower Follow(const std::string& name, const std::string& dataset, int every_rows,
                  const Allowance& allowance = {}) {
    if (!store_->datasets.Get(dataset).ok()) Add(dataset, 1);
    return Must(followers_.Set({name, dataset, every_rows, spec_, "ann", allowance}));
  }

  // Copies the only follower, for the owners o1, o2 and so on, or for none.
  void Multiply(int copies, bool owned) {
    ASSERT_THAT(
        store_->database.Run(
            Format("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1) "
                   "INSERT INTO furrow_retraining SELECT %s, dataset, every_rows, changed_rows, "
                   "due, spec, creator, '', -1, 0, '', error FROM furrow_retraining, n",
                   owned ? "'o' || i || '.m', 'o' || i" : "'m' || i, ''"),
            {copies}),
        IsOk());
  }

  std::optional<TrainingJob> Begin() {
    const std::string id = Must(QueueNextRetraining(*store_, registry_)).value_or("");
    if (id.empty()) return std::nullopt;
    return Must(store_->leases.Claim(std::chrono::hours(1), id));
  }

  void End(const TrainingJob& job) {
    ASSERT_THAT(store_->leases.Fail(job, absl::InvalidArgumentError("too few rows")), IsOk());
  }

  // The name whose job ran; empty if none did.
  std::string RunOne() {
    const std::optional<TrainingJob> job = Begin();
    if (job) End(*job);
    return job ? job->model : "";
  }

  TrainingJob QueueByHand(const std::string& name, const std::string& dataset) {
    return Must(store_->jobs.Create({.request_id = Format("by-hand-%g", ++row_),
                                     .model = name,
                                     .dataset = Must(store_->datasets.Get(dataset))}));
  }

  StorePlace place_{GetParam()};
  std::unique_ptr<Store> store_ = place_.Open();
  Registry registry_{*store_};
  FollowerStore followers_{store_->database};
  std::string spec_ = Parse<v1::TrainingSpec>("targets: 'y'").SerializeAsString();
  double row_ = 0;
};

TEST_P(FollowersTest, AJobIsDueAtExactlySoManyRowsAndAFailedOneIsNotRepeated) {
  EXPECT_EQ(Follow("m", "d", 5).changed_rows, 1);
  Add("d", 3);
  Add("other", 9);
  EXPECT_EQ(RunOne(), "");

  Add("d", 1);
  const TrainingJob job = Begin().value();
  End(job);

  EXPECT_EQ(job.dataset.rows, 5);
  EXPECT_TRUE(job.promote_if_better);
  EXPECT_EQ(Must(followers_.Get("m")).last_job_id, job.id);
  EXPECT_EQ(Must(followers_.Get("m")).changed_rows, 0);
  EXPECT_EQ(RunOne(), "");
}

TEST_P(FollowersTest, ItCountsFromTheLastJobAndKeepsItsCountWhenSetAgain) {
  Add("d", 20);
  QueueByHand("m", "d");
  Add("d", 2);

  EXPECT_EQ(Follow("m", "d", 5).changed_rows, 2);
  Add("d", 1);
  EXPECT_EQ(Follow("m", "d", 9).changed_rows, 3);
  EXPECT_EQ(Follow("m", "new", 9).changed_rows, 1);
}

TEST_P(FollowersTest, RowsThatComeDuringAJobWaitForItAndMakeOneMore) {
  Follow("m", "d", 1);
  const TrainingJob first = Begin().value();
  for (int i = 0; i < 3; ++i) Add("d", 1);
  EXPECT_EQ(RunOne(), "");
  End(first);
  const TrainingJob by_hand = QueueByHand("m", "d");
  EXPECT_EQ(RunOne(), "");
  Must(store_->jobs.Cancel(by_hand.id, "ann"));

  EXPECT_EQ(RunOne(), "m");
  EXPECT_EQ(RunOne(), "");
}

TEST_P(FollowersTest, ReplicasThatRaceMakeOneJob) {
  Follow("m", "d", 1);
  for (int round = 1; round <= 3; ++round) {
    std::vector<std::jthread> replicas;
    replicas.reserve(6);
    for (int i = 0; i < 6; ++i) {
      replicas.emplace_back([&] {
        const std::unique_ptr<Store> own = place_.Open();
        EXPECT_THAT(QueueNextRetraining(*own, Registry(*own)), IsOk());
      });
    }
    replicas.clear();
    EXPECT_EQ(CountRows(*store_, "furrow_jobs"), round);
    End(Must(store_->leases.Claim(std::chrono::hours(1))).value());
    Add("d", 1);
  }
}

TEST_P(FollowersTest, AWorkerThatReadItEarlierMakesNoJobOnceItHasRunOrStopped) {
  const Follower due = Follow("m", "d", 1);
  const DatasetRecord dataset = Must(store_->datasets.Get("d"));
  EXPECT_EQ(RunOne(), "m");
  EXPECT_FALSE(Must(followers_.StartJob(due, dataset, spec_)));

  Add("d", 1);
  ASSERT_THAT(followers_.Stop("m", "ann"), IsOk());
  EXPECT_FALSE(Must(followers_.StartJob(due, dataset, spec_)));
}

TEST_P(FollowersTest, ItGoesOnWithADatasetThatIsDeletedAndMadeAgain) {
  Follow("m", "d", 1);
  ASSERT_THAT(store_->datasets.Delete("d"), IsOk());
  EXPECT_EQ(RunOne(), "");
  EXPECT_EQ(Must(followers_.Get("m")).error, "there is no dataset d");
  EXPECT_FALSE(Must(followers_.NextDue()));

  Add("d", 4);
  EXPECT_EQ(Begin().value().dataset.rows, 4);
  EXPECT_EQ(Must(followers_.Get("m")).error, "");
}

TEST_P(FollowersTest, PastItsAllowanceItSaysSoAndWaitsForTheNextChange) {
  Follow("north.m", "north.d", 1, {"north", 5000});
  Add("north.large", 1000);

  EXPECT_EQ(RunOne(), "");
  EXPECT_THAT(Must(followers_.Get("north.m")).error, HasSubstr("the token allows"));
  EXPECT_FALSE(Must(followers_.NextDue()));
  EXPECT_EQ(CountRows(*store_, "furrow_jobs"), 0);
  ASSERT_THAT(store_->datasets.Delete("north.large"), IsOk());
  Add("north.d", 1);
  EXPECT_EQ(Begin().value().allowance.most_bytes, 5000);
}

TEST_P(FollowersTest, ItsOwnSpecCountsAgainstTheAllowanceOnceAndUntilItStops) {
  Add("north.d", 1);
  const auto set = [&](const std::string& name) {
    return followers_.Set({name, "north.d", 9, std::string(3000, 'x'), "ann", {"north", 5000}});
  };

  for (int i = 0; i < 2; ++i) EXPECT_THAT(set("north.a"), IsOk());
  EXPECT_THAT(set("north.b"), StatusIs(StatusCode::kResourceExhausted, testing::_));
  ASSERT_THAT(followers_.Stop("north.a", "ann"), IsOk());
  EXPECT_THAT(set("north.b"), IsOk());
}

TEST_P(FollowersTest, OneOfTwoOwnersNamesIsNeithers) {
  Follow("north.m", "south.d", 1);

  for (const char* owner : {"north", "south"})
    EXPECT_THAT(followers_.Get("north.m", owner), StatusIs(StatusCode::kNotFound, testing::_));
  EXPECT_EQ(Must(store_->changes.List("north.m", 9, 1, "north")).at(0).note,
            "every 1 changed rows of another owner's dataset");
}

TEST_P(FollowersTest, OwnersTakeTurnsAndSoDoAnOwnersModels) {
  for (const char* name : {"a.x", "a.y", "a.z", "b.x", "x", "y"}) Follow(name, "d", 1);
  std::vector<std::string> order;
  for (int job = 0; job < 12; ++job) {
    order.push_back(RunOne());
    Add("d", 1);
  }

  EXPECT_THAT(order, ElementsAre("a.x", "b.x", "x", "a.y", "b.x", "y", "a.z", "b.x", "x", "a.x",
                                 "b.x", "y"));
}

TEST_P(FollowersTest, OfThousandsThatAreAlwaysDueNoneRunsTwiceAndNoneFillsTheQueue) {
  Follow("m", "d", 1);
  Multiply(3000, /*owned=*/true);
  std::map<std::string, int> runs;
  for (int job = 0; job < 20; ++job) {
    EXPECT_EQ(++runs[RunOne()], 1);
    Add("d", 1);
  }
  const TrainingJob by_hand = QueueByHand("o1.other", "d");

  EXPECT_EQ(Must(store_->jobs.Count()).queued, 1);
  EXPECT_EQ(Must(store_->leases.Claim(std::chrono::hours(1))).value().id, by_hand.id);
}

TEST_P(FollowersTest, StudiesOfFollowersTakeOnePlaceOfAnOwnersQueueAndEightInAll) {
  Follow("m", "d", 1);
  Multiply(20, /*owned=*/true);
  Follow("m2", "d", 1);
  std::map<std::string, int> waiting;
  while (const std::optional<TrainingJob> job = Begin()) {
    ASSERT_THAT(store_->leases.AwaitFits(*job, std::vector<std::string>{"fit"}, 1), IsOk());
    EXPECT_EQ(++waiting[std::string(OwnerOf(job->model))], 1);
  }

  EXPECT_EQ(waiting.size(), 8);
}

// Its jobs fail at once, as it has no program to run them. Each takes three attempts.
TEST_P(FollowersTest, AWorkerAlternatesBetweenFollowersAndOtherJobs) {
  Follow("m", "d", 1);
  Multiply(3000, /*owned=*/false);
  const TrainingJob by_hand = QueueByHand("own", "d");
  Metrics metrics({});
  std::jthread worker = StartWorker(*store_, registry_, metrics, {.program = "/nonexistent"});
  Await("both kinds to end", [&] {
    return Must(store_->jobs.Get(by_hand.id)).ended() &&
           CountRows(*store_, "furrow_jobs WHERE state = 'failed'") > 3;
  });
  worker = {};

  const int64_t end_ms = Must(store_->jobs.Get(by_hand.id)).end_ms;
  EXPECT_LE(CountRows(*store_, Format("furrow_jobs WHERE create_ms < %d", end_ms)), 3);
}

// Has the database explain each statement on the followers, in place of running it.
class ExplainingConnection : public sql::Connection {
 public:
  ExplainingConnection(std::unique_ptr<sql::Connection> real, std::string explain,
                       std::string& plan)
      : real_(std::move(real)), explain_(std::move(explain)), plan_(plan) {}

  absl::StatusOr<sql::Rows> QueryUntil(sql::Clock::time_point deadline,
                                       const std::string& statement,
                                       sql::Parameters parameters) override {
    if (statement.find("furrow_retraining") == std::string::npos)
      return real_->QueryUntil(deadline, statement, parameters);
    for (const sql::Record& row :
         Must(real_->QueryUntil(deadline, explain_ + statement, parameters)))
      plan_ += row.cells.back().text + "\n";
    return sql::Rows();
  }

 private:
  std::unique_ptr<sql::Connection> real_;
  std::string explain_;
  std::string& plan_;
};

std::string PlanOfALook(const Store& store, const std::string& explain) {
  std::string plan;
  sql::Backend backend = store.database.backend();
  backend.connect = [&]() -> absl::StatusOr<std::unique_ptr<sql::Connection>> {
    return std::make_unique<ExplainingConnection>(Must(store.database.backend().connect()), explain,
                                                  plan);
  };
  Store explaining(store.location, std::move(backend));
  Must(FollowerStore(explaining.database).NextDue());
  return plan;
}

// The times are for docs/reference/retraining.md. What is checked is that no follower's row is
// read.
TEST_P(FollowersTest, ThousandsCostAnIdleWorkerNothingMore) {
  int reads = 0;
  int writes = 0;
  Follow("m", "d", 9);
  store_->database.Observe([&](const sql::Use& use) { ++(use.wrote ? writes : reads); });
  for (const int followers : {0, 3000}) {
    if (followers > 0) {
      Follow("m", "d", 9);
      Multiply(followers - 1, /*owned=*/true);
    } else {
      ASSERT_THAT(followers_.Stop("m", "ann"), IsOk());
    }
    reads = writes = 0;
    std::vector<double> times_us;
    for (int look = 0; look < 200; ++look) {
      const auto start = sql::Clock::now();
      EXPECT_FALSE(Must(QueueNextRetraining(*store_, registry_)));
      times_us.push_back(
          std::chrono::duration<double, std::micro>(sql::Clock::now() - start).count());
    }
    std::ranges::sort(times_us);
    std::cout << Format("%d followers: a look takes %.0f us\n", followers, times_us[100]);
    EXPECT_EQ(reads, 200);
    EXPECT_EQ(writes, 0);
  }
  EXPECT_THAT(PlanOfALook(*store_,
                          GetParam() == std::string("sqlite") ? "EXPLAIN QUERY PLAN " : "EXPLAIN "),
              HasSubstr("furrow_retraining_due"));
}

INSTANTIATE_TEST_SUITE_P(Stores, FollowersTest, kBothStores, StoreKind);

}  // namespace
}  // namespace furrow
