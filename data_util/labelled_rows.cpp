#include "data_util/labelled_rows.h"

#include <map>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "data_util/quiet_log.h"
#include "data_util/table/reviews.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// Accounts for every row of one file.
class Tally {
 public:
  void add(int64_t line, bool has_label, bool used) {
    constexpr size_t kLinesShown = 10;
    ++(used ? used_ : has_label ? empty_ : unlabelled_);  // NOLINT(readability-avoid-nested-conditional-operator)
    if (has_label && !used && empty_lines_.size() < kLinesShown) empty_lines_.push_back(line);
  }

  void report(const Path& path) const {
    auto summary = fmt::format("{}: {} rows used", path.string(), used_);
    if (unlabelled_ > 0) summary += fmt::format(", {} unlabelled", unlabelled_);
    if (empty_ > 0) {
      summary += fmt::format(", {} skipped for having no text (line {}{})", empty_, fmt::join(empty_lines_, ", "),
                             empty_ > std::ssize(empty_lines_) ? ", ..." : "");
    }
    if (used_ == 0) throw InputError("{}; it needs rows with both a text and a label", summary);
    spdlog::info(summary);
  }

 private:
  int64_t used_ = 0;
  int64_t unlabelled_ = 0;
  int64_t empty_ = 0;
  std::vector<int64_t> empty_lines_;
};

}  // namespace

void read_labelled_rows(const std::vector<Source>& sources, const InputConfig& config,
                        const std::function<bool(const LabelledRow&)>& use) {
  int64_t number = 0;
  for (const auto& source : sources) {
    Tally tally;
    Row row;
    const auto offer = [&](std::string_view text, std::string_view label) {
      tally.add(row.line, !label.empty(), !label.empty() && use({source.path, row.line, number++, text, label}));
    };
    if (source.label.empty()) {
      ReviewReader reader(source.path, config, ReviewReader::Need::kTextsAndLabels);
      while (reader.next(row)) offer(reader.text(row), reader.label(row));
    } else {
      const auto reader = open_lines(source.path, config);
      while (reader->next(row)) offer(row.cells.front().text, source.label);
    }
    tally.report(source.path);
  }
}

std::vector<Quote> quote_rows(const std::vector<Source>& sources, const InputConfig& config,
                              const std::vector<int64_t>& numbers) {
  std::vector<Quote> quotes(numbers.size());
  std::multimap<int64_t, Quote*> wanted;
  for (size_t i = 0; i < numbers.size(); ++i) wanted.emplace(numbers[i], &quotes[i]);
  if (wanted.empty()) return quotes;

  const QuietLog quiet;
  read_labelled_rows(sources, config, [&](const LabelledRow& row) {
    for (auto [entry, end] = wanted.equal_range(row.number); entry != end; ++entry) {
      *entry->second = {row.file.string(), row.line, std::string(row.text)};
    }
    return true;
  });
  return quotes;
}

}  // namespace sentio
