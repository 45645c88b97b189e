#include "engine/model/fingerprint.h"

#include <bit>

namespace furrow {
namespace {

constexpr uint64_t kFnvStart = 0xcbf29ce484222325;
constexpr uint64_t kFnvPrime = 0x100000001b3;

uint64_t WithByte(uint64_t hash, uint8_t byte) { return (hash ^ byte) * kFnvPrime; }

uint64_t With(uint64_t hash, const std::string& text) {
  for (const char letter : text) hash = WithByte(hash, letter);
  return hash;
}

uint64_t With(uint64_t hash, double number) {
  const auto bits = std::bit_cast<uint64_t>(number == 0 ? 0.0 : number);  // -0 is 0
  for (int shift = 0; shift < 64; shift += 8) hash = WithByte(hash, bits >> shift);
  return hash;
}

uint64_t Mixed(uint64_t hash) {
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111eb;
  return hash ^ (hash >> 31);
}

template <typename T>
void AddCells(const Column& column, std::vector<uint64_t>& sums) {
  const auto* cells = std::get_if<std::vector<T>>(&column.cells);
  if (cells == nullptr) return;
  const uint64_t named = WithByte(With(kFnvStart, column.name), 0);
  for (size_t line = 0; line < sums.size(); ++line) {
    if (IsPresent((*cells)[line])) sums[line] += Mixed(With(named, (*cells)[line]));
  }
}

}  // namespace

std::vector<uint64_t> Fingerprints(std::span<const Column* const> columns, size_t lines) {
  std::vector<uint64_t> sums(lines);
  for (const Column* column : columns) {
    AddCells<double>(*column, sums);
    AddCells<std::string>(*column, sums);
  }
  return sums;
}

}  // namespace furrow
