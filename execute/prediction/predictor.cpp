#include "execute/prediction/predictor.h"

#include <spdlog/spdlog.h>
#include <torch/utils.h>

#include "execute/machine.h"
#include "execute/storage/model_folder.h"
#include "textClassifierModel/classifier.h"
#include "textClassifierModel/profile.h"
#include "textClassifierModel/threads.h"

namespace sentio {
namespace {

// A batch of this many tokens stays in a core's cache.
constexpr int64_t kBatchTokens = 1024;
constexpr int64_t kTextsPerThread = 8;

}  // namespace

std::vector<Prediction> Predictor::predict(std::span<const std::string_view> texts) const {
  std::vector<std::vector<int32_t>> encoded(texts.size());
  parallel_for(std::ssize(texts), kTextsPerThread, [&](int64_t begin, int64_t end) {
    const Timed timed("tokenizer");
    for (int64_t i = begin; i < end; ++i) encoded[i] = model_.tokenizer->encode(texts[i]);
  });
  const auto raw = logits(std::vector<Tokens>(encoded.begin(), encoded.end()));
  std::vector<Prediction> predictions;
  predictions.reserve(texts.size());
  for (size_t i = 0; i < texts.size(); ++i) predictions.push_back(from_logits(raw[i], encoded[i]));
  return predictions;
}

std::vector<Logits> Predictor::logits(const std::vector<Tokens>& texts) const {
  std::vector<int64_t> lengths;
  lengths.reserve(texts.size());
  for (const auto text : texts) lengths.push_back(std::ssize(windowing_.read_part(text)));
  auto groups = deal_by_tokens(lengths, kBatchTokens, free_threads());

  std::vector<Logits> results(texts.size());
  const torch::NoGradGuard no_gradients;
  parallel_each(std::ssize(groups), [&](int64_t index) {
    auto& group = groups[index];
    std::erase_if(group, [&](int64_t text) { return texts[text].empty(); });
    if (group.empty()) return;
    PackedBatch batch;
    for (const int64_t text : group) batch.add(texts[text], windowing_);
    const auto scores = model_.classifier->forward(batch).contiguous();
    const auto* row = scores.const_data_ptr<float>();
    for (const int64_t text : group) {
      results[text].assign(row, row + scores.size(1));
      row += scores.size(1);
    }
  });
  return results;
}

std::vector<Logits> Predictor::logits(const Examples& examples) const {
  std::vector<Tokens> texts;
  texts.reserve(examples.size());
  for (const auto& example : examples) texts.push_back(example.tokens);
  return logits(texts);
}

Prediction Predictor::from_logits(const Logits& logits, Tokens text) const {
  if (logits.empty()) return {};
  return {softmax(logits, model_.calibration.temperature), static_cast<int32_t>(text.size()), windowing_.cuts(text)};
}

// By length, not by count: languages share punctuation and short words.
bool Predictor::is_unfamiliar(std::string_view text) const {
  std::vector<Span> places;
  const auto tokens = model_.tokenizer->encode(text, &places);
  int32_t balance = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    balance += (places[i].end - places[i].begin) * (tokens[i] == model_.tokenizer->unknown ? 1 : -1);
  }
  return balance >= 0;
}

Predictor open_predictor(const Path& name, const Config& config) {
  use_machine(config);
  Model model = load_model(name);
  if (config.given.contains("long_text")) model.config.long_text = config.long_text;
  return Predictor(std::move(model));
}

void report_cut_texts(int64_t count, const ModelConfig& config) {
  if (count == 0) return;
  spdlog::info("{} texts were cut at {} tokens; long_text = windows reads them whole", count, config.sentence_size);
}

}  // namespace sentio
