#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace furrow {

// A model file that is part of the program.
struct BuiltinFile {
  std::string_view name;
  uint32_t version;
  std::string_view bytes;
};

std::vector<BuiltinFile> BuiltinFiles();

// The file of the built-in that training starts from and compares with; empty for `table`.
std::string_view BuiltinFileOf(std::string_view task);

}  // namespace furrow
