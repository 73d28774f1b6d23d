#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "data_util/text/words.h"

// A target is the part of a text that a label is about.
namespace sentio {

// A longer one is never found.
inline constexpr size_t kLongestTarget = 2000;  // bytes

// The bytes of the text that `target` may mean, likeliest first. There is one if it stands at `offset`, which counts
// code points. Otherwise they are its places as whole words, in any case and spacing, the nearest first.
std::vector<Span> find_target(std::string_view text, std::string_view target, std::optional<double> offset = {});

// Whether the span lies within a text of this many bytes or tokens.
inline bool is_within(Span span, size_t size) {
  return 0 <= span.begin && span.begin <= span.end && std::cmp_less_equal(span.end, size);
}

// The tokens that overlap these bytes, from the place of each token.
Span tokens_over(Span bytes, std::span<const Span> places);

// Where the bytes start, in code points.
int64_t offset_of(Span bytes, std::string_view text);

}  // namespace sentio
