#include "sentio/sentio.h"

#include <spdlog/spdlog.h>

#include "app/cli/console.h"
#include "data_util/text/targets.h"
#include "execute/jobs/train.h"
#include "execute/prediction/predictor.h"
#include "execute/runtime/json_text.h"
#include "execute/runtime/machine.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

Config config_of(const Settings& settings) {
  if (spdlog::default_logger()->name().empty()) log_to_stderr();  // unless the caller has a logger of their own
  std::vector<Setting> list;
  for (const auto& [key, value] : settings) list.push_back({key, value, "the settings", {}});
  return make_config(list);
}

// A target that is not in its text makes an empty one, which gets no answer.
Query query_of(const Review& review, const Model& model) {
  if (!is_utf8(review.text) || !is_utf8(review.target)) throw InputError("a review is not UTF-8");
  if (!model.has_targets && !review.target.empty()) throw InputError("this model takes no target; leave it empty");
  if (!model.has_targets || is_blank(review.text)) return {review.text};
  if (review.target.empty()) throw InputError("this model answers about a target; give one with each text");
  const auto places = find_target(review.text, review.target);
  return {review.text, places.empty() ? Span{} : places.front()};
}

std::vector<Verdict> verdicts_of(const Prediction& prediction, const Query& query, const Labels& labels) {
  auto mentions = prediction.targets;
  if (prediction.has_label()) mentions.push_back({query.target, prediction.label(), prediction.confidence()});
  std::vector<Verdict> verdicts;
  verdicts.reserve(mentions.size());
  for (const auto& [place, label, confidence] : mentions) {
    verdicts.push_back(
        {labels.names()[label], confidence, std::string(place.of(query.text)), offset_of(place, query.text)});
  }
  return verdicts;
}

}  // namespace

std::string train(const Settings& settings) {
  return to_text(train(config_of(settings), TrainHooks()));
}

struct Analyser::Loaded {
  Config config;
  Predictor predictor;
};

Analyser::Analyser(const std::filesystem::path& model, const Settings& settings) {
  const Config config = config_of(settings);
  loaded_ = std::make_shared<Loaded>(config, open_predictor(model, config));
}

std::vector<Verdict> Analyser::predict(const std::string& text, const std::string& target) const {
  return predict_all({{text, target}}).front();
}

std::vector<std::vector<Verdict>> Analyser::predict_all(const std::vector<Review>& reviews) const {
  const Predictor& predictor = loaded_->predictor;
  std::vector<Query> queries;
  queries.reserve(reviews.size());
  for (const Review& review : reviews) queries.push_back(query_of(review, predictor.model()));
  use_cores(loaded_->config);
  const auto predictions = predictor.predict(queries);
  report_cut_texts(std::ranges::count(predictions, true, &Prediction::cut), predictor.model().config);
  std::vector<std::vector<Verdict>> verdicts;
  verdicts.reserve(reviews.size());
  for (size_t i = 0; i < queries.size(); ++i)
    verdicts.push_back(verdicts_of(predictions[i], queries[i], predictor.model().labels));
  return verdicts;
}

}  // namespace sentio
