#pragma once

#include <string_view>

namespace sentio::test {

// Gives the bytes to one of our parsers, and uses what it returns: weights, pickle, npz, tokenizer, word_vectors or
// tables. A refusal by InputError is a pass; any other exception escapes.
void fuzz(std::string_view parser, std::string_view bytes);

}  // namespace sentio::test
