#include "engine/physics/tractor.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/physics/draft.h"

namespace furrow {
namespace {

// A tractor that slips more than this is digging in, whatever the equations say.
constexpr double kSpinOutSlip = 0.9;

// Keeps the mobility number finite on an axle that carries next to nothing.
constexpr double kLeastLoadKn = 1e-6;

// Newton's method doubles its digits with each step, so the one after a step this small is not
// needed.
constexpr double kLastStep = 1e-6;
// At the very peak of traction it only halves its error.
constexpr int kMostSteps = 60;

// Halley's method triples them. After a step that changes a slope by this share, the slip is within
// 1e-9.
constexpr double kLastBend = 2e-3;

// The largest x in [0, top] at which a function is not below zero, or a hair less; 0 if there is
// none. The function falls about as fast as x rises, so secant steps from `guess` find it in a few
// tries.
template <typename Function>
double LastNonNegative(const Function& function, double guess, double top) {
  if (!(top > 0)) return 0;
  // After a step this small, the next would be a thousandth of it.
  const double last_step = kLastStep * top;
  double low = 0;
  double high = top;
  double next = std::clamp(guess, low, high);
  double x = std::nan("");
  double y = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    const double last_x = std::exchange(x, next);
    const double last_y = std::exchange(y, function(x));
    (y >= 0 ? low : high) = x;
    next = step == 0 ? x + y : x - y * (x - last_x) / (y - last_y);
    // An end is tried before the bracket is halved.
    if (next > top && high == top && x != top) next = top;
    if (next < 0 && low == 0 && x != 0) next = 0;
    if (std::isnan(next) || next < low || next > high) next = (low + high) / 2;
    // The first step is no secant's, so its size says less.
    if (std::abs(next - x) <= (step == 0 ? 0 : last_step)) break;
  }
  return std::max(0.0, next - last_step / 100);
}

}  // namespace

// Both axles under the loads of one pull, as their tires' curves times those loads. Slips here are
// Brixius's, before the slip factor.
class TractorOnSoil::Stance {
 public:
  // The gross traction at one slip, its derivative by slip, and how fast that falls.
  struct Gross {
    double kn;
    double slope;
    double bend;
  };

  explicit Stance(double max_slip) : max_slip_(max_slip) {}

  void Add(const TireOnSoil& tire, double load_kn, bool driven) {
    if (!driven) {
      pushed_kn_ += load_kn * tire.rolling();
      return;
    }
    // Tires of one construction share their exponential.
    if (curves_ == 0 || rates_[0] != tire.rate()) rates_[curves_++] = tire.rate();
    grips_kn_[curves_ - 1] += load_kn * tire.grip();
    at_rest_kn_ += load_kn * tire.at_rest();
    rolling_kn_ += load_kn * tire.rolling();
    by_slip_kn_ += load_kn * tire.resistance_by_slip();
  }

  Gross GrossAt(double slip) const {
    Gross gross{at_rest_kn_, 0, 0};
    for (size_t i = 0; i < curves_; ++i) {
      const double unused_kn = grips_kn_[i] * (slip == 0 ? 1 : std::exp(-rates_[i] * slip));
      gross.kn += grips_kn_[i] - unused_kn;
      gross.slope += rates_[i] * unused_kn;
      gross.bend += rates_[i] * rates_[i] * unused_kn;
    }
    return gross;
  }

  double DrivenNetKn(double gross_kn, double slip) const {
    return gross_kn - rolling_kn_ - by_slip_kn_ * slip;
  }

  // What is left for the pull and the grade once the undriven tires are pushed along.
  double NetKn(double gross_kn, double slip) const {
    return DrivenNetKn(gross_kn, slip) - pushed_kn_;
  }

  // The least slip at which the gross traction reaches `kn` + `kn_by_slip` × slip, with that
  // traction; none if it does not. The curve is concave, so Halley's steps from `slip` rise to it
  // from below. Only if `kn_by_slip` is negative may they pass it, or start above it.
  // `gross` is the traction there.
  std::optional<std::pair<double, double>> Reach(double kn, double kn_by_slip, double slip,
                                                 Gross gross) const {
    for (int steps = 0; steps < kMostSteps && slip <= max_slip_; ++steps) {
      const double lacking_kn = kn + kn_by_slip * slip - gross.kn;
      const double slope = gross.slope - kn_by_slip;
      if (slope <= 0) break;
      // Over slope², this is the share by which the slope changes in one of Newton's steps.
      const double bent = lacking_kn * gross.bend;
      const double square = slope * slope;
      const double step =
          lacking_kn * slope / (std::abs(bent) < square ? square - bent / 2 : square);
      const double next = std::max(0.0, slip + step);
      const bool close = std::abs(step) < kLastStep || (std::abs(bent) < kLastBend * square &&
                                                        std::abs(step) * MostRate() < kLastBend);
      if (close && next <= max_slip_) return std::pair(next, kn + kn_by_slip * next);
      // A step may have gone too far, so the limit itself is tried before giving up.
      slip = slip < max_slip_ ? std::min(next, max_slip_) : next;
      gross = GrossAt(slip);
    }
    return std::nullopt;
  }

  std::optional<std::pair<double, double>> Deliver(double net_kn) const {
    const double kn = net_kn + rolling_kn_ + pushed_kn_;
    if (kn <= at_rest_kn_) return std::pair(0.0, at_rest_kn_);
    const double grip_kn = grips_kn_[0] + grips_kn_[1];
    const double unused_kn = at_rest_kn_ + grip_kn - kn;
    if (unused_kn <= 0) return std::nullopt;
    // Where the quicker curve alone would give `kn`.
    const double rate = MostRate();
    const double slip = std::log(grip_kn / unused_kn) * (1 / rate);
    return Reach(
        kn, by_slip_kn_, slip,
        curves_ == 1 ? Gross{kn, rate * unused_kn, rate * rate * unused_kn} : GrossAt(slip));
  }

  // Where the slopes of traction and of resistance meet. In logarithms, one step is exact for one
  // exponential.
  double PeakSlip() const {
    double slip = 0;
    for (int steps = 0; steps < kMostSteps; ++steps) {
      const auto [kn, slope, bend] = GrossAt(slip);
      if (slope <= by_slip_kn_) break;
      const double step = std::log(slope / by_slip_kn_) * slope / bend;
      slip += step;
      if (curves_ == 1 || step < kLastStep) break;
    }
    return std::min(slip, max_slip_);
  }

  // The most that it can deliver with a tractive force of at most `force_kn` × (1 - the real slip).
  // `near_slip` is where to look first, and is left where the force gave out.
  double MostNetKn(double force_kn, double slip_factor, double& near_slip) const {
    // With no slip, less force than the tires give at rest is needed only downhill.
    if (force_kn <= at_rest_kn_) return NetKn(force_kn, 0);
    const auto reach = [&](double slip) {
      return Reach(force_kn, -force_kn * slip_factor, slip, GrossAt(slip));
    };
    const auto give_out = [&](std::pair<double, double> reached) {
      near_slip = reached.first;
      return NetKn(reached.second, reached.first);
    };
    // A force that the tires could exceed mostly gives out well before their peak, which then need
    // not be found: their slope is at least the least rate times the grip that is left.
    const double most_kn = at_rest_kn_ + grips_kn_[0] + grips_kn_[1];
    if (const auto reached = force_kn < most_kn ? reach(near_slip) : std::nullopt) {
      if (LeastRate() * (most_kn - reached->second) > by_slip_kn_) return give_out(*reached);
    }
    const double peak = PeakSlip();
    const bool has_formula = curves_ == 1 && peak > 0 && peak < max_slip_;
    const double peak_kn = has_formula ? most_kn - by_slip_kn_ / rates_[0] : GrossAt(peak).kn;
    if (std::isinf(force_kn) || peak_kn <= force_kn * (1 - slip_factor * peak))
      return NetKn(peak_kn, peak);
    return give_out(reach(std::min(near_slip, peak)).value_or(std::pair(peak, peak_kn)));
  }

 private:
  double MostRate() const { return std::max(rates_[0], rates_[1]); }
  double LeastRate() const { return std::min(rates_[0], rates_[curves_ - 1]); }

  double max_slip_;
  size_t curves_ = 0;
  std::array<double, 2> rates_{};
  std::array<double, 2> grips_kn_{};
  double at_rest_kn_ = 0;
  double rolling_kn_ = 0;
  double by_slip_kn_ = 0;
  double pushed_kn_ = 0;
};

double Pulling::AxlePowerKw(double speed_km_per_h) const {
  return PowerKw(tractive_force_kn, speed_km_per_h / (1 - slip));
}

TractorOnSoil::TractorOnSoil(const Tractor& tractor, const Ground& ground)
    : tractor_(tractor),
      ground_(ground),
      normal_kn_(tractor.mass_kg * kGravity / 1000 / std::sqrt(1 + ground.slope * ground.slope)),
      grade_kn_(normal_kn_ * ground.slope),
      front_mobility_kn_(MobilityKn(tractor.front)),
      rear_mobility_kn_(MobilityKn(tractor.rear)) {}

double TractorOnSoil::MobilityKn(const Axle& axle) const {
  return MobilityNumber(axle.tire, 1.0 / axle.tires, ground_.cone_index_kpa,
                        tractor_.tire_deflection * axle.deflection_factor);
}

double TractorOnSoil::FrontLoadKn(double pull_kn) const {
  // The center of gravity is taken to be level with the rear axle.
  const double moment =
      pull_kn * tractor_.hitch_height_m + grade_kn_ * tractor_.rear.tire.diameter_m / 2;
  return normal_kn_ * (1 - tractor_.rear_weight_share) - moment / tractor_.wheelbase_m;
}

TractorOnSoil::Stance TractorOnSoil::StanceAt(double pull_kn) const {
  Stance stance(kSpinOutSlip / std::max(1.0, ground_.slip_factor));
  const double front_kn = std::clamp(FrontLoadKn(pull_kn), kLeastLoadKn, normal_kn_ - kLeastLoadKn);
  const double rear_kn = normal_kn_ - front_kn;
  stance.Add({tractor_.front.tire.radial, front_mobility_kn_ / front_kn}, front_kn,
             tractor_.front.driven);
  stance.Add({tractor_.rear.tire.radial, rear_mobility_kn_ / rear_kn}, rear_kn,
             tractor_.rear.driven);
  return stance;
}

// 0.81, 0.83 and 0.85 on poor, medium and good soil, which are taken as soft, tilled and hard.
double TractorOnSoil::TrackEfficiency() const {
  return 0.83 +
         0.02 * std::clamp(std::log2(ground_.cone_index_kpa / kConeIndexesKpa[1]), -1.0, 1.0);
}

double TractorOnSoil::RollingKn() const { return -StanceAt(0).NetKn(0, 0); }

// Flattened, as is MaxPullKn, so that a stance stays in registers.
[[gnu::flatten]] std::optional<Pulling> TractorOnSoil::Pull(double pull_kn) const {
  const std::optional<Pulling> on_tires = PullOnTires(pull_kn);
  if (!on_tires || !tractor_.tracks) return on_tires;
  // That efficiency is at a full pull. At a light one, the tracks must still roll.
  const double net_kn = pull_kn + grade_kn_;
  const double force_kn = std::max({0.0, net_kn / TrackEfficiency(), net_kn + RollingKn()});
  return Pulling{.tractive_force_kn = force_kn,
                 .tractive_efficiency = net_kn > 0 ? net_kn / force_kn : 0};
}

std::optional<Pulling> TractorOnSoil::PullOnTires(double pull_kn) const {
  if (FrontLoadKn(pull_kn) < 0) return std::nullopt;
  const Stance stance = StanceAt(pull_kn);
  const double needed_kn = pull_kn + grade_kn_;
  const auto delivered = stance.Deliver(needed_kn);
  if (!delivered) return std::nullopt;
  const auto [slip, gross_kn] = *delivered;
  // Downhill, even the traction at zero slip can be more than is needed.
  const double surplus_kn = std::max(0.0, stance.NetKn(gross_kn, slip) - needed_kn);
  Pulling pulling{.slip = slip * ground_.slip_factor,
                  .tractive_force_kn = std::max(0.0, gross_kn - surplus_kn)};
  if (const double net_kn = stance.DrivenNetKn(gross_kn, slip); net_kn > 0) {
    pulling.tractive_efficiency = (1 - pulling.slip) * net_kn / gross_kn;
  }
  return pulling;
}

[[gnu::flatten]] double TractorOnSoil::MaxPullKn(double axle_power_kw,
                                                 double speed_km_per_h) const {
  const double force_kn = axle_power_kw / PowerKw(1, speed_km_per_h);
  if (tractor_.tracks && std::isfinite(force_kn)) {
    const double net_kn = std::min(force_kn * TrackEfficiency(), force_kn - RollingKn());
    return std::clamp(net_kn - grade_kn_, 0.0, MaxPullKn());
  }
  double near_slip = 0;
  const auto margin_kn = [&](double pull_kn) {
    return StanceAt(pull_kn).MostNetKn(force_kn, ground_.slip_factor, near_slip) - grade_kn_ -
           pull_kn;
  };
  // Only a start: tires pull about four fifths of their force, and at most about 0.6 of their load.
  const double guess_kn = std::min(0.8 * force_kn, 0.6 * normal_kn_) - grade_kn_;
  // Net traction never reaches the load on the tires.
  const double lifting_kn = FrontLoadKn(0) * tractor_.wheelbase_m / tractor_.hitch_height_m;
  return LastNonNegative(margin_kn, guess_kn, std::fmin(normal_kn_ - grade_kn_, lifting_kn));
}

}  // namespace furrow
