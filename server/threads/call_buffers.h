#pragma once

#include <malloc.h>

#include "server/threads/cores.h"

namespace furrow {

// glibc would give a call's buffers back to the kernel, and fault them in again for the next call.
// Larger ones, and whatever a busy spell took, still go back. Each heap keeps its own, and glibc
// would make eight for each of the machine's cores, whatever this process may use.
inline void KeepCallBuffers() {
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
  mallopt(M_ARENA_MAX, static_cast<int>(2 * UsableCores()));
}

}  // namespace furrow
