#pragma once

#include <map>
#include <mutex>

#include "execute/storage/starter.h"
#include "execute/tasks/model_predictor.h"

namespace sentio {

// Sends each text to starter's part for its language. A part is downloaded and loaded when a text first needs it.
class StarterPredictor : public Predictor {
 public:
  StarterPredictor(const InferenceConfig& config, bool maps_file);

  void load_both_parts() const;

  const Schema& schema() const override { return schema_; }
  const ModelInfo& info() const override { return info_; }
  std::vector<Prediction> predict(std::span<const Query> queries) const override;
  Cost cost(std::span<const Query> queries) const override;
  bool is_unfamiliar(std::string_view text) const override;
  std::vector<Influence> explain(const Query& query, const Prediction& prediction, size_t count) const override;
  AttentionMap map_attention(const Query& query, int64_t layer, int64_t head) const override;

 private:
  const Predictor& loaded(const StarterPart& part) const;

  InferenceConfig config_;
  bool maps_file_;
  Schema schema_{Unit::kText, starter_labels()};
  ModelInfo info_;
  mutable std::mutex loading_;
  mutable std::map<const StarterPart*, ModelPredictor> parts_;
};

}  // namespace sentio
