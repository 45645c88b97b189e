#include "engine/logs/archive.h"

#include <bit>
#include <cstring>

namespace furrow::logs {

static_assert(std::endian::native == std::endian::little);

void Archive::Raw(void* value, size_t size) {
  if (!unread_) {
    saved_.append(static_cast<const char*>(value), size);
    return;
  }
  Require(unread_->size() >= size);
  if (failed_) return;
  std::memcpy(value, unread_->data(), size);
  unread_->remove_prefix(size);
}

void Archive::Integer(int64_t& value, int64_t least, int64_t most) {
  // In as few whole bytes as the range needs.
  uint64_t above = static_cast<uint64_t>(value) - static_cast<uint64_t>(least);
  const auto span = static_cast<uint64_t>(most - least);
  Raw(&above, (std::bit_width(span) + 7) / 8);
  Require(above <= span);
  if (!failed_) value = least + static_cast<int64_t>(above);
}

void Archive::Number(double& value, double least, double most) {
  double copy = value;
  Raw(&copy, sizeof copy);
  Require(copy >= least && copy <= most);
  if (!failed_) value = copy;
}

void Archive::Level(double& value) {
  double copy = value;
  Raw(&copy, sizeof copy);
  Require(std::isnan(copy) || (copy >= 0 && copy <= kMostAmount));
  if (!failed_) value = copy;
}

void Archive::Flag(bool& value) {
  int64_t number = value ? 1 : 0;
  Integer(number, 0, 1);
  value = number == 1;
}

void Archive::Flag(std::optional<bool>& value) {
  int64_t number = value.has_value() ? static_cast<int64_t>(*value) : -1;
  Integer(number, -1, 1);
  value = number < 0 ? std::nullopt : std::optional(number == 1);
}

void Archive::Text(std::string& value, size_t most_bytes) {
  List(value, most_bytes, [this](char& letter) { Raw(&letter, 1); });
}

void Archive::Place(Position& position) {
  Position copy = position;
  Readings(copy.latitude, copy.longitude);
  Require(!copy.known() || copy.IsFix());
  if (!failed_) position = copy;
}

void Archive::Move(Offset& offset) {
  Number(offset.east, -kMostAmount, kMostAmount);
  Number(offset.north, -kMostAmount, kMostAmount);
}

}  // namespace furrow::logs
