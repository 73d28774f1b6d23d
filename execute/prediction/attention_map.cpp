#include "execute/prediction/attention_map.h"

#include <torch/utils.h>

#include "textClassifierModel/classifier.h"

namespace sentio {
namespace {

std::vector<std::string> names_of_tokens(std::span<const Span> places, std::string_view text, bool has_special_tokens) {
  std::vector<std::string> names;
  if (has_special_tokens) names.emplace_back("⟨");
  for (const Span place : places) names.emplace_back(place.of(text));
  if (has_special_tokens) names.emplace_back("⟩");
  return names;
}

// A decoder's step is named after what it wrote.
std::vector<std::string> names_of_steps(const std::vector<FoundSpan>& spans, const std::vector<std::string>& tokens,
                                        const Labels& labels) {
  std::vector<std::string> names;
  for (const FoundSpan& span : spans) {
    names.push_back("[" + tokens[span.begin]);
    names.push_back(tokens[span.end - 1] + "]");
    names.push_back(labels.names()[span.label]);
  }
  names.emplace_back("∎");
  return names;
}

}  // namespace

AttentionMap map_attention_of(const Model& model, const PackedBatch& window, std::string_view text,
                              std::span<const Span> places, int64_t layer, int64_t head) {
  const torch::NoGradGuard no_gradients;
  const AttentionTrace trace = model.classifier->trace_attention(window);
  AttentionMap map;
  map.keys = names_of_tokens(places, text, window.special_tokens.has_value());
  map.layers = std::ssize(trace.layers);
  if (map.layers == 0) return map;

  const Tensor& heads = trace.layers[std::clamp<int64_t>(layer, 0, map.layers - 1)];
  map.heads = heads.size(0);
  Tensor weights = heads[std::clamp<int64_t>(head, 0, map.heads - 1)];
  if (trace.decoded) {
    map.queries = names_of_steps(*trace.decoded, map.keys, model.schema.labels());
  } else if (weights.size(0) == weights.size(1)) {
    map.queries = map.keys;
  } else {
    weights = weights.mean(0, /*keepdim=*/true);
    map.queries = {""};
  }
  for (const auto& row : weights.cpu().contiguous().unbind()) {
    map.weights.emplace_back(row.const_data_ptr<float>(), row.const_data_ptr<float>() + row.numel());
  }
  return map;
}

}  // namespace sentio
