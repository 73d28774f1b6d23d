#include "execute/prediction/model.h"

#include <boost/unordered/unordered_flat_set.hpp>
#include <torch/utils.h>

#include "data_util/dataset/prepare.h"
#include "data_util/io/hash.h"
#include "execute/storage/hugging_face.h"
#include "execute/storage/model_folder.h"
#include "textClassifierModel/backbones/scratch_encoder.h"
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
    const bool is_new = counted.insert(hash_bytes(bytes_of(windowing.read_part(row.tokens)))).second;
    if (is_new) distinct.push_back(row);
  }
  return std::make_shared<NgramCounts>(distinct, windowing, model.config.ngrams, model.labels.size());
}

Model start_from_scratch(const Config& config, const Dataset& data, const Examples& train) {
  Model model{.config = config,
              .labels = data.labels,
              .tokenizer = tokenizer_for(config, data),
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

}  // namespace

std::unique_ptr<Dataset> prepare_data(const Config& config, Recipe recipe) {
  Config job = config;
  if (recipe == Recipe::kEveryRow) job.verbatim = true;
  if (job.encoder.empty()) return prepare(job, nullptr, recipe);
  return prepare(job, load_subword_tokenizer(files_of_model(job.encoder)).get(), recipe);
}

std::shared_ptr<const Tokenizer> tokenizer_for(const Config& config, const Dataset& data) {
  if (!config.encoder.empty()) return load_subword_tokenizer(files_of_model(config.encoder));
  return std::make_shared<WordTokenizer>(data.vocabulary, tokenizer_version_of(data.recipe));
}

size_t median_length(const Examples& rows) {
  const auto starts = starts_of_texts(inputs_of(rows));
  std::vector<size_t> lengths;
  for (size_t text = 0; text + 1 < starts.size(); ++text) lengths.push_back(rows[starts[text]].tokens.size());
  std::ranges::sort(lengths);
  return lengths[lengths.size() / 2];
}

Model create_model(const Config& config, const Dataset& data, const Examples& train) {
  Model model = config.encoder.empty() ? start_from_scratch(config, data, train) : start_from_encoder(config, data);
  model.readability = std::make_shared<Readability>(model.tokenizer);
  if (config.finds_targets()) model.usual_length = median_length(train);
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
