#include "clients/cli/remote/long_sites.h"

#include <algorithm>

#include "clients/cli/remote/exchange.h"
#include "server/service/messages/limits.h"

namespace furrow {
namespace {

using Days = google::protobuf::RepeatedPtrField<v1::WeatherDay>;

// No model remembers a day ten years back.
constexpr int kHistoryDays = 3650;
constexpr int kDaysPerPiece = 10'000;

void Append(v1::SoilTemperatureResult& piece, v1::SoilTemperatureResult& whole) {
  for (v1::Problem& warning : *piece.mutable_warnings()) {
    const auto same = [&](const v1::Problem& other) {
      return other.code() == warning.code() && other.field() == warning.field();
    };
    if (std::ranges::none_of(whole.warnings(), same)) *whole.add_warnings() = std::move(warning);
  }
  piece.clear_warnings();
  whole.MergeFrom(piece);
}

// The piece that must look for the planting date: the last, unless the search starts years before.
bool HoldsTheSearch(const v1::SoilTemperatureRow& site, const Days& days, int end) {
  constexpr int kSearchDays = 400;
  return end == days.size() ||
         (!site.search_from().empty() && site.search_from() < days[end - kSearchDays].date());
}

void ClearTheSearch(v1::SoilTemperatureRow& site) {
  site.clear_threshold_c();
  site.clear_threshold_days();
  site.clear_hold_days();
  site.clear_search_from();
}

}  // namespace

bool IsLongSite(const v1::SoilTemperatureRow& site) {
  return std::cmp_greater(site.days_size(), kMaxResultDays);
}

absl::StatusOr<v1::PredictSoilTemperatureResponse> PredictLongSite(OneVersion& version,
                                                                   v1::SoilTemperatureRow site) {
  Days days;
  days.Swap(site.mutable_days());
  v1::PredictSoilTemperatureResponse whole;
  whole.add_results();
  for (int start = 0; start < days.size(); start += kDaysPerPiece) {
    const int first = std::max(0, start - kHistoryDays);
    const int end = std::min(start + kDaysPerPiece, days.size());
    const bool searches = HoldsTheSearch(site, days, end);
    const bool wanted = end == days.size() || site.results_from() <= days[end - 1].date();
    v1::PredictSoilTemperatureRequest call;
    v1::SoilTemperatureRow& piece = *call.add_rows() = site;
    piece.mutable_days()->Assign(days.begin() + first, days.begin() + end);
    piece.set_results_from(wanted ? std::max(site.results_from(), days[start].date())
                                  : days[end - 1].date());
    ClearTheSearch(searches ? site : piece);

    ASSIGN_OR_RETURN(auto reply,
                     version.Ask(&OneVersion::Stub::PredictSoilTemperature, std::move(call)));
    v1::SoilTemperatureResult& result = *reply.mutable_results(0);
    if (result.has_error()) {
      MoveError(0, first, result.mutable_error());
      return reply;
    }
    if (!wanted) result.clear_days();
    *whole.mutable_model() = reply.model();
    Append(result, *whole.mutable_results(0));
  }
  return whole;
}

}  // namespace furrow
