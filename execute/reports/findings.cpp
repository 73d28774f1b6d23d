#include "execute/reports/findings.h"

#include <algorithm>

#include <fmt/format.h>

#include "data_util/io/outputs.h"
#include "data_util/table/table.h"

namespace sentio {

std::string format_score(float score) {
  // From whole millionths, which is several times faster than printing a float.
  const auto millionths = std::lround(score * 1e6);
  return fmt::format("{}.{:06}", millionths / 1'000'000, millionths % 1'000'000);
}

std::vector<size_t> worst_mistakes(const Outcomes& outcomes, size_t count) {
  std::vector<size_t> mistakes;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (!outcomes[i].right()) mistakes.push_back(i);
  }
  std::ranges::stable_sort(mistakes, {}, [&](size_t i) { return outcomes[i].label_score; });
  mistakes.resize(std::min(mistakes.size(), count));
  return mistakes;
}

void write_findings(const std::vector<Finding>& findings, const Labels& labels, const Path& path,
                    std::string_view verb) {
  std::vector<std::string> columns{"problem",         "file",       "line", "same_as", "label",
                                   "predicted_label", "confidence", "text"};
  if (!findings.empty() && !findings[0].quote.target.empty()) columns.emplace_back("target");
  const auto table = create_table(path, columns);
  stamp_output(table->file(), verb);
  const auto number = [](std::string text) { return Cell{std::move(text), Cell::Kind::kNumber}; };
  for (const auto& [problem, outcome, quote, same_as] : findings) {
    Row line{{{std::string(problem)},
              {quote.file},
              number(std::to_string(quote.line)),
              {same_as ? fmt::format("{}, line {}", same_as->file, same_as->line) : ""},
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
