#pragma once

#include <string>
#include <vector>

namespace furrow {

// The null-ended array that exec takes. It points into `strings`.
inline std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& one : strings) pointers.push_back(one.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace furrow
