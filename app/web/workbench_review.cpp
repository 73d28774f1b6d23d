
#include "app/web/api.h"
#include "app/web/workbench.h"
#include "data_util/table/read/image.h"
#include "execute/tasks/task.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr size_t kWordsColoured = 30;

// A few seconds. Explaining takes a prediction for each word.
constexpr double kMostOperationsToExplain = 1e12;
constexpr int64_t kMostTokensToExplain = 5000;

// The page sends a target only to a model that takes one.
Query query_in(const json& body, const Schema& schema) {
  const std::string_view text = body.at("text").get_ref<const std::string&>();
  if (is_blank(text)) refuse_as_empty("the text");
  const std::string target = body.value("target", "");
  task_of(schema).check_target(!target.empty(), "this model answers about a target; select one",
                               "this model takes no target; load the page again");
  if (target.empty()) return {text};
  return {text, require_target(text, target, body.at("offset").get<double>())};
}

bool is_quick_to_explain(const Cost& cost) {
  return cost.tokens <= kMostTokensToExplain &&
         cost.operations * static_cast<double>(cost.tokens) <= kMostOperationsToExplain;
}

}  // namespace

Response show_status(const WorkbenchRequest& request) {
  json status{{"id", request.served.id()},
              {"version", 0},
              {"problem", request.served.problem()},
              {"training", request.served.training()}};
  if (const auto loaded = request.served.current()) {
    const Predictor& predictor = *loaded->predictor;
    status.update(describe_task(predictor.schema()));
    status.update({{"version", loaded->version},
                   {"labels", predictor.schema().labels().names()},
                   {"is_calibrated", predictor.info().calibration.rows > 0},
                   {"is_sample", predictor.info().is_sample},
                   {"is_starter", predictor.info().is_starter}});
  }
  return json_response(status);
}

Response show_report(const WorkbenchRequest& request) {
  return json_response(request.served.require()->report);
}

Response analyse_review(const WorkbenchRequest& request) {
  const auto loaded = request.served.require();
  const Predictor& predictor = *loaded->predictor;
  const json body = parse_json(request.http.body);
  const Query query = query_in(body, predictor.schema());
  check_work(predictor, {&query, 1});
  Prediction prediction = predictor.predict({&query, 1}).front();
  if (prediction.is_empty()) refuse_as_empty("the text");
  if (prediction.is_unreadable) return json_response({{"unreadable", true}});
  if (body.value("explain", false) && is_quick_to_explain(predictor.cost({&query, 1}))) {
    prediction.explanation = predictor.explain(query, prediction, kWordsColoured);
  }
  return json_response(loaded->format->page_review(query, prediction, predictor));
}

Response show_attention(const WorkbenchRequest& request) {
  const auto loaded = request.served.require();
  const json body = parse_json(request.http.body);
  const Query query = query_in(body, loaded->predictor->schema());
  const AttentionMap map = loaded->predictor->map_attention(query, body.value("layer", 0), body.value("head", 0));
  json weights = json::array();
  for (const auto& row : map.weights) {
    json& cells = weights.emplace_back();
    for (const float weight : row) cells.push_back(rounded(weight, 4));
  }
  return json_response({{"layers", map.layers},
                        {"heads", map.heads},
                        {"queries", map.queries},
                        {"keys", map.keys},
                        {"weights", weights},
                        {"is_part", map.is_part}});
}

Response read_screenshot(const WorkbenchRequest& request) {
  tables::Source::Notes notes;
  const auto found = tables::read_image({query_field(request.http.query, "name"), request.http.body, notes});
  return json_response({{"text", found.text}, {"left_out", found.left_out}});
}

}  // namespace sentio
