#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data_util/text/vocabulary.h"
#include "data_util/text/words.h"

namespace sentio {

using Tokens = std::span<const int32_t>;

// The tokens that a pretrained encoder expects around each window, such as [CLS] and [SEP].
struct SpecialTokens {
  int32_t first = 0;
  int32_t last = 0;
};

// A model stores the version that it was trained with, so that its scores never change. Since version 2, words are in
// their canonical form, and every step of a pretrained tokenizer's files is followed or refused.
inline constexpr int kTokenizerVersion = 2;

// Turns text into token ids. Thread-safe.
class Tokenizer {
 public:
  virtual ~Tokenizer() = default;

  // With no special tokens, and none for a blank text. `places` receives each token's byte span in the text.
  std::vector<int32_t> encode(std::string_view text, std::vector<Span>* places = nullptr) const;

  int32_t size = 0;  // of the vocabulary
  int32_t unknown = 0;
  int version = kTokenizerVersion;
  std::optional<SpecialTokens> special_tokens;
  std::map<std::string, std::string> files;  // what a model's folder stores, by name

 protected:
  struct Output {
    std::vector<int32_t> tokens;
    std::vector<Span>* places;

    void add(int32_t token, Span place) {
      tokens.push_back(token);
      if (places) places->push_back(place);
    }
  };

 private:
  virtual void encode_into(std::string_view text, Output& output) const = 0;
};

// For models that start from scratch: each of WordSplitter's words is a token.
class WordTokenizer : public Tokenizer {
 public:
  static constexpr int32_t kUnknown = 0;
  static constexpr std::string_view kUnknownWord = "__UNK__";
  static constexpr std::string_view kFile = "vocabulary.txt";

  // From a word on each line.
  explicit WordTokenizer(std::string_view lines, int stored_version = kTokenizerVersion);

  static WordSplitter::Form form_in(int version) {
    return version < 2 ? WordSplitter::Form::kAsWritten : WordSplitter::Form::kCanonical;
  }

 private:
  void encode_into(std::string_view text, Output& output) const override;

  Vocabulary vocabulary_;
};

}  // namespace sentio
