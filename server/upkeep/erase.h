#pragma once

#include <string>

#include "furrow/v1/owner_service.pb.h"
#include "server/store/sql/database.h"
#include "server/upkeep/steps.h"

namespace furrow {

// Removes all that is stored of an owner, in short writes, and returns the counts. After an error,
// calling again or ResumeErasures goes on, and the counts include what went before. The notes are
// about other owners' models. `actor` goes into the history, so it must not name the owner.
absl::StatusOr<v1::EraseOwnerResponse> Erase(sql::Database& database, const std::string& owner,
                                             const std::string& actor,
                                             const MayGoOn& may_go_on = absl::OkStatus);

// Finishes the erasures that nobody is working on. Any number of replicas may call it at once.
absl::Status ResumeErasures(sql::Database& database, const MayGoOn& may_go_on);

}  // namespace furrow
