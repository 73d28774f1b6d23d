#include "execute/training/cross_validation.h"

#include <utility>

#include <fmt/format.h>

#include "data_util/dataset/split.h"
#include "data_util/io/hash.h"
#include "execute/prediction/predictor.h"
#include "execute/training/trainer.h"

namespace sentio {

std::vector<Logits> predict_out_of_fold(const Config& config, const Dataset& data, const Examples& rows,
                                        const Examples& valid, int folds, const TrainHooks& hooks) {
  std::vector<SplitRow> keys;
  for (const auto& row : rows) keys.push_back({hash_bytes(bytes_of(row.tokens)), row.label});
  const auto fold_of = stratified_split(keys, std::vector<double>(folds, 1), config.seed);

  ProcessGroup alone;
  std::vector<Logits> logits(rows.size());
  for (uint8_t fold = 0; std::cmp_less(fold, folds); ++fold) {
    Examples train;
    Examples held_out;
    for (size_t i = 0; i < rows.size(); ++i) (fold_of[i] == fold ? held_out : train).push_back(rows[i]);
    if (train.empty() || held_out.empty()) continue;

    Trainer trainer(config, plan_training(config, train), create_model(config, data, train), train, valid, alone);
    const auto phase = fmt::format("fold {}/{}", fold + 1, folds);
    while (!trainer.finished()) {
      if (hooks.should_stop()) throw Interrupted("Stopped during cross-validation, which starts again on the next run");
      trainer.step();
      hooks.on_step(trainer.progress(phase));
    }
    auto found = Predictor(trainer.best_model()).logits(held_out);
    for (size_t i = 0, next = 0; i < rows.size(); ++i) {
      if (fold_of[i] == fold) logits[i] = std::move(found[next++]);
    }
  }
  return logits;
}

}  // namespace sentio
