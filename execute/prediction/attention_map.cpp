#include "execute/prediction/attention_map.h"

#include <torch/utils.h>

#include "data_util/targets.h"
#include "textClassifierModel/classifier.h"

namespace sentio {
namespace {

constexpr size_t kMostTokens = 128;

std::vector<std::string> names_of(std::span<const Span> places, std::string_view text, bool is_framed) {
  std::vector<std::string> names;
  if (is_framed) names.emplace_back("⟨");
  for (const Span place : places) names.emplace_back(place.of(text));
  if (is_framed) names.emplace_back("⟩");
  return names;
}

}  // namespace

AttentionMap map_attention(const Predictor& predictor, const Query& query, int64_t layer, int64_t head) {
  const Model& model = predictor.model();
  std::vector<Span> places;
  const auto tokens = model.tokenizer->encode(query.text, &places);
  Windowing one_window = model.windowing();
  one_window.length = std::min(one_window.length, kMostTokens);
  one_window.truncate = true;
  const Input input = one_window.read_part({tokens, tokens_over(query.target, places)});
  if (input.tokens.empty() || (model.has_targets && input.target.empty())) return {};
  PackedBatch batch;
  batch.add({&input, 1}, one_window);

  const torch::NoGradGuard no_gradients;
  ops::AttentionRecord record;
  model.classifier->forward(batch);
  AttentionMap map;
  map.keys = names_of(std::span(places).subspan(input.tokens.data() - tokens.data(), input.tokens.size()), query.text,
                      batch.frame.has_value());
  map.is_part = input.tokens.size() < tokens.size();
  map.layers = std::ssize(record.weights);
  if (map.layers == 0) return map;

  const Tensor& heads = record.weights[std::clamp<int64_t>(layer, 0, map.layers - 1)];
  map.heads = heads.size(0);
  Tensor weights = heads[std::clamp<int64_t>(head, 0, map.heads - 1)];
  map.queries = map.keys;
  if (weights.size(0) != weights.size(1)) {
    weights = weights.mean(0, /*keepdim=*/true);
    map.queries = {""};
  }
  for (const auto& row : weights.contiguous().unbind()) {
    map.weights.emplace_back(row.const_data_ptr<float>(), row.const_data_ptr<float>() + row.numel());
  }
  return map;
}

}  // namespace sentio
