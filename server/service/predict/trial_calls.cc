#include "server/service/predict/trial_calls.h"

#include "engine/data/text.h"
#include "engine/data/vocabulary.h"
#include "server/service/gate/admission.h"
#include "server/service/predict/probe_truths.h"

namespace furrow {
namespace {

std::string_view FirstInOrder(const Rows& rows, std::string_view column) {
  std::string_view first;
  for (const Table* table : {&rows.fields, &rows.extra}) {
    for (const std::string& text : table->Get<std::string>(column)) {
      if (!text.empty() && (first.empty() || text < first)) first = text;
    }
  }
  return first;
}

std::string PlaceOf(const Row& site) {
  if (!site.Has(quantity::kLatitude)) return "";
  return Format("%g %g", site.Number(quantity::kLatitude), site.Number(quantity::kLongitude));
}

TrialAnswers AnswerWithTruths(const Model& model, const Question& question, const Rows& rows,
                              const std::function<bool()>& abandoned) {
  TrialAnswers answers{model.Ask(question, rows, abandoned)};
  if (question.decide != nullptr) return answers;
  for (const Truth& truth : ProbeTruths(rows, answers.results)) {
    const Row site(rows, truth.row);
    const std::string& date = rows.days.Get<std::string>(quantity::kDate.name)[truth.day];
    answers.truths[Format("%s %s %s", date, PlaceOf(site), site.Text(quantity::kId))].push_back(
        truth);
  }
  return answers;
}

}  // namespace

std::string CallerKey(const Call& call) {
  if (!call.grant->name.empty()) return Format("%s %s", call.owner(), call.grant->name);
  if (!call.certified_name.empty()) return call.certified_name;
  if (!call.claimed_name.empty()) return std::string(call.claimed_name);
  return call.caller.substr(0, call.caller.rfind(':'));
}

bool GoesToCanary(const Trial& trial, const Rows& rows, const Call& call) {
  if (!trial.is_canary()) return false;
  const std::string_view id = FirstInOrder(rows, quantity::kId.name);
  const std::string place = id.empty() ? PlaceOf(Row(rows, 0)) : "";
  return trial.Takes({.machine = FirstInOrder(rows, quantity::kMachineId.name),
                      .site = id.empty() ? place : id,
                      .caller = CallerKey(call)});
}

void OfferForComparison(Trial& trial, const Question& question, const Rows& rows,
                        const Call& call) {
  const Resource& places = call.admission->predictions;
  if (places.held() > places.most() / 2) return trial.ShedCall();
  trial.OfferCall(rows.size() + rows.days.size(), [&]() -> TrialQuery {
    return [question, rows](const Model& model, const std::function<bool()>& abandoned) {
      return AnswerWithTruths(model, question, rows, abandoned);
    };
  });
}

}  // namespace furrow
