#pragma once

#include "execute/tasks/task.h"

namespace sentio {

// The tasks that give each query one answer.
class LabelTask : public Task {
 public:
  void pack(std::span<const Input> inputs, const Windowing& windowing, PackedBatch& batch) const override;
  int64_t packed_tokens(std::span<const Input> inputs, const Windowing& windowing) const override;
  int64_t loss_terms(std::span<const Input> inputs) const override { return std::ssize(inputs); }

  std::vector<Prediction> predict(const Model& model, std::span<const Query> queries) const override;
  std::vector<Influence> explain(const Model& model, const Query& query, const Prediction& prediction,
                                 size_t count) const override;
  AttentionMap map_attention(const Model& model, const Query& query, int64_t layer, int64_t head) const override;

  std::unique_ptr<Scorer> make_scorer(const Schema& schema) const override;
  Report beats_guessing(const Report& report) const override;
  std::string figures_in_words(const Report& report) const override;

 protected:
  // A query as tokens.
  struct Encoded {
    std::vector<int32_t> tokens = {};  // of the whole text; none if there is nothing to answer
    Span kept = {};                    // the tokens that the model reads
    Span target = {};                  // among those
    Span about = {};                   // in bytes

    Input input() const { return {Tokens(tokens).subspan(kept.begin, kept.size()), target}; }
  };

  virtual Encoded encode(const Model& model, const Query& query) const = 0;
};

// How does the writer feel?
class TextTask : public LabelTask {
 public:
  TargetNeeds needs_to_predict() const override { return {TargetNeeds::Column::kIgnored}; }
  AutoSettings auto_settings(ModelKind model, bool is_pretrained, int texts) const override;

 protected:
  Encoded encode(const Model& model, const Query& query) const override;
};

// How does the writer feel about this part of the text?
class GivenTargetTask : public LabelTask {
 public:
  TargetNeeds needs_to_predict() const override { return {TargetNeeds::Column::kRequired}; }
  AutoSettings auto_settings(ModelKind model, bool is_pretrained, int texts) const override;
  bool reads_one_window(const Query& /*query*/) const override { return true; }

 protected:
  Encoded encode(const Model& model, const Query& query) const override;
};

// For any model of targets, given or found.
AutoSettings auto_settings_for_targets(ModelKind model, bool is_pretrained, int texts);

}  // namespace sentio
