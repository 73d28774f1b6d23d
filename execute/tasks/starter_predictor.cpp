#include "execute/tasks/starter_predictor.h"

#include "data_util/text/language.h"

namespace sentio {
namespace {

constexpr int kSentenceSize = 512;  // of both encoders

const StarterPart& part_for(std::string_view text) {
  return is_chinese(text) ? kChineseStarter : kEnglishStarter;
}

}  // namespace

StarterPredictor::StarterPredictor(const InferenceConfig& config, bool maps_file)
    : config_(config),
      maps_file_(maps_file),
      info_{.sentence_size = kSentenceSize,
            .truncates = config.long_text == LongText::kTruncate,
            .precision = precision_to_load(config.machine),
            .is_starter = true,
            .calibration = {}} {
  if (info_.precision == Precision::kAuto) info_.precision = Precision::kInt8;
}

void StarterPredictor::load_both_parts() const {
  loaded(kEnglishStarter);
  loaded(kChineseStarter);
}

const Predictor& StarterPredictor::loaded(const StarterPart& part) const {
  const std::scoped_lock lock(loading_);
  if (!parts_.contains(&part)) parts_.emplace(&part, load_for_prediction(part.name, config_, maps_file_));
  return parts_.at(&part);
}

std::vector<Prediction> StarterPredictor::predict(std::span<const Query> queries) const {
  std::map<const StarterPart*, std::vector<size_t>> rows_by_part;
  for (size_t row = 0; row < queries.size(); ++row) {
    if (!is_blank(queries[row].text)) rows_by_part[&part_for(queries[row].text)].push_back(row);
  }
  std::vector<Prediction> predictions(queries.size());
  for (const auto& [part, rows] : rows_by_part) {
    std::vector<Query> its_queries;
    for (const size_t row : rows) its_queries.push_back(queries[row]);
    auto its_predictions = loaded(*part).predict(its_queries);
    for (size_t i = 0; i < rows.size(); ++i) predictions[rows[i]] = std::move(its_predictions[i]);
  }
  return predictions;
}

// The parts are of one size, and this estimate must be quicker than finding each text's language.
Cost StarterPredictor::cost(std::span<const Query> queries) const {
  return loaded(kEnglishStarter).cost(queries);
}

bool StarterPredictor::is_unfamiliar(std::string_view text) const {
  return loaded(part_for(text)).is_unfamiliar(text);
}

std::vector<Influence> StarterPredictor::explain(const Query& query, const Prediction& prediction, size_t count) const {
  return loaded(part_for(query.text)).explain(query, prediction, count);
}

AttentionMap StarterPredictor::map_attention(const Query& query, int64_t layer, int64_t head) const {
  return loaded(part_for(query.text)).map_attention(query, layer, head);
}

}  // namespace sentio
