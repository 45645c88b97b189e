#pragma once

#include "engine/data/estimate.h"

namespace furrow {

// Surface reflectance, 0 to 1. On Sentinel-2 these are bands B2, B3, B4, B8 and B11. An index is
// kAbsent if one of its bands is, or if all of them are zero.
struct Reflectance {
  double blue = kAbsent;
  double green = kAbsent;
  double red = kAbsent;
  double nir = kAbsent;
  double swir1 = kAbsent;

  double Ndvi() const { return NormalizedDifference(nir, red); }
  double Ndwi() const { return NormalizedDifference(green, nir); }  // McFeeters 1996
  double Ndmi() const { return NormalizedDifference(nir, swir1); }
  double Bsi() const { return NormalizedDifference(swir1 + red, nir + blue); }  // Rikimaru 2002

 private:
  static double NormalizedDifference(double a, double b) {
    return a + b > 0 ? (a - b) / (a + b) : kAbsent;
  }
};

}  // namespace furrow
