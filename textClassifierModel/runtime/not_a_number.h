#pragma once

#include "getConfig/input_error.h"

namespace sentio {

// Thrown when a model gives NaN or infinity, as its answers would otherwise look like any others.
class NotANumber : public InputError {
 public:
  NotANumber() : InputError("the model gives scores that are not numbers; train it again") {}
};

}  // namespace sentio
