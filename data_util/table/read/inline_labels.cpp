#include "data_util/table/read/inline_labels.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <set>

#include "data_util/table/label_spelling.h"
#include "data_util/table/look_ahead.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/values.h"
#include "getConfig/setting_name.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

constexpr std::string_view kDelimiters = " \t@#|:=~^_>[]()";
constexpr size_t kNotFound = std::string_view::npos;

enum class End : uint8_t { kFirst, kLast };

struct Parts {
  std::string_view text;
  std::string_view delimiter;  // between the text and the label, without its spaces
  std::string_view label;
};

bool is_class_number(std::string_view word) {
  if (word.starts_with('-') || word.starts_with('+')) word.remove_prefix(1);
  return word.size() == 1 && word[0] >= '0' && word[0] <= '5';
}

bool is_label(std::string_view word) {
  constexpr size_t kLongestLabel = 16;
  if (word.size() > kLongestLabel) return false;
  const auto key = lower_case(word);
  return is_class_number(key) || is_label_word(key) || is_emotion_word(key);
}

std::optional<Parts> split_first(std::string_view line) {
  const size_t label_start = line.find_first_not_of("[(");
  const size_t label_end = line.find_first_of(kDelimiters, label_start);
  if (label_end == kNotFound) return std::nullopt;
  // The text may itself start with a delimiter, as in "1 @shop thanks".
  const size_t delimiters_end = std::min(line.find_first_not_of(kDelimiters, label_end), line.size());
  const size_t text_start = std::min(line.find(' ', label_end + 1), delimiters_end);
  auto delimiter = line.substr(label_end, text_start - label_end);
  if (delimiter.starts_with(' ') && text_start == delimiters_end) delimiter = delimiter.substr(0, 1);
  return Parts{trim(line.substr(label_end + delimiter.size())), trim(delimiter),
               line.substr(label_start, label_end - label_start)};
}

std::optional<Parts> split_last(std::string_view line) {
  line = line.substr(0, line.find_last_not_of("])") + 1);
  const size_t last_delimiter = line.find_last_of(kDelimiters);
  if (last_delimiter == kNotFound) return std::nullopt;
  // The text may itself end with a delimiter, as in "nice :)@positive".
  const size_t delimiter_end = line.find_last_not_of(' ', last_delimiter) + 1;
  size_t delimiter_start = delimiter_end;
  if (delimiter_end > 0 && kDelimiters.find(line[delimiter_end - 1]) != kNotFound) {
    delimiter_start = line.find_last_not_of(line[delimiter_end - 1], delimiter_end - 1) + 1;
  }
  const Parts parts{trim(line.substr(0, delimiter_start)),
                    line.substr(delimiter_start, delimiter_end - delimiter_start), line.substr(last_delimiter + 1)};
  // "The test was positive" and "Apollo 1" are whole texts.
  const bool follows_word = !parts.text.empty() && std::isalnum(static_cast<unsigned char>(parts.text.back())) != 0;
  if (parts.delimiter.empty() && follows_word) return std::nullopt;
  return parts;
}

std::optional<Parts> split_line(std::string_view line, End end) {
  const auto parts = end == End::kFirst ? split_first(trim(line)) : split_last(trim(line));
  return parts && is_label(parts->label) ? parts : std::nullopt;
}

// Whether nine lines in ten have a label at this end, behind the same delimiter.
bool has_labels_at(End end, std::span<const Row> sample) {
  std::map<std::string_view, int64_t> delimiters;
  std::set<std::string_view> labels;
  int64_t lines = 0;
  for (const auto& row : sample) {
    if (is_blank(row)) continue;
    ++lines;
    const auto parts = split_line(row.cells[0].text, end);
    if (!parts) continue;
    ++delimiters[parts->delimiter];
    labels.insert(parts->label);
  }
  for (const auto& [delimiter, count] : delimiters) {
    if (count * 10 < lines * 9) continue;
    // A few lines may be a numbered list, or start with "Happy" by chance.
    const bool is_plain = !delimiter.empty() && std::ranges::none_of(labels, is_class_number);
    return is_plain ? count >= 2 : count >= 10 && labels.size() > 1;
  }
  return false;
}

class InlineLabelReader : public FixedColumns {
 public:
  InlineLabelReader(Table table, const Source& source)
      : FixedColumns(table->columns()),
        table_(std::move(table)),
        rows_([inner = table_.get()](Row& row) { return inner->next(row); }) {
    if (has_labels_at(End::kLast, rows_.sample())) {
      end_ = End::kLast;
    } else if (has_labels_at(End::kFirst, rows_.sample())) {
      end_ = End::kFirst;
    }
    if (!end_) return;
    columns_.emplace_back("label");
    source.note("each line {} with a label, which is taken out of its text; {} leaves it in",
                end_ == End::kLast ? "ends" : "starts", setting_name("verbatim"));
  }

  bool next(Row& row) override {
    if (!rows_.next(row)) return false;
    if (!end_) return true;
    const std::string line = std::move(row.cells[0].text);
    const auto parts = split_line(line, *end_).value_or(Parts{line, "", ""});
    row.cells = {{std::string(parts.text)}, {std::string(parts.label)}};
    return true;
  }

 private:
  Table table_;
  LookAhead rows_;
  std::optional<End> end_;
};

}  // namespace

Table split_inline_labels(Table table, const Source& source) {
  if (table->columns().size() != 1) return table;
  return std::make_unique<InlineLabelReader>(std::move(table), source);
}

}  // namespace sentio::tables
