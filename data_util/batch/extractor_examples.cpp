#include "data_util/batch/extractor_examples.h"

#include <algorithm>
#include <set>

#include <spdlog/spdlog.h>

#include "data_util/text/clauses.h"
#include "data_util/text/spacing.h"
#include "data_util/text/targets.h"

namespace sentio {
namespace {

constexpr int64_t kFairShare = 10;  // clauses are added unless one text in so many has no target

// A text, and the bytes of each of its rows' targets.
struct MarkedText {
  std::string text;
  std::vector<Span> targets = {};
};

// Adds the rows of one text, and returns it as it is learnt.
MarkedText add_text(std::span<const Example> rows, const Tokenizer& tokenizer, OwnedExamples& examples) {
  MarkedText marked{std::string(rows.front().text)};
  for (const Example& row : rows) marked.targets.push_back(row.target_bytes);
  // Rows with the same tokens may still spell their text in two ways.
  const bool is_one_text = std::ranges::all_of(rows, [&](const Example& row) { return row.text == marked.text; });
  if (!is_one_text || chance(mix(rows.front().text_hash), 0.5)) {
    examples.rows.insert(examples.rows.end(), rows.begin(), rows.end());
    return is_one_text ? marked : MarkedText();
  }
  marked.text = with_natural_spacing(marked.text, marked.targets);
  std::vector<Span> places;
  const auto tokens = tokenizer.encode(marked.text, &places);
  for (size_t i = 0; i < rows.size(); ++i) {
    const Span target = tokens_over(marked.targets[i], places);
    examples.add(tokens, {.tokens = {}, .label = target.empty() ? kNoLabel : rows[i].label, .target = target});
  }
  return marked;
}

// Up to `most` of them, and none twice.
void add_without_targets(const std::vector<std::string>& sentences, int64_t most, const Tokenizer& tokenizer,
                         OwnedExamples& examples) {
  std::set<uint64_t> known;
  for (const Example& row : examples.rows) known.insert(row.token_hash());
  int64_t added = 0;
  for (const std::string& sentence : sentences) {
    const auto tokens = tokenizer.encode(sentence);
    const Example clause{.tokens = tokens, .label = kNoLabel};
    const bool is_new = known.insert(clause.token_hash()).second;
    if (!is_new || tokens.empty() || added == most) continue;
    examples.add(tokens, clause);
    ++added;
  }
  spdlog::info(
      "Few training texts have no target, so {} clauses with none are learnt too; rows with a blank target teach it "
      "better",
      added);
}

}  // namespace

OwnedExamples examples_for_extractor(const Examples& rows, const Tokenizer& tokenizer) {
  const auto starts = starts_of_texts(inputs_of(rows));
  const int64_t texts = std::ssize(starts) - 1;
  const bool needs_clauses = std::ranges::count(rows, kNoLabel, &Example::label) * kFairShare < texts;
  OwnedExamples examples;
  std::vector<std::string> sentences;
  for (int64_t text = 0; text < texts; ++text) {
    const auto own_rows = std::span(rows).subspan(starts[text], starts[text + 1] - starts[text]);
    const MarkedText marked = add_text(own_rows, tokenizer, examples);
    if (needs_clauses)
      std::ranges::move(clauses_without_targets(marked.text, marked.targets), std::back_inserter(sentences));
  }
  if (needs_clauses) add_without_targets(sentences, texts, tokenizer, examples);
  return examples;
}

}  // namespace sentio
