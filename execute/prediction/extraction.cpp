#include "execute/prediction/extraction.h"

#include "data_util/table/values.h"
#include "execute/prediction/batches.h"
#include "textClassifierModel/heads/span_head.h"

namespace sentio {
namespace {

struct Passage {
  size_t text;
  Span tokens;
  std::vector<Mention> found = {};
};

size_t usual_length(const Model& model) {
  return std::min(model.windowing().length, model.usual_length > 0 ? model.usual_length : SIZE_MAX);
}

void read_passages(const Model& model, std::span<const DividedText> texts, const std::vector<Passage*>& passages) {
  const Windowing windowing = model.windowing();
  PackedBatch batch;
  std::vector<Break> breaks;
  for (const Passage* passage : passages) {
    const DividedText& text = texts[passage->text];
    const auto [begin, end] = passage->tokens;
    batch.add(Tokens(text.tokens).subspan(begin, end - begin), windowing);
    breaks.resize(batch.tokens.size());
    std::copy(text.breaks.begin() + begin, text.breaks.begin() + end,
              breaks.begin() + batch.content_of(batch.texts() - 1).begin);
  }
  for (const auto& target : dynamic_cast<const Extractor&>(*model.classifier).find(batch, breaks)) {
    Passage& passage = *passages[target.text];
    const int64_t shift = passage.tokens.begin - batch.content_of(target.text).begin;
    passage.found.push_back({{static_cast<int32_t>(target.begin + shift), static_cast<int32_t>(target.end + shift)},
                             target.label,
                             softmax(logits_of_being_right(target.probability), model.calibration.temperature)[1]});
  }
}

// Cuts a text to its first or its last `length` tokens.
void keep_part(DividedText& text, Query::Keep keep, size_t length) {
  if (keep == Query::Keep::kAll || text.tokens.size() <= length) return;
  const auto cut = [&](auto& values) {
    if (keep == Query::Keep::kEnd) values.erase(values.begin(), values.end() - length);
    values.resize(length);
  };
  cut(text.tokens);
  cut(text.breaks);
  cut(text.places);
}

// Without the spaces that some tokens hold.
Span bytes_under(Span tokens, std::span<const Span> places, std::string_view text) {
  const Span whole = whole_letters(text, {places[tokens.begin].begin, places[tokens.end - 1].end});
  const auto trimmed = trim_unicode(whole.of(text));
  if (trimmed.empty()) return {};
  const auto begin = static_cast<int32_t>(trimmed.data() - text.data());
  return {begin, begin + static_cast<int32_t>(trimmed.size())};
}

}  // namespace

DividedText divide(const Model& model, std::string_view text) {
  DividedText divided;
  divided.tokens = model.tokenizer->encode(text, &divided.places);
  divided.breaks = breaks_before(divided.places, text, usual_length(model));
  return divided;
}

std::vector<Span> passages_of(const Model& model, const DividedText& text) {
  return passages_of(text.breaks, model.windowing().length, usual_length(model));
}

std::vector<std::vector<Mention>> find_targets(const Model& model, std::span<const DividedText> texts) {
  std::vector<Passage> passages;
  std::vector<int64_t> lengths;
  for (size_t text = 0; text < texts.size(); ++text) {
    for (const Span tokens : passages_of(model, texts[text])) {
      passages.push_back({text, tokens});
      lengths.push_back(tokens.size());
    }
  }
  for_each_batch(lengths, model.config, [&](const std::vector<int64_t>& numbers) {
    std::vector<Passage*> batch;
    batch.reserve(numbers.size());
    for (const int64_t number : numbers) batch.push_back(&passages[number]);
    read_passages(model, texts, batch);
  });
  std::vector<std::vector<Mention>> found(texts.size());
  for (const auto& passage : passages) std::ranges::copy(passage.found, std::back_inserter(found[passage.text]));
  return found;
}

std::vector<Prediction> extract(const Model& model, std::span<const Query> queries) {
  std::vector<DividedText> texts(queries.size());
  std::vector<Prediction> predictions(queries.size());
  tokenize_each(std::ssize(queries), [&](int64_t i) {
    texts[i] = divide(model, queries[i].text);
    const Tokens tokens = texts[i].tokens;
    predictions[i].is_unreadable = !tokens.empty() && !model.readability->can_read(queries[i].text, tokens);
    keep_part(texts[i], queries[i].keep, model.windowing().length);
    predictions[i].tokens = static_cast<int32_t>(texts[i].tokens.size());
    if (predictions[i].is_unreadable) texts[i] = {};
  });
  auto found = find_targets(model, texts);
  for (size_t i = 0; i < queries.size(); ++i) {
    for (Mention& target : found[i]) target.place = bytes_under(target.place, texts[i].places, queries[i].text);
    std::erase_if(found[i], [](const Mention& target) { return target.place.empty(); });
    predictions[i].targets = std::move(found[i]);
  }
  return predictions;
}

Logits logits_of_being_right(float probability) {
  constexpr float kLeast = 1e-6F;
  return {std::log(std::max(kLeast, 1 - probability)), std::log(std::max(kLeast, probability))};
}

}  // namespace sentio
