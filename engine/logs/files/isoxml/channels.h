#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/logs/files/flags.h"
#include "engine/logs/files/isoxml/task_data.h"
#include "engine/logs/files/isoxml/time_log.h"

// Which of a time log's values give which signal. One DDI is often logged for a whole device, its
// booms and their sections, and for both tractor and implement.
namespace furrow::logs {

// What a first pass over the records shows of one value.
class ValueSurvey {
 public:
  void Add(int32_t value);

  bool logged() const { return lowest_ <= highest_; }
  bool varies() const { return lowest_ < highest_; }
  bool always_zero() const { return first_nonzero_.empty(); }
  int32_t lowest() const { return lowest_; }
  // The median of the first that are not zero; 0 if there are none.
  int32_t Typical() const;

 private:
  int32_t lowest_ = INT32_MAX;
  int32_t highest_ = INT32_MIN;
  std::vector<int32_t> first_nonzero_;
};

// One of a header's values, read as a signal.
struct Channel {
  // In the signal's unit; absent for a state that is not available.
  double Read(int32_t value) const;

  size_t index = 0;  // into the header's values
  Field signal = Field::kWorking;
  double offset = 0;
  double scale = 1;
  bool sections = false;                          // it holds 16 sections' states
  const std::vector<std::string>* yes = nullptr;  // the codes of a state that mean yes

  const Element* element = nullptr;  // null if no device describes it
  int preference = 0;                // lower is better; a --map is negative
  bool always_zero = false;
  bool varies = false;
  bool always_on = false;
};

// All that could give a signal. Marks the maps that match as used.
std::vector<Channel> FindChannels(const TimeLogHeader& header, std::span<const ValueSurvey> surveys,
                                  const TaskData& data, Flags& flags);

// Whether several channels give the signal together: a machine works if any of them says so, and is
// as wide as the widest.
constexpr bool IsShared(Field signal) { return IsState(signal) || signal == Field::kWidth; }

// Whether a channel is passed over for another that covers the same time.
bool Yields(const Channel& channel, const Channel& rival);

}  // namespace furrow::logs
