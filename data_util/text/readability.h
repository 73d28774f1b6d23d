#pragma once

#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "data_util/text/tokenizer.h"

namespace sentio {

// Tells whether a model can read a text. It cannot if most of the text is in a script that its vocabulary was not made
// for, or if it knows next to none of the words. Its scores for such a text mean nothing. Thread-safe.
class Readability {
 public:
  explicit Readability(std::shared_ptr<const Tokenizer> tokenizer);

  // `tokens` are those of the whole text.
  bool can_read(std::string_view text, Tokens tokens) const;

 private:
  struct Word;

  void survey_vocabulary();
  bool is_plainly_readable(std::string_view text, Tokens tokens) const;
  std::vector<Word> words_of(std::string_view text, Tokens tokens) const;  // and its emoji
  bool knows(const Word& word) const;
  bool is_foreign(const Word& word) const;

  std::shared_ptr<const Tokenizer> tokenizer_;
  bool has_subwords_;
  bool reads_chinese_ = false;  // subword tokenizers only
  std::vector<bool> is_word_;   // word tokenizers only: whether each token starts with a letter
  std::set<int> scripts_;       // word tokenizers only: the scripts that are common in the vocabulary
};

}  // namespace sentio
