#pragma once

namespace furrow {

namespace artifact {
class Parameters;
}

// For a fuel model that another is to start from. Its machines are not the new model's, and their
// names are not for another owner to read.
void ForgetMachines(artifact::Parameters& parameters);

}  // namespace furrow
