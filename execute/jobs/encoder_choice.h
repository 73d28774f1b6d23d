#pragma once

#include "getConfig/config.h"

namespace sentio {

// For `preset = best`: fills in the encoder that suits the data and the time budget, unless the user named one, and
// the steps that the budget allows. Logs the choice and the time that it should take. Other jobs come back unchanged.
Config choose_encoder(const Config& config, const Path& record = {});

}  // namespace sentio
