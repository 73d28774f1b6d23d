#include "execute/training/create_model.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <torch/utils.h>

#include "execute/storage/hugging_face.h"
#include "execute/storage/model_folder.h"
#include "textClassifierModel/classifier.h"
#include "textClassifierModel/runtime/profile.h"

namespace sentio {
namespace {

// Rows with the same tokens count once, under the label of the first. Otherwise a repeated text could be pieced
// together from its n-grams.
std::shared_ptr<NgramCounts> count_ngrams(const Model& model, const Examples& train) {
  const Timed timed("n-gram counting");
  const Windowing windowing = model.windowing();
  boost::unordered_flat_set<uint64_t> counted;
  Examples distinct;
  for (const Example& row : train) {
    const Example as_read{.tokens = windowing.read_part(row.tokens)};
    const bool is_new = counted.insert(as_read.token_hash()).second;
    if (is_new) distinct.push_back(row);
  }
  return std::make_shared<NgramCounts>(distinct, windowing, model.config.ngrams, model.schema.labels().size());
}

// Undefined if the dataset has none.
Tensor word_vectors_of(const TokenizedData& data) {
  const auto values = data.dataset->word_vectors;
  if (values.empty()) return {};
  const int64_t words = data.tokenizer->size;
  return torch::from_blob(const_cast<float*>(values.data()), {words, std::ssize(values) / words});
}

Model start_from_scratch(const TrainingSetup& setup, const TokenizedData& data, const Examples& train) {
  Model model(setup.model, data.dataset->schema, data.tokenizer);
  const Tensor vectors = word_vectors_of(data);
  if (!model.config.has_encoder_layers()) {
    model.config.ngrams = 0;
    if (vectors.defined() && !setup.is_width_given) model.config.embedding_size = static_cast<int>(vectors.size(1));
  }
  if (model.config.ngrams > 0) model.ngrams = count_ngrams(model, train);
  torch::manual_seed(setup.seed);
  model.build_classifier();
  model.classifier->initialise(vectors);
  return model;
}

}  // namespace

TokenizedData::TokenizedData(std::unique_ptr<Dataset> data, std::shared_ptr<const Tokenizer> pretrained)
    : dataset(std::move(data)), tokenizer(std::move(pretrained)) {
  if (!tokenizer)
    tokenizer = std::make_shared<WordTokenizer>(dataset->vocabulary, tokenizer_version_of(dataset->recipe));
}

std::shared_ptr<const Tokenizer> tokenizer_of_encoder(const EncoderChoice& choice) {
  if (choice.encoder.empty()) return nullptr;
  return load_subword_tokenizer(files_of_model(choice.encoder));
}

Model create_model(const TrainingSetup& setup, const TokenizedData& data, const Examples& train) {
  if (!setup.is_pretrained()) return start_from_scratch(setup, data, train);
  return start_from_encoder(setup.choice.encoder, setup.model, data.dataset->schema, data.tokenizer, setup.seed);
}

}  // namespace sentio
