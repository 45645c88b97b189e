#include <filesystem>

#include "engine/model/artifact_file.h"
#include "engine/model/model.h"
#include "furrow/artifact/artifact.pb.h"
#include "targets.h"
#include "tests/support/paths.h"

// An input is an artifact's payload. It is given a sound envelope, so that the fuzzer gets past the
// checksum to the wiring and the replay of the examples.
namespace furrow::fuzz {
namespace {

bool Run(std::string_view input) {
  if (Model::Load(input).ok()) return true;
  artifact::Artifact stored;
  if (!stored.ParseFromArray(input.data(), static_cast<int>(input.size()))) return false;
  const auto model = Model::Load(EncodeArtifact(stored));
  if (!model.ok()) return false;
  Require((*model)->task().name == stored.task(), "a model has the task that its file names");
  (*model)->AnsweredTargets();
  return true;
}

std::vector<std::string> Seeds() {
  std::vector<std::string> seeds;
  for (const auto& entry :
       std::filesystem::directory_iterator(SourcePath("tests/model/stored/1"))) {
    artifact::Artifact stored;
    Require(DecodeArtifact(Contents(entry.path()), &stored).ok(), "a stored model decodes");
    // Most changes to these would be wasted.
    stored.clear_evaluation();
    seeds.push_back(stored.SerializeAsString());
  }
  seeds.push_back(Contents(SourcePath("tests/model/stored/1/table-1.furrow")));
  return seeds;
}

}  // namespace

Target ArtifactTarget() { return {"artifact", Run, Seeds}; }

}  // namespace furrow::fuzz
