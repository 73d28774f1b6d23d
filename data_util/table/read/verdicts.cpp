#include <algorithm>

#include "data_util/table/column_names.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/values.h"
#include "getConfig/setting_name.h"

namespace sentio::tables {
namespace {

bool is_acceptance(std::string_view word) {
  return word == "accept" || word == "accepted";
}

bool is_rejection(std::string_view word) {
  return word == "reject" || word == "rejected" || word == "ignore" || word == "ignored" || word == "skip" ||
         word == "skipped";
}

bool holds_verdicts(std::span<const Row> rows, size_t column) {
  return std::ranges::all_of(rows, [&](const Row& row) {
    const auto word = fold(row.cells[column].text);
    return word.empty() || is_acceptance(word) || is_rejection(word);
  });
}

class VerdictReader : public TableReader {
 public:
  VerdictReader(Source source, Table table, size_t verdict_column, std::vector<size_t> label_columns)
      : source_(std::move(source)),
        table_(std::move(table)),
        rows_([this](Row& row) { return table_->next(row); }),
        verdict_column_(verdict_column),
        label_columns_(std::move(label_columns)),
        has_verdicts_(holds_verdicts(rows_.sample(), verdict_column)) {}

  const std::vector<std::string>& columns() const override { return table_->columns(); }

  bool next(Row& row) override {
    if (!rows_.next(row)) {
      rejected_.report(source_);
      return false;
    }
    if (has_verdicts_ && is_rejection(fold(row.cells[verdict_column_].text))) {
      for (const size_t column : label_columns_) row.cells[column] = {"", Cell::Kind::kNull};
      rejected_.add(row.line);
    }
    return true;
  }

 private:
  Source source_;
  Table table_;
  LookAhead rows_;
  size_t verdict_column_;
  std::vector<size_t> label_columns_;
  bool has_verdicts_;
  Tally rejected_{
      fmt::format("labels that were rejected or ignored, read as blank unless {} is set", setting_name("verbatim"))};
};

}  // namespace

Table without_rejected_labels(const Source& source, Table table, const InputConfig& config) {
  const auto& names = table->columns();
  const auto verdict = std::ranges::find_if(names, [](const std::string& name) {
    const auto word = fold(name);
    return word == "answer" || word == "verdict" || word == "decision";
  });
  if (config.verbatim || verdict == names.end()) return table;
  const size_t verdict_column = verdict - names.begin();
  const auto named_label =
      config.label_column.empty() ? std::nullopt : find_by_name_or_position(names, config.label_column);
  if (named_label == verdict_column) return table;

  std::vector<size_t> label_columns;
  for (size_t i = 0; i < names.size(); ++i) {
    // "accept" holds the options that were ticked.
    const bool is_label = i == named_label || names[i] == "accept" || meaning_of(names[i]).role == Role::kLabel;
    if (is_label && i != verdict_column) label_columns.push_back(i);
  }
  if (label_columns.empty()) return table;
  return std::make_unique<VerdictReader>(source, std::move(table), verdict_column, std::move(label_columns));
}

}  // namespace sentio::tables
