#pragma once

#include <memory>

#include "engine/learn/learner.h"

namespace furrow {

// The networks of the RTCNet paper, which read a row's inputs as a sequence. docs/methods/rtcnet.md
// has their layers and options.

std::unique_ptr<Learner> MakeRtcnetLearner(OptionReader& options);

std::unique_ptr<Learner> MakeCnnLstmLearner(OptionReader& options);

std::unique_ptr<Learner> MakeTransformerCnnLearner(OptionReader& options);

}  // namespace furrow
