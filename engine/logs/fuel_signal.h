#pragma once

#include <string_view>

namespace furrow::logs {

// The time from one sample to the next, as the fuel signals see it.
struct Interval {
  enum class Kind {
    kLogged,
    kGap,    // the job went on unseen
    kPause,  // the logger was off, and the machine may have been on another job
  };

  Kind kind = Kind::kLogged;
  double seconds = 0;
  // Logged, and not known to be standing. A silent engine's fuel is not missed while it stands.
  double active_s = 0;
  bool driving = false;  // all the while, as far as is known
  bool busy = false;     // driving or working

  double logged_s() const { return kind == Kind::kLogged ? seconds : 0; }
};

// What one signal says of a whole job.
struct FuelReading {
  std::string_view signal;
  double liters = 0;
  double blind_s = 0;  // of the active time, which `liters` leaves out
  double gap_l = 0;    // of `liters`
  double resolution_l = 0;
};

}  // namespace furrow::logs
