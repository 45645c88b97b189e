#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "server/store/sql/database.h"

// What keeps writes away from an owner that is erased. server/upkeep does the erasing.
//
// While an erasure runs, furrow_erasures has a row under the owner's name. For a day afterward it
// has a receipt instead, under "TAG STAGE", whose `create_ms` is when the erasure ended.
namespace furrow {

// Eight hex digits of a hash, for rows that must not hold the name.
std::string OwnerTag(std::string_view owner);

// A condition on furrow_erasures, for the receipt whose tag is $1.
inline constexpr char kReceiptOfTag[] = "owner BETWEEN $1 || ' ' AND $1 || '!'";

// Work that begins this soon after a receipt's time may be taken for earlier work.
inline constexpr std::chrono::milliseconds kErasureEndDoubt{9};

// FAILED_PRECONDITION while the owner is being erased, and afterward within a WorkScope that began
// before that ended. For a write that has the store's lock.
absl::Status CheckNotErased(sql::Session& session, std::string_view owner);

// The same for a write without that lock. AwaitWritesApart then waits for its end.
absl::Status CheckNotErasedApart(const sql::Database& database, sql::Session& session,
                                 std::string_view owner);

// Returns once every write that has passed CheckNotErasedApart has ended.
absl::Status AwaitWritesApart(sql::Database& database, std::string_view owner);

}  // namespace furrow
