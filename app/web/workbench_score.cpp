#include <fmt/format.h>

#include "app/web/api.h"
#include "app/web/workbench.h"
#include "data_util/text/targets.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr size_t kMostRowsScored = 5000;

json answer_for_row(const LoadedModel& model, const Query& query, const Prediction& prediction) {
  json entry;
  if (prediction.is_empty() || prediction.is_unreadable) {
    entry["empty"] = true;
    if (prediction.is_unreadable) entry["unreadable"] = true;
  } else {
    entry = model.format->page_row(query, prediction, *model.predictor);
  }
  for (const Cell& cell : model.format->cells(query, prediction)) entry["cells"].push_back(packed(cell));
  return entry;
}

}  // namespace

Response score_rows(const WorkbenchRequest& request) {
  const auto loaded = request.served.require();
  const Predictor& predictor = *loaded->predictor;
  const json rows = parse_json(request.http.body);  // [[text, its target's first byte, and the byte after]]
  if (!rows.is_array() || rows.size() > kMostRowsScored)
    refuse(422, fmt::format("send up to {} rows", kMostRowsScored));
  std::vector<Query> queries;
  for (const auto& row : rows) {
    const std::string_view text = row.at(0).get_ref<const std::string&>();
    const Span target{row.at(1), row.at(2)};
    if (!is_within(target, text.size())) refuse(422, "a target is out of its text");
    queries.push_back({text, target});
  }
  check_work(predictor, queries);
  const auto predictions = predictor.predict(queries);
  json answers = json::array();
  for (size_t i = 0; i < queries.size(); ++i) answers.push_back(answer_for_row(*loaded, queries[i], predictions[i]));
  return json_response({{"version", loaded->version},
                        {"labels", predictor.schema().labels().names()},
                        {"columns", loaded->format->columns()},
                        {"answers", std::move(answers)}});
}

}  // namespace sentio
