#pragma once

#include "execute/tasks/task.h"

namespace sentio {

// What does the writer talk about, and how do they feel about each? A query gets an answer for each target found.
class ExtractionTask : public Task {
 public:
  TargetNeeds needs_to_predict() const override { return {TargetNeeds::Column::kIgnored, /*are_found_by_model=*/true}; }
  TargetNeeds needs_to_score() const override { return {TargetNeeds::Column::kRequired, /*are_found_by_model=*/true}; }
  bool gives_one_label() const override { return false; }
  bool allows_truncation() const override { return false; }

  AutoSettings auto_settings(ModelKind model, bool is_pretrained, int texts) const override;
  void log_unusable_rows(const Examples& train) const override;
  std::optional<OwnedExamples> augmented_examples(const Dataset& data, const Tokenizer& tokenizer) const override;
  size_t usual_length(const Examples& train) const override;
  void pack(std::span<const Input> inputs, const Windowing& windowing, PackedBatch& batch) const override;
  int64_t packed_tokens(std::span<const Input> inputs, const Windowing& windowing) const override;
  int64_t loss_terms(std::span<const Input> inputs) const override;

  std::vector<Prediction> predict(const Model& model, std::span<const Query> queries) const override;
  std::vector<Influence> explain(const Model& model, const Query& query, const Prediction& prediction,
                                 size_t count) const override;
  AttentionMap map_attention(const Model& model, const Query& query, int64_t layer, int64_t head) const override;

  std::unique_ptr<Scorer> make_scorer(const Schema& schema) const override;
  Report beats_guessing(const Report& report) const override;
  std::string figures_in_words(const Report& report) const override;
};

}  // namespace sentio
