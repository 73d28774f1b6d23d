#pragma once

#include <memory>

#include <nlohmann/json.hpp>

#include "execute/jobs/predict.h"

namespace sentio {

// What the user asked for with each answer.
struct Extras {
  bool needs_review = false;
  bool explanation = false;
};

// How the API shows an answer's scores.
struct ScoreOptions {
  enum class Function : uint8_t { kSoftmax, kNone, kSigmoid };

  Function function = Function::kSoftmax;
  size_t top_k = SIZE_MAX;
};

// Below this confidence the page marks an answer as unsure: a calibrated model is then wrong over one time in five.
inline constexpr double kSure = 0.8;

// Every way in which a prediction is shown. There is one for each shape of result: a label, or a list of targets.
class Format {
 public:
  virtual ~Format() = default;

  // The columns that a table gains.
  virtual std::vector<std::string> columns() const = 0;
  virtual std::vector<Cell> cells(const Query& query, const Prediction& prediction) const = 0;
  // Whether a table of counts and quotes by target is written beside it.
  virtual bool has_table_of_targets() const = 0;

  // `sentio predict`, without the line's end. These append, since a JSON tree for each of a million rows would cost
  // more than predicting them.
  virtual void append_line(const Query& query, const Prediction& prediction, std::string& out) const = 0;
  virtual void append_json_line(const Query& query, const Prediction& prediction, std::string& out) const = 0;
  // "3 rows: negative 33.3%, positive 66.7%"
  std::string shares(const LabelCounts& counts) const;

  // The API, which refuses a text that it cannot answer.
  virtual bool can_answer(const Prediction& prediction) const = 0;
  // Whether it takes ScoreOptions.
  virtual bool has_scores() const = 0;
  // POST /predict
  virtual nlohmann::json api_answer(const Query& query, const Prediction& prediction, ScoreOptions options) const = 0;
  // POST /, as Hugging Face's pipelines have it. Throws InputError.
  virtual nlohmann::json pipeline_answer(const Query& query, const Prediction& prediction,
                                         ScoreOptions options) const = 0;
  // Whether that reply is a list of answers, even for a single text.
  virtual bool pipeline_always_lists() const = 0;

  // The page, for a readable text that is not empty: typed in, or in a row of a table.
  virtual nlohmann::json page_review(const Query& query, const Prediction& prediction,
                                     const Predictor& predictor) const = 0;
  virtual nlohmann::json page_row(const Query& query, const Prediction& prediction,
                                  const Predictor& predictor) const = 0;

 protected:
  explicit Format(Labels labels) : labels_(std::move(labels)) {}

  const std::vector<std::string>& names() const { return labels_.names(); }

  // The two parts of `shares` that differ: "3 rows", and what to call the rows with no answer.
  virtual std::string count_in_words(const LabelCounts& counts) const = 0;
  virtual std::string_view unanswered_in_words() const = 0;

 private:
  Labels labels_;
};

std::unique_ptr<const Format> make_format(const Schema& schema, Extras extras = {});

// For the page and /info: what a client must send, and what it gets back.
nlohmann::json describe_task(const Schema& schema);

int64_t count_answers(const LabelCounts& counts);

// The answers, and the rows with none.
int64_t count_all(const LabelCounts& counts);

// To so many decimals, so that JSON shows no more.
double rounded(float value, int decimals);

// What ends a line of JSON, before its last brace, for a text that the model cannot read.
inline constexpr std::string_view kUnreadableInJson = R"(, "unreadable": true)";

}  // namespace sentio
