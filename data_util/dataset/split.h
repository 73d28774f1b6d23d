#pragma once

#include <cstdint>
#include <vector>

namespace sentio {

struct SplitRow {
  uint64_t text_key;  // rows with one key stay together
  int32_t label;
};

// Gives each row a part, from 0, so that every label is divided as nearly as it can be in the proportions of
// `shares`. A label's first text goes to the largest part. The order of the rows does not matter.
std::vector<uint8_t> stratified_split(const std::vector<SplitRow>& rows, const std::vector<double>& shares,
                                      uint64_t seed);

// Gives 0 to one row of each text, the first with its commonest label, and 1 to the others.
std::vector<uint8_t> mark_repeats(const std::vector<SplitRow>& rows);

}  // namespace sentio
