#include "execute/jobs/distillation_data.h"

#include <set>

#include "data_util/dataset/review_reader.h"
#include "data_util/text/targets.h"
#include "execute/tasks/task.h"

namespace sentio {
namespace {

constexpr size_t kLongText = 300;  // bytes
constexpr double kLongTextsKeptWhole = 0.05;

void add_text(std::string_view text, OwnedRows& rows) {
  const bool stays_whole = text.size() <= kLongText || chance(hash_text(text), kLongTextsKeptWhole);
  const auto breaks = stays_whole ? std::vector<int32_t>{0, static_cast<int32_t>(text.size())} : sentence_breaks(text);
  for (size_t i = 1; i < breaks.size(); ++i) {
    const auto part = Span{breaks[i - 1], breaks[i]}.of(text);
    if (!is_blank(part)) rows.add({.text = part, .label = {}});
  }
}

}  // namespace

OwnedRows read_distillation_texts(const Schema& schema, const Paths& files, const InputConfig& input) {
  OwnedRows rows;
  for (const Path& file : files) {
    ReviewReader reader(file, input, ReviewReader::Need::kTexts, task_of(schema).needs_to_predict());
    for (Row row; reader.next(row);) {
      const Span target = reader.target().value_or(Span{});
      if (!reader.choice().target) add_text(reader.text(row), rows);
      if (!target.empty()) rows.add({.text = reader.text(row), .label = {}, .target = target});
    }
  }
  return rows;
}

OwnedExamples distinct_examples(const Tokenizer& tokenizer, std::span<const LabelledRow> texts,
                                std::span<const LabelledRow> held_out) {
  OwnedExamples examples;
  std::set<uint64_t> seen;
  const auto visit = [&](const LabelledRow& row, bool may_be_learnt) {
    std::vector<Span> places;
    const auto tokens = tokenizer.encode(row.text, row.target ? &places : nullptr);
    const Example example{.tokens = tokens, .target = tokens_over(row.target.value_or(Span{}), places)};
    if (tokens.empty() || (row.target && example.target.empty())) return;
    const bool is_new = seen.insert(key_of(example)).second;
    if (is_new && may_be_learnt) examples.add(tokens, example);
  };
  for (const LabelledRow& row : held_out) visit(row, /*may_be_learnt=*/false);
  for (const LabelledRow& row : texts) visit(row, /*may_be_learnt=*/true);
  return examples;
}

}  // namespace sentio
