#pragma once

#include "data_util/batch/augment.h"
#include "data_util/dataset/dataset.h"
#include "execute/prediction/model.h"
#include "execute/tasks/scorer.h"

namespace sentio {

// What `auto` means for the settings of these names.
struct AutoSettings {
  int epochs = 0;
  int batch_size = 0;
};

// How one unit of answer is read, trained, predicted and scored. Jobs call this, and never test the unit themselves.
class Task {
 public:
  virtual ~Task() = default;

  // ---- Input

  // How to read a file to predict, and one to score.
  virtual TargetNeeds needs_to_predict() const = 0;
  virtual TargetNeeds needs_to_score() const { return needs_to_predict(); }

  // Throws InputError, in the caller's words, if a query lacks the target that it needs or has one that it must not.
  void check_target(bool is_given, std::string_view if_missing, std::string_view if_unwanted) const;

  // Whether each query gets one label, with a score for every label.
  virtual bool gives_one_label() const { return true; }

  // Throws InputError if it does not, as `feature` needs that.
  void require_one_label(std::string_view feature, std::string_view remedy) const;

  // Whether the setting long_text applies.
  virtual bool allows_truncation() const { return true; }

  // ---- Training. `inputs` are all about one text.

  virtual AutoSettings auto_settings(ModelKind model, bool is_pretrained, int texts) const = 0;

  // Tells the user about training rows that will not be learnt as they stand.
  virtual void log_unusable_rows(const Examples& /*train*/) const {}

  // What to train on, unless that is the train split as it is.
  virtual std::optional<OwnedExamples> augmented_examples(const Dataset& /*data*/,
                                                          const Tokenizer& /*tokenizer*/) const {
    return std::nullopt;
  }

  // For Model::usual_length.
  virtual size_t usual_length(const Examples& /*train*/) const { return 0; }

  virtual void pack(std::span<const Input> inputs, const Windowing& windowing, PackedBatch& batch) const = 0;
  virtual int64_t packed_tokens(std::span<const Input> inputs, const Windowing& windowing) const = 0;

  // How many terms the inputs add to the loss, which is their mean.
  virtual int64_t loss_terms(std::span<const Input> inputs) const = 0;

  // ---- Prediction, as Predictor describes it. No query here has Keep::kAsModelDoes.

  virtual std::vector<Prediction> predict(const Model& model, std::span<const Query> queries) const = 0;
  virtual bool reads_one_window(const Query& query) const { return query.keep != Query::Keep::kAll; }
  virtual std::vector<Influence> explain(const Model& model, const Query& query, const Prediction& prediction,
                                         size_t count) const = 0;
  virtual AttentionMap map_attention(const Model& model, const Query& query, int64_t layer, int64_t head) const = 0;

  // ---- Scoring

  virtual std::unique_ptr<Scorer> make_scorer(const Schema& schema) const = 0;

  // From a report's figures: true, false, or null if they cannot tell.
  virtual Report beats_guessing(const Report& report) const = 0;
  virtual std::string figures_in_words(const Report& report) const = 0;
};

const Task& task_of(Unit unit);

inline const Task& task_of(const Schema& schema) {
  return task_of(schema.unit);
}

// Adds the unit and the verdict to the figures of a report, which an earlier release may have written.
void complete_report(Report& report, Unit unit);

// The completed report of the folder's model; an empty object if it has none that is sound.
Report read_report(const Path& folder, Unit unit);

// A completed report, as a few lines for the terminal.
std::string report_in_words(const Report& report);

// The part of a text's `count` tokens that a query keeps.
Span kept_part(size_t count, Query::Keep keep, const Windowing& windowing);

}  // namespace sentio
