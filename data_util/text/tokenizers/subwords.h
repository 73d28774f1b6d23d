#pragma once

#include <functional>
#include <memory>

#include "data_util/text/tokenizer.h"
#include "getConfig/config.h"

// The tokenizers of pretrained encoders. They give the same token ids as Hugging Face's, except that a special token
// written out in a review, such as "[SEP]", stays text.
namespace sentio {

// Where a model's file of this name is, if it has one.
using FileFinder = std::function<std::optional<Path>(std::string_view name)>;

// The rules that the model's tokenizer files are read by, from its config.json. Version 1 is that of sentio 0.3.0,
// which skipped steps that it did not know; its models keep it, and so their scores. Version 2 refuses such steps.
// Throws InputError.
int tokenizer_version(const FileFinder& find);

// The kind follows from the files and the tokenizer's class, never from the model's type. Throws InputError.
std::shared_ptr<Tokenizer> load_subword_tokenizer(const FileFinder& find);

struct WordPieceRules {
  bool lower_case = true;
  bool strip_accents = true;
  bool isolate_chinese = true;
};

struct ScoredPiece {
  std::string text;
  double score = 0;
};

using Merges = std::vector<std::pair<std::string, std::string>>;

std::shared_ptr<Tokenizer> make_word_piece(Vocabulary vocabulary, WordPieceRules rules);
std::shared_ptr<Tokenizer> make_byte_pair(const Vocabulary& vocabulary, const Merges& merges, bool add_prefix_space);

// `character_map` is SentencePiece's compiled table of normalisations.
std::shared_ptr<Tokenizer> make_sentence_piece(const std::vector<ScoredPiece>& pieces, std::string character_map);

// The id of a token that the vocabulary must have. Throws InputError.
int32_t required_token(const Vocabulary& vocabulary, std::string_view token);

// A normalised word, with the place in the original text that each of its bytes came from.
struct TracedWord {
  std::string bytes;
  std::vector<Span> origins;

  void append(std::string_view more, Span origin) {
    bytes += more;
    origins.resize(bytes.size(), origin);
  }
  void clear() {
    bytes.clear();
    origins.clear();
  }
  Span place(size_t begin, size_t end) const { return {origins[begin].begin, origins[end - 1].end}; }
};

inline Span span_of(size_t begin, size_t end) {
  return {static_cast<int32_t>(begin), static_cast<int32_t>(end)};
}

}  // namespace sentio
