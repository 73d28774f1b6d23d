#include "execute/model.h"

#include <torch/utils.h>

#include "data_util/prepare.h"
#include "execute/pretrained/hugging_face.h"
#include "execute/storage/model_folder.h"
#include "textClassifierModel/backbones/scratch_encoder.h"
#include "textClassifierModel/classifier.h"
#include "textClassifierModel/profile.h"

namespace sentio {
namespace {

// A text with several targets counts once, under the label of the first.
std::shared_ptr<NgramCounts> count_ngrams(const Model& model, const Examples& train) {
  const Timed timed("n-gram counting");
  Examples firsts;
  if (model.has_targets) {
    for (const int64_t start : starts_of_texts(inputs_of(train))) {
      if (start < std::ssize(train)) firsts.push_back(train[start]);
    }
  }
  return std::make_shared<NgramCounts>(model.has_targets ? firsts : train, model.windowing(), model.config.ngrams,
                                       model.labels.size());
}

}  // namespace

std::unique_ptr<Dataset> prepare_data(const Config& config) {
  if (config.encoder.empty()) return prepare(config);
  return prepare(config, load_subword_tokenizer(files_of_model(config.encoder)).get());
}

Model create_model(const Config& config, const Dataset& data, const Examples& train) {
  if (!config.encoder.empty()) return start_from_encoder(config, data);
  Model model{.config = config,
              .labels = data.labels,
              .tokenizer = std::make_shared<WordTokenizer>(data.vocabulary),
              .has_targets = data.has_targets && !config.finds_targets()};
  const bool has_layers = config.model == "transformer" || config.finds_targets();
  if (!has_layers) model.config.ngrams = 0;
  if (model.config.ngrams > 0) model.ngrams = count_ngrams(model, train);
  const int64_t vector_width = std::ssize(data.word_vectors) / model.tokenizer->size;
  if (vector_width > 0 && !has_layers && !config.given.contains("embedding_size")) {
    model.config.embedding_size = static_cast<int>(vector_width);
  }
  torch::manual_seed(config.seed);
  model.classifier = make_classifier(model);
  model.classifier->initialise();
  if (vector_width > 0) {
    const auto vectors =
        torch::from_blob(const_cast<float*>(data.word_vectors.data()), {model.tokenizer->size, vector_width});
    dynamic_cast<WordEmbeddings&>(model.classifier->backbone()).start_from(vectors);
  }
  return model;
}

std::shared_ptr<Classifier> make_classifier(const Model& model) {
  return make_classifier(Blueprint{model.config, model.tokenizer->size, model.labels.size(), model.has_targets,
                                   model.ngrams, model.architecture});
}

InputConfig input_for(const Model& model, InputConfig config) {
  config.keeps_bare_texts = model.config.finds_targets();
  if (!model.has_targets) config.target_column = kNoColumn;
  return config;
}

}  // namespace sentio
