// XLM-R's tokenizer: normalise by a table, then split each word into the pieces with the best total score. Google's
// library sums in another precision than Hugging Face's, and so breaks ties differently.
#include <algorithm>
#include <cstring>
#include <limits>

#include <unicode/uchar.h>

#include "data_util/text/tokenizers/subwords.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

constexpr std::string_view kWordMark = "▁";
constexpr double kUnknownPenalty = 10;

// A length, a double-array trie of that many bytes, and the replacements that its leaves point to.
class CharacterMap {
 public:
  explicit CharacterMap(std::string bytes) : replacements_(std::move(bytes)) {
    uint32_t length = 0;
    const size_t copied = replacements_.copy(reinterpret_cast<char*>(&length), sizeof(length));
    replacements_.erase(0, copied);
    if (length > replacements_.size()) throw InputError("its table of normalisations is cut short");
    units_.resize(length / sizeof(uint32_t));
    replacements_.copy(reinterpret_cast<char*>(units_.data()), units_.size() * sizeof(uint32_t));
    replacements_.erase(0, length);
  }

  // The replacement for the shortest prefix of `key` that has one.
  std::optional<std::string_view> find(std::string_view key) const {
    size_t node = offset(unit(0));
    for (const uint8_t byte : key) {
      node ^= byte;
      const uint32_t edge = unit(node);
      if (byte == 0 || (edge & 0x800000FF) != byte) break;
      node ^= offset(edge);
      if ((edge & 0x100) != 0) return &replacements_[std::min<size_t>(unit(node) & 0x7FFFFFFF, replacements_.size())];
    }
    return std::nullopt;
  }

 private:
  uint32_t unit(size_t node) const { return node < units_.size() ? units_[node] : 0; }
  static size_t offset(uint32_t unit) { return unit >> 10 << ((unit & 0x200) >> 6); }

  std::vector<uint32_t> units_;
  std::string replacements_;
};

class SentencePiece : public Tokenizer {
 public:
  SentencePiece(const std::vector<ScoredPiece>& pieces, std::string character_map) : map_(std::move(character_map)) {
    for (const auto& [text, score] : pieces) {
      vocabulary_.append(text);
      scores_.push_back(score);
      longest_ = std::max(longest_, text.size());
    }
    size = vocabulary_.size();
    unknown = required_token(vocabulary_, "<unk>");
    special_tokens = {required_token(vocabulary_, "<s>"), required_token(vocabulary_, "</s>")};
    unknown_score_ = std::ranges::min(scores_) - kUnknownPenalty;
    // So that text in a review never becomes a special token.
    for (const auto* special : {"<s>", "</s>", "<pad>", "<unk>", "<mask>"}) {
      if (const int32_t token = vocabulary_.word2num(special); token >= 0) scores_[token] = kImpossible;
    }
  }

 private:
  static constexpr double kImpossible = -std::numeric_limits<double>::infinity();

  // The best way to reach one byte of a word.
  struct Path {
    double score = kImpossible;
    size_t from = 0;
    int32_t token = 0;
  };

  void encode_into(std::string_view text, Output& output) const override {
    TracedWord word;
    const auto breaks = grapheme_breaks(text);
    for (size_t i = 0; i + 1 < breaks.size(); ++i) {
      // Hugging Face looks a short grapheme up whole, and any other letter by letter.
      const auto grapheme = text.substr(breaks[i], breaks[i + 1] - breaks[i]);
      const auto whole = grapheme.size() < 6 ? map_.find(grapheme) : std::nullopt;
      if (whole) {
        extend(word, *whole, {breaks[i], breaks[i + 1]}, output);
        continue;
      }
      for (size_t at = 0, begin = 0; at < grapheme.size(); begin = at) {
        next_letter(grapheme, at);
        const auto letter = grapheme.substr(begin, at - begin);
        extend(word, map_.find(letter).value_or(letter), span_of(breaks[i] + begin, breaks[i] + at), output);
      }
    }
    split_word(word, output);
  }

  void extend(TracedWord& word, std::string_view normal, Span origin, Output& output) const {
    for (size_t at = 0, begin = 0; at < normal.size(); begin = at) {
      const char32_t letter = next_letter(normal, at);
      const bool is_space = u_isUWhiteSpace(letter) != 0;
      if (is_space || letter == U'▁') split_word(word, output);
      if (is_space) continue;
      if (word.bytes.empty() && letter != U'▁') word.append(kWordMark, origin);
      word.append(normal.substr(begin, at - begin), origin);
    }
  }

  // Viterbi search. Empties the word.
  void split_word(TracedWord& word, Output& output) const {
    const std::string_view bytes = word.bytes;
    std::vector<Path> best(bytes.size() + 1);
    best[0].score = 0;
    for (size_t begin = 0, next = 0; begin < bytes.size(); begin = next) {
      next_letter(bytes, next);
      const auto relax = [&](size_t end, int32_t token, double score) {
        if (best[begin].score + score > best[end].score) best[end] = {best[begin].score + score, begin, token};
      };
      for (size_t end = begin; end < bytes.size() && (end == begin || end - begin < longest_);) {
        next_letter(bytes, end);
        const int32_t token = vocabulary_.word2num(bytes.substr(begin, end - begin));
        if (token >= 0) relax(end, token, scores_[token]);
        if (token < 0 && end == next) relax(end, unknown, unknown_score_);
      }
    }
    std::vector<size_t> ends;  // last first; unknown letters in a row make one token
    for (size_t end = bytes.size(); end > 0; end = best[end].from) {
      if (ends.empty() || best[end].token != unknown || best[ends.back()].token != unknown) ends.push_back(end);
    }
    for (size_t begin = 0; !ends.empty(); ends.pop_back()) {
      output.add(best[ends.back()].token, word.place(begin, ends.back()));
      begin = ends.back();
    }
    word.clear();
  }

  CharacterMap map_;
  Vocabulary vocabulary_;
  std::vector<double> scores_;
  size_t longest_ = 0;
  double unknown_score_ = 0;
};

}  // namespace

std::shared_ptr<Tokenizer> make_sentence_piece(const std::vector<ScoredPiece>& pieces, std::string character_map) {
  return std::make_shared<SentencePiece>(pieces, std::move(character_map));
}

}  // namespace sentio
