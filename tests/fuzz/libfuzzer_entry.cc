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

// libFuzzer's own. It is weak, as the tests are linked without it.
extern "C" [[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  const auto reshape = furrow::fuzz::FURROW_FUZZ_TARGET().reshape;
  if (reshape == nullptr || seed % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  char* bytes = reinterpret_cast<char*>(data);
  return reshape({bytes, size}, seed).copy(bytes, max_size);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  furrow::fuzz::FURROW_FUZZ_TARGET().run({reinterpret_cast<const char*>(data), size});
  return 0;
}
