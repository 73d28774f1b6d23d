#include "execute/tasks/scorer.h"

#include "execute/tasks/task.h"

namespace sentio {
namespace {

std::span<const LabelledRow> first_chunk(std::span<const LabelledRow> rows) {
  size_t count = 0;
  size_t bytes = 0;
  for (; count < rows.size() && !is_full_chunk(count, bytes); ++count) bytes += rows[count].text.size();
  return rows.first(count);
}

}  // namespace

void Scorer::score(const Predictor& predictor, std::span<const LabelledRow> rows) {
  while (!rows.empty()) {
    const auto chunk = first_chunk(rows);
    const auto predictions = predictor.predict(queries_of(chunk));
    for (size_t i = 0; i < chunk.size(); ++i) add(chunk[i], predictions[i]);
    truncated_texts_ += std::ranges::count(predictions, true, &Prediction::is_truncated);
    rows = rows.subspan(chunk.size());
  }
}

Report Scorer::report(const SeenTexts& seen, std::string_view scored_on) const {
  Report report = figures(seen);
  report["scored_on"] = scored_on;
  complete_report(report, schema_.unit);
  return report;
}

std::vector<Query> queries_of(std::span<const LabelledRow> rows) {
  std::vector<Query> queries;
  queries.reserve(rows.size());
  for (const LabelledRow& row : rows) queries.push_back({row.text, row.target.value_or(Span{})});
  return queries;
}

}  // namespace sentio
