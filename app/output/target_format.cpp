#include "app/output/target_format.h"

#include <fmt/format.h>

#include "data_util/table/values.h"
#include "execute/reports/findings.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr int kDecimals = 6;  // as format_score has

}  // namespace

std::vector<TargetFormat::Target> TargetFormat::targets_of(const Query& query, const Prediction& prediction) const {
  std::vector<Target> targets;
  int64_t offset = 0;
  int32_t bytes_counted = 0;
  for (const Answer& answer : prediction.answers) {
    offset += count_code_points(Span{bytes_counted, answer.about.begin}.of(query.text));
    bytes_counted = answer.about.begin;
    targets.push_back({answer.about.of(query.text), offset, names()[answer.value().label], answer.value().confidence});
  }
  return targets;
}

json TargetFormat::as_json(const Target& target) {
  return {{"target", target.text},
          {"offset", target.offset},
          {"label", target.label},
          {"confidence", rounded(target.confidence, kDecimals)}};
}

std::string TargetFormat::as_json_text(const std::vector<Target>& targets) {
  std::string text = "[";
  for (const Target& target : targets) {
    if (text.size() > 1) text += ", ";
    text += R"({"target": )";
    tables::append_json_string(text, target.text);
    text += fmt::format(R"(, "offset": {}, "label": )", target.offset);
    tables::append_json_string(text, target.label);
    text += fmt::format(R"(, "confidence": {}}})", format_score(target.confidence));
  }
  return text + ']';
}

std::vector<std::string> TargetFormat::columns() const {
  std::vector<std::string> columns;
  for (const std::string& name : names()) columns.push_back("targets_" + name);
  columns.emplace_back("targets_json");
  return columns;
}

std::vector<Cell> TargetFormat::cells(const Query& query, const Prediction& prediction) const {
  std::vector<Cell> cells(names().size());
  if (prediction.is_empty() || prediction.is_unreadable) {
    cells.assign(columns().size(), {"", Cell::Kind::kNull});
    return cells;
  }
  for (const Answer& answer : prediction.answers) {
    std::string& list = cells[answer.value().label].text;
    if (!list.empty()) list += "; ";
    list += answer.about.of(query.text);
  }
  cells.push_back({as_json_text(targets_of(query, prediction)), Cell::Kind::kJson});
  return cells;
}

void TargetFormat::append_line(const Query& query, const Prediction& prediction, std::string& out) const {
  std::string_view separator;
  for (const auto& [text, offset, label, confidence] : targets_of(query, prediction)) {
    out += separator;
    out += printable(fmt::format("{}: {} ({:.2f} at {})", text, label, confidence, offset));
    separator = "\t";
  }
}

void TargetFormat::append_json_line(const Query& query, const Prediction& prediction, std::string& out) const {
  out += R"({"targets": )" + as_json_text(targets_of(query, prediction));
  if (prediction.is_unreadable) out += kUnreadableInJson;
  out += '}';
}

json TargetFormat::api_answer(const Query& query, const Prediction& prediction, ScoreOptions /*options*/) const {
  json answer{{"targets", json::array()}};
  for (const Target& target : targets_of(query, prediction)) answer["targets"].push_back(as_json(target));
  if (prediction.is_unreadable) answer["unreadable"] = true;
  return answer;
}

// As token classification gives its entities.
json TargetFormat::pipeline_answer(const Query& query, const Prediction& prediction, ScoreOptions /*options*/) const {
  // An empty list would say that the text names nothing, and this shape has no room for a remark.
  if (prediction.is_unreadable)
    throw InputError("the model cannot read this text; /predict answers the rest of a batch");
  json entities = json::array();
  for (const auto& [text, offset, label, confidence] : targets_of(query, prediction)) {
    entities.push_back({{"entity_group", label},
                        {"score", rounded(confidence, kDecimals)},
                        {"word", text},
                        {"start", offset},
                        {"end", offset + count_code_points(text)}});
  }
  return entities;
}

json TargetFormat::page_review(const Query& query, const Prediction& prediction, const Predictor& /*predictor*/) const {
  json answer{{"targets", json::array()}};
  for (const Target& target : targets_of(query, prediction)) {
    json entry = as_json(target);
    entry["key"] = target_key(target.text);
    entry["unsure"] = target.confidence < kSure;
    answer["targets"].push_back(std::move(entry));
  }
  return answer;
}

json TargetFormat::page_row(const Query& query, const Prediction& prediction, const Predictor& predictor) const {
  return page_review(query, prediction, predictor);
}

std::string TargetFormat::count_in_words(const LabelCounts& counts) const {
  const int64_t mentions = count_answers(counts);
  return fmt::format("{} mention{}", mentions, mentions == 1 ? "" : "s");
}

}  // namespace sentio
