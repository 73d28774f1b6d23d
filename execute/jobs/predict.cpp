#include "execute/jobs/predict.h"

#include <charconv>

#include <spdlog/spdlog.h>

#include "data_util/dataset/review_reader.h"
#include "data_util/table/read/formats.h"
#include "execute/jobs/review_rule.h"
#include "execute/tasks/task.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

constexpr size_t kMostGroups = 10'000;
constexpr size_t kWordsExplained = 10;

void add_to(LabelCounts& counts, const Prediction& prediction) {
  if (prediction.is_unreadable) {
    ++counts.unreadable;
    return;
  }
  if (prediction.answers.empty()) ++counts.unanswered;
  for (const Answer& answer : prediction.answers) ++counts.by_label[answer.value().label];
}

// Answers chunks of rows, and sums them up.
class PredictionJob {
 public:
  PredictionJob(const Predictor& predictor, const std::vector<std::string>& columns, const OutputConfig& output,
                PredictionSink& sink)
      : predictor_(predictor),
        explains_(output.explain),
        sink_(sink),
        no_counts_{std::vector<int64_t>(predictor.schema().labels().size())},
        summary_{no_counts_, TargetTally(predictor.schema().labels().size(), sink.wants_quotes())} {
    const Task& task = task_of(predictor.schema());
    if (output.explain) task.require_one_label(setting_name("explain"), "each of those has a confidence");
    if (output.marks_rows()) review_rule_.emplace(predictor, output);
    sink.start(columns);
  }

  void answer(Chunk& chunk, std::optional<size_t> group_column) {
    chunk.predictions = predictor_.predict(chunk.queries);
    for (size_t i = 0; i < chunk.queries.size(); ++i) {
      annotate(chunk.queries[i], chunk.predictions[i]);
      count(chunk.queries[i], chunk.predictions[i]);
      if (group_column) add_to(counts_of(chunk.rows[i].cells[*group_column].text), chunk.predictions[i]);
    }
    sink_.take(chunk);
  }

  PredictionSummary finish() {
    log_truncated_texts(truncated_, predictor_.info().sentence_size);
    return std::move(summary_);
  }

 private:
  void annotate(const Query& query, Prediction& prediction) const {
    if (review_rule_) prediction.needs_review = review_rule_->marks(query, prediction);
    if (!prediction.has_label()) return;
    if (explains_) prediction.explanation = predictor_.explain(query, prediction, kWordsExplained);
  }

  void count(const Query& query, const Prediction& prediction) {
    if (prediction.needs_review) ++summary_.to_review;
    if (prediction.is_truncated) ++truncated_;
    add_to(summary_.counts, prediction);
    if (!prediction.has_label()) return;
    for (const Answer& answer : prediction.answers) {
      if (!answer.about.empty()) summary_.targets.add(answer, query.text);
    }
  }

  LabelCounts& counts_of(const std::string& group) {
    LabelCounts& counts = summary_.groups.try_emplace(group, no_counts_).first->second;
    if (summary_.groups.size() > kMostGroups) {
      throw InputError("the column of {} has more than {} different values; name one with fewer",
                       setting_name("group_by"), kMostGroups);
    }
    return counts;
  }

  const Predictor& predictor_;
  bool explains_;
  std::optional<ReviewRule> review_rule_;
  PredictionSink& sink_;
  LabelCounts no_counts_;
  PredictionSummary summary_;
  int64_t truncated_ = 0;
};

Chunk read_chunk(ReviewReader& reader, int64_t most_rows) {
  Chunk chunk;
  size_t bytes = 0;
  while (std::ssize(chunk.rows) < most_rows && !is_full_chunk(chunk.rows.size(), bytes)) {
    Row row;
    if (!reader.next(row)) break;
    for (const auto& cell : row.cells) bytes += sizeof(cell) + cell.text.size();
    chunk.texts.push_back(reader.text(row));
    chunk.queries.push_back({chunk.texts.back(), reader.target().value_or(Span{})});
    chunk.rows.push_back(std::move(row));
  }
  return chunk;
}

// 0 if it is not one.
int whole_number(std::string_view text) {
  int value = 0;
  const char* stop = std::from_chars(text.begin(), text.end(), value).ptr;
  return stop == text.end() ? value : 0;
}

// The rows [first, end) that `shard` picks.
std::pair<int64_t, int64_t> rows_of_shard(tables::Source& file, const InputConfig& input, const std::string& shard) {
  if (shard.empty()) return {0, INT64_MAX};
  const auto parts = split(shard, '/');
  const int number = whole_number(parts.front());
  const int shards = parts.size() == 2 ? whole_number(parts.back()) : 0;
  if (number < 1 || number > shards) {
    throw InputError(R"(shard is "{}", but must be K/N with K from 1 to N, such as 2/8)", shard);
  }
  file.make_rereadable();
  int64_t rows = 0;
  const auto table = tables::open_source(file.quiet(), input);
  for (Row row; table->next(row);) ++rows;
  const int64_t first = rows * (number - 1) / shards;
  const int64_t end = rows * number / shards;
  spdlog::info("Shard {} has {} of the {} rows, from row {}", shard, end - first, rows, first + 1);
  return {first, end};
}

}  // namespace

PredictionSummary predict_file(const Predictor& predictor, const Path& file, const InputConfig& input,
                               const OutputConfig& output, PredictionSink& sink) {
  const TargetNeeds targets = task_of(predictor.schema()).needs_to_predict();
  tables::Source source(file);
  source.keeps_texts_with_no_target = targets.are_found_by_model;  // so that a shard counts the reader's rows
  const auto [first_row, end_row] = rows_of_shard(source, input, output.shard);
  ReviewReader reader(std::move(source), input, ReviewReader::Need::kTexts, targets);
  Row skipped;
  for (int64_t row = 0; row < first_row; ++row) reader.next(skipped);
  std::optional<size_t> group_column;
  if (!output.group_by.empty()) group_column = reader.find_column(output.group_by, "group_by");
  PredictionJob job(predictor, reader.columns(), output, sink);

  for (int64_t rows_left = end_row - first_row; rows_left > 0;) {
    Chunk chunk = read_chunk(reader, rows_left);
    if (chunk.rows.empty()) break;
    rows_left -= std::ssize(chunk.rows);
    job.answer(chunk, group_column);
  }
  return job.finish();
}

PredictionSummary predict_rows(const Predictor& predictor, const std::vector<std::string>& columns, Chunk chunk,
                               const OutputConfig& output, PredictionSink& sink) {
  PredictionJob job(predictor, columns, output, sink);
  job.answer(chunk, std::nullopt);
  return job.finish();
}

}  // namespace sentio
