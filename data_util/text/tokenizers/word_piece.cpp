// BERT's tokenizer: split at spaces and punctuation, then match the longest known piece greedily.
#include <algorithm>
#include <array>

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include "data_util/text/tokenizers/subwords.h"

namespace sentio {
namespace {

constexpr int64_t kLongestWord = 100;  // in code points

bool is_dropped(char32_t letter) {
  if (letter == '\t' || letter == '\n' || letter == '\r') return false;
  return letter == U'\uFFFD' || (U_GET_GC_MASK(letter) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK)) != 0;
}

bool is_chinese(char32_t letter) {
  constexpr std::array<std::pair<char32_t, char32_t>, 7> kBlocks{{{0x4E00, 0x9FFF},
                                                                  {0x3400, 0x4DBF},
                                                                  {0xF900, 0xFAFF},
                                                                  {0x20000, 0x2A6DF},
                                                                  {0x2A700, 0x2B81F},
                                                                  {0x2B920, 0x2CEAF},
                                                                  {0x2F800, 0x2FA1F}}};
  return std::ranges::any_of(kBlocks, [&](auto block) { return letter >= block.first && letter <= block.second; });
}

bool is_punctuation(char32_t letter) {
  return u_ispunct(letter) != 0 || (letter < 128 && u_isalnum(letter) == 0);
}

class WordPiece : public Tokenizer {
 public:
  WordPiece(Vocabulary vocabulary, WordPieceRules rules) : vocabulary_(std::move(vocabulary)), rules_(rules) {
    size = vocabulary_.size();
    unknown = required_token(vocabulary_, "[UNK]");
    special_tokens = {required_token(vocabulary_, "[CLS]"), required_token(vocabulary_, "[SEP]")};
  }

 private:
  void encode_into(std::string_view text, Output& output) const override {
    TracedWord word;
    for (size_t at = 0; at < text.size();) {
      const size_t begin = at;
      const char32_t letter = next_letter(text, at);
      if (is_dropped(letter)) continue;
      if (u_isUWhiteSpace(letter) != 0) {
        split_word(word, output);
        continue;
      }
      for (const char32_t plain : normalise(letter)) {
        const bool alone = is_punctuation(plain) || (rules_.isolate_chinese && is_chinese(letter));
        if (alone) split_word(word, output);
        word.append(to_utf8(plain), span_of(begin, at));
        if (alone) split_word(word, output);
      }
    }
    split_word(word, output);
  }

  std::u32string normalise(char32_t letter) const {
    std::u32string letters(1, letter);
    if (rules_.strip_accents && letter >= 128) {
      UErrorCode status = U_ZERO_ERROR;
      icu::UnicodeString parts;
      const bool decomposes = icu::Normalizer2::getNFDInstance(status)->getDecomposition(letter, parts) != 0;
      if (decomposes) {
        letters.clear();
        for (int32_t at = 0; at < parts.length(); at = parts.moveIndex32(at, 1))
          letters += static_cast<char32_t>(parts.char32At(at));
      }
      std::erase_if(letters, [](char32_t part) { return u_charType(part) == U_NON_SPACING_MARK; });
    }
    if (!rules_.lower_case) return letters;
    if (letters == U"İ") return U"i\u0307";  // the one letter whose lower case is two
    for (char32_t& part : letters) part = u_tolower(part);
    return letters;
  }

  // Empties the word. If any part of it is unknown, all of it is.
  void split_word(TracedWord& word, Output& output) const {
    const std::string_view bytes = word.bytes;
    const size_t before = output.tokens.size();
    bool is_known = count_code_points(bytes) <= kLongestWord;
    for (size_t begin = 0; is_known && begin < bytes.size();) {
      std::string piece = begin > 0 ? "##" : "";
      const size_t mark = piece.size();
      piece += bytes.substr(begin);
      while (piece.size() > mark && vocabulary_.word2num(piece) == Vocabulary::kAbsent) piece.pop_back();
      is_known = piece.size() > mark;
      const size_t end = begin + piece.size() - mark;
      if (is_known) output.add(vocabulary_.word2num(piece), word.place(begin, end));
      begin = end;
    }
    if (!is_known) {
      output.tokens.resize(before);
      if (output.places) output.places->resize(before);
      output.add(unknown, word.place(0, bytes.size()));
    }
    word.clear();
  }

  Vocabulary vocabulary_;
  WordPieceRules rules_;
};

}  // namespace

std::shared_ptr<Tokenizer> make_word_piece(Vocabulary vocabulary, WordPieceRules rules) {
  return std::make_shared<WordPiece>(std::move(vocabulary), rules);
}

}  // namespace sentio
