#include "execute/training/cross_validation.h"

#include <fmt/format.h>

#include "data_util/dataset/split.h"
#include "execute/tasks/model_predictor.h"
#include "execute/training/trainer.h"

namespace sentio {
namespace {

Model train_fold(const TrainingSetup& setup, const TokenizedData& data, const Examples& train, std::string_view phase,
                 const TrainHooks& hooks) {
  const Dataset& dataset = *data.dataset;
  const auto valid = dataset.labelled_rows(dataset.valid);
  const TrainingData fold{train, valid, task_of(dataset.schema).usual_length(train)};
  ProcessGroup alone;
  Trainer trainer(setup, plan_training(setup, dataset.schema.unit, train), create_model(setup, data, train), fold,
                  alone);
  while (!trainer.finished()) {
    if (hooks.should_stop()) throw Interrupted("Stopped during cross-validation, which starts again on the next run");
    trainer.step();
    hooks.on_step(trainer.progress(phase));
  }
  return trainer.best_model();
}

}  // namespace

std::vector<Prediction> predict_out_of_fold(const TrainingSetup& setup, const TokenizedData& data, int folds,
                                            const TrainHooks& hooks) {
  const Examples& rows = data.dataset->train;
  std::vector<SplitRow> keys;
  for (const Example& row : rows) keys.push_back({row.token_hash(), row.label});
  const auto fold_of = stratified_split(keys, std::vector<double>(folds, 1), setup.seed);

  std::vector<Prediction> predictions(rows.size());
  for (int fold = 0; fold < folds; ++fold) {
    Examples train;
    std::vector<size_t> held_out;
    std::vector<Query> queries;
    for (size_t i = 0; i < rows.size(); ++i) {
      if (std::cmp_equal(fold_of[i], fold)) {
        held_out.push_back(i);
        queries.push_back({rows[i].text, rows[i].target_bytes});
      } else {
        train.push_back(rows[i]);
      }
    }
    if (train.empty() || held_out.empty()) continue;

    const ModelPredictor predictor(train_fold(setup, data, train, fmt::format("fold {}/{}", fold + 1, folds), hooks));
    auto of_fold = predictor.predict(queries);
    for (size_t i = 0; i < held_out.size(); ++i) predictions[held_out[i]] = std::move(of_fold[i]);
  }
  return predictions;
}

}  // namespace sentio
