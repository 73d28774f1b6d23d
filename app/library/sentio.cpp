#include "sentio/sentio.h"

#include <spdlog/spdlog.h>

#include "app/cli/console.h"
#include "data_util/text/targets.h"
#include "execute/jobs/train.h"
#include "execute/runtime/json_text.h"
#include "execute/runtime/machine.h"
#include "execute/tasks/load_predictor.h"
#include "execute/tasks/task.h"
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
Query query_for(const Review& review, const Schema& schema) {
  if (!is_utf8(review.text) || !is_utf8(review.target)) throw InputError("a review is not UTF-8");
  const bool has_target = !review.target.empty();
  if (!has_target && is_blank(review.text)) return {review.text};
  task_of(schema).check_target(has_target, "this model answers about a target; give one with each text",
                               "this model takes no target; leave it empty");
  const auto places = find_target(review.text, review.target);
  return {review.text, places.empty() ? Span{} : places.front()};
}

std::vector<Verdict> verdicts_of(const Prediction& prediction, std::string_view text, const Labels& labels) {
  std::vector<Verdict> verdicts;
  if (prediction.is_unreadable) return verdicts;
  for (const Answer& answer : prediction.answers) {
    const Value& value = answer.value();
    verdicts.push_back({labels.names()[value.label], value.confidence, std::string(answer.about.of(text)),
                        offset_of(answer.about, text)});
  }
  return verdicts;
}

}  // namespace

std::string train(const Settings& settings) {
  return to_text(train(config_of(settings), TrainHooks()));
}

struct Analyser::Loaded {
  MachineConfig machine;
  std::unique_ptr<const Predictor> predictor;
};

Analyser::Analyser(const std::filesystem::path& model, const Settings& settings) {
  const InferenceConfig config = inference_config(config_of(settings));
  loaded_ = std::make_shared<Loaded>(config.machine, open_predictor(model, config));
}

std::vector<Verdict> Analyser::predict(const std::string& text, const std::string& target) const {
  return predict_all({{text, target}}).front();
}

std::vector<std::vector<Verdict>> Analyser::predict_all(const std::vector<Review>& reviews) const {
  const Predictor& predictor = *loaded_->predictor;
  std::vector<Query> queries;
  queries.reserve(reviews.size());
  for (const Review& review : reviews) queries.push_back(query_for(review, predictor.schema()));
  use_cores(loaded_->machine);
  const auto predictions = predictor.predict(queries);
  log_truncated_texts(std::ranges::count(predictions, true, &Prediction::is_truncated), predictor.info().sentence_size);
  std::vector<std::vector<Verdict>> verdicts;
  verdicts.reserve(reviews.size());
  for (size_t i = 0; i < queries.size(); ++i)
    verdicts.push_back(verdicts_of(predictions[i], queries[i].text, predictor.schema().labels()));
  return verdicts;
}

}  // namespace sentio
