#include <cmath>

#include "app/web/api.h"
#include "app/web/workbench.h"
#include "data_util/table/read/image.h"
#include "data_util/text/targets.h"
#include "execute/jobs/predict.h"
#include "execute/prediction/attention_map.h"

namespace sentio {
namespace {

using nlohmann::json;

// A calibrated model is wrong more than one time in five below this.
constexpr double kSure = 0.8;

constexpr size_t kWordsColoured = 30;

// A few seconds. Explaining takes a prediction for each word.
constexpr double kMostOperationsToExplain = 1e12;
constexpr int64_t kMostTokensToExplain = 5000;

Query query_in(const json& body, const Model& model) {
  const std::string_view text = body.at("text").get_ref<const std::string&>();
  if (is_blank(text)) refuse_as_empty("the text");
  if (!model.has_targets) return {text};
  return {text, require_target(text, body.at("target").get<std::string>(), body.at("offset").get<double>())};
}

double rounded(float value) {
  return std::round(value * 1e4) / 1e4;
}

}  // namespace

bool is_unsure(const Predictor& predictor, const Prediction& prediction, std::string_view text) {
  return prediction.confidence() < kSure || predictor.is_unfamiliar(text);
}

json targets_for_page(const Prediction& prediction, std::string_view text, const Labels& labels) {
  json targets = json::parse(targets_as_json(prediction, text, labels));
  for (json& one : targets)
    one.update({{"key", target_key(one["target"].get<std::string>())}, {"unsure", one["confidence"] < kSure}});
  return targets;
}

Response show_status(const WorkbenchRequest& request) {
  json status{{"id", request.served.id()},
              {"version", 0},
              {"problem", request.served.problem()},
              {"training", request.served.training()}};
  if (const auto loaded = request.served.current()) {
    const Model& model = loaded->predictor.model();
    status.update({{"version", loaded->version},
                   {"labels", model.labels.names()},
                   {"needs_targets", model.has_targets},
                   {"finds_targets", model.config.finds_targets()},
                   {"is_calibrated", model.calibration.rows > 0},
                   {"is_sample", model.is_sample}});
  }
  return json_response(status);
}

Response show_report(const WorkbenchRequest& request) {
  return json_response(request.served.require()->report);
}

Response analyse_review(const WorkbenchRequest& request) {
  const auto loaded = request.served.require();
  const Predictor& predictor = loaded->predictor;
  const json body = parse_json(request.http.body);
  const Query query = query_in(body, predictor.model());
  check_work(predictor, {&query, 1});
  const Prediction prediction = predictor.predict({&query, 1}).front();
  if (prediction.empty()) refuse_as_empty("the text");
  if (prediction.is_unreadable) return json_response({{"unreadable", true}});
  if (predictor.model().config.finds_targets()) {
    return json_response({{"targets", targets_for_page(prediction, query.text, predictor.model().labels)}});
  }
  json answer{{"scores", ranked(prediction.scores, predictor.model().labels)},
              {"unsure", is_unsure(predictor, prediction, query.text)},
              {"cut", prediction.cut},
              {"words", nullptr}};
  const int64_t tokens = predictor.rough_tokens(query);
  const bool is_quick =
      tokens <= kMostTokensToExplain &&
      predictor.rough_operations({&query, 1}) * static_cast<double>(tokens) <= kMostOperationsToExplain;
  if (body.value("explain", false) && is_quick) {
    answer["words"] = json::array();
    for (const auto& [word, offset, weight] : explain(predictor, query, prediction.label(), kWordsColoured)) {
      answer["words"].push_back({{"offset", offset}, {"length", count_code_points(word)}, {"weight", rounded(weight)}});
    }
  }
  return json_response(answer);
}

Response show_attention(const WorkbenchRequest& request) {
  const auto loaded = request.served.require();
  const json body = parse_json(request.http.body);
  const Query query = query_in(body, loaded->predictor.model());
  const AttentionMap map = map_attention(loaded->predictor, query, body.value("layer", 0), body.value("head", 0));
  json weights = json::array();
  for (const auto& row : map.weights) {
    json& cells = weights.emplace_back();
    for (const float weight : row) cells.push_back(rounded(weight));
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
