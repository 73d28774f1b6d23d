#include "execute/tasks/model_predictor.h"

#include "execute/storage/model_folder.h"
#include "execute/tasks/task.h"
#include "textClassifierModel/runtime/device.h"

namespace sentio {

ModelPredictor::ModelPredictor(Model model)
    : model_(std::move(model)),
      task_(task_of(model_.schema)),
      info_{.sentence_size = model_.config.sentence_size,
            .truncates = model_.windowing().truncate,
            .precision = model_.precision,
            .is_sample = model_.is_sample,
            .calibration = model_.calibration} {}

Query ModelPredictor::with_explicit_keep(Query query) const {
  if (query.keep == Query::Keep::kAsModelDoes) query.keep = info_.truncates ? Query::Keep::kStart : Query::Keep::kAll;
  return query;
}

std::vector<Prediction> ModelPredictor::predict(std::span<const Query> queries) const {
  std::vector<Query> explicit_queries;
  explicit_queries.reserve(queries.size());
  for (const Query& query : queries) explicit_queries.push_back(with_explicit_keep(query));
  return task_.predict(model_, explicit_queries);
}

Cost ModelPredictor::cost(std::span<const Query> queries) const {
  constexpr size_t kBytesPerToken = 4;
  int64_t total = 0;
  for (const Query& query : queries) {
    size_t tokens = query.text.size() / kBytesPerToken + 2;
    if (task_.reads_one_window(with_explicit_keep(query))) tokens = std::min(tokens, model_.windowing().length);
    total += static_cast<int64_t>(tokens);
  }
  return {total, 2 * static_cast<double>(total * weights_in_layers(model_.config))};
}

// By bytes, not by tokens: languages share punctuation and short words.
bool ModelPredictor::is_unfamiliar(std::string_view text) const {
  std::vector<Span> places;
  const auto tokens = model_.tokenizer->encode(text, &places);
  int64_t all_bytes = 0;
  int64_t unknown_bytes = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    all_bytes += places[i].size();
    if (tokens[i] == model_.tokenizer->unknown) unknown_bytes += places[i].size();
  }
  return 2 * unknown_bytes >= all_bytes;
}

std::vector<Influence> ModelPredictor::explain(const Query& query, const Prediction& prediction, size_t count) const {
  return task_.explain(model_, with_explicit_keep(query), prediction, count);
}

AttentionMap ModelPredictor::map_attention(const Query& query, int64_t layer, int64_t head) const {
  return task_.map_attention(model_, with_explicit_keep(query), layer, head);
}

Precision precision_to_load(const MachineConfig& machine) {
  const auto& [place, uses_bf16] = current_device();
  if (place.is_cpu()) return machine.precision;
  return uses_bf16 ? Precision::kBf16 : Precision::kFp32;
}

Model load_for_prediction(const Path& name, const InferenceConfig& config, bool maps_file) {
  const LoadOptions options{.only_predicts = true,
                            .precision = precision_to_load(config.machine),
                            .maps_file = maps_file,
                            .checks_weights = !maps_file};
  Model model = load_model(name, options);
  if (config.long_text && task_of(model.schema).allows_truncation()) model.config.long_text = *config.long_text;
  return model;
}

}  // namespace sentio
