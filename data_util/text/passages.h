#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data_util/text/words.h"

// Where a text's tokens may be divided: for an extractor's passages, and for the ends of its targets.
namespace sentio {

// The kind of boundary just before a token.
enum class Break : uint8_t { kNone, kWord, kSentence };

// One for each token, from its place in the text. Sentences are marked only in a text of over `length` tokens.
std::vector<Break> breaks_before(std::span<const Span> places, std::string_view text, size_t length);

// Runs of at most `length` tokens that cover them all, each ending at the last of its strongest breaks. A run
// of several sentences has at most `usual` tokens.
std::vector<Span> passages_of(std::span<const Break> breaks, size_t length, size_t usual = SIZE_MAX);

}  // namespace sentio
