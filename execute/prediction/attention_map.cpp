#include "execute/prediction/attention_map.h"

#include <torch/utils.h>

#include "data_util/text/targets.h"
#include "execute/prediction/extraction.h"
#include "textClassifierModel/heads/span_head.h"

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

// Where the decoder looked at each step. A step is named after what it wrote.
std::vector<Tensor> decoder_attention(const Model& model, const PackedBatch& batch, std::span<const Break> own_breaks,
                                      AttentionMap& map) {
  std::vector breaks(batch.tokens.size(), Break::kNone);
  std::ranges::copy(own_breaks.first(batch.content_of(0).end - batch.content_of(0).begin),
                    breaks.begin() + batch.content_of(0).begin);
  const auto& extractor = dynamic_cast<const Extractor&>(*model.classifier);
  const auto found = extractor.find(batch, breaks);
  for (const auto& target : found) {
    map.queries.insert(map.queries.end(), {"[" + map.keys[target.begin], map.keys[target.end - 1] + "]",
                                           model.labels.names()[target.label]});
  }
  map.queries.emplace_back("∎");
  return extractor.replay(batch, found).attention;
}

std::vector<Tensor> every_attention(const Model& model, const PackedBatch& batch) {
  const ops::AttentionRecord record;
  model.classifier->forward(batch);
  return record.weights;
}

}  // namespace

AttentionMap map_attention(const Predictor& predictor, const Query& query, int64_t layer, int64_t head) {
  const Model& model = predictor.model();
  const DividedText text = divide(model, query.text);
  const auto& [tokens, breaks, places] = text;
  Windowing one_window = model.windowing();
  one_window.length = std::min(one_window.length, kMostTokens);
  one_window.truncate = true;
  if (one_window.finds_targets && !tokens.empty()) {
    one_window.length = std::min<size_t>(kMostTokens, passages_of(model, text)[0].size());
  }
  const Input input = one_window.read_part({tokens, tokens_over(query.target, places)});
  if (input.tokens.empty() || (model.has_targets && input.target.empty())) return {};
  PackedBatch batch;
  batch.add({&input, 1}, one_window);

  AttentionMap map;
  map.keys = names_of(std::span(places).subspan(input.tokens.data() - tokens.data(), input.tokens.size()), query.text,
                      batch.special_tokens.has_value());
  map.is_part = input.tokens.size() < tokens.size();
  const torch::NoGradGuard no_gradients;
  const auto layers =
      one_window.finds_targets ? decoder_attention(model, batch, breaks, map) : every_attention(model, batch);
  map.layers = std::ssize(layers);
  if (map.layers == 0) return map;
  const Tensor& heads = layers[std::clamp<int64_t>(layer, 0, map.layers - 1)];
  map.heads = heads.size(0);
  Tensor weights = heads[std::clamp<int64_t>(head, 0, map.heads - 1)];
  if (map.queries.empty() && weights.size(0) == weights.size(1)) map.queries = map.keys;
  if (map.queries.empty()) {
    weights = weights.mean(0, /*keepdim=*/true);
    map.queries = {""};
  }
  for (const auto& row : weights.cpu().contiguous().unbind()) {
    map.weights.emplace_back(row.const_data_ptr<float>(), row.const_data_ptr<float>() + row.numel());
  }
  return map;
}

}  // namespace sentio
