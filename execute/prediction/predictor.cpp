#include "execute/prediction/predictor.h"

#include <spdlog/spdlog.h>
#include <torch/utils.h>

#include "data_util/text/targets.h"
#include "execute/prediction/batches.h"
#include "execute/prediction/extraction.h"
#include "execute/runtime/machine.h"
#include "execute/storage/model_folder.h"
#include "execute/training/plan.h"
#include "textClassifierModel/classifier.h"
#include "textClassifierModel/runtime/device.h"

namespace sentio {
namespace {

// A longer text is read a few windows at a time.
constexpr int64_t kMostTokensAtOnce = 4096;

Logits logits_of_long_text(const Model& model, Tokens tokens) {
  const torch::NoGradGuard no_gradients;
  PackedBatch text;
  text.add(tokens, model.windowing());
  const auto logits = model.classifier->forward_long_text(text).cpu().contiguous();
  return {logits.const_data_ptr<float>(), logits.const_data_ptr<float>() + logits.numel()};
}

}  // namespace

Input Predictor::input_of(const Query& query, std::vector<int32_t>& tokens) const {
  if (model_.has_targets) {
    std::vector<Span> places;
    tokens = model_.tokenizer->encode(query.text, &places);
    const Span target = tokens_over(query.target, places);
    return target.empty() ? Input{} : Input{tokens, target};
  }
  tokens = model_.tokenizer->encode(query.text);
  const size_t kept = query.keep == Query::Keep::kAll ? tokens.size() : std::min(tokens.size(), windowing_.length);
  return {query.keep == Query::Keep::kEnd ? Tokens(tokens).last(kept) : Tokens(tokens).first(kept)};
}

std::vector<Prediction> Predictor::predict(std::span<const Query> queries) const {
  if (model_.config.finds_targets()) return extract(model_, queries);
  std::vector<std::vector<int32_t>> encoded(queries.size());
  std::vector<Input> inputs(queries.size());
  std::vector<uint8_t> is_readable(queries.size());
  tokenize_each(std::ssize(queries), [&](int64_t i) {
    inputs[i] = input_of(queries[i], encoded[i]);
    is_readable[i] = inputs[i].tokens.empty() || model_.readability->can_read(queries[i].text, encoded[i]) ? 1 : 0;
  });
  auto raw = logits(inputs);
  std::vector<Prediction> predictions;
  predictions.reserve(queries.size());
  for (size_t i = 0; i < queries.size(); ++i) {
    if (!std::ranges::all_of(raw[i], [](float logit) { return std::isfinite(logit); })) refuse_as_not_a_number();
    predictions.push_back(from_logits(std::move(raw[i]), inputs[i]));
    predictions.back().is_unreadable = is_readable[i] == 0;
  }
  return predictions;
}

std::vector<Logits> Predictor::logits(std::span<const Input> inputs) const {
  const auto starts = starts_of_texts(inputs);
  const auto about = [&](int64_t text) { return inputs.subspan(starts[text], starts[text + 1] - starts[text]); };
  std::vector<int64_t> lengths(starts.size() - 1);
  for (int64_t text = 0; text < std::ssize(lengths); ++text) lengths[text] = windowing_.cost(about(text));

  std::vector<Logits> results(inputs.size());
  for (int64_t text = 0; text < std::ssize(lengths); ++text) {
    if (model_.has_targets || lengths[text] <= kMostTokensAtOnce) continue;
    results[starts[text]] = logits_of_long_text(model_, about(text).front().tokens);
    lengths[text] = 0;
  }
  for_each_batch(lengths, model_.config, [&](const std::vector<int64_t>& group) {
    PackedBatch batch;
    for (const int64_t text : group) batch.add(about(text), windowing_);
    const auto scores = model_.classifier->forward(batch).cpu().contiguous();
    const auto* row = scores.const_data_ptr<float>();
    for (const int64_t text : group) {
      for (int64_t input = starts[text]; input < starts[text + 1]; ++input, row += scores.size(1)) {
        results[input].assign(row, row + scores.size(1));
      }
    }
  });
  return results;
}

Prediction Predictor::from_logits(Logits logits, Input input) const {
  if (logits.empty()) return {};
  auto scores = softmax(logits, model_.calibration.temperature);
  return {std::move(logits), std::move(scores), static_cast<int32_t>(input.tokens.size()),
          input.target.empty() && windowing_.cuts(input.tokens)};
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

int64_t Predictor::rough_tokens(const Query& query) const {
  const size_t tokens = query.text.size() / 4 + 2;
  const bool is_one_window = query.keep != Query::Keep::kAll || windowing_.truncate || model_.has_targets;
  return static_cast<int64_t>(is_one_window ? std::min(tokens, windowing_.length) : tokens);
}

double Predictor::rough_operations(std::span<const Query> queries) const {
  int64_t tokens = 0;
  for (const Query& query : queries) tokens += rough_tokens(query);
  return 2 * static_cast<double>(tokens * weights_in_layers(model_.config));
}

Model load_for_prediction(const Path& name, const Config& config, bool maps_file) {
  const auto int8 = config.precision == "auto" && current_device().place.is_cpu()
                        ? std::nullopt
                        : std::optional(config.precision == "int8");
  Model model =
      load_model(name, {.only_predicts = true, .int8 = int8, .maps_file = maps_file, .checks_weights = !maps_file});
  if (config.given.contains("long_text") && !model.config.finds_targets()) model.config.long_text = config.long_text;
  return model;
}

Predictor open_predictor(const Path& name, const Config& config) {
  use_machine(config);
  return Predictor(load_for_prediction(name, config, /*maps_file=*/true));
}

void report_cut_texts(int64_t count, const ModelConfig& config) {
  if (count == 0) return;
  spdlog::info("{} texts were cut at {} tokens; long_text = windows reads them whole", count, config.sentence_size);
}

}  // namespace sentio
