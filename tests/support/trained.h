#pragma once

#include "execute/jobs/evaluate.h"
#include "execute/jobs/predict.h"
#include "execute/jobs/train.h"
#include "execute/runtime/machine.h"
#include "execute/tasks/model_predictor.h"
#include "support/jobs.h"

namespace sentio::test {

inline ModelPredictor predictor_of(const Path& folder, const Config& config) {
  use_machine(config);
  return ModelPredictor(load_for_prediction(folder, inference_config(config), /*maps_file=*/true));
}

// A model that knows "great" from "awful".
struct Trained {
  explicit Trained(Keys keys = {}, const std::string& reviews = easy_reviews(600)) {
    scratch.write("reviews.csv", reviews);
    keys.insert({"folds", "0"});
    train(job(scratch, keys));
  }

  ModelPredictor predictor(const Keys& keys = {}) const { return predictor_of(scratch / "model", job(scratch, keys)); }

  Scratch scratch;
};

inline Prediction predict_one(const Predictor& predictor, std::string_view text, std::string_view target = {}) {
  return predictor.predict(std::array{Query{text, target.empty() ? Span{} : require_target(text, target)}}).front();
}

inline std::vector<Influence> explain(const Predictor& predictor, const Query& query, int32_t label, size_t count) {
  return predictor.explain(query, {.answers = {{query.target, {Value{label}}}}}, count);
}

inline Report evaluate_with(const Path& model, const Path& file, const Config& config) {
  return evaluate(model, file, inference_config(config), config, config);
}

// Keeps the predictions.
struct Collector : PredictionSink {
  bool wants_quotes() const override { return false; }
  void start(const std::vector<std::string>& /*columns*/) override {}
  void take(Chunk& chunk) override { std::ranges::copy(chunk.predictions, std::back_inserter(predictions)); }

  std::vector<Prediction> predictions;
};

}  // namespace sentio::test
