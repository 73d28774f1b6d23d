#include "execute/tasks/scorer.h"

#include "execute/tasks/task.h"

namespace sentio {

void Scorer::score(const Predictor& predictor, std::span<const LabelledRow> rows) {
  while (!rows.empty()) {
    std::vector<Query> queries;
    size_t bytes = 0;
    while (queries.size() < rows.size() && !is_full_chunk(queries.size(), bytes)) {
      queries.push_back(query_of(rows[queries.size()]));
      bytes += queries.back().text.size();
    }
    const auto predictions = predictor.predict(queries);
    for (size_t i = 0; i < predictions.size(); ++i) add(rows[i], predictions[i]);
    truncated_texts_ += std::ranges::count(predictions, true, &Prediction::is_truncated);
    rows = rows.subspan(queries.size());
  }
}

Report Scorer::report(const SeenTexts& seen, std::string_view scored_on) const {
  Report report = figures(seen);
  report["scored_on"] = scored_on;
  complete_report(report, schema_.unit);
  return report;
}

Query query_of(const LabelledRow& row) {
  return {row.text, row.target.value_or(Span{})};
}

}  // namespace sentio
