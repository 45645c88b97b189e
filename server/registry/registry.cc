#include "server/registry/registry.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <mutex>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "furrow/artifact/artifact.pb.h"

namespace furrow {
namespace {

// Kept free for built-ins, since one that took a farm's name would replace its model.
constexpr std::string_view kReservedNames[] = {task_name::kTable, "plow-force"};

// The highest version that loaded, or else the highest, so that its error can be told.
template <typename Versions>
const VersionPtr& DefaultOf(const Versions& versions) {
  for (auto entry = versions.rbegin(); entry != versions.rend(); ++entry) {
    if (entry->second->model.ok()) return entry->second;
  }
  return versions.rbegin()->second;
}

template <typename Versions>
bool IsBuiltin(const Versions& versions) {
  return versions.begin()->second->source == Source::kBuiltin;
}

std::vector<std::string> PointingAt(uint32_t number, const Aliases& aliases) {
  std::vector<std::string> names;
  for (const auto& [alias, versions] : aliases) {
    if (versions.front() == number) names.push_back(alias);
  }
  return names;
}

template <typename Versions>
Aliases FixedAliases(const Versions& versions) {
  const Version& serving = *DefaultOf(versions);
  if (!serving.model.ok()) return {};
  return {{std::string(kDefaultAlias), {serving.number}}};
}

}  // namespace

Listing ListingOf(const Version& version, const Aliases& aliases) {
  Listing listing{version.record, version.source, PointingAt(version.number, aliases),
                  std::string(version.model.status().message())};
  listing.record.name = version.name;
  listing.record.number = version.number;
  if (version.model.ok()) {
    listing.record.task = (*version.model)->task().name;
    listing.record.description = (*version.model)->summary().about().description();
  }
  return listing;
}

absl::Status Registry::Add(Version version) {
  const std::string name = version.name;
  const uint32_t number = version.number;
  RETURN_IF_ERROR(CheckModelName(name));
  if (!version.model.ok()) {
    const absl::Status& reason = version.model.status();
    const std::string message = Format("model %s@%d (%s/%d.furrow) was refused: %s", name, number,
                                       name, number, reason.message());
    spdlog::error("{}", message);
    version.model = absl::Status(reason.code(), message);
  }
  if (version.source == Source::kMounted) {
    ASSIGN_OR_RETURN(const uint32_t stored, store_.versions.Highest(name));
    if (stored != 0) {
      return absl::AlreadyExistsError(
          Format("the model name %s is found in two places, one of them the store", name));
    }
  }

  const std::unique_lock lock(mutex_);
  Versions& versions = fixed_[name];
  if (!versions.empty() &&
      (versions.begin()->second->source != version.source || versions.contains(number))) {
    return absl::AlreadyExistsError(Format("the model name %s is found in two places%s", name,
                                           IsBuiltin(versions) ? ", one of them built in" : ""));
  }
  versions[number] = std::make_shared<Version>(std::move(version));
  return absl::OkStatus();
}

absl::Status Registry::NoSuchName(const std::string& name, std::string_view owner) const {
  // Only built-in names are suggested: the others may be another farm's.
  const std::shared_lock lock(mutex_);
  std::vector<std::string_view> builtins;
  for (const auto& [known, versions] : fixed_) {
    if (IsBuiltin(versions)) builtins.push_back(known);
  }
  const std::string_view nearest =
      Nearest(owner == kAnyOwner ? name : name.substr(name.find('.') + 1), builtins);
  return absl::NotFoundError(Format("there is no model %s%s", name,
                                    nearest.empty() ? "" : Format("; did you mean %s?", nearest)));
}

absl::StatusOr<VersionPtr> Registry::ResolveFixed(const ModelRef& ref) const {
  const std::shared_lock lock(mutex_);
  const auto named = fixed_.find(ref.name);
  if (named == fixed_.end()) return nullptr;
  const Versions& versions = named->second;
  if (ref.version && !versions.contains(*ref.version)) {
    return absl::NotFoundError(Format("model %s has no version %d; its highest is %d", ref.name,
                                      *ref.version, versions.rbegin()->first));
  }
  if (!ref.version && ref.alias != kDefaultAlias) {
    return absl::NotFoundError(Format("model %s has no alias %s", ref.name, ref.alias));
  }
  return ref.version ? versions.at(*ref.version) : DefaultOf(versions);
}

bool Registry::IsBuiltinName(const std::string& name) const {
  const std::shared_lock lock(mutex_);
  const auto named = fixed_.find(name);
  return named != fixed_.end() && IsBuiltin(named->second);
}

std::string Registry::Qualify(std::string_view ref, std::string_view owner) const {
  const std::string name(ref.substr(0, ref.find('@')));
  if (IsBuiltinName(name)) return std::string(ref);
  return QualifyName(name, owner).append(ref.substr(name.size()));
}

absl::StatusOr<ModelRef> Registry::ParseVisible(std::string_view ref,
                                                std::string_view owner) const {
  absl::StatusOr<ModelRef> parsed = ParseModelRef(ref);
  if (!parsed.ok() || Owns(owner, parsed->name) || IsSharedWith(owner, parsed->name)) return parsed;
  if (!OwnerOf(parsed->name).empty()) return CheckModelName(parsed->name, owner);
  if (!IsBuiltinName(parsed->name)) parsed->name = QualifyName(parsed->name, owner);
  return parsed;
}

absl::StatusOr<VersionPtr> Registry::ResolveInMemory(std::string_view ref,
                                                     std::string_view owner) const {
  ASSIGN_OR_RETURN(const ModelRef parsed, ParseVisible(ref, owner));
  ASSIGN_OR_RETURN(VersionPtr version, ResolveFixed(parsed));
  if (version == nullptr) version = stored_.cache().Find(parsed);
  if (version != nullptr) RETURN_IF_ERROR(version->model.status());
  return version;
}

absl::StatusOr<VersionPtr> Registry::Resolve(std::string_view ref, std::string_view owner) const {
  ASSIGN_OR_RETURN(VersionPtr version, ResolveInMemory(ref, owner));
  if (version != nullptr) return version;
  ASSIGN_OR_RETURN(const ModelRef parsed, ParseVisible(ref, owner));
  ASSIGN_OR_RETURN(version, stored_.Resolve(parsed));
  if (version == nullptr) return NoSuchName(parsed.name, owner);
  RETURN_IF_ERROR(version->model.status());
  return version;
}

absl::Status CheckPredicts(const Version& version, std::string_view task) {
  const std::string_view predicts = (*version.model)->task().name;
  if (predicts == task) return absl::OkStatus();
  return absl::InvalidArgumentError(
      Format("model %s@%d predicts %s, not %s", version.name, version.number, predicts, task));
}

absl::StatusOr<VersionPtr> Registry::ResolveFor(std::string_view task, std::string_view ref,
                                                std::string_view owner) const {
  ASSIGN_OR_RETURN(VersionPtr version, Resolve(ref.empty() ? task : ref, owner));
  RETURN_IF_ERROR(CheckPredicts(*version, task));
  return version;
}

absl::Status Registry::CheckWritable(const std::string& name, std::string_view owner) const {
  RETURN_IF_ERROR(CheckModelName(name));
  if (IsSharedWith(owner, name)) {
    return absl::PermissionDeniedError(
        Format("model %s is shared, and only its owner can change it; train one of your own, "
               "which can start from it",
               name));
  }
  if (!IsBuiltinName(name)) RETURN_IF_ERROR(CheckModelName(name, owner));
  const std::shared_lock lock(mutex_);
  const auto named = fixed_.find(name);
  if (named == fixed_.end() && std::ranges::count(kReservedNames, name) == 0) {
    return absl::OkStatus();
  }
  const bool mounted = named != fixed_.end() && !IsBuiltin(named->second);
  const std::string prefix = owner == kAnyOwner ? "" : Format("%s.", owner);
  return absl::FailedPreconditionError(
      Format("the name %s is %s, and read-only; use one of your own, such as %smy-%s", name,
             mounted ? "mounted" : "kept for a built-in", prefix, name.substr(name.find('.') + 1)));
}

Listing Registry::Describe(const Version& version) const {
  if (version.source == Source::kStored) {
    return ListingOf(version, stored_.cache().Of(version.name).aliases);
  }
  const std::shared_lock lock(mutex_);
  return ListingOf(version, FixedAliases(fixed_.at(version.name)));
}

absl::StatusOr<std::vector<Listing>> Registry::ListStored(const std::string& after_name,
                                                          uint32_t after_number, size_t count,
                                                          std::string_view owner) const {
  ASSIGN_OR_RETURN(std::vector<VersionRecord> records,
                   store_.versions.List(after_name, after_number, count, owner));
  std::vector<Listing> page;
  if (records.empty()) return page;
  ASSIGN_OR_RETURN(auto aliases, store_.aliases.Between(records.front().name, records.back().name));
  for (VersionRecord& record : records) {
    Listing listing{.aliases = PointingAt(record.number, aliases[record.name])};
    for (const auto& [which, held] : stored_.cache().Of(record.name).answers) {
      if (held->number != record.number) continue;
      listing.load_error = std::string(held->model.status().message());
    }
    listing.record = std::move(record);
    page.push_back(std::move(listing));
  }
  return page;
}

absl::StatusOr<std::vector<Listing>> Registry::List(const std::string& after_name,
                                                    uint32_t after_number, size_t count,
                                                    std::string_view owner) const {
  ASSIGN_OR_RETURN(std::vector<Listing> page, ListStored(after_name, after_number, count, owner));
  if (!shared_owner_.empty() && owner != kAnyOwner && owner != shared_owner_) {
    ASSIGN_OR_RETURN(std::vector<Listing> shared,
                     ListStored(after_name, after_number, count, shared_owner_));
    std::ranges::move(shared, std::back_inserter(page));
  }
  const size_t most = page.size() + count;
  const std::shared_lock lock(mutex_);
  // A replica without this one's folder can store a name that is mounted here.
  for (Listing& stored : page) {
    if (!fixed_.contains(stored.record.name)) continue;
    stored.load_error = "the name is found in two places, and the store's does not serve here";
  }
  for (auto named = fixed_.lower_bound(after_name); named != fixed_.end() && page.size() < most;
       ++named) {
    if (!IsBuiltin(named->second) && !Owns(owner, named->first) &&
        !IsSharedWith(owner, named->first))
      continue;
    for (const auto& [number, version] : named->second) {
      if (named->first == after_name && number <= after_number) continue;
      page.push_back(ListingOf(*version, FixedAliases(named->second)));
    }
  }
  std::ranges::sort(
      page, {}, [](const Listing& one) { return std::tie(one.record.name, one.record.number); });
  page.resize(std::min(page.size(), count));
  return page;
}

VersionCounts Registry::Counts() const {
  VersionCounts counts = stored_.cache().Counts();
  const std::shared_lock lock(mutex_);
  for (const auto& [name, versions] : fixed_) {
    for (const auto& [number, version] : versions) {
      ++(version->model.ok() ? counts.serving : counts.refused);
    }
  }
  return counts;
}

}  // namespace furrow
