#pragma once

#include "data_util/dataset/labelled_rows.h"
#include "execute/prediction/predictor.h"
#include "execute/reports/report.h"
#include "execute/storage/seen_texts.h"

namespace sentio {

struct Validation {
  double loss = 0;      // the epoch with the least is kept
  Report figures = {};  // for metrics.jsonl
  std::string summary;  // for the log
};

// Compares a model's answers with the true ones. Validation, a training's report, `evaluate` and `compress` all score
// with one. Task::make_scorer makes it.
class Scorer {
 public:
  virtual ~Scorer() = default;

  // Has the predictor answer the rows, and adds them. Throws InputError for a label that the schema lacks.
  void score(const Predictor& predictor, std::span<const LabelledRow> rows);

  // For a prediction that is at hand.
  virtual void add(const LabelledRow& row, const Prediction& prediction) = 0;

  // Fits a calibration to the rows so far, whose model must have had none. Their figures are then the calibrated ones.
  virtual Calibration calibrate() = 0;

  // Saves the memory that `calibrate` would need, which must then not be called.
  virtual void forgo_calibration() {}

  virtual Validation validation(std::span<const float> label_weights) const = 0;

  // `scored_on` says in words what the rows are.
  Report report(const SeenTexts& seen, std::string_view scored_on) const;

  // A table of the worst mistakes, marked as written by `verb`.
  virtual void write_mistakes(const Path& path, std::string_view verb) const = 0;

  int64_t truncated_texts() const { return truncated_texts_; }

 protected:
  explicit Scorer(Schema schema) : schema_(std::move(schema)) {}

  const Labels& labels() const { return schema_.labels(); }

  // With `rows`, and nothing more if that is 0.
  virtual Report figures(const SeenTexts& seen) const = 0;

 private:
  Schema schema_;
  int64_t truncated_texts_ = 0;
};

std::vector<Query> queries_of(std::span<const LabelledRow> rows);

}  // namespace sentio
