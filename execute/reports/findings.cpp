#include "execute/reports/findings.h"

#include <algorithm>

#include <fmt/format.h>

#include "data_util/prepare.h"
#include "data_util/table/table.h"

namespace sentio {

void keep_worst(std::vector<Finding>& findings, size_t count) {
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) { return finding.outcome.label_score; });
  if (findings.size() > count) findings.erase(findings.begin() + count, findings.end());
}

std::vector<Finding> find_mistakes(const Outcomes& outcomes, const Examples& examples, size_t count) {
  std::vector<Finding> mistakes;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (!outcomes[i].right()) mistakes.push_back({kDisagreement, outcomes[i], examples[i].row});
  }
  keep_worst(mistakes, count);
  return mistakes;
}

void quote_findings(std::vector<Finding>& findings, const Config& config) {
  std::vector<int64_t> rows;
  for (const auto& finding : findings) rows.insert(rows.end(), {finding.row, finding.same_as.value_or(-1)});
  auto quotes = quote_rows(sources_of(config), config, rows);
  for (size_t i = 0; i < findings.size(); ++i) {
    findings[i].quote = std::move(quotes[2 * i]);
    findings[i].same_as_quote = std::move(quotes[2 * i + 1]);
  }
}

void write_findings(const std::vector<Finding>& findings, const Labels& labels, const Path& path) {
  std::vector<std::string> columns{"problem",         "file",       "line", "same_as", "label",
                                   "predicted_label", "confidence", "text"};
  if (!findings.empty() && !findings[0].quote.target.empty()) columns.emplace_back("target");
  const auto table = create_table(path, columns);
  const auto number = [](std::string text) { return Cell{std::move(text), Cell::Kind::kNumber}; };
  for (const auto& [problem, outcome, row, same_as, quote, same_as_quote] : findings) {
    Row line{{{std::string(problem)},
              {quote.file},
              number(std::to_string(quote.line)),
              {same_as ? fmt::format("{}, line {}", same_as_quote.file, same_as_quote.line) : ""},
              {labels.names()[outcome.label]},
              {labels.names()[outcome.predicted]},
              number(fmt::format("{:.4f}", outcome.confidence)),
              {quote.text},
              {quote.target}}};
    line.cells.resize(columns.size());
    table->write(line);
  }
  table->commit();
}

}  // namespace sentio
