#include "server/registry/registry.h"

#include <spdlog/spdlog.h>

#include <mutex>

#include "engine/data/status_macros.h"
#include "engine/data/text.h"
#include "server/registry/model_ref.h"

namespace furrow {
namespace {

// The highest version that loaded, or else the highest, so that its error can be told.
template <typename Versions>
const std::shared_ptr<const Version>& DefaultOf(const Versions& versions) {
  for (auto entry = versions.rbegin(); entry != versions.rend(); ++entry) {
    if (entry->second->model.ok()) return entry->second;
  }
  return versions.rbegin()->second;
}

}  // namespace

absl::Status Registry::Add(const std::string& name, uint32_t number, Source source,
                           absl::StatusOr<std::shared_ptr<const Model>> model) {
  RETURN_IF_ERROR(CheckModelName(name));
  auto version = std::make_shared<Version>(Version{name, number, source, std::move(model)});
  if (!version->model.ok()) {
    const absl::Status& reason = version->model.status();
    const std::string message = Format("model %s@%d (%s/%d.furrow) was refused: %s", name, number,
                                       name, number, reason.message());
    spdlog::error("{}", message);
    version->model = absl::Status(reason.code(), message);
  }

  const std::unique_lock lock(mutex_);
  Versions& versions = names_[name];
  if (!versions.empty() &&
      (versions.begin()->second->source != source || versions.contains(number))) {
    return absl::AlreadyExistsError(Format(
        "the model name %s is found in two places%s", name,
        versions.begin()->second->source == Source::kBuiltin ? ", one of them built in" : ""));
  }
  versions[number] = std::move(version);
  return absl::OkStatus();
}

absl::Status Registry::NoSuchName(const std::string& name) const {
  // Only built-in names are suggested: the others may be another farm's.
  std::vector<std::string_view> builtins;
  for (const auto& [known, versions] : names_) {
    if (versions.begin()->second->source == Source::kBuiltin) builtins.push_back(known);
  }
  const std::string_view nearest = Nearest(name, builtins);
  return absl::NotFoundError(
      Format("there is no model %s%s", name,
             IsNear(name, nearest) ? Format("; did you mean %s?", nearest) : ""));
}

absl::StatusOr<std::shared_ptr<const Version>> Registry::Resolve(std::string_view ref) const {
  ASSIGN_OR_RETURN(const ModelRef parsed, ParseModelRef(ref));
  const std::shared_lock lock(mutex_);
  const auto named = names_.find(parsed.name);
  if (named == names_.end()) return NoSuchName(parsed.name);
  const Versions& versions = named->second;
  if (parsed.version && !versions.contains(*parsed.version)) {
    return absl::NotFoundError(Format("model %s has no version %d; its highest is %d", parsed.name,
                                      *parsed.version, versions.rbegin()->first));
  }
  if (!parsed.version && parsed.alias != kDefaultAlias) {
    return absl::NotFoundError(Format("model %s has no alias %s", parsed.name, parsed.alias));
  }
  const auto& version = parsed.version ? versions.at(*parsed.version) : DefaultOf(versions);
  RETURN_IF_ERROR(version->model.status());
  return version;
}

bool Registry::IsDefault(const Version& version) const {
  const std::shared_lock lock(mutex_);
  const auto named = names_.find(version.name);
  return version.model.ok() && named != names_.end() && DefaultOf(named->second).get() == &version;
}

std::vector<std::shared_ptr<const Version>> Registry::List(const std::string& after_name,
                                                           uint32_t after_number,
                                                           size_t count) const {
  const std::shared_lock lock(mutex_);
  std::vector<std::shared_ptr<const Version>> page;
  for (auto named = names_.lower_bound(after_name); named != names_.end(); ++named) {
    for (const auto& [number, version] : named->second) {
      if (page.size() == count) return page;
      if (named->first != after_name || number > after_number) page.push_back(version);
    }
  }
  return page;
}

}  // namespace furrow
