#include "execute/tasks/extraction_task.h"

#include <map>

#include <spdlog/spdlog.h>

#include "data_util/batch/extractor_examples.h"
#include "data_util/text/folding.h"
#include "execute/prediction/attention_map.h"
#include "execute/prediction/batches.h"
#include "execute/reports/span_report.h"
#include "execute/tasks/label_task.h"
#include "execute/tasks/span_scorer.h"
#include "textClassifierModel/classifier.h"

namespace sentio {
namespace {

// A text as an extractor reads it.
class DividedText {
 public:
  DividedText() = default;

  // A model finds most in passages like the texts that it learnt from.
  DividedText(const Model& model, std::string_view text)
      : windowing_(model.windowing()),
        usual_length_(std::min(windowing_.length, model.usual_length > 0 ? model.usual_length : SIZE_MAX)) {
    tokens = model.tokenizer->encode(text, &places);
    breaks_ = breaks_before(places, text, usual_length_);
  }

  // Runs of tokens that cover `part`, each of one window at most.
  std::vector<Span> passages(Span part) const {
    auto runs = passages_of(std::span(breaks_).subspan(part.begin, part.size()), windowing_.length, usual_length_);
    for (Span& run : runs) run = {part.begin + run.begin, part.begin + run.end};
    return runs;
  }

  void add_to(PackedBatch& batch, Span passage) const {
    batch.add_passage(Tokens(tokens).subspan(passage.begin, passage.size()),
                      std::span(breaks_).subspan(passage.begin, passage.size()), windowing_);
  }

  std::vector<int32_t> tokens;
  std::vector<Span> places;  // of each token, in bytes

 private:
  Windowing windowing_{ModelConfig()};
  size_t usual_length_ = 0;
  std::vector<Break> breaks_;
};

struct Passage {
  size_t query;
  Span tokens;
  std::vector<Answer> answers = {};
};

// Without the spaces that some tokens hold.
Span bytes_under(Span tokens, std::span<const Span> places, std::string_view text) {
  const Span whole = whole_letters(text, {places[tokens.begin].begin, places[tokens.end - 1].end});
  const auto trimmed = trim_unicode(whole.of(text));
  if (trimmed.empty()) return {};
  const auto begin = static_cast<int32_t>(trimmed.data() - text.data());
  return {begin, begin + static_cast<int32_t>(trimmed.size())};
}

// Fills in the answers of the passages with these numbers.
void decode_batch(const Model& model, std::span<const Query> queries, std::span<const DividedText> texts,
                  const std::vector<int64_t>& numbers, std::vector<Passage>& passages) {
  PackedBatch batch;
  for (const int64_t number : numbers) texts[passages[number].query].add_to(batch, passages[number].tokens);
  const ModelOutput output = model.classifier->forward(batch);
  for (const FoundSpan& span : output.spans) {
    Passage& passage = passages[numbers[span.text]];
    const int64_t shift = passage.tokens.begin - batch.content_of(span.text).begin;
    const Span tokens{static_cast<int32_t>(span.begin + shift), static_cast<int32_t>(span.end + shift)};
    const Span bytes = bytes_under(tokens, texts[passage.query].places, queries[passage.query].text);
    if (bytes.empty()) continue;
    const float confidence = softmax(correctness_logits(span.probability), model.calibration.temperature)[1];
    passage.answers.push_back({bytes, {Value{span.label, confidence}}});
  }
}

// For each query, the first that is the same. A file of targets has a row for each, and so repeats their text.
std::vector<size_t> first_occurrences(std::span<const Query> queries) {
  std::map<std::pair<std::string_view, Query::Keep>, size_t> first_with;
  std::vector<size_t> firsts(queries.size());
  for (size_t i = 0; i < queries.size(); ++i) {
    firsts[i] = first_with.try_emplace({queries[i].text, queries[i].keep}, i).first->second;
  }
  return firsts;
}

}  // namespace

void ExtractionTask::log_unusable_rows(const Examples& train) const {
  int64_t overlaps = 0;
  for (size_t i = 1; i < train.size(); ++i) {
    const bool starts_in_last = train[i].target.begin < train[i - 1].target.end;
    if (starts_in_last && std::ranges::equal(train[i].tokens, train[i - 1].tokens)) ++overlaps;
  }
  if (overlaps > 0)
    spdlog::info("{} training targets repeat or overlap an earlier one; only the first is used", overlaps);
}

AutoSettings ExtractionTask::auto_settings(ModelKind model, bool is_pretrained, int texts) const {
  return auto_settings_for_targets(model, is_pretrained, texts);
}

std::optional<OwnedExamples> ExtractionTask::augmented_examples(const Dataset& data, const Tokenizer& tokenizer) const {
  if (data.recipe == Recipe::kEveryRow) return std::nullopt;
  return examples_for_extractor(data.train, tokenizer);
}

size_t ExtractionTask::usual_length(const Examples& train) const {
  const auto starts = starts_of_texts(inputs_of(train));
  std::vector<size_t> lengths;
  for (size_t text = 0; text + 1 < starts.size(); ++text) lengths.push_back(train[starts[text]].tokens.size());
  std::ranges::sort(lengths);
  return lengths[lengths.size() / 2];
}

void ExtractionTask::pack(std::span<const Input> inputs, const Windowing& windowing, PackedBatch& batch) const {
  batch.add_in_passages(inputs, windowing);
}

int64_t ExtractionTask::packed_tokens(std::span<const Input> inputs, const Windowing& /*windowing*/) const {
  return std::ssize(inputs.front().tokens);
}

// The pointer has a binary loss for each token.
int64_t ExtractionTask::loss_terms(std::span<const Input> inputs) const {
  return std::ssize(inputs.front().tokens);
}

std::vector<Prediction> ExtractionTask::predict(const Model& model, std::span<const Query> queries) const {
  const auto firsts = first_occurrences(queries);
  std::vector<DividedText> texts(queries.size());
  std::vector<Prediction> predictions(queries.size());
  tokenize_each(std::ssize(queries), [&](int64_t i) {
    if (std::cmp_not_equal(firsts[i], i)) return;
    texts[i] = DividedText(model, queries[i].text);
    const Tokens tokens = texts[i].tokens;
    predictions[i].tokens = static_cast<int32_t>(tokens.size());
    predictions[i].is_unreadable = !tokens.empty() && !model.readability->can_read(queries[i].text, tokens);
  });

  std::vector<Passage> passages;
  std::vector<int64_t> lengths;
  for (size_t i = 0; i < queries.size(); ++i) {
    if (predictions[i].is_empty() || predictions[i].is_unreadable) continue;
    const Span kept = kept_part(texts[i].tokens.size(), queries[i].keep, model.windowing());
    predictions[i].is_truncated = kept.size() < predictions[i].tokens;
    for (const Span tokens : texts[i].passages(kept)) {
      passages.push_back({i, tokens});
      lengths.push_back(tokens.size());
    }
  }
  for_each_batch(lengths, model.config,
                 [&](const std::vector<int64_t>& numbers) { decode_batch(model, queries, texts, numbers, passages); });

  for (Passage& passage : passages)
    std::ranges::move(passage.answers, std::back_inserter(predictions[passage.query].answers));
  for (size_t i = 0; i < queries.size(); ++i) {
    if (firsts[i] != i) predictions[i] = predictions[firsts[i]];
  }
  return predictions;
}

std::vector<Influence> ExtractionTask::explain(const Model& /*model*/, const Query& /*query*/,
                                               const Prediction& /*prediction*/, size_t /*count*/) const {
  return {};
}

AttentionMap ExtractionTask::map_attention(const Model& model, const Query& query, int64_t layer, int64_t head) const {
  const DividedText text(model, query.text);
  const auto count = static_cast<int32_t>(text.tokens.size());
  if (count == 0) return {};
  const Span shown{0, std::min<int32_t>(kMostTokensInMap, text.passages({0, count}).front().end)};
  PackedBatch batch;
  text.add_to(batch, shown);
  AttentionMap map = map_attention_of(model, batch, query.text, std::span(text.places).first(shown.end), layer, head);
  map.is_part = shown.end < count;
  return map;
}

std::unique_ptr<Scorer> ExtractionTask::make_scorer(const Schema& schema) const {
  return std::make_unique<SpanScorer>(schema);
}

Report ExtractionTask::beats_guessing(const Report& report) const {
  return spans_beat_guessing(report);
}

std::string ExtractionTask::figures_in_words(const Report& report) const {
  return span_figures_in_words(report);
}

}  // namespace sentio
