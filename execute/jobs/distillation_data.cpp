#include "execute/jobs/distillation_data.h"

#include "data_util/dataset/review_reader.h"
#include "data_util/io/hash.h"
#include "data_util/text/targets.h"

namespace sentio {
namespace {

constexpr size_t kLongText = 300;  // bytes
constexpr double kLongTextsKept = 0.05;

// False if it has no token, or lacks the target that the model needs.
bool add_text(OwnedExamples& examples, const Model& model, std::string_view text, Span target, int32_t label,
              const std::function<bool(const Example&)>& wanted) {
  std::vector<Span> places;
  auto tokens = model.tokenizer->encode(text, model.has_targets ? &places : nullptr);
  const Example row{
      .tokens = tokens, .label = label, .text_hash = hash_text(text), .target = tokens_over(target, places)};
  if (tokens.empty() || (model.has_targets && row.target.empty())) return false;
  if (wanted(row)) examples.add(std::move(tokens), row);
  return true;
}

}  // namespace

OwnedExamples read_lessons(const Model& model, const Config& config,
                           const std::function<bool(const Example&)>& wanted) {
  OwnedExamples lessons;
  for (const auto& file : config.texts) {
    ReviewReader reader(file, input_for(model, config), ReviewReader::Need::kTexts);
    if (model.has_targets) reader.require_targets();
    for (Row row; reader.next(row);) {
      const std::string text = reader.text(row);
      const bool is_whole = model.has_targets || text.size() <= kLongText || chance(hash_text(text), kLongTextsKept);
      const auto breaks = is_whole ? std::vector<int32_t>{0, static_cast<int32_t>(text.size())} : sentence_breaks(text);
      for (size_t i = 1; i < breaks.size(); ++i) {
        add_text(lessons, model, Span{breaks[i - 1], breaks[i]}.of(text), reader.target().value_or(Span{}), 0, wanted);
      }
    }
  }
  return lessons;
}

OwnedExamples read_examples(const Model& model, const Paths& files, const InputConfig& config) {
  std::vector<Source> sources;
  for (const auto& file : files) sources.push_back({file});
  OwnedExamples examples;
  const auto add = [&](const LabelledRow& row) {
    return add_text(examples, model, row.text, row.target.value_or(Span{}), model.labels.number_of(row),
                    [](const Example&) { return true; });
  };
  read_labelled_rows(sources, input_for(model, config), add, model.has_targets);
  return examples;
}

}  // namespace sentio
