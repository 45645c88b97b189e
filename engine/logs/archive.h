#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "engine/logs/geodesy.h"
#include "engine/logs/sample.h"

namespace furrow::logs {

// Saves a job's state as bytes, or restores it: each part lists its fields once, in a Keep method
// that serves both ways. Fields are little-endian and in order, with no names, so any change to a
// Keep method needs a new token version.
//
// The bytes may be anyone's. Every field is given with its range, and one that is read outside it
// fails the archive and is left as it was.
class Archive {
 public:
  // For saving.
  Archive() = default;
  // For restoring. The bytes must outlive it.
  explicit Archive(std::string_view bytes) : unread_(bytes) {}

  const std::string& saved() const { return saved_; }
  bool RestoredWhole() const { return !failed_ && unread_ && unread_->empty(); }

  void Integer(int64_t& value, int64_t least, int64_t most);
  void Number(double& value, double least, double most);
  void Flag(bool& value);
  void Flag(std::optional<bool>& value);
  void Text(std::string& value, size_t most_bytes);
  void Place(Position& position);
  void Move(Offset& offset);

  // Each from -1, for none.
  void Times(auto&... times_ms) { (Integer(times_ms, -1, kLatestTimeMs), ...); }
  void Counts(auto&... counts) { (Integer(counts, 0, kMostCount), ...); }
  // Sums of seconds, meters or liters, which are never negative.
  void Amounts(auto&... amounts) { (Number(amounts, 0, kMostAmount), ...); }
  // The same, or absent.
  void Levels(auto&... levels) { (Level(levels), ...); }
  // Any value at all, as in a sample that has yet to be checked.
  void Readings(auto&... readings) { (Raw(&readings, sizeof readings), ...); }

  template <typename Items, typename KeepItem>
  void List(Items& items, size_t most, const KeepItem& keep_item) {
    auto size = static_cast<int64_t>(items.size());
    Integer(size, 0, static_cast<int64_t>(most));
    items.resize(static_cast<size_t>(size));
    for (auto& item : items) keep_item(item);
  }

  // For a rule between fields.
  void Require(bool holds) { failed_ = failed_ || !holds; }

  static constexpr int64_t kMostCount = int64_t{1} << 53;
  static constexpr double kMostAmount = 1e30;

 private:
  void Raw(void* value, size_t size);
  void Level(double& value);

  std::string saved_;
  std::optional<std::string_view> unread_;
  bool failed_ = false;
};

}  // namespace furrow::logs
