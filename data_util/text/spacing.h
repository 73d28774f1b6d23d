#pragma once

#include <span>
#include <string>

#include "data_util/text/words.h"

namespace sentio {

// A text that a corpus has tokenized, "it does n't fit .", as people write it: "it doesn't fit." The `spans` of the
// text are updated to match.
std::string with_natural_spacing(std::string_view text, std::span<Span> spans);

}  // namespace sentio
