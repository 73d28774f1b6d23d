#include "execute/model.h"

#include <torch/utils.h>

#include "textClassifierModel/profile.h"
#include "textClassifierModel/transformer.h"

namespace sentio {

Model create_model(const Config& config, const Dataset& data, const Examples& train) {
  Model model{config, data.labels, std::make_shared<Tokenizer>(Vocabulary(data.vocabulary))};
  if (config.ngrams > 0) {
    const Timed timed("n-gram counting");
    model.ngrams = std::make_shared<NgramCounts>(train, Windowing(config), config.ngrams, data.labels.size());
  }
  torch::manual_seed(config.seed);
  model.classifier = make_classifier(model);
  model.classifier->initialise();
  return model;
}

std::shared_ptr<Classifier> make_classifier(const Model& model) {
  return std::make_shared<Transformer>(model.config, model.tokenizer->vocabulary().size(), model.labels.size(),
                                       model.ngrams);
}

}  // namespace sentio
