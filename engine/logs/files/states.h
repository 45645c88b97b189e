#pragma once

#include <optional>
#include <string_view>

#include "engine/logs/files/fields.h"

// The words for a work state and a driving mode.
namespace furrow::logs {

struct StateWord {
  std::optional<bool> state;  // none for a bus's "not available"
  bool telling = false;       // the word alone shows which state its column holds
};

// Nullopt if the word is unknown. `state` is kWorking or kAutonomous.
std::optional<StateWord> ReadStateWord(std::string_view text, Field state);

}  // namespace furrow::logs
