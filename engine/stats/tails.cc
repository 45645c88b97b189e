#include "engine/stats/tails.h"

#include <boost/math/distributions/students_t.hpp>

#include "engine/stats/conformal.h"

namespace furrow {

double WidthRatio(double level) {
  const boost::math::students_t errors(5);
  return quantile(errors, (1 + level) / 2) / quantile(errors, (1 + kIntervalLevel) / 2);
}

}  // namespace furrow
