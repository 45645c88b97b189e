#include <map>
#include <thread>

#include "corrections_fixture.h"
#include "engine/stats/random.h"

namespace furrow {
namespace {

using FuelOfJob = std::map<size_t, size_t>;

std::string JobFile(const FuelOfJob& rows) {
  std::string csv = kJobHeader;
  for (const auto& [job, fuel_l] : rows) csv += JobLine(job, fuel_l);
  return csv;
}

// What docs/reference/corrections.md says of a dataset of jobs, with no store.
class PlainDataset {
 public:
  struct Row {
    size_t job;
    size_t fuel_l;
    size_t upload;  // from 1
    bool live = true;
    bool corrected = false;
    size_t replaced_by = 0;
  };
  struct Counts {
    size_t added = 0;
    size_t replaced = 0;
    size_t left_out = 0;
  };

  // Nothing if it is refused.
  std::optional<Counts> Upload(const FuelOfJob& file, bool replace, size_t upload) {
    PlainDataset after = *this;
    Counts counts;
    for (const auto& entry : file) {
      Row* live = after.Live(entry.first);
      if (live != nullptr && live->fuel_l == entry.second) continue;
      const auto was_corrected = [&](const Row& row) {
        return row.corrected && row.job == entry.first && row.fuel_l == entry.second;
      };
      if (!replace && std::ranges::any_of(rows_, was_corrected)) {
        ++counts.left_out;
        continue;
      }
      if (live != nullptr) {
        if (!replace) return std::nullopt;
        *live = {live->job, live->fuel_l, live->upload, false, true, upload};
        ++counts.replaced;
      }
      after.rows_.push_back({entry.first, entry.second, upload});
      ++counts.added;
    }
    *this = after;
    return counts;
  }

  size_t Remove(const std::function<bool(size_t number, const Row&)>& named) {
    size_t count = 0;
    for (size_t i = 0; i < rows_.size(); ++i) {
      if (!rows_[i].live || !named(i + 1, rows_[i])) continue;
      rows_[i].live = false;
      rows_[i].corrected = true;
      ++count;
    }
    return count;
  }

  bool Undo(size_t upload) {
    PlainDataset after = *this;
    for (Row& row : after.rows_) {
      if (row.upload != upload) continue;
      if (row.replaced_by != 0) return false;
      row.live = false;
    }
    for (Row& row : after.rows_) {
      if (row.replaced_by != upload) continue;
      if (after.Live(row.job) != nullptr) return false;
      row = {row.job, row.fuel_l, row.upload};
    }
    *this = after;
    return true;
  }

  std::string Csv() const {
    std::string lines;
    for (const Row& row : rows_) lines += row.live ? JobLine(row.job, row.fuel_l) : "";
    return lines.empty() ? "\n" : kJobHeader + lines;
  }

  std::vector<size_t> Numbers() const {
    std::vector<size_t> numbers;
    for (size_t i = 0; i < rows_.size(); ++i) {
      if (rows_[i].live) numbers.push_back(i + 1);
    }
    return numbers;
  }

  size_t stored() const { return rows_.size(); }

 private:
  Row* Live(size_t job) {
    const auto row = std::ranges::find_if(rows_, [&](Row& r) { return r.live && r.job == job; });
    return row == rows_.end() ? nullptr : &*row;
  }

  std::vector<Row> rows_;
};

// Makes the same random changes to a dataset and to its model.
class RandomChanges {
 public:
  RandomChanges(DatasetClient& client, uint64_t seed) : client_(client), random_(seed) {}

  const PlainDataset& model() const { return model_; }

  void Step() {
    const size_t choice = uploads_.empty() ? 0 : random_.Below(10);
    if (choice < 5) return Upload(/*replace=*/choice >= 3);
    choice < 7 ? Remove(/*by_number=*/choice == 5) : Undo();
  }

 private:
  // From so few jobs and values that files often meet.
  FuelOfJob SomeRows() {
    FuelOfJob rows;
    for (size_t i = random_.Below(3); i < 3; ++i) rows[random_.Below(5)] = 1 + random_.Below(2);
    return rows;
  }

  void Upload(bool replace) {
    const FuelOfJob file = SomeRows();
    const auto expected = model_.Upload(file, replace, uploads_.size() + 1);
    const auto reply = client_.Upload(JobFile(file), replace ? "replace: true" : "");
    ASSERT_EQ(reply.ok(), expected.has_value()) << reply.status();
    if (!expected) return;
    EXPECT_EQ(reply->rows_added(), expected->added);
    EXPECT_EQ(reply->rows_replaced(), expected->replaced);
    EXPECT_EQ(reply->rows_removed_before(), expected->left_out);
    ASSERT_EQ(reply->upload().empty(), expected->added == 0);
    if (expected->added > 0) uploads_.push_back(reply->upload());
  }

  void Remove(bool by_number) {
    const FuelOfJob file = SomeRows();
    const size_t number = 1 + random_.Below(model_.stored());
    const size_t expected = model_.Remove([&](size_t one, const PlainDataset::Row& row) {
      return by_number ? one == number : file.contains(row.job);
    });
    const auto reply = Must(by_number ? client_.Remove(Format("row_numbers: %d", number))
                                      : client_.RemoveFile(JobFile(file)));
    EXPECT_EQ(reply.rows_removed(), expected);
    EXPECT_EQ(reply.rows_not_found(), (by_number ? 1 : file.size()) - expected);
  }

  void Undo() {
    const size_t upload = uploads_.size() - random_.Below(std::min<size_t>(uploads_.size(), 4));
    const auto reply = client_.Undo(uploads_[upload - 1]);
    EXPECT_EQ(reply.ok(), model_.Undo(upload)) << reply.status();
  }

  DatasetClient& client_;
  Random random_;
  PlainDataset model_;
  std::vector<std::string> uploads_;
};

std::vector<size_t> ListedNumbers(DatasetClient& client) {
  std::vector<size_t> numbers;
  std::string token;
  do {
    const auto page = Must(client.Page(Format("page_size: 2 page_token: '%s'", token)));
    for (const v1::DatasetRow& row : page.rows()) numbers.push_back(row.number());
    token = page.next_page_token();
  } while (!token.empty());
  return numbers;
}

TEST_P(CorrectionsTest, ADatasetFollowsItsPlainModelAndEveryJobKeepsItsRows) {
  for (uint64_t seed = 1; seed <= 4; ++seed) {
    const std::string name = Format("jobs-%d", seed);
    DatasetClient client(*server_, name, "fuel");
    RandomChanges changes(client, seed);
    std::map<std::string, std::string> rows_of_job;
    for (int step = 0; step < 60; ++step) {
      SCOPED_TRACE(Format("seed %d, step %d", seed, step));
      changes.Step();
      ASSERT_EQ(client.Export(), changes.model().Csv());
      ASSERT_EQ(ListedNumbers(client), changes.model().Numbers());
      if (step % 4 != 0) continue;
      const TrainingJob job =
          Must(store_.jobs.Create({.request_id = Format("%s %d", name, step),
                                   .model = "fuel-model",
                                   .dataset = Must(store_.datasets.Get(name))}));
      Must(store_.jobs.Cancel(job.id, "test"));
      rows_of_job[job.id] = changes.model().Csv();
    }
    for (const auto& [job, csv] : rows_of_job) EXPECT_EQ(client.Export(job), csv);
  }
}

TEST_P(CorrectionsTest, TwoReplicasThatCorrectAndAppendAtOnceKeepEachKeyOnce) {
  constexpr size_t kRounds = 12;
  FuelOfJob shared;
  for (size_t job = 0; job <= kRounds; ++job) shared[job] = 1;
  Must(jobs_.Upload(JobFile(shared)));
  const auto other = Must(Server::Start({.store = place_.location()}));
  other->Open();
  std::atomic<size_t> removed = 0;
  const auto correct = [&](Server* server, size_t replica) {
    DatasetClient client(*server, "jobs");
    for (size_t round = 1; round <= kRounds; ++round) {
      const size_t own = 100 * replica + round;
      EXPECT_EQ(Must(client.Replace(JobFile({{0, own}, {own, 1}}))).rows_replaced(), 1);
      removed += Must(client.RemoveFile(JobFile({{round, 1}}))).rows_removed();
      Must(client.Undo(Must(client.Upload(JobFile({{1000 + own, 1}}))).upload()));
    }
  };
  {
    const std::jthread first(correct, server_.get(), 1);
    const std::jthread second(correct, other.get(), 2);
  }

  EXPECT_EQ(removed, kRounds);
  EXPECT_EQ(Must(jobs_.Page()).rows_size(), 1 + 2 * kRounds);
  EXPECT_EQ(Must(jobs_.RemoveFile("job_id\nj0\n")).dataset().rows(), 2 * kRounds);
  EXPECT_EQ(CountRows(store_, "furrow_loose_blobs"), 0);
}

}  // namespace
}  // namespace furrow
