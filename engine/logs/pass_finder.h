#pragma once

#include <vector>

#include "engine/logs/ledger.h"
#include "engine/logs/straights.h"

namespace furrow::logs {

// Tells field passes from turns and travel where no signal says when the machine works. A pass is a
// straight that is driven at the pace of those before and after it; one that is fast enough to be
// travel must also lie beside two others, as a road driven both ways does not.
class PassFinder {
 public:
  // Takes a step on which the machine moved, and books those that it has settled.
  void Add(const Tally& tally, Offset move, Ledger& ledger, Track* track);
  void Finish(Ledger& ledger, Track* track);

  void Keep(Archive& archive);

 private:
  // A straight, with what was driven since the one before.
  struct Run {
    Tally approach;
    Tally tally;
    Offset from;
    Offset to;

    double Length() const { return (to - from).Length(); }
    double Speed() const { return Length() / tally.seconds(); }
    // How far to its left the other runs alongside it; nullopt if it does not.
    std::optional<double> Beside(const Run& other) const;
    bool Retraces(const Run& before) const;
  };

  void Take(const Stroke& stroke, Ledger& ledger, Track* track);
  void CloseRun(Ledger& ledger, Track* track);
  void BookNext(Ledger& ledger, Track* track);
  bool IsPass(size_t index) const;
  double UsualSpeed() const;

  StraightFinder straights_;
  Run open_;
  bool open_is_sequel_ = false;  // of a long bend that was cut into runs
  std::vector<Run> runs_;
  int64_t booked_ = 0;  // of runs_, which are kept a while to compare later ones with
};

}  // namespace furrow::logs
