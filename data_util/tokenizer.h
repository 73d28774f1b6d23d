#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "data_util/vocabulary.h"
#include "data_util/words.h"

namespace sentio {

using Tokens = std::span<const int32_t>;

// Text in, token numbers out. Threads may share one.
class Tokenizer {
 public:
  static constexpr int32_t kUnknown = 0;
  static constexpr std::string_view kUnknownWord = "__UNK__";

  explicit Tokenizer(Vocabulary vocabulary) : vocabulary_(std::move(vocabulary)) {}

  // `places` receives where each token stands in the text.
  std::vector<int32_t> encode(std::string_view text, std::vector<Span>* places = nullptr) const;

  const Vocabulary& vocabulary() const { return vocabulary_; }

 private:
  Vocabulary vocabulary_;
};

}  // namespace sentio
