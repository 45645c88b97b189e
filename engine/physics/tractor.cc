#include "engine/physics/tractor.h"

#include <algorithm>
#include <array>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>

#include "engine/physics/draft.h"

namespace furrow {
namespace {

constexpr double kGravity = 9.80665;

// A tractor that slips more than this is digging in, whatever the equations say.
constexpr double kSpinOutSlip = 0.9;

// Keeps the mobility number finite on an axle that carries next to nothing.
constexpr double kLeastLoadKn = 1e-6;

// The largest x in [low, high] at which a falling function is not below zero; `low` if there is
// none.
template <typename Function>
double LastNonNegative(const Function& function, double low, double high) {
  const double at_low = function(low);
  if (high <= low || !(at_low > 0)) return low;
  const double at_high = function(high);
  if (at_high >= 0) return high;
  constexpr int kPrecisionBits = 32;
  std::uintmax_t iterations = 100;
  return boost::math::tools::toms748_solve(
             function, low, high, at_low, at_high,
             boost::math::tools::eps_tolerance<double>(kPrecisionBits), iterations)
      .first;
}

}  // namespace

// Both axles under the loads of one pull. Slips here are Brixius's, before the slip factor.
class TractorOnSoil::Stance {
 public:
  struct LoadedAxle {
    TireOnSoil tire;
    double load_kn;
    bool driven;
  };

  Stance(const std::array<LoadedAxle, 2>& axles, double max_slip)
      : axles_(axles), max_slip_(max_slip) {}

  double GrossKn(double slip) const {
    return SumDriven([slip](const TireOnSoil& tire) { return tire.GrossTraction(slip); });
  }

  double DrivenNetKn(double slip) const {
    return GrossKn(slip) -
           SumDriven([slip](const TireOnSoil& tire) { return tire.MotionResistance(slip); });
  }

  // What is left for the pull and the grade once the undriven tires are pushed along.
  double NetKn(double slip) const {
    double net_kn = DrivenNetKn(slip);
    for (const LoadedAxle& axle : axles_) {
      if (!axle.driven) net_kn -= axle.load_kn * axle.tire.MotionResistance(0);
    }
    return net_kn;
  }

  double PeakSlip() const {
    const auto slope = [this](double slip) {
      return SumDriven([slip](const TireOnSoil& tire) { return tire.NetTractionSlope(slip); });
    };
    return LastNonNegative(slope, 0, max_slip_);
  }

 private:
  template <typename Ratio>
  double SumDriven(const Ratio& ratio) const {
    double sum = 0;
    for (const LoadedAxle& axle : axles_) {
      if (axle.driven) sum += axle.load_kn * ratio(axle.tire);
    }
    return sum;
  }

  std::array<LoadedAxle, 2> axles_;
  double max_slip_;
};

double Pulling::AxlePowerKw(double speed_km_per_h) const {
  return PowerKw(tractive_force_kn, speed_km_per_h / (1 - slip));
}

TractorOnSoil::TractorOnSoil(const Tractor& tractor, const Ground& ground)
    : tractor_(tractor),
      ground_(ground),
      normal_kn_(tractor.mass_kg * kGravity / 1000 / std::hypot(1, ground.slope)),
      grade_kn_(normal_kn_ * ground.slope) {}

double TractorOnSoil::FrontLoadKn(double pull_kn) const {
  // The center of gravity is taken to be level with the rear axle.
  const double moment =
      pull_kn * tractor_.hitch_height_m + grade_kn_ * tractor_.rear.tire.diameter_m / 2;
  return normal_kn_ * (1 - tractor_.rear_weight_share) - moment / tractor_.wheelbase_m;
}

TractorOnSoil::Stance TractorOnSoil::StanceAt(double pull_kn) const {
  const auto loaded = [this](const Axle& axle, double load_kn) {
    const double mobility = MobilityNumber(axle.tire, load_kn / axle.tires, ground_.cone_index_kpa,
                                           tractor_.tire_deflection);
    return Stance::LoadedAxle{TireOnSoil(axle.tire.radial, mobility), load_kn, axle.driven};
  };
  const double front_kn = std::clamp(FrontLoadKn(pull_kn), kLeastLoadKn, normal_kn_ - kLeastLoadKn);
  return Stance({loaded(tractor_.front, front_kn), loaded(tractor_.rear, normal_kn_ - front_kn)},
                kSpinOutSlip / std::max(1.0, ground_.slip_factor));
}

std::optional<Pulling> TractorOnSoil::Pull(double pull_kn) const {
  const Stance stance = StanceAt(pull_kn);
  const double needed_kn = pull_kn + grade_kn_;
  const double peak_slip = stance.PeakSlip();
  if (FrontLoadKn(pull_kn) < 0 || stance.NetKn(peak_slip) < needed_kn) return std::nullopt;

  const double slip =
      LastNonNegative([&](double s) { return needed_kn - stance.NetKn(s); }, 0, peak_slip);
  // Downhill, even the traction at zero slip can be more than is needed.
  const double surplus_kn = std::max(0.0, stance.NetKn(slip) - needed_kn);
  Pulling pulling{.slip = slip * ground_.slip_factor,
                  .tractive_force_kn = std::max(0.0, stance.GrossKn(slip) - surplus_kn)};
  if (const double net_kn = stance.DrivenNetKn(slip); net_kn > 0) {
    pulling.tractive_efficiency = (1 - pulling.slip) * net_kn / stance.GrossKn(slip);
  }
  return pulling;
}

double TractorOnSoil::MaxPullKn() const {
  const auto margin_kn = [this](double pull_kn) {
    const Stance stance = StanceAt(pull_kn);
    return std::min(FrontLoadKn(pull_kn), stance.NetKn(stance.PeakSlip()) - grade_kn_ - pull_kn);
  };
  // Net traction never reaches the load on the tires.
  return LastNonNegative(margin_kn, 0, normal_kn_ - grade_kn_);
}

double TractorOnSoil::MaxPullKn(double axle_power_kw, double speed_km_per_h,
                                double ceiling_kn) const {
  const auto margin_kw = [&](double pull_kn) {
    const std::optional<Pulling> pulling = Pull(pull_kn);
    return pulling ? axle_power_kw - pulling->AxlePowerKw(speed_km_per_h) : -axle_power_kw;
  };
  return LastNonNegative(margin_kw, 0, ceiling_kn);
}

}  // namespace furrow
