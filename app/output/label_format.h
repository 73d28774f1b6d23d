#pragma once

#include "app/output/format.h"

namespace sentio {

// One label and its scores, for a whole text or for a given target.
class LabelFormat : public Format {
 public:
  LabelFormat(const Labels& labels, Extras extras);

  std::vector<std::string> columns() const override;
  std::vector<Cell> cells(const Query& query, const Prediction& prediction) const override;
  bool has_table_of_targets() const override { return false; }

  void append_line(const Query& query, const Prediction& prediction, std::string& out) const override;
  void append_json_line(const Query& query, const Prediction& prediction, std::string& out) const override;

  bool can_answer(const Prediction& prediction) const override { return !prediction.is_empty(); }
  bool has_scores() const override { return true; }
  nlohmann::json api_answer(const Query& query, const Prediction& prediction, ScoreOptions options) const override;
  nlohmann::json pipeline_answer(const Query& query, const Prediction& prediction, ScoreOptions options) const override;
  bool pipeline_always_lists() const override { return true; }

  nlohmann::json page_review(const Query& query, const Prediction& prediction,
                             const Predictor& predictor) const override;
  nlohmann::json page_row(const Query& query, const Prediction& prediction, const Predictor& predictor) const override;

 protected:
  std::string count_in_words(const LabelCounts& counts) const override;
  std::string_view unanswered_in_words() const override { return "with nothing to answer"; }

 private:
  Extras extras_;
  std::vector<std::string> json_names_;  // quoted
  std::vector<std::string> printable_names_;
};

}  // namespace sentio
