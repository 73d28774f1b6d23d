#include "execute/reports/marked_texts.h"

#include "data_util/io/hash.h"
#include "execute/prediction/answer.h"
#include "execute/prediction/extraction.h"
#include "execute/reports/findings.h"
#include "execute/reports/verdict.h"

namespace sentio {
namespace {

Report figures_of(const Matches& matches) {
  return {{"precision", matches.precision()}, {"recall", matches.recall()}, {"f1", matches.f1()}};
}

const Mention* at_place_of(const Mention& target, const std::vector<Mention>& others) {
  const auto found = std::ranges::find(others, target.place, &Mention::place);
  return found == others.end() ? nullptr : &*found;
}

}  // namespace

void MarkedTexts::add(Quote row, Span target, int32_t label) {
  ++rows_;
  auto known = by_text_.find(row.text);
  if (known == by_text_.end()) {
    Text& text = texts_.emplace_back(std::move(row));
    known = by_text_.emplace(text.quote.text, &text).first;
  }
  if (label != kNoLabel) known->second->marked.push_back({target, label});
}

void MarkedTexts::find_targets(const Predictor& predictor) {
  for (size_t first = 0; first < texts_.size();) {
    std::vector<Query> queries;
    size_t bytes = 0;
    for (size_t next = first; next < texts_.size() && !is_full_chunk(queries.size(), bytes); ++next) {
      queries.push_back({texts_[next].quote.text});
      bytes += queries.back().text.size();
    }
    for (auto& prediction : predictor.predict(queries)) {
      if (prediction.is_unreadable) ++unreadable_;
      texts_[first].found = std::move(prediction.targets);
      ++first;
    }
  }
}

ExtractionScore MarkedTexts::score() const {
  ExtractionScore score(labels_.size());
  for (const Text& text : texts_) score.add(text.marked, text.found);
  return score;
}

Calibration MarkedTexts::calibration() const {
  std::vector<Logits> logits;
  Examples outcomes;
  for (const Text& text : texts_) {
    for (const Mention& target : text.found) {
      logits.push_back(logits_of_being_right(target.confidence));
      outcomes.push_back({.tokens = {}, .label = is_among(target, text.marked) ? 1 : 0});
    }
  }
  const Calibration fitted = calibrate(logits, outcomes);
  return {fitted.temperature, fitted.rows, {}};
}

Report MarkedTexts::report(const SeenTexts& seen, std::string_view scored_on) const {
  if (rows_ == 0) return {{"rows", 0}, {"scored_on", scored_on}};
  const ExtractionScore score = this->score();
  const auto count = [&](const auto& holds) { return std::ranges::count_if(texts_, holds); };
  Report report{
      {"rows", rows_},
      {"texts", texts_.size()},
      {"texts_with_no_target", count([](const Text& text) { return text.marked.empty(); })},
      {"texts_seen_in_training", count([&](const Text& text) { return seen.in_train(hash_text(text.quote.text)); })},
      {"texts_seen_in_validation", count([&](const Text& text) { return seen.in_valid(hash_text(text.quote.text)); })},
      {"scored_on", scored_on},
      {"unreadable", unreadable_},
      {"spans", figures_of(score.spans)},
      {"labelled_spans", figures_of(score.labelled_spans)},
      {"accuracy", score.labelled_spans.recall()}};
  double sum_of_f1 = 0;
  int labels_in_play = 0;
  for (int32_t label = 0; label < labels_.size(); ++label) {
    const Matches& matches = score.by_label[label];
    report["labels"]
        .emplace_back(figures_of(matches))
        .update({{"label", labels_.names()[label]}, {"rows", matches.marked}});
    sum_of_f1 += matches.f1();
    labels_in_play += matches.marked + matches.found > 0 ? 1 : 0;
  }
  report["macro_f1"] = sum_of_f1 / std::max(1, labels_in_play);
  add_verdict(report);
  return report;
}

void MarkedTexts::write_mistakes(const Path& path) const {
  struct Mistake {
    const Text* text;
    const Mention* marked;  // either may be null
    const Mention* found;
  };
  std::vector<Mistake> wrong;
  std::vector<Mistake> missed;
  for (const Text& text : texts_) {
    for (const Mention& target : text.found) {
      if (!is_among(target, text.marked)) wrong.push_back({&text, at_place_of(target, text.marked), &target});
    }
    for (const Mention& target : text.marked) {
      if (!at_place_of(target, text.found) && missed.size() < kMistakesListed)
        missed.push_back({&text, &target, nullptr});
    }
  }
  std::ranges::stable_sort(wrong, std::greater(), [](const Mistake& mistake) { return mistake.found->confidence; });
  wrong.resize(std::min(wrong.size(), kMistakesListed));

  const auto table =
      create_table(path, {"problem", "file", "line", "target", "label", "predicted_label", "confidence", "text"});
  const auto name = [&](const Mention* target) { return Cell{target ? labels_.names()[target->label] : ""}; };
  const auto write = [&](const char* problem, const Mistake& mistake) {
    const auto& [text, marked, found] = mistake;
    table->write({{{problem},
                   {text->quote.file},
                   {std::to_string(text->quote.line), Cell::Kind::kNumber},
                   {std::string((found ? found : marked)->place.of(text->quote.text))},
                   name(marked),
                   name(found),
                   found ? Cell{format_score(found->confidence), Cell::Kind::kNumber} : Cell{},
                   {text->quote.text}}});
  };
  for (const Mistake& mistake : wrong) write(mistake.marked ? "wrong label" : "not marked", mistake);
  for (const Mistake& mistake : missed) write("missed", mistake);
  table->commit();
}

}  // namespace sentio
