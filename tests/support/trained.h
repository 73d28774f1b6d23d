#pragma once

#include "execute/jobs/predict.h"
#include "execute/jobs/train.h"
#include "support/jobs.h"

namespace sentio::test {

// A model that knows "great" from "awful".
struct Trained {
  explicit Trained(Keys keys = {}, const std::string& reviews = easy_reviews(600)) {
    scratch.write("reviews.csv", reviews);
    keys.insert({"folds", "0"});
    train(job(scratch, keys));
  }

  Predictor predictor(const Keys& keys = {}) const { return open_predictor(scratch / "model", job(scratch, keys)); }

  Scratch scratch;
};

inline Prediction predict_one(const Predictor& predictor, std::string_view text, std::string_view target = {}) {
  return predictor.predict(std::array{Query{text, target.empty() ? Span{} : require_target(text, target)}}).front();
}

}  // namespace sentio::test
