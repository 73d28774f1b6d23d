#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "data_util/io/random.h"
#include "data_util/text/passages.h"
#include "data_util/text/tokenizer.h"
#include "getConfig/config.h"

namespace sentio {

// A text, and its target among those tokens. With no target, the answer is about the whole text.
struct Input {
  Tokens tokens;
  Span target = {};
};

// How much of a text a model reads, and how much of that at once.
struct Windowing {
  explicit Windowing(const ModelConfig& config, std::optional<SpecialTokens> special = {})
      : length(config.sentence_size - (special ? 2 : 0)),
        truncate(config.long_text == LongText::kTruncate),
        shares_texts(!config.mark_target),
        special_tokens(special) {}

  bool cuts(Tokens text) const { return truncate && text.size() > length; }
  Tokens read_part(Tokens text) const { return cuts(text) ? text.first(length) : text; }

  // Tokens attend within their window, so a target gets one window, with itself in the middle.
  Input read_part(Input input) const;

  // The tokens that it takes to read these inputs, which are about one text.
  int64_t cost(std::span<const Input> inputs) const;

  size_t length;  // without the special tokens
  bool truncate;
  bool shares_texts;  // one pass serves all the targets in a window
  std::optional<SpecialTokens> special_tokens;
};

// Divides inputs into the runs that are about one text: [starts[i], starts[i + 1]).
std::vector<int64_t> starts_of_texts(std::span<const Input> inputs);

// The tokens of some texts, end to end. A long text is divided into windows of like length.
struct PackedBatch {
  struct Target {
    int64_t text;
    int64_t begin;  // among the batch's tokens
    int64_t end;
  };

  std::vector<int32_t> tokens;
  std::vector<int64_t> positions;  // of each token in its window
  std::vector<int64_t> window_offsets{0};
  std::vector<int64_t> text_offsets{0};
  std::vector<Target> targets;  // in the order of their texts
  std::optional<SpecialTokens> special_tokens;
  Tokens before;  // in a part of a long text: the tokens that come before it

  std::vector<Break> breaks;  // of passages only: what lies before each token

  // In training only.
  std::vector<int32_t> dropout_seeds;  // one for each token
  std::vector<int32_t> labels;         // of each text; with targets, that of the first

  // The text must have a token.
  void add(Tokens text, const Windowing& windowing);

  // Adds inputs about one text, and their targets.
  void add(std::span<const Input> inputs, const Windowing& windowing);

  // The same, but divides the text into passages of one window, each of which becomes a text. The targets must be in
  // order, and none is divided.
  void add_in_passages(std::span<const Input> inputs, const Windowing& windowing);

  // Adds a text of one window, with a break for each of its tokens.
  void add_passage(Tokens passage, std::span<const Break> its_breaks, const Windowing& windowing);

  // Makes what was added since the last call into training examples.
  void mark_for_training(int32_t label, uint64_t seed);

  // The same, followed by each target as a text of its own.
  PackedBatch with_targets_as_texts() const;

  // The windows [first, end) of a batch of one text, as a batch that points into this one.
  PackedBatch part(int64_t first, int64_t end) const;

  int64_t windows() const { return std::ssize(window_offsets) - 1; }
  // The first that starts at this token or later.
  int64_t window_at(int64_t token) const {
    return std::ranges::lower_bound(window_offsets, token) - window_offsets.begin();
  }
  int64_t texts() const { return std::ssize(text_offsets) - 1; }
  Tokens text(int64_t index) const {
    return Tokens(tokens).subspan(text_offsets[index], text_offsets[index + 1] - text_offsets[index]);
  }
  // The tokens of a text of one window, without its special tokens.
  Target content_of(int64_t text) const {
    const int64_t margin = special_tokens ? 1 : 0;
    return {text, text_offsets[text] + margin, text_offsets[text + 1] - margin};
  }
  bool is_for_training() const { return !labels.empty(); }

  // Whether training leaves out one of the inputs, numbered `input`, that a token brings.
  bool drops(int64_t token, int64_t input, double rate) const {
    return is_for_training() && chance(mix(dropout_seeds[token] * int64_t{8} + input), rate);
  }
};

// Divides texts of these lengths into groups with like numbers of tokens: a multiple of `threads` groups, and enough of
// them to keep each near `budget` tokens at most. None is empty.
std::vector<std::vector<int64_t>> group_by_tokens(const std::vector<int64_t>& lengths, int64_t budget, int64_t threads);

}  // namespace sentio
