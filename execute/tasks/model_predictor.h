#pragma once

#include "execute/prediction/model.h"
#include "execute/prediction/predictor.h"

namespace sentio {

class Task;

// A Predictor of one model, which leaves the work to that model's task.
class ModelPredictor : public Predictor {
 public:
  explicit ModelPredictor(Model model);

  const Schema& schema() const override { return model_.schema; }
  const ModelInfo& info() const override { return info_; }
  std::vector<Prediction> predict(std::span<const Query> queries) const override;
  Cost cost(std::span<const Query> queries) const override;
  bool is_unfamiliar(std::string_view text) const override;
  std::vector<Influence> explain(const Query& query, const Prediction& prediction, size_t count) const override;
  AttentionMap map_attention(const Query& query, int64_t layer, int64_t head) const override;

 private:
  Query with_explicit_keep(Query query) const;

  Model model_;
  const Task& task_;
  ModelInfo info_;
};

// On the current device. `auto` means as the model is stored.
Precision precision_to_load(const MachineConfig& machine);

// Loads a model, by folder or by Hub name, for the current device. Unless it `maps_file`, its weights are checked and
// its files may then change. Throws InputError.
Model load_for_prediction(const Path& name, const InferenceConfig& config, bool maps_file);

}  // namespace sentio
