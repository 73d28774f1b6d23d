#include "app/output/label_format.h"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "data_util/text/targets.h"
#include "execute/reports/findings.h"
#include "execute/runtime/json_text.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr int kDecimalsOfWeights = 4;

std::span<const Influence> explanation_of(const Prediction& prediction) {
  return prediction.explanation ? std::span<const Influence>(*prediction.explanation) : std::span<const Influence>();
}

// "good (+1.20 at 4); slow (-0.31 at 13)"
std::string explanation_in_words(const Prediction& prediction) {
  std::string words;
  for (const auto& [word, offset, weight] : explanation_of(prediction)) {
    if (!words.empty()) words += "; ";
    words += fmt::format("{} ({:+.2f} at {})", word, weight, offset);
  }
  return words;
}

std::string explanation_as_json_text(const Prediction& prediction) {
  auto words = nlohmann::ordered_json::array();
  for (const auto& [word, offset, weight] : explanation_of(prediction)) {
    words.push_back({{"word", word}, {"offset", offset}, {"weight", rounded(weight, kDecimalsOfWeights)}});
  }
  return to_text(words);
}

std::vector<float> scores_by(ScoreOptions::Function function, const Value& value) {
  if (function == ScoreOptions::Function::kSoftmax) return value.scores;
  std::vector<float> scores = value.logits;
  if (function == ScoreOptions::Function::kSigmoid) {
    for (float& score : scores) score = 1 / (1 + std::exp(-score));
  }
  return scores;
}

bool is_unsure(const Query& query, const Prediction& prediction, const Predictor& predictor) {
  return prediction.value().confidence < kSure || predictor.is_unfamiliar(query.text);
}

}  // namespace

LabelFormat::LabelFormat(const Labels& labels, Extras extras) : Format(labels), extras_(extras) {
  for (const std::string& name : names()) {
    json_names_.push_back(to_text(json(name)));
    printable_names_.push_back(printable(name));
  }
}

std::vector<std::string> LabelFormat::columns() const {
  std::vector<std::string> columns{"predicted_label", "confidence"};
  for (const std::string& name : names()) columns.push_back("score_" + name);
  if (extras_.needs_review) columns.emplace_back("needs_review");
  if (extras_.explanation) columns.emplace_back("explanation");
  return columns;
}

std::vector<Cell> LabelFormat::cells(const Query& /*query*/, const Prediction& prediction) const {
  using Kind = Cell::Kind;
  std::vector<Cell> cells;
  if (prediction.answers.empty()) {
    cells.resize(columns().size(), {"", Kind::kNull});
    return cells;
  }
  const Value& value = prediction.value();
  cells.reserve(value.scores.size() + 4);
  if (prediction.has_label()) {
    cells.push_back({names()[value.label]});
    cells.push_back({format_score(value.confidence), Kind::kNumber});
  } else {
    cells.resize(2, {"", Kind::kNull});
  }
  for (const float score : value.scores) cells.push_back({format_score(score), Kind::kNumber});
  if (extras_.needs_review) cells.push_back({prediction.needs_review ? "true" : "false", Kind::kBoolean});
  if (extras_.explanation) cells.push_back({explanation_in_words(prediction)});
  return cells;
}

void LabelFormat::append_line(const Query& query, const Prediction& prediction, std::string& out) const {
  if (!prediction.has_label()) return;
  out += printable_names_[prediction.value().label];
  out += '\t';
  out += format_score(prediction.value().confidence);
  const Span target = prediction.answers.front().about;
  if (!target.empty()) out += '\t' + printable(target.of(query.text));
  if (extras_.needs_review) out += prediction.needs_review ? "\tcheck" : "\tok";
  if (extras_.explanation) out += '\t' + printable(explanation_in_words(prediction));
}

void LabelFormat::append_json_line(const Query& query, const Prediction& prediction, std::string& out) const {
  out += R"({"label": )";
  out += prediction.has_label() ? std::string_view(json_names_[prediction.value().label]) : "null";
  out += R"(, "scores": {)";
  for (size_t label = 0; !prediction.answers.empty() && label < names().size(); ++label) {
    if (label > 0) out += ", ";
    out += json_names_[label];
    out += ": ";
    out += format_score(prediction.value().scores[label]);
  }
  out += '}';
  if (prediction.is_unreadable) out += kUnreadableInJson;
  if (!query.target.empty()) {
    out += fmt::format(R"(, "target": {}, "offset": {})", to_text(json(query.target.of(query.text))),
                       offset_of(query.target, query.text));
  }
  if (extras_.needs_review) out += fmt::format(R"(, "needs_review": {})", prediction.needs_review);
  if (extras_.explanation) out += R"(, "explanation": )" + explanation_as_json_text(prediction);
  out += '}';
}

// [{"label", "score"}], best first.
json LabelFormat::api_answer(const Query& /*query*/, const Prediction& prediction, ScoreOptions options) const {
  const auto scores = scores_by(options.function, prediction.value());
  std::vector<size_t> order(scores.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t label) { return scores[label]; });
  order.resize(std::min(order.size(), options.top_k));
  json list = json::array();
  for (const size_t label : order) {
    json& entry = list.emplace_back();
    entry["label"] = names()[label];
    entry["score"] = scores[label];
    if (prediction.is_unreadable) entry["unreadable"] = true;
  }
  return list;
}

json LabelFormat::pipeline_answer(const Query& query, const Prediction& prediction, ScoreOptions options) const {
  return api_answer(query, prediction, options);
}

json LabelFormat::page_review(const Query& query, const Prediction& prediction, const Predictor& predictor) const {
  json words = prediction.explanation ? json::array() : json();
  for (const auto& [word, offset, weight] : explanation_of(prediction)) {
    words.push_back(
        {{"offset", offset}, {"length", count_code_points(word)}, {"weight", rounded(weight, kDecimalsOfWeights)}});
  }
  return {{"scores", api_answer(query, prediction, {})},
          {"unsure", is_unsure(query, prediction, predictor)},
          {"cut", prediction.is_truncated},
          {"words", words}};
}

json LabelFormat::page_row(const Query& query, const Prediction& prediction, const Predictor& predictor) const {
  json row;
  row["label"] = names()[prediction.value().label];
  row["confidence"] = prediction.value().confidence;
  row["unsure"] = is_unsure(query, prediction, predictor);
  if (prediction.is_truncated) row["cut"] = true;
  if (!query.target.empty()) row["key"] = target_key(query.target.of(query.text));
  return row;
}

std::string LabelFormat::count_in_words(const LabelCounts& counts) const {
  const int64_t rows = count_all(counts);
  return fmt::format("{} row{}", rows, rows == 1 ? "" : "s");
}

}  // namespace sentio
