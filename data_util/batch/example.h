#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "data_util/batch/packed_batch.h"
#include "data_util/io/files.h"
#include "data_util/io/hash.h"

namespace sentio {

// Of a text that names no target, which only an extractor learns from.
inline constexpr int32_t kNoLabel = -1;

// One labelled row, as tokens.
struct Example {
  Tokens tokens;
  int32_t label = 0;
  uint64_t text_hash = 0;
  int64_t row = 0;                         // counts the rows of all the job's sources, from 0
  Span target = {};                        // in tokens. The rows of one text's targets are neighbours.
  std::span<const float> soft_label = {};  // a teacher's score for each label, to learn in place of `label`
  std::string_view text = {};              // as it was read; only a Dataset keeps it
  Span target_bytes = {};                  // in `text`

  Input input() const { return {tokens, target}; }
  uint64_t token_hash() const { return hash_bytes(bytes_of(tokens)); }
};
using Examples = std::vector<Example>;

inline std::vector<Input> inputs_of(std::span<const Example> examples) {
  std::vector<Input> inputs;
  inputs.reserve(examples.size());
  for (const auto& example : examples) inputs.push_back(example.input());
  return inputs;
}

}  // namespace sentio
