#include "execute/assess.h"

#include <fmt/format.h>

#include "data_util/corpus.h"
#include "execute/training/cross_validation.h"

namespace sentio {
namespace {

// Rows, and the logits that a model which never saw them gave.
struct HeldOut {
  Examples rows;
  std::vector<Logits> logits;
};

HeldOut out_of_fold(const Config& config, const Dataset& data, int folds, const TrainHooks& hooks) {
  auto logits = predict_out_of_fold(config, data, data.train, data.valid, folds, hooks);
  HeldOut held_out;
  for (size_t i = 0; i < logits.size(); ++i) {
    if (logits[i].empty()) continue;
    held_out.rows.push_back(data.train[i]);
    held_out.logits.push_back(std::move(logits[i]));
  }
  return held_out;
}

}  // namespace

Assessment assess(const Config& config, const Dataset& data, Model& model, const TrainHooks& hooks) {
  const auto score = [&](const Examples& rows) { return HeldOut{rows, Predictor(model).logits(rows)}; };
  const int folds = folds_for(config, std::ssize(data.train) + std::ssize(data.valid) + std::ssize(data.test));
  const HeldOut tuning = folds > 0 ? out_of_fold(config, data, folds, hooks) : score(data.valid);
  model.calibration = calibrate(tuning.logits, tuning.rows);

  const bool by_folds = folds > 0 && data.test.empty();
  const HeldOut scored = by_folds ? tuning : score(data.test);
  const auto outcomes = outcomes_of(Predictor(model), scored.logits, scored.rows);
  return {by_folds ? make_report(outcomes, model.labels, {}, fmt::format("{}-fold cross-validation", folds))
                   : make_report(outcomes, model.labels, SeenTexts(data.train, data.valid),
                                 "the test split, which picked nothing"),
          find_mistakes(outcomes, scored.rows, kMistakesListed)};
}

}  // namespace sentio
