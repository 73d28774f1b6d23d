#pragma once

#include "app/web/batcher.h"
#include "app/web/served_model.h"

// The requests and replies of docs/api.md. These throw Refusal.
namespace sentio {

struct ApiJob {
  PredictJob job;  // with no reply yet
  bool is_batch = false;
};

// POST /predict, as text-embeddings-inference takes it.
ApiJob parse_predict(const Request& request, const std::shared_ptr<const LoadedModel>& model);

// POST /, as Hugging Face's InferenceClient sends it.
ApiJob parse_inference(const Request& request, const std::shared_ptr<const LoadedModel>& model);

// POST /message, as the tutorial's page sends it.
ApiJob parse_message(const Request& request, const std::shared_ptr<const LoadedModel>& model);

Response describe_model(const LoadedModel& model, const std::string& id, const ServerConfig& config);

void mark_if_unreadable(const Prediction& prediction, nlohmann::json& answer);

// [{"score", "label"}], best first.
nlohmann::json ranked(const std::vector<float>& scores, const Labels& labels);

// Refuses what would keep the model busy for minutes.
void check_work(const Predictor& predictor, std::span<const Query> queries);

}  // namespace sentio
