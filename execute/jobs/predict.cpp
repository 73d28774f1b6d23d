#include "execute/jobs/predict.h"

#include <charconv>
#include <deque>

#include <spdlog/spdlog.h>

#include "data_util/dataset/review_reader.h"
#include "data_util/io/outputs.h"
#include "data_util/table/read/formats.h"
#include "data_util/text/targets.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

constexpr size_t kMostGroups = 10'000;

void add_to(LabelCounts& counts, const Prediction& prediction) {
  for (const Mention& target : prediction.targets) ++counts.by_label[target.label];
  if (prediction.is_unreadable) {
    ++counts.unreadable;
  } else if (prediction.has_label()) {
    ++counts.by_label[prediction.label()];
  } else if (prediction.targets.empty()) {
    ++counts.unanswered;
  }
}

// Takes chunks of rows from predictions to the summary and the output file.
class PredictionJob {
 public:
  PredictionJob(const Predictor& predictor, const Config& config, std::vector<std::string> columns,
                const AnswerSink& sink)
      : predictor_(predictor), config_(config), answerer_(predictor, config), sink_(sink) {
    summary_.counts.by_label.resize(predictor.model().labels.size());
    summary_.targets = TargetTally(predictor.model().labels.size());
    if (config.out.empty()) return;
    if (!config.overwrite) {
      require_unedited_output(config.out, "predict");
      if (predictor.model().config.finds_targets()) require_unedited_output(table_of_targets(config.out), "predict");
    }
    std::ranges::copy(answerer_.columns(), std::back_inserter(columns));
    output_ = create_table(config.out, columns);
    stamp_output(output_->file(), "predict");
  }

  void answer(std::span<Row> rows, const std::vector<Query>& queries, std::optional<size_t> group_column) {
    auto predictions = predictor_.predict(queries);
    std::vector<Answer> answers;
    answers.reserve(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      const Answer& answer = answers.emplace_back(answerer_.complete(std::move(predictions[i]), queries[i]));
      count(answer, group_column ? &rows[i].cells[*group_column].text : nullptr);
    }
    sink_(answers);
    for (size_t i = 0; output_ && i < rows.size(); ++i) {
      std::ranges::move(answerer_.cells(answers[i]), std::back_inserter(rows[i].cells));
      output_->write(rows[i]);
    }
  }

  PredictionSummary finish() {
    if (output_) output_->commit();
    if (output_ && predictor_.model().config.finds_targets()) {
      summary_.targets.write(table_of_targets(config_.out), predictor_.model().labels);
    }
    report_cut_texts(cut_, predictor_.model().config);
    return std::move(summary_);
  }

 private:
  void count(const Answer& answer, const std::string* group) {
    summary_.to_review += answer.needs_review ? 1 : 0;
    cut_ += answer.cut ? 1 : 0;
    add_to(summary_.counts, answer);
    if (group) add_to(counts_of(*group), answer);
    for (const Mention& target : answer.targets) summary_.targets.add(target, answer.query.text);
    if (!answer.query.target.empty() && answer.has_label()) {
      summary_.targets.add({answer.query.target, answer.label(), answer.confidence()}, answer.query.text);
    }
  }

  LabelCounts& counts_of(const std::string& group) {
    LabelCounts& counts = summary_.groups[group];
    counts.by_label.resize(summary_.counts.by_label.size());
    if (summary_.groups.size() > kMostGroups) {
      throw InputError("--group-by {} has more than {} different values; name a column with fewer", config_.group_by,
                       kMostGroups);
    }
    return counts;
  }

  const Predictor& predictor_;
  const Config& config_;
  Answerer answerer_;
  const AnswerSink& sink_;
  std::unique_ptr<TableWriter> output_;
  PredictionSummary summary_;
  int64_t cut_ = 0;
};

// Rows of a file, and what the model is asked about each.
struct Chunk {
  std::vector<Row> rows;
  std::deque<std::string> texts;  // which the queries point into
  std::vector<Query> queries;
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

// The rows [first, end) that `shard` picks.
std::pair<int64_t, int64_t> rows_of_shard(tables::Source& file, const InputConfig& input, const std::string& shard) {
  if (shard.empty()) return {0, INT64_MAX};
  const auto parts = split(shard, '/');
  const auto number = [&](size_t index) {
    int value = 0;
    const bool is_whole =
        parts.size() == 2 && std::from_chars(parts[index].begin(), parts[index].end(), value).ptr == parts[index].end();
    return is_whole ? value : 0;
  };
  if (number(0) < 1 || number(0) > number(1))
    throw InputError(R"(shard is "{}", but must be K/N with K from 1 to N, such as 2/8)", shard);
  file.make_rereadable();
  int64_t rows = 0;
  const auto table = tables::open_source(file.quiet(), input);
  for (Row row; table->next(row);) ++rows;
  const int64_t first = rows * (number(0) - 1) / number(1);
  const int64_t end = rows * number(0) / number(1);
  spdlog::info("Shard {} has {} of the {} rows, from row {}", shard, end - first, rows, first + 1);
  return {first, end};
}

}  // namespace

PredictionSummary predict_file(const Predictor& predictor, const Path& file, const Config& config,
                               const AnswerSink& sink) {
  refuse_to_replace(file, config.out, "--out");
  if (predictor.model().config.finds_targets()) refuse_to_replace(file, table_of_targets(config.out), "--out");
  const InputConfig input = input_for(predictor.model(), config);
  tables::Source source(file);
  const auto [first_row, end_row] = rows_of_shard(source, input, config.shard);
  ReviewReader reader(std::move(source), input, ReviewReader::Need::kTexts);
  Row skipped;
  for (int64_t row = 0; row < first_row; ++row) reader.next(skipped);
  if (predictor.model().has_targets) reader.require_targets();
  std::optional<size_t> group_column;
  if (!config.group_by.empty()) group_column = reader.find_column(config.group_by, "--group-by");
  PredictionJob job(predictor, config, reader.columns(), sink);

  for (int64_t rows_left = end_row - first_row; rows_left > 0;) {
    Chunk chunk = read_chunk(reader, rows_left);
    if (chunk.rows.empty()) break;
    rows_left -= std::ssize(chunk.rows);
    job.answer(chunk.rows, chunk.queries, group_column);
  }
  return job.finish();
}

PredictionSummary predict_texts(const Predictor& predictor, const std::vector<Question>& questions,
                                const Config& config, const AnswerSink& sink) {
  if (!config.shard.empty()) throw InputError("--shard divides a file, and not --text");
  const bool needs_targets = predictor.model().has_targets;
  std::vector<Row> rows;
  std::vector<Query> queries;
  for (const auto& [text, targets] : questions) {
    if (targets.empty() == needs_targets) {
      throw InputError("{}",
                       needs_targets
                           ? "this model answers about a target; follow each --text with a --target"
                           : "this model takes no --target; train one, not an extractor, on data with a target column");
    }
    if (targets.empty()) {
      rows.push_back({{{text}}});
      queries.push_back({text});
    }
    for (const auto& target : targets) {
      rows.push_back({{{text}, {target}}});
      queries.push_back({text, require_target(text, target)});
    }
  }
  std::vector<std::string> columns{"text"};
  if (needs_targets) columns.emplace_back("target");
  PredictionJob job(predictor, config, columns, sink);
  job.answer(rows, queries, std::nullopt);
  return job.finish();
}

Path table_of_targets(const Path& out) {
  return Path(out).replace_extension(".targets" + out.extension().string());
}

Span require_target(std::string_view text, std::string_view target, std::optional<double> offset) {
  if (target.size() > kLongestTarget) throw InputError("a target is over the limit of {} bytes", kLongestTarget);
  const auto places = find_target(text, target, offset);
  if (places.empty())
    throw InputError(R"(the target "{:.60}" is not in its text; give it as it is written there)", target);
  return places[0];
}

}  // namespace sentio
