#pragma once

#include <string>
#include <string_view>

namespace furrow {

// 32 bytes.
std::string Sha256(std::string_view bytes);

std::string HexSha256(std::string_view bytes);

// Lower-case hex digits that nobody can guess.
std::string RandomHex(size_t digits);

}  // namespace furrow
