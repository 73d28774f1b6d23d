#include "execute/tasks/span_scorer.h"

#include <fmt/format.h>

#include "data_util/io/hash.h"
#include "data_util/io/outputs.h"
#include "data_util/table/table.h"
#include "execute/reports/findings.h"
#include "execute/reports/span_report.h"

namespace sentio {
namespace {

const LabelledSpan* at_place_of(const LabelledSpan& target, const std::vector<LabelledSpan>& others) {
  const auto found = std::ranges::find(others, target.place, &LabelledSpan::place);
  return found == others.end() ? nullptr : &*found;
}

}  // namespace

void SpanScorer::add(const LabelledRow& row, const Prediction& prediction) {
  ++rows_;
  if (!by_text_.contains(row.text)) {
    Text& text = texts_.emplace_back(quote(row), prediction.is_unreadable);
    for (const Answer& answer : prediction.answers) {
      text.found.push_back({answer.about, answer.value().label, answer.value().confidence});
    }
    by_text_.emplace(text.quote.text, &text);
  }
  if (row.names_no_target()) return;
  by_text_.at(row.text)->marked.push_back({row.target.value_or(Span{}), labels().number_of(row)});
}

ExtractionScore SpanScorer::matches() const {
  ExtractionScore score(labels().size());
  for (const Text& text : texts_) score.add(text.marked, text.found);
  return score;
}

// No figure depends on the confidences, so none changes.
Calibration SpanScorer::calibrate() {
  std::vector<Logits> logits;
  std::vector<int32_t> is_right;
  for (const Text& text : texts_) {
    for (const LabelledSpan& target : text.found) {
      logits.push_back(correctness_logits(target.confidence));
      is_right.push_back(is_among(target, text.marked) ? 1 : 0);
    }
  }
  const Calibration fitted = sentio::calibrate(logits, is_right);
  return {fitted.temperature, fitted.rows, {}};
}

Validation SpanScorer::validation(std::span<const float> /*label_weights*/) const {
  const ExtractionScore score = matches();
  const double f1 = score.labelled_spans.f1();
  const double span_f1 = score.spans.f1();
  return {.loss = 1 - f1,
          .figures = {{"valid_f1", f1}, {"valid_span_f1", span_f1}},
          .summary = fmt::format("valid F1 {:.2f}%, of spans alone {:.2f}%", 100 * f1, 100 * span_f1)};
}

Report SpanScorer::figures(const SeenTexts& seen) const {
  if (rows_ == 0) return {{"rows", 0}};
  const auto count = [&](const auto& holds) { return std::ranges::count_if(texts_, holds); };
  Report report = span_figures(matches(), labels());
  report["rows"] = rows_;
  report["texts"] = texts_.size();
  report["texts_with_no_target"] = count([](const Text& text) { return text.marked.empty(); });
  report["texts_seen_in_training"] = count([&](const Text& text) { return seen.in_train(hash_text(text.quote.text)); });
  report["texts_seen_in_validation"] =
      count([&](const Text& text) { return seen.in_valid(hash_text(text.quote.text)); });
  report["unreadable"] = count([](const Text& text) { return text.is_unreadable; });
  return report;
}

void SpanScorer::write_mistakes(const Path& path, std::string_view verb) const {
  struct Mistake {
    const Text* text;
    const LabelledSpan* marked;  // either may be null
    const LabelledSpan* found;
  };
  std::vector<Mistake> wrong;
  std::vector<Mistake> missed;
  for (const Text& text : texts_) {
    for (const LabelledSpan& target : text.found) {
      if (!is_among(target, text.marked)) wrong.push_back({&text, at_place_of(target, text.marked), &target});
    }
    for (const LabelledSpan& target : text.marked) {
      if (!at_place_of(target, text.found) && missed.size() < kMistakesListed)
        missed.push_back({&text, &target, nullptr});
    }
  }
  std::ranges::stable_sort(wrong, std::greater(), [](const Mistake& mistake) { return mistake.found->confidence; });
  wrong.resize(std::min(wrong.size(), kMistakesListed));

  const auto table =
      create_table(path, {"problem", "file", "line", "target", "label", "predicted_label", "confidence", "text"});
  stamp_output(table->file(), verb);
  const auto name = [&](const LabelledSpan* target) { return Cell{target ? labels().names()[target->label] : ""}; };
  const auto write = [&](const char* problem, const Mistake& mistake) {
    const auto& [text, marked, found] = mistake;
    const Span place = found ? found->place : marked->place;
    table->write({{{problem},
                   {text->quote.file},
                   {std::to_string(text->quote.line), Cell::Kind::kNumber},
                   {std::string(place.of(text->quote.text))},
                   name(marked),
                   name(found),
                   found ? Cell{format_score(found->confidence), Cell::Kind::kNumber} : Cell{},
                   {text->quote.text}}});
  };
  for (const Mistake& mistake : wrong) write(mistake.marked ? "wrong label" : "not marked", mistake);
  for (const Mistake& mistake : missed) write("missed", mistake);
  table->commit();
}

Logits correctness_logits(float probability) {
  constexpr float kLeast = 1e-6F;
  return {std::log(std::max(kLeast, 1 - probability)), std::log(std::max(kLeast, probability))};
}

}  // namespace sentio
