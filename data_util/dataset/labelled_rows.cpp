#include "data_util/dataset/labelled_rows.h"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "data_util/dataset/review_reader.h"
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

// Accounts for every row of one file.
struct Account {
  int64_t used = 0;
  int64_t unlabelled = 0;
  Skipped no_text, no_target;

  void report(const Path& path) const {
    const auto summary = fmt::format("{}: {} rows used{}{}{}", path.string(), used,
                                     unlabelled > 0 ? fmt::format(", {} unlabelled", unlabelled) : "",
                                     no_text.in_words("having no text"), no_target.in_words("having no target in it"));
    if (used == 0) throw InputError("{}; it needs rows with both a text and a label", summary);
    spdlog::info(summary);
  }
};

// offer(line, text, label, target) takes each row that can be used.
void read_table(ReviewReader& reader, bool keeps_bare_texts, Account& account, const auto& offer) {
  const bool has_targets = reader.choice().target.has_value();
  for (Row row; reader.next(row);) {
    const auto target = reader.target();
    if (keeps_bare_texts && has_targets && target && target->empty()) {
      offer(row.line, reader.text(row), "", target);
    } else if (const auto label = reader.label(row); label.empty()) {
      ++account.unlabelled;
    } else if (has_targets && target.value_or(Span{}).empty()) {
      account.no_target.add(row.line);
    } else {
      offer(row.line, reader.text(row), label, has_targets ? target : std::nullopt);
    }
  }
}

}  // namespace

void read_labelled_rows(const std::vector<Source>& sources, const InputConfig& config,
                        const std::function<bool(const LabelledRow&)>& use, bool needs_targets) {
  int64_t number = 0;
  for (const auto& source : sources) {
    Account account;
    const auto offer = [&](int64_t line, std::string_view text, std::string_view label, std::optional<Span> target) {
      use({source.path, line, number++, text, label, target}) ? void(++account.used) : account.no_text.add(line);
    };
    if (source.label.empty()) {
      ReviewReader reader(source.path, config, ReviewReader::Need::kTextsAndLabels);
      if (needs_targets) reader.require_targets();
      read_table(reader, config.keeps_bare_texts, account, offer);
    } else {
      const auto reader = open_lines(source.path, config);
      for (Row row; reader->next(row);) offer(row.line, row.cells.front().text, source.label, std::nullopt);
    }
    account.report(source.path);
  }
}

Quote quote(const LabelledRow& row) {
  return {row.file.string(), row.line, std::string(row.text), std::string(row.target.value_or(Span{}).of(row.text))};
}

}  // namespace sentio
