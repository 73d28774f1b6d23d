#pragma once

#include <cstdint>
#include <vector>

#include "data_util/random.h"
#include "data_util/tokenizer.h"
#include "getConfig/config.h"

namespace sentio {

// How much of a text a model reads, and how much of that at once.
struct Windowing {
  explicit Windowing(const ModelConfig& config, std::optional<Frame> around = {})
      : length(config.sentence_size - (around ? 2 : 0)), truncate(config.long_text == "truncate"), frame(around) {}

  bool cuts(Tokens text) const { return truncate && text.size() > length; }
  Tokens read_part(Tokens text) const { return cuts(text) ? text.first(length) : text; }

  size_t length;  // without the frame
  bool truncate;
  std::optional<Frame> frame;
};

// The tokens of some texts, end to end. A long text is divided into windows of like length.
struct PackedBatch {
  std::vector<int32_t> tokens;
  std::vector<int64_t> positions;  // of each token in its window
  std::vector<int64_t> window_offsets{0};
  std::vector<int64_t> text_offsets{0};

  // In training only.
  std::vector<int32_t> noise;   // each token's key for dropout
  std::vector<int32_t> labels;  // of each text

  // The text must have a token.
  void add(Tokens text, const Windowing& windowing);
  void add_for_training(Tokens text, int32_t label, const Windowing& windowing, uint64_t noise_key);

  int64_t texts() const { return std::ssize(text_offsets) - 1; }
  Tokens text(int64_t index) const {
    return Tokens(tokens).subspan(text_offsets[index], text_offsets[index + 1] - text_offsets[index]);
  }
  bool is_for_training() const { return !labels.empty(); }

  // Whether training leaves out one of the inputs, numbered `input`, that a token brings.
  bool drops(int64_t token, int64_t input, double rate) const {
    return is_for_training() && chance(mix(noise[token] * int64_t{8} + input), rate);
  }
};

// Deals texts of these lengths into groups with like numbers of tokens: a multiple of `threads` groups, and enough of
// them to keep each near `budget` tokens at most. None is empty.
std::vector<std::vector<int64_t>> deal_by_tokens(const std::vector<int64_t>& lengths, int64_t budget, int64_t threads);

}  // namespace sentio
