#include "execute/prediction/model.h"

#include <spdlog/spdlog.h>

#include "textClassifierModel/classifier.h"

namespace sentio {

Model::Model(const ModelConfig& settings, Schema its_schema, std::shared_ptr<const Tokenizer> its_tokenizer)
    : config(settings),
      schema(std::move(its_schema)),
      tokenizer(std::move(its_tokenizer)),
      readability(std::make_shared<Readability>(tokenizer)) {}

Blueprint Model::blueprint() const {
  return {config, schema, tokenizer->size, ngrams, architecture};
}

void Model::build_classifier() {
  classifier = std::make_shared<Classifier>(blueprint());
}

int64_t weights_in_layers(const ModelConfig& config) {
  return int64_t{config.num_layers} * config.embedding_size * (4 * config.embedding_size + 2 * config.diff);
}

void log_truncated_texts(int64_t count, int sentence_size) {
  if (count == 0) return;
  spdlog::info("{} texts were cut at {} tokens; long_text = windows reads them whole", count, sentence_size);
}

}  // namespace sentio
