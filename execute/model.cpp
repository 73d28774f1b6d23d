#include "execute/model.h"

#include <torch/utils.h>

#include "data_util/prepare.h"
#include "execute/pretrained/hugging_face.h"
#include "execute/storage/model_folder.h"
#include "textClassifierModel/profile.h"
#include "textClassifierModel/transformer.h"

namespace sentio {

std::unique_ptr<Dataset> prepare_data(const Config& config) {
  if (config.encoder.empty()) return prepare(config);
  return prepare(config, load_subword_tokenizer(files_of_model(config.encoder)).get());
}

Model create_model(const Config& config, const Dataset& data, const Examples& train) {
  if (!config.encoder.empty()) return start_from_encoder(config, data.labels);
  Model model{config, data.labels, std::make_shared<WordTokenizer>(data.vocabulary)};
  if (config.ngrams > 0) {
    const Timed timed("n-gram counting");
    model.ngrams = std::make_shared<NgramCounts>(train, model.windowing(), config.ngrams, data.labels.size());
  }
  torch::manual_seed(config.seed);
  model.classifier = make_classifier(model);
  model.classifier->initialise();
  return model;
}

std::shared_ptr<Classifier> make_classifier(const Model& model) {
  return std::make_shared<Transformer>(model.config, model.tokenizer->size, model.labels.size(), model.ngrams);
}

}  // namespace sentio
