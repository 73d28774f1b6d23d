#include "execute/prediction/answer.h"

#include <cmath>

#include <spdlog/spdlog.h>

#include "data_util/table/values.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

constexpr size_t kWordsExplained = 10;

// Answers at or below this confidence need a person's eye.
double review_cutoff(const Calibration& calibration, double target) {
  if (const auto cutoff = calibration.cutoff_for(target)) return cutoff->confidence;
  spdlog::warn(
      "The model's {} held-out rows cannot support an accuracy of {}, so every row is marked. Lower the "
      "target, or train on more labelled rows",
      calibration.rows, target);
  return 1;
}

}  // namespace

Answerer::Answerer(const Predictor& predictor, const OutputConfig& config)
    : predictor_(predictor), explains_(config.explain) {
  if (predictor.model().config.finds_targets() && (config.explain || config.target_accuracy)) {
    throw InputError(
        "an extractor takes neither --explain nor --target-accuracy; each of its targets has a confidence");
  }
  if (config.target_accuracy) cutoff_ = review_cutoff(predictor.model().calibration, *config.target_accuracy);
}

Answer Answerer::complete(Prediction prediction, const Query& query) const {
  Answer answer{std::move(prediction), query, false, {}};
  if (answer.empty()) return answer;
  if (answer.is_unreadable) {
    answer.needs_review = cutoff_.has_value();
    return answer;
  }
  answer.needs_review = cutoff_ && (answer.confidence() <= *cutoff_ || predictor_.is_unfamiliar(query.text));
  if (explains_) answer.explanation = explain(predictor_, query, answer.label(), kWordsExplained);
  return answer;
}

std::vector<std::string> Answerer::columns() const {
  if (predictor_.model().config.finds_targets()) {
    std::vector<std::string> names;
    for (const auto& label : predictor_.model().labels.names()) names.push_back("targets_" + label);
    names.emplace_back("targets_json");
    return names;
  }
  std::vector<std::string> names{"predicted_label", "confidence"};
  for (const auto& label : predictor_.model().labels.names()) names.push_back("score_" + label);
  if (cutoff_) names.emplace_back("needs_review");
  if (explains_) names.emplace_back("explanation");
  return names;
}

std::vector<Cell> Answerer::cells(const Answer& answer) const {
  using Kind = Cell::Kind;
  const bool has_nothing = answer.empty() || (answer.is_unreadable && answer.scores.empty());
  if (has_nothing) return std::vector(columns().size(), Cell{"", Kind::kNull});
  if (predictor_.model().config.finds_targets()) return cells_of_targets(answer);
  std::vector<Cell> cells;
  cells.reserve(answer.scores.size() + 4);
  if (answer.has_label()) {
    cells.push_back({predictor_.model().labels.names()[answer.label()]});
    cells.push_back({format_score(answer.confidence()), Kind::kNumber});
  } else {
    cells.resize(2, Cell{"", Kind::kNull});
  }
  for (const float score : answer.scores) cells.push_back({format_score(score), Kind::kNumber});
  if (cutoff_) cells.push_back({answer.needs_review ? "true" : "false", Kind::kBoolean});
  if (explains_) cells.push_back({in_words(answer.explanation)});
  return cells;
}

std::vector<Cell> Answerer::cells_of_targets(const Answer& answer) const {
  const Labels& labels = predictor_.model().labels;
  std::vector<Cell> cells(labels.size());
  for (const Mention& target : answer.targets) {
    std::string& list = cells[target.label].text;
    (list += list.empty() ? "" : "; ") += target.place.of(answer.query.text);
  }
  cells.push_back({targets_as_json(answer, answer.query.text, labels), Cell::Kind::kJson});
  return cells;
}

std::string targets_as_json(const Prediction& prediction, std::string_view text, const Labels& labels) {
  std::string json = "[";
  int64_t offset = 0;
  int32_t counted = 0;
  for (const auto& [place, label, confidence] : prediction.targets) {
    offset += count_code_points(Span{std::exchange(counted, place.begin), place.begin}.of(text));
    tables::append_json_string(json += json.size() > 1 ? R"(, {"target": )" : R"({"target": )", place.of(text));
    tables::append_json_string(json += fmt::format(R"(, "offset": {}, "label": )", offset), labels.names()[label]);
    json += fmt::format(R"(, "confidence": {}}})", format_score(confidence));
  }
  return json + ']';
}

std::string format_score(float score) {
  // From whole millionths, which is several times faster than printing a float.
  const auto millionths = std::lround(score * 1e6);
  return fmt::format("{}.{:06}", millionths / 1'000'000, millionths % 1'000'000);
}

}  // namespace sentio
