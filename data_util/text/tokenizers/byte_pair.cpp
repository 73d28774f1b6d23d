// RoBERTa's tokenizer: split into words, then merge each word's bytes pair by pair, in the order that was learnt.
#include <array>
#include <queue>

#include <unicode/uchar.h>

#include "data_util/text/tokenizers/subwords.h"

namespace sentio {
namespace {

enum class Kind : uint8_t { kSpace, kLetter, kNumber, kOther };

Kind next_kind(std::string_view text, size_t& at) {
  const char32_t letter = next_letter(text, at);
  if (u_isUWhiteSpace(letter) != 0) return Kind::kSpace;
  if (u_isalpha(letter) != 0) return Kind::kLetter;
  return (U_GET_GC_MASK(letter) & U_GC_N_MASK) != 0 ? Kind::kNumber : Kind::kOther;
}

// A word is an English contraction, or a run of one kind of character that takes one space before it.
size_t end_of_word(std::string_view text, size_t begin) {
  for (const std::string_view contraction : {"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}) {
    if (text.substr(begin).starts_with(contraction)) return begin + contraction.size();
  }
  size_t end = begin + (text[begin] == ' ' && begin + 1 < text.size() ? 1 : 0);
  size_t last = end;  // where the run's last character starts
  const Kind kind = next_kind(text, end);
  while (end < text.size()) {
    size_t next = end;
    const Kind following = next_kind(text, next);
    if (following != kind) break;
    last = end;
    end = next;
  }
  // A run of spaces leaves its last one to the word that follows.
  return kind == Kind::kSpace && end < text.size() && last > begin ? last : end;
}

class BytePair : public Tokenizer {
 public:
  BytePair(const Vocabulary& vocabulary, const Merges& merges, bool add_prefix_space)
      : add_prefix_space_(add_prefix_space) {
    size = vocabulary.size();
    unknown = required_token(vocabulary, "<unk>");
    special_tokens = {required_token(vocabulary, "<s>"), required_token(vocabulary, "</s>")};
    // The vocabulary spells each byte as a visible character: itself, or else the next one from U+0100.
    char32_t next_substitute = 0x100;
    for (char32_t byte = 0; byte < token_of_byte_.size(); ++byte) {
      const bool is_visible = (byte > ' ' && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
      const char32_t character = is_visible ? byte : next_substitute;
      if (!is_visible) ++next_substitute;
      token_of_byte_[byte] = vocabulary.word2num(to_utf8(character), unknown);
    }
    for (const auto& [left, right] : merges) {
      const Merge merge{static_cast<int32_t>(merges_.size()), required_token(vocabulary, left + right)};
      merges_.try_emplace({required_token(vocabulary, left), required_token(vocabulary, right)}, merge);
    }
  }

 private:
  struct Merge {
    int32_t rank;
    int32_t token;
  };

  // One for each byte of a word. A piece lives at its first byte, and the others that it covers have no token.
  struct Piece {
    int32_t token;
    int32_t previous;
    int32_t next;
  };

  void encode_into(std::string_view original, Output& output) const override {
    const size_t shift = add_prefix_space_ && !original.starts_with(' ') ? 1 : 0;
    std::string text(shift, ' ');
    text += original;
    std::vector<Piece> pieces;
    for (size_t begin = 0; begin < text.size(); begin += pieces.size()) {
      merge(std::string_view(text).substr(begin, end_of_word(text, begin) - begin), pieces);
      for (size_t at = 0; at < pieces.size(); at = pieces[at].next) {
        const size_t end = begin + pieces[at].next;
        const size_t start = begin + at + (text[begin + at] == ' ' ? 1 : 0);
        output.add(pieces[at].token, whole_letters(original, span_of(start - shift, end - shift)));
      }
    }
  }

  void merge(std::string_view word, std::vector<Piece>& pieces) const {
    const auto length = static_cast<int32_t>(word.size());
    pieces.clear();
    for (int32_t at = 0; at < length; ++at)
      pieces.push_back({token_of_byte_[static_cast<uint8_t>(word[at])], at - 1, at + 1});

    const auto merge_at = [&](int32_t at) -> const Merge* {
      if (at < 0 || pieces[at].next == length) return nullptr;
      const auto found = merges_.find({pieces[at].token, pieces[pieces[at].next].token});
      return found == merges_.end() ? nullptr : &found->second;
    };
    using Candidate = std::pair<int32_t, int32_t>;  // rank, place
    std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> queue;
    const auto enqueue = [&](int32_t at) {
      const Merge* found = merge_at(at);
      if (found) queue.emplace(found->rank, at);
    };
    for (int32_t at = 0; at < length; ++at) enqueue(at);
    while (!queue.empty()) {
      const auto [rank, at] = queue.top();
      queue.pop();
      const Merge* found = merge_at(at);
      if (!found || found->rank != rank) continue;  // a neighbour has changed since
      Piece& right = pieces[pieces[at].next];
      right.token = Vocabulary::kAbsent;
      pieces[at] = {found->token, pieces[at].previous, right.next};
      if (right.next < length) pieces[right.next].previous = at;
      enqueue(pieces[at].previous);
      enqueue(at);
    }
  }

  bool add_prefix_space_;
  std::array<int32_t, 256> token_of_byte_{};
  boost::unordered_flat_map<std::pair<int32_t, int32_t>, Merge> merges_;
};

}  // namespace

std::shared_ptr<Tokenizer> make_byte_pair(const Vocabulary& vocabulary, const Merges& merges, bool add_prefix_space) {
  return std::make_shared<BytePair>(vocabulary, merges, add_prefix_space);
}

}  // namespace sentio
