#include "data_util/dataset/word_vectors.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include <spdlog/spdlog.h>

#include "data_util/table/table.h"
#include "data_util/text/words.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

constexpr std::string_view kGaps = " \t";
constexpr size_t kWidestVector = 4096;

// False if the text is not all finite numbers.
bool parse_numbers(std::string_view text, std::vector<float>& numbers) {
  numbers.clear();
  for (size_t at = text.find_first_not_of(kGaps); at != std::string_view::npos;
       at = text.find_first_not_of(kGaps, at)) {
    double value = 0;  // which takes what is too small for a float
    const auto [end, error] = std::from_chars(text.data() + at, text.data() + text.size(), value);
    at = end - text.data();
    const bool ends_word = at == text.size() || kGaps.contains(text[at]);
    if (error != std::errc() || !ends_word || !(std::abs(value) < 1e30)) return false;
    numbers.push_back(static_cast<float>(value));
  }
  return true;
}

class VectorTable {
 public:
  VectorTable(const DataConfig& config, WordCounts training, Vocabulary& vocabulary)
      : path_(config.word_vectors), training_(training), vocabulary_(vocabulary), most_words_(config.vocabulary_size) {
    const int64_t training_words = std::ranges::count_if(training.counts, [](int64_t count) { return count > 0; });
    room_for_others_ = most_words_ - 1 - training_words;
  }

  void read(std::string_view line, int64_t number) {
    const auto spelling = line.substr(0, line.find_first_of(kGaps));
    const auto rest = line.substr(spelling.size());
    if (width_ == 0) {
      const bool is_entry = learn_width(line, rest, number);
      if (!is_entry) return;
    }
    ++lines_;
    const auto& words = splitter_.split(spelling);
    if (words.size() != 1) return;
    const auto word = words[0];
    const int32_t known = vocabulary_.word2num(word);
    const bool is_other = known == Vocabulary::kAbsent && training_.of(word) == 0;
    if (known == Vocabulary::kAbsent && (vocabulary_.size() >= most_words_ || (is_other && room_for_others_ <= 0)))
      return;
    // "apple" takes the place of "Apple", but not of an earlier "apple".
    const Match match = word == spelling ? Match::kExact : Match::kFolded;
    matches_.resize(vocabulary_.size() + 1);
    if (known != Vocabulary::kAbsent && matches_[known] >= match) return;
    const bool is_one_word = parse(rest, number);
    if (!is_one_word) return;

    const size_t row = vocabulary_.add(word);
    if (is_other) --room_for_others_;
    matches_[row] = match;
    values_.resize(vocabulary_.size() * width_);
    std::ranges::copy(numbers_, &values_[row * width_]);
  }

  std::vector<float> finish() {
    matches_.resize(vocabulary_.size());
    int64_t tokens = 0;
    int64_t words = 0;
    for (int32_t row = 0; row < vocabulary_.size(); ++row) {
      const int64_t count = matches_[row] == Match::kNone ? 0 : training_.of(vocabulary_.num2word(row));
      tokens += count;
      if (count > 0) ++words;
    }
    if (tokens == 0) {
      throw InputError("{} has a vector for no word of the training texts; is it for their language?", path_.string());
    }
    const auto all_tokens = static_cast<double>(std::reduce(training_.counts.begin(), training_.counts.end()));
    spdlog::info("{}: {} vectors of width {} cover {} of the {} training words, and {:.1f}% of the tokens",
                 path_.string(), lines_, width_, words,
                 std::ranges::count_if(training_.counts, [](int64_t count) { return count > 0; }),
                 100 * static_cast<double>(tokens) / all_tokens);
    values_.resize(vocabulary_.size() * width_);
    return std::move(values_);
  }

 private:
  enum class Match : uint8_t { kNone, kFolded, kExact };

  // False for word2vec's first line, which gives the number of words and the width.
  bool learn_width(std::string_view line, std::string_view rest, int64_t number) {
    const bool is_all_numbers = parse_numbers(line, numbers_);
    const bool is_header = is_all_numbers && numbers_.size() == 2;
    if (!is_header) {
      const bool has_numbers = parse_numbers(rest, numbers_);
      if (!has_numbers || numbers_.size() < 2) refuse(number, "a word and its numbers");
    }
    const auto width = is_header ? numbers_[1] : static_cast<float>(numbers_.size());
    if (width < 2 || width > kWidestVector) refuse(number, fmt::format("a width of 2 to {}", kWidestVector));
    width_ = static_cast<size_t>(width);
    return !is_header;
  }

  // False for an entry of several words, such as GloVe's ". . .", which no token matches.
  bool parse(std::string_view rest, int64_t number) {
    const bool has_numbers = parse_numbers(rest, numbers_);
    if (has_numbers && numbers_.size() == width_) return true;
    if (split(trim(rest), ' ').size() > width_) return false;
    refuse(number, fmt::format("a word and {} numbers", width_));
  }

  [[noreturn]] void refuse(int64_t line, std::string_view wanted) const {
    throw InputError("{}, line {}: expected {}; word_vectors must be a whole GloVe or word2vec file, as text",
                     path_.string(), line, wanted);
  }

  const Path& path_;
  WordCounts training_;
  Vocabulary& vocabulary_;
  int64_t most_words_;
  int64_t room_for_others_;
  WordSplitter splitter_;
  size_t width_ = 0;
  int64_t lines_ = 0;
  std::vector<float> numbers_;  // of the line
  std::vector<float> values_;
  std::vector<Match> matches_;  // by word
};

}  // namespace

std::vector<float> read_word_vectors(const DataConfig& config, WordCounts training, Vocabulary& vocabulary) {
  VectorTable table(config, training, vocabulary);
  InputConfig as_utf8;  // as every such file is; a guess from its rare words could only be worse
  as_utf8.encoding = "utf-8";
  const auto lines = open_lines(config.word_vectors, as_utf8);
  for (Row row; lines->next(row);) {
    if (const auto line = trim(row.cells[0].text); !line.empty()) table.read(line, row.line);
  }
  return table.finish();
}

}  // namespace sentio
