#pragma once

#include <memory>

namespace furrow {

// An object of a C library, with the function that frees it.
template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

}  // namespace furrow
