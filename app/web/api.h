#pragma once

#include "app/web/batcher.h"
#include "app/web/served_model.h"

// The requests and replies of docs/api.md. These throw Refusal or InputError, and give a job no `reply`.
namespace sentio {

// POST /predict, as text-embeddings-inference takes it.
PredictJob parse_predict(const Request& request, const std::shared_ptr<const LoadedModel>& model);

// POST /, as Hugging Face's InferenceClient sends it.
PredictJob parse_inference(const Request& request, const std::shared_ptr<const LoadedModel>& model);

// POST /message, as the tutorial's page sends it.
PredictJob parse_message(const Request& request, const std::shared_ptr<const LoadedModel>& model);

Response describe_model(const LoadedModel& model, const std::string& id, const ServerConfig& config);

// Refuses what would keep the model busy for minutes.
void check_work(const Predictor& predictor, std::span<const Query> queries);

}  // namespace sentio
