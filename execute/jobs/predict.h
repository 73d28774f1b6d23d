#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "data_util/table/table.h"
#include "execute/prediction/predictor.h"
#include "execute/reports/target_tally.h"

namespace sentio {

struct LabelCounts {
  std::vector<int64_t> by_label;  // of the answers
  int64_t unanswered = 0;         // rows with no text, or no target
  int64_t unreadable = 0;         // rows that the model cannot read

  bool operator==(const LabelCounts&) const = default;
};

struct PredictionSummary {
  LabelCounts counts;
  TargetTally targets;
  std::map<std::string, LabelCounts> groups = {};  // with group_by
  int64_t to_review = 0;
};

// Rows of a table, each with its query and, once it is answered, its prediction.
struct Chunk {
  Chunk() = default;
  // A copy would point into the original.
  Chunk(Chunk&&) noexcept = default;
  Chunk& operator=(Chunk&&) noexcept = default;

  std::vector<Row> rows;
  std::deque<std::string> texts;  // for the queries to point into
  std::vector<Query> queries;
  std::vector<Prediction> predictions;
};

// Where predictions go.
class PredictionSink {
 public:
  virtual ~PredictionSink() = default;

  // Whether the summary should quote each target's sentences, which takes time.
  virtual bool wants_quotes() const = 0;

  // Called first, with the names of the rows' cells.
  virtual void start(const std::vector<std::string>& columns) = 0;

  // It may change the rows.
  virtual void take(Chunk& chunk) = 0;
};

// Answers every row of a file, in order and in constant memory.
PredictionSummary predict_file(const Predictor& predictor, const Path& file, const InputConfig& input,
                               const OutputConfig& output, PredictionSink& sink);

// The same, for rows at hand.
PredictionSummary predict_rows(const Predictor& predictor, const std::vector<std::string>& columns, Chunk chunk,
                               const OutputConfig& output, PredictionSink& sink);

}  // namespace sentio
