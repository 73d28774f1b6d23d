#pragma once

#include "execute/train.h"
#include "support/jobs.h"

namespace sentio::test {

// A model that knows "great" from "awful".
struct Trained {
  explicit Trained(Keys keys = {}) {
    scratch.write("reviews.csv", easy_reviews(600));
    keys.insert({"folds", "0"});
    train(job(scratch, keys));
  }

  Predictor predictor(const Keys& keys = {}) const { return open_predictor(scratch / "model", job(scratch, keys)); }

  Scratch scratch;
};

inline Prediction predict_one(const Predictor& predictor, std::string_view text) {
  return predictor.predict({&text, 1}).front();
}

}  // namespace sentio::test
