#include "server/jobs/worker.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/jobs/attempt.h"
#include "server/jobs/publish.h"
#include "server/jobs/retraining.h"
#include "server/threads/periodic.h"

namespace furrow {
namespace {

using Clock = std::chrono::steady_clock;

// A study's next round follows soon after its last, so a worker that has just had work looks for
// more sooner than one that has long been idle.
constexpr std::chrono::milliseconds kLeastClaimPause(10);
constexpr std::chrono::milliseconds kMostClaimPause(200);

// Errors of a claim are not told here: the thread that follows the store reports its faults.
class Worker {
 public:
  Worker(Store& store, Registry& registry, Metrics& metrics, const WorkerOptions& options,
         std::stop_token stop)
      : store_(store),
        registry_(registry),
        metrics_(metrics),
        options_(options),
        term_(std::chrono::seconds(options.limits.lease_seconds)),
        stop_(std::move(stop)) {}

  // Jobs, followers and fits take turns, so that no number of one kind holds up the others.
  void Run() {
    std::chrono::milliseconds pause = kMostClaimPause;
    while (!stop_.stop_requested()) {
      bool worked = RunNextJob(options_.only_job);
      worked |= !stop_.stop_requested() && RunNextRetraining();
      worked |= !stop_.stop_requested() && RunNextFit();
      if (worked) {
        pause = kLeastClaimPause;
        continue;
      }
      fitter_.reset();
      Pause(stop_, pause);
      pause = std::min(pause * 5 / 4, kMostClaimPause);
    }
  }

 private:
  bool RunNextRetraining() {
    if (!options_.only_job.empty()) return false;
    const std::optional<std::string> id =
        QueueNextRetraining(store_, registry_).value_or(std::nullopt);
    if (id && !id->empty()) RunNextJob(*id);
    return id.has_value();
  }

  bool RunNextJob(const std::string& only_id) {
    const std::optional<TrainingJob> job =
        store_.leases.Claim(term_, only_id).value_or(std::nullopt);
    if (!job) return false;
    // The limit on memory is for one process.
    fitter_.reset();
    spdlog::info("{} for {} started, attempt {}", job->id, job->model, job->attempts);
    const Clock::time_point start = Clock::now();
    Leases& leases = store_.leases;
    Attempt attempt({job->id, job->attempts >= kMostAttempts,
                     std::bind_front(&Leases::Renew, &leases, *job, term_),
                     std::bind_front(&Leases::Retry, &leases, *job),
                     std::bind_front(&Leases::Fail, &leases, *job),
                     std::bind_front(&Leases::HandBack, &leases, *job)},
                    stop_);
    const absl::StatusOr<bool> published = RunJob(*job, attempt);
    if (published.ok() && !*published) {
      spdlog::info("{} for {} has queued fits", job->id, job->model);
      return true;
    }
    const std::string_view outcome =
        published.ok() ? "succeeded" : attempt.GiveUp(published.status());
    spdlog::info("{} for {}: {}", job->id, job->model, outcome);
    metrics_.RecordAttempt(outcome, std::chrono::duration<double>(Clock::now() - start).count());
    return true;
  }

  // False for a study that now waits for a round of fits.
  absl::StatusOr<bool> RunJob(const TrainingJob& job, Attempt& attempt) {
    ASSIGN_OR_RETURN(std::unique_ptr<JobProcess> process, Start(kRunJobCommand, job.id));
    ASSIGN_OR_RETURN(const job_process::Event event, attempt.Await(*process, options_.limits));
    process.reset();
    const job_process::Round& round = event.round();
    const std::vector<std::string> orders(round.orders().begin(), round.orders().end());
    RETURN_IF_ERROR(attempt.Persist([&] {
      if (event.has_unchanged()) {
        return store_.leases.Skip(
            job, Format("the rows are those that version %d was trained on", event.unchanged()));
      }
      return event.has_round() ? store_.leases.AwaitFits(job, orders, round.fits_planned())
                               : Publish(store_, registry_, job, event.trained());
    }));
    return !event.has_round();
  }

  bool RunNextFit() {
    const std::optional<FitRecord> fit =
        store_.fits.Claim(term_, options_.only_job).value_or(std::nullopt);
    if (!fit) return false;
    FitStore& fits = store_.fits;
    Attempt attempt(
        {Format("fit %d of %s", fit->number, fit->job_id), fit->attempts >= kMostAttempts,
         [&](const std::string& /*progress*/) { return fits.Renew(*fit, term_); },
         std::bind_front(&FitStore::Retry, &fits, *fit),
         std::bind_front(&FitStore::Fail, &fits, *fit),
         std::bind_front(&FitStore::HandBack, &fits, *fit)},
        stop_);
    const absl::StatusOr<bool> fitted = RunFit(*fit, attempt);
    if (!fitted.ok()) fitter_.reset();
    metrics_.RecordFit(!fitted.ok() ? attempt.GiveUp(fitted.status())
                       : *fitted    ? "succeeded"
                                    : "failed");
    return true;
  }

  // False if the learner refused or diverged, which is an outcome like any other.
  absl::StatusOr<bool> RunFit(const FitRecord& fit, Attempt& attempt) {
    study::Order order;
    if (!order.ParseFromString(fit.order)) return absl::DataLossError("its order is damaged");
    if (fitter_ == nullptr || fitter_job_ != fit.job_id) {
      fitter_.reset();
      ASSIGN_OR_RETURN(fitter_, Start(kRunFitsCommand, fit.job_id));
      fitter_job_ = fit.job_id;
    }
    fitter_->Send(order);
    ASSIGN_OR_RETURN(const job_process::Event event, attempt.Await(*fitter_, options_.limits));
    const std::string outcome = event.outcome().SerializeAsString();
    RETURN_IF_ERROR(attempt.Persist([&] { return store_.fits.Finish(fit, outcome); }));
    return event.outcome().error().empty();
  }

  absl::StatusOr<std::unique_ptr<JobProcess>> Start(const char* command,
                                                    const std::string& job_id) const {
    return JobProcess::Start(options_.program, command, store_.location, job_id, options_.limits);
  }

  Store& store_;
  Registry& registry_;
  Metrics& metrics_;
  const WorkerOptions& options_;
  std::chrono::milliseconds term_;
  std::stop_token stop_;
  // It is kept from one fit of a study to the next, as it has the rows.
  std::unique_ptr<JobProcess> fitter_;
  std::string fitter_job_;
};

}  // namespace

std::jthread StartWorker(Store& store, Registry& registry, Metrics& metrics,
                         WorkerOptions options) {
  options.limits.memory_mib = options.limits.MemoryMib(options.workers);
  return std::jthread([&, options = std::move(options)](const std::stop_token& stop) {
    Worker(store, registry, metrics, options, stop).Run();
  });
}

}  // namespace furrow
