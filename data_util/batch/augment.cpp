#include "data_util/batch/augment.h"

#include "data_util/io/random.h"

namespace sentio {
namespace {

constexpr double kSwapped = 0.15;

// Of the swaps. They teach the words that the texts lack.
constexpr double kFromVocabulary = 0.3;

// A long text costs the teacher as much as many short ones, and teaches less.
constexpr size_t kLongestVariant = 48;

class Augmenter {
 public:
  Augmenter(const Examples& originals, int32_t vocabulary_size, uint64_t seed)
      : originals_(originals), count_(originals.size()), vocabulary_size_(vocabulary_size), state_(mix(seed)) {}

  std::pair<std::vector<int32_t>, Span> next() {
    const Example& base = any_row();
    std::vector<int32_t> tokens(base.tokens.begin(), base.tokens.end());
    if (base.target.empty()) {
      const auto first = part_of(base.tokens);
      tokens.assign(first.begin(), first.end());
      if (chance(draw(), 0.3)) std::ranges::copy(part_of(any_row().tokens), std::back_inserter(tokens));
    }
    for (int32_t i = 0; i < std::ssize(tokens); ++i) {
      if ((i < base.target.begin || i >= base.target.end) && chance(draw(), kSwapped)) tokens[i] = any_token();
    }
    return {std::move(tokens), base.target};
  }

 private:
  uint64_t draw() {
    ++state_;
    return mix(state_);
  }

  const Example& any_row() { return originals_[draw() % count_]; }

  int32_t any_token() {
    if (chance(draw(), kFromVocabulary)) return static_cast<int32_t>(draw() % vocabulary_size_);
    const Tokens text = any_row().tokens;
    return text[draw() % text.size()];
  }

  Tokens part_of(Tokens text) {
    const size_t most = std::min(text.size(), kLongestVariant);
    const size_t length = chance(draw(), 0.4) ? most : 1 + draw() % most;
    return text.subspan(draw() % (text.size() - length + 1), length);
  }

  const Examples& originals_;
  size_t count_;
  int32_t vocabulary_size_;
  uint64_t state_;
};

}  // namespace

void augment(OwnedExamples& examples, int64_t tokens, int32_t vocabulary_size, uint64_t seed) {
  Augmenter augmenter(examples.rows, vocabulary_size, seed);
  while (examples.token_count() < tokens) {
    auto [variant, target] = augmenter.next();
    examples.add(std::move(variant), {.tokens = {}, .target = target});
  }
}

}  // namespace sentio
