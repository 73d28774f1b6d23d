#include "execute/jobs/assess.h"

#include <fmt/format.h>

#include "data_util/dataset/builder.h"
#include "execute/tasks/model_predictor.h"
#include "execute/tasks/task.h"
#include "execute/training/cross_validation.h"

namespace sentio {
namespace {

std::unique_ptr<Scorer> score_split(const Model& model, const Dataset& data, const Examples& split) {
  auto scorer = task_of(model.schema).make_scorer(model.schema);
  scorer->score(ModelPredictor(model), data.labelled_rows(split));
  return scorer;
}

std::unique_ptr<Scorer> score_out_of_fold(const TrainingSetup& setup, const TokenizedData& data, const Schema& schema,
                                          int folds, const TrainHooks& hooks) {
  const auto predictions = predict_out_of_fold(setup, data, folds, hooks);
  const auto rows = data.dataset->labelled_rows(data.dataset->train);
  auto scorer = task_of(schema).make_scorer(schema);
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!predictions[i].is_empty()) scorer->add(rows[i], predictions[i]);
  }
  return scorer;
}

}  // namespace

Assessment assess(const TrainingSetup& setup, const TokenizedData& data, Model& model, const TrainHooks& hooks) {
  const Dataset& dataset = *data.dataset;
  const int64_t rows = std::ssize(dataset.train) + std::ssize(dataset.valid) + std::ssize(dataset.test);
  const int folds = folds_for(setup.training.folds, setup.is_pretrained(), rows);
  auto held_out = folds > 0 ? score_out_of_fold(setup, data, model.schema, folds, hooks)
                            : score_split(model, dataset, dataset.valid);
  model.calibration = held_out->calibrate();
  if (folds > 0 && dataset.test.empty()) {
    Report report = held_out->report({}, fmt::format("{}-fold cross-validation", folds));
    return {std::move(report), std::move(held_out)};
  }
  auto test = score_split(model, dataset, dataset.test);
  Report report = test->report(SeenTexts(dataset.train, dataset.valid), "held-out test rows");
  return {std::move(report), std::move(test)};
}

}  // namespace sentio
