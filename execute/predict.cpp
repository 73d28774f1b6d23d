#include "execute/predict.h"

#include <spdlog/spdlog.h>

#include "data_util/table/reviews.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

constexpr size_t kWordsExplained = 10;
constexpr size_t kMostGroups = 10'000;

// Answers at or below this confidence need a person's eye.
double review_cutoff(const Calibration& calibration, double target) {
  if (const auto cutoff = calibration.cutoff_for(target)) return cutoff->confidence;
  spdlog::warn(
      "The model's {} held-out rows cannot support an accuracy of {}, so every row is marked. Lower the "
      "target, or train on more labelled rows",
      calibration.rows, target);
  return 1;
}

// Takes chunks of rows from predictions to the summary and the output file.
class Answerer {
 public:
  Answerer(const Predictor& predictor, const Config& config, std::vector<std::string> columns, const AnswerSink& sink)
      : predictor_(predictor), config_(config), labels_(predictor.model().labels.names()), sink_(sink) {
    summary_.counts.resize(labels_.size() + 1);
    if (config.target_accuracy) cutoff_ = review_cutoff(predictor.model().calibration, *config.target_accuracy);
    if (config.out.empty()) return;
    columns.insert(columns.end(), {"predicted_label", "confidence"});
    for (const auto& label : labels_) columns.push_back("score_" + label);
    if (cutoff_) columns.emplace_back("needs_review");
    if (config.explain) columns.emplace_back("explanation");
    output_ = create_table(config.out, columns);
  }

  // `texts` point into `rows`.
  void answer(std::span<Row> rows, const std::vector<std::string_view>& texts, std::optional<size_t> group_column) {
    auto predictions = predictor_.predict(texts);
    std::vector<Answer> answers;
    answers.reserve(rows.size());
    for (size_t i = 0; i < rows.size(); ++i) {
      const Answer& answer = answers.emplace_back(complete(std::move(predictions[i]), texts[i]));
      count(answer, group_column ? &rows[i].cells[*group_column].text : nullptr);
    }
    sink_(answers);
    for (size_t i = 0; output_ && i < rows.size(); ++i) write(answers[i], rows[i]);
  }

  PredictionSummary finish() {
    if (output_) output_->commit();
    report_cut_texts(cut_, predictor_.model().config);
    return std::move(summary_);
  }

 private:
  Answer complete(Prediction prediction, std::string_view text) const {
    Answer answer{std::move(prediction), false, {}};
    if (answer.empty()) return answer;
    answer.needs_review = cutoff_ && (answer.confidence() <= *cutoff_ || predictor_.is_unfamiliar(text));
    if (config_.explain) answer.explanation = explain(predictor_, text, answer.label(), kWordsExplained);
    return answer;
  }

  void count(const Answer& answer, const std::string* group) {
    const size_t label = answer.empty() ? labels_.size() : answer.label();
    ++summary_.counts[label];
    summary_.to_review += answer.needs_review ? 1 : 0;
    cut_ += answer.cut ? 1 : 0;
    if (!group) return;
    ++summary_.groups.try_emplace(*group, summary_.counts.size()).first->second[label];
    if (summary_.groups.size() > kMostGroups) {
      throw InputError("--group-by {} has more than {} different values; name a column with fewer", config_.group_by,
                       kMostGroups);
    }
  }

  void write(const Answer& answer, Row& row) const {
    auto words = in_words(answer.explanation);  // first: it points into the cells, which are about to move
    const auto add = [&](Cell::Kind kind, const auto& text) {
      row.cells.push_back(answer.empty() ? Cell{"", Cell::Kind::kNull} : Cell{text(), kind});
    };
    add(Cell::Kind::kText, [&] { return labels_[answer.label()]; });
    add(Cell::Kind::kNumber, [&] { return format_score(answer.confidence()); });
    for (size_t i = 0; i < labels_.size(); ++i)
      add(Cell::Kind::kNumber, [&] { return format_score(answer.scores[i]); });
    if (cutoff_) add(Cell::Kind::kBoolean, [&] { return answer.needs_review ? "true" : "false"; });
    if (config_.explain) add(Cell::Kind::kText, [&] { return std::move(words); });
    output_->write(row);
  }

  const Predictor& predictor_;
  const Config& config_;
  const std::vector<std::string>& labels_;
  const AnswerSink& sink_;
  std::optional<double> cutoff_;
  std::unique_ptr<TableWriter> output_;
  PredictionSummary summary_;
  int64_t cut_ = 0;
};

}  // namespace

PredictionSummary predict_file(const Predictor& predictor, const Path& file, const Config& config,
                               const AnswerSink& sink) {
  refuse_to_replace(file, config.out, "--out");
  ReviewReader reader(file, config, ReviewReader::Need::kTexts);
  std::optional<size_t> group_column;
  if (!config.group_by.empty()) group_column = reader.find_column(config.group_by, "--group-by");
  Answerer answerer(predictor, config, reader.columns(), sink);

  for (bool more = true; more;) {
    std::vector<Row> rows;
    size_t bytes = 0;
    while (!is_full_chunk(rows.size(), bytes) && (more = reader.next(rows.emplace_back()))) {
      for (const auto& cell : rows.back().cells) bytes += sizeof(cell) + cell.text.size();
    }
    if (!more) rows.pop_back();
    std::vector<std::string_view> texts;
    texts.reserve(rows.size());
    for (const auto& row : rows) texts.emplace_back(reader.text(row));
    answerer.answer(rows, texts, group_column);
  }
  return answerer.finish();
}

PredictionSummary predict_texts(const Predictor& predictor, const std::vector<std::string>& texts, const Config& config,
                                const AnswerSink& sink) {
  Answerer answerer(predictor, config, {"text"}, sink);
  std::vector<Row> rows;
  rows.reserve(texts.size());
  for (const auto& text : texts) rows.push_back({{{text}}});
  answerer.answer(rows, {texts.begin(), texts.end()}, std::nullopt);
  return answerer.finish();
}

std::string format_score(float score) {
  // From whole millionths, which is several times faster than printing a float.
  const auto millionths = std::lround(score * 1e6);
  return fmt::format("{}.{:06}", millionths / 1'000'000, millionths % 1'000'000);
}

}  // namespace sentio
