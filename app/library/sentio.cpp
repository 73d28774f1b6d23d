#include "sentio/sentio.h"

#include <spdlog/spdlog.h>

#include "app/cli/console.h"
#include "data_util/targets.h"
#include "execute/json_text.h"
#include "execute/machine.h"
#include "execute/predict.h"
#include "execute/train.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

Config config_of(const Settings& settings) {
  if (spdlog::default_logger()->name().empty()) log_to_stderr();  // unless the caller has a logger of their own
  std::vector<Setting> list;
  for (const auto& [key, value] : settings) list.push_back({key, value, "the settings", {}});
  return make_config(list);
}

std::vector<Verdict> verdicts_of(const Answer& answer, const Labels& labels) {
  auto mentions = answer.targets;
  if (!answer.scores.empty()) mentions.push_back({answer.query.target, answer.label(), answer.confidence()});
  std::vector<Verdict> verdicts;
  verdicts.reserve(mentions.size());
  for (const auto& [place, label, confidence] : mentions) {
    verdicts.push_back({labels.names()[label], confidence, std::string(place.of(answer.query.text)),
                        offset_of(place, answer.query.text)});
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
  std::vector<Question> questions;
  for (const auto& [text, target] : reviews) {
    if (!is_utf8(text) || !is_utf8(target)) throw InputError("review {} is not UTF-8", questions.size() + 1);
    questions.push_back({text, std::vector(target.empty() ? 0 : 1, target)});
  }
  use_cores(loaded_->config);
  std::vector<std::vector<Verdict>> verdicts;
  predict_texts(loaded_->predictor, questions, Config(), [&](const std::vector<Answer>& answers) {
    for (const Answer& answer : answers) verdicts.push_back(verdicts_of(answer, loaded_->predictor.model().labels));
  });
  return verdicts;
}

}  // namespace sentio
