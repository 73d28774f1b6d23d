#pragma once

#include "app/output/format.h"

namespace sentio {

// The targets that an extractor found, each with its label and its confidence.
class TargetFormat : public Format {
 public:
  explicit TargetFormat(const Labels& labels) : Format(labels) {}

  std::vector<std::string> columns() const override;
  std::vector<Cell> cells(const Query& query, const Prediction& prediction) const override;
  bool has_table_of_targets() const override { return true; }

  void append_line(const Query& query, const Prediction& prediction, std::string& out) const override;
  void append_json_line(const Query& query, const Prediction& prediction, std::string& out) const override;

  bool can_answer(const Prediction& /*prediction*/) const override { return true; }
  bool has_scores() const override { return false; }
  nlohmann::json api_answer(const Query& query, const Prediction& prediction, ScoreOptions options) const override;
  nlohmann::json pipeline_answer(const Query& query, const Prediction& prediction, ScoreOptions options) const override;
  bool pipeline_always_lists() const override { return false; }

  nlohmann::json page_review(const Query& query, const Prediction& prediction,
                             const Predictor& predictor) const override;
  nlohmann::json page_row(const Query& query, const Prediction& prediction, const Predictor& predictor) const override;

 protected:
  std::string count_in_words(const LabelCounts& counts) const override;
  std::string_view unanswered_in_words() const override { return "rows with no target"; }

 private:
  struct Target {
    std::string_view text;
    int64_t offset;  // in code points
    std::string_view label;
    float confidence;
  };

  std::vector<Target> targets_of(const Query& query, const Prediction& prediction) const;
  static nlohmann::json as_json(const Target& target);
  static std::string as_json_text(const std::vector<Target>& targets);
};

}  // namespace sentio
