#include "data_util/dataset/source.h"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "data_util/dataset/review_reader.h"
#include "data_util/io/hash.h"
#include "data_util/io/random.h"
#include "data_util/text/targets.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// Rows that were skipped for one cause.
class Skipped {
 public:
  void add(int64_t line) {
    constexpr size_t kLinesShown = 10;
    ++count_;
    if (lines_.size() < kLinesShown) lines_.push_back(line);
  }

  std::string in_words(std::string_view cause) const {
    if (count_ == 0) return "";
    return fmt::format(", {} skipped for {} (line {}{})", count_, cause, fmt::join(lines_, ", "),
                       count_ > std::ssize(lines_) ? ", ..." : "");
  }

 private:
  int64_t count_ = 0;
  std::vector<int64_t> lines_;
};

// Passes on the rows of one source that can be used, and accounts for every other.
class RowFilter {
 public:
  RowFilter(const Path& path, TargetNeeds targets, const RowConsumer& consume)
      : name_(path.string()), keeps_texts_with_no_target_(targets.are_found_by_model), consume_(consume) {}

  bool needs_no_label(std::optional<Span> target) const {
    return keeps_texts_with_no_target_ && target && target->empty();
  }

  void offer(LabelledRow row) {
    row.file = name_;
    if (needs_no_label(row.target)) {
      row.label = {};
    } else if (row.label.empty() || row.names_no_target()) {
      skip(row.line, row.label);
      return;
    }
    const bool has_text = consume_(row);
    if (has_text) {
      ++used_;
    } else {
      no_text_.add(row.line);
    }
  }

  // For a row that lacks its label, or else its target.
  void skip(int64_t line, std::string_view label) {
    if (label.empty()) {
      ++unlabelled_;
    } else {
      no_target_.add(line);
    }
  }

  void report() const {
    std::string summary = fmt::format("{}: {} rows used", name_, used_);
    if (unlabelled_ > 0) summary += fmt::format(", {} unlabelled", unlabelled_);
    summary += no_text_.in_words("having no text");
    summary += no_target_.in_words("having no target in it");
    if (used_ == 0) throw InputError("{}; it needs rows with both a text and a label", summary);
    spdlog::info(summary);
  }

 private:
  std::string name_;
  bool keeps_texts_with_no_target_;
  const RowConsumer& consume_;
  int64_t used_ = 0;
  int64_t unlabelled_ = 0;
  Skipped no_text_;
  Skipped no_target_;
};

void read_table(ReviewReader& reader, RowFilter& filter) {
  const bool has_target_column = reader.choice().target.has_value();
  for (Row row; reader.next(row);) {
    const auto target = has_target_column ? reader.target() : std::nullopt;
    const std::string label = filter.needs_no_label(target) ? "" : reader.label(row);
    if (has_target_column && !target) {
      filter.skip(row.line, label);  // its text lacks the target
    } else {
      filter.offer({.text = reader.text(row), .label = label, .target = target, .line = row.line});
    }
  }
}

void read_lines(const Source& source, const InputConfig& config, RowFilter& filter) {
  const auto reader = open_lines(source.path, config);
  for (Row row; reader->next(row);) {
    filter.offer({.text = row.cells.front().text, .label = source.label, .line = row.line});
  }
}

void read_memory(const Source& source, RowFilter& filter) {
  int64_t number = 0;
  for (LabelledRow row : source.rows->rows()) {
    ++number;
    row.line = number;
    const Span target = row.target.value_or(Span{});
    if (!is_utf8(row.text) || !is_utf8(row.label)) {
      throw InputError("{}, row {}: it is not UTF-8", source.path.string(), number);
    }
    if (!is_within(target, row.text.size())) {
      throw InputError("{}, row {}: its target is out of its text", source.path.string(), number);
    }
    filter.offer(row);
  }
}

std::vector<Source> sources_in(const Paths& tables, const Path& positive = {}, const Path& negative = {}) {
  std::vector<Source> sources;
  for (const auto& path : tables) sources.push_back({path});
  if (!positive.empty()) sources.push_back({positive, "pos"});
  if (!negative.empty()) sources.push_back({negative, "neg"});
  return sources;
}

}  // namespace

uint64_t Source::content_hash() const {
  if (!rows) return hash_path(path);
  uint64_t hash = 0;
  for (const LabelledRow& row : rows->rows()) {
    const Span target = row.target.value_or(Span{-1, -1});
    hash = mix(hash, hash_bytes(row.text), hash_bytes(row.label), target.begin, target.end);
  }
  return hash;
}

std::vector<Source> Sources::all() const {
  std::vector<Source> sources = train;
  sources.insert(sources.end(), valid.begin(), valid.end());
  sources.insert(sources.end(), test.begin(), test.end());
  return sources;
}

Sources sources_of(const FilesConfig& files) {
  return {.train = sources_in(files.train_data, files.train_pos_data, files.train_neg_data),
          .valid = sources_in(files.valid_data),
          .test = sources_in(files.test_data, files.test_pos_data, files.test_neg_data)};
}

SourceColumns read_labelled_rows(const Source& source, const InputConfig& config, TargetNeeds targets,
                                 const RowConsumer& consume) {
  RowFilter filter(source.path, targets, consume);
  SourceColumns names;
  if (source.rows) {
    read_memory(source, filter);
  } else if (!source.label.empty()) {
    read_lines(source, config, filter);
  } else {
    ReviewReader reader(source.path, config, ReviewReader::Need::kTextsAndLabels, targets);
    read_table(reader, filter);
    names = reader.chosen_names();
    names.label_map = config.label_map;
  }
  filter.report();
  return names;
}

}  // namespace sentio
