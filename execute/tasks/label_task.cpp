#include "execute/tasks/label_task.h"

#include <cmath>

#include "data_util/text/targets.h"
#include "execute/prediction/attention_map.h"
#include "execute/prediction/batches.h"
#include "execute/prediction/explain.h"
#include "execute/prediction/logits.h"
#include "execute/reports/label_report.h"
#include "execute/tasks/label_scorer.h"
#include "textClassifierModel/runtime/not_a_number.h"

namespace sentio {
namespace {

// More passes only overfit, so small data gets its steps from smaller batches.
AutoSettings usual_settings(int texts, int largest_batch) {
  return {.epochs = texts < 20'000 ? 4 : 3, .batch_size = std::clamp(texts / 150, 8, largest_batch)};
}

// The logits have the fields' labels side by side.
std::vector<Value> decode(const Logits& logits, const Model& model) {
  if (!std::ranges::all_of(logits, [](float logit) { return std::isfinite(logit); })) throw NotANumber();
  std::vector<Value> values;
  auto first = logits.begin();
  for (const Field& field : model.schema.fields) {
    const auto end = first + field.labels.size();
    values.push_back(Value::from_logits({first, end}, model.calibration.temperature));
    first = end;
  }
  return values;
}

}  // namespace

void LabelTask::pack(std::span<const Input> inputs, const Windowing& windowing, PackedBatch& batch) const {
  batch.add(inputs, windowing);
}

int64_t LabelTask::packed_tokens(std::span<const Input> inputs, const Windowing& windowing) const {
  return windowing.cost(inputs);
}

std::vector<Prediction> LabelTask::predict(const Model& model, std::span<const Query> queries) const {
  std::vector<Encoded> encoded(queries.size());
  std::vector<Input> inputs(queries.size());
  std::vector<Prediction> predictions(queries.size());
  tokenize_each(std::ssize(queries), [&](int64_t i) {
    encoded[i] = encode(model, queries[i]);
    inputs[i] = encoded[i].input();
    const Tokens tokens = encoded[i].tokens;
    predictions[i].tokens = static_cast<int32_t>(tokens.size());
    predictions[i].is_truncated = inputs[i].tokens.size() < tokens.size();
    predictions[i].is_unreadable = !tokens.empty() && !model.readability->can_read(queries[i].text, tokens);
  });
  Windowing windowing = model.windowing();
  windowing.truncate = false;  // each input is already the part to keep
  const auto logits = logits_of(model, windowing, inputs);
  for (size_t i = 0; i < queries.size(); ++i) {
    if (!logits[i].empty()) predictions[i].answers.push_back({encoded[i].about, decode(logits[i], model)});
  }
  return predictions;
}

std::vector<Influence> LabelTask::explain(const Model& model, const Query& query, const Prediction& prediction,
                                          size_t count) const {
  if (prediction.answers.empty()) return {};
  return explain_by_removal(model, query, prediction.value().label, count);
}

AttentionMap LabelTask::map_attention(const Model& model, const Query& query, int64_t layer, int64_t head) const {
  const Encoded encoded = encode(model, {query.text, query.target, Query::Keep::kAll});
  if (encoded.tokens.empty()) return {};
  Windowing one_window = model.windowing();
  one_window.length = std::min(one_window.length, kMostTokensInMap);
  one_window.truncate = true;
  const Input shown = one_window.read_part(encoded.input());
  PackedBatch batch;
  batch.add({&shown, 1}, one_window);

  std::vector<Span> places;
  model.tokenizer->encode(query.text, &places);
  const auto shown_places = std::span(places).subspan(shown.tokens.data() - encoded.tokens.data(), shown.tokens.size());
  AttentionMap map = map_attention_of(model, batch, query.text, shown_places, layer, head);
  map.is_part = shown.tokens.size() < encoded.tokens.size();
  return map;
}

std::unique_ptr<Scorer> LabelTask::make_scorer(const Schema& schema) const {
  return std::make_unique<LabelScorer>(schema);
}

Report LabelTask::beats_guessing(const Report& report) const {
  return labels_beat_guessing(report);
}

std::string LabelTask::figures_in_words(const Report& report) const {
  return label_figures_in_words(report);
}

AutoSettings TextTask::auto_settings(ModelKind /*model*/, bool is_pretrained, int texts) const {
  AutoSettings settings = usual_settings(texts, 32);
  if (is_pretrained) settings.epochs = std::clamp(1 + 1500 / texts, texts < 20'000 ? 2 : 1, 6);
  return settings;
}

LabelTask::Encoded TextTask::encode(const Model& model, const Query& query) const {
  Encoded encoded{.tokens = model.tokenizer->encode(query.text)};
  encoded.kept = kept_part(encoded.tokens.size(), query.keep, model.windowing());
  return encoded;
}

AutoSettings GivenTargetTask::auto_settings(ModelKind model, bool is_pretrained, int texts) const {
  return auto_settings_for_targets(model, is_pretrained, texts);
}

// Nothing is cut here, as the batch takes the window around the target.
LabelTask::Encoded GivenTargetTask::encode(const Model& model, const Query& query) const {
  std::vector<Span> places;
  auto tokens = model.tokenizer->encode(query.text, &places);
  const Span target = tokens_over(query.target, places);
  if (target.empty()) return {};
  const Span all{0, static_cast<int32_t>(tokens.size())};
  return {std::move(tokens), all, target, query.target};
}

// The layers for targets start from nothing, and have more to learn.
AutoSettings auto_settings_for_targets(ModelKind model, bool is_pretrained, int texts) {
  AutoSettings settings = usual_settings(texts, 16);
  if (is_pretrained) {
    settings.epochs = std::clamp(2 + 4000 / texts, 2, 4);
  } else if (model != ModelKind::kTransformer) {
    settings.epochs = std::clamp(14'000 / texts, 2, 8);
  }
  return settings;
}

}  // namespace sentio
