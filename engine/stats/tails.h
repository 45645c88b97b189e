#pragma once

namespace furrow {

// How many times as wide an interval at `level` (0 to 1) is as one at kIntervalLevel. A few dozen
// held-out errors cannot calibrate 99%, so the tail is taken to be Student's t with 5 degrees of
// freedom, which doubles the width there. A normal tail is too thin for unseen tractors' fuel.
double WidthRatio(double level);

}  // namespace furrow
