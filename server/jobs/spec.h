#pragma once

#include <string>

#include "engine/model/training_spec.h"
#include "furrow/v1/training_spec.pb.h"

namespace furrow {

TrainingSpec ToEngineSpec(const std::string& task, const v1::TrainingSpec& message);

}  // namespace furrow
