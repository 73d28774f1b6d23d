#pragma once

#include <span>
#include <string>
#include <vector>

#include "data_util/text/words.h"

namespace sentio {

// The clauses of a text that hold none of its targets, each made into a sentence of its own.
std::vector<std::string> clauses_without_targets(std::string_view text, std::span<const Span> targets);

}  // namespace sentio
