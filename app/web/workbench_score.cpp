#include <fmt/format.h>

#include "app/web/api.h"
#include "app/web/workbench.h"
#include "execute/prediction/answer.h"
#include "execute/reports/target_tally.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr size_t kMostRowsScored = 5000;

}  // namespace

Response score_rows(const WorkbenchRequest& request) {
  const auto loaded = request.served.require();
  const Predictor& predictor = loaded->predictor;
  const json rows = parse_json(request.http.body);  // [[text, its target's first byte, and the byte after]]
  if (!rows.is_array() || rows.size() > kMostRowsScored)
    refuse(422, fmt::format("send up to {} rows", kMostRowsScored));
  std::vector<Query> queries;
  for (const auto& row : rows) {
    const std::string_view text = row.at(0).get_ref<const std::string&>();
    const Span target{row.at(1), row.at(2)};
    if (target.begin < 0 || target.begin > target.end || target.end > std::ssize(text))
      refuse(422, "a target is out of its text");
    queries.push_back({text, target});
  }
  check_work(predictor, queries);
  auto predictions = predictor.predict(queries);
  const Answerer answerer(predictor, {});
  const auto& labels = predictor.model().labels.names();
  json answers = json::array();
  for (size_t i = 0; i < queries.size(); ++i) {
    const Answer answer = answerer.complete(std::move(predictions[i]), queries[i]);
    json& entry = answers.emplace_back();
    for (const auto& cell : answerer.cells(answer)) entry["cells"].push_back(packed(cell));
    if (answer.empty() || answer.is_unreadable) {
      mark_if_unreadable(answer, entry);
      entry["empty"] = true;
      continue;
    }
    if (predictor.model().config.finds_targets()) {
      entry["targets"] = targets_for_page(answer, queries[i].text, predictor.model().labels);
      continue;
    }
    entry["label"] = labels[answer.label()];
    entry["confidence"] = answer.confidence();
    entry["unsure"] = is_unsure(predictor, answer, queries[i].text);
    if (answer.cut) entry["cut"] = true;
    if (!queries[i].target.empty()) entry["key"] = target_key(queries[i].target.of(queries[i].text));
  }
  return json_response({{"version", loaded->version},
                        {"labels", labels},
                        {"columns", answerer.columns()},
                        {"answers", std::move(answers)}});
}

}  // namespace sentio
