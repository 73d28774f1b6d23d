#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "data_util/batch/example.h"

namespace sentio {

// Examples that own their tokens.
class OwnedExamples {
 public:
  OwnedExamples() = default;
  // A copy would point into the original.
  OwnedExamples(OwnedExamples&&) noexcept = default;
  OwnedExamples& operator=(OwnedExamples&&) noexcept = default;

  void add(std::vector<int32_t> tokens, Example example) {
    token_count_ += std::ssize(tokens);
    example.tokens = storage_.emplace_back(std::move(tokens));
    rows.push_back(example);
  }

  int64_t token_count() const { return token_count_; }

  Examples rows;

 private:
  std::deque<std::vector<int32_t>> storage_;
  int64_t token_count_ = 0;
};

// Adds variants of the rows until all hold `tokens`: parts, two halves joined, and texts with words swapped for
// others. They need not mean the same, since a teacher will label them. A target is left as it is.
void augment(OwnedExamples& examples, int64_t tokens, int32_t vocabulary_size, uint64_t seed);

}  // namespace sentio
