#include <cstddef>
#include <cstdint>
#include <fstream>

#include "engine/data/text.h"
#include "targets.h"

// The build names the target. Its seeds go into the corpus, which is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const char* corpus = (*arguments)[*count - 1];
  size_t index = 0;
  for (const std::string& seed : furrow::fuzz::FURROW_FUZZ_TARGET().seeds()) {
    std::ofstream(furrow::Format("%s/seed-%d", corpus, ++index), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  furrow::fuzz::FURROW_FUZZ_TARGET().run({reinterpret_cast<const char*>(data), size});
  return 0;
}
