#pragma once

#include <span>
#include <string>

#include "data_util/dataset/schema.h"
#include "execute/prediction/prediction.h"

namespace sentio {

// What a user may want to know about a model, beyond its schema.
struct ModelInfo {
  int sentence_size = 0;
  bool truncates = false;  // long texts, unless a query says otherwise
  Precision precision = Precision::kFp32;
  bool is_sample = false;  // trained on the bundled sample alone
  bool is_starter = false;
  Calibration calibration;
};

// An estimate from the lengths of the texts alone, for sharing out work.
struct Cost {
  int64_t tokens = 0;
  double operations = 0;
};

// Where one head of one layer looked while the model answered. Every attention of a model counts as a layer.
struct AttentionMap {
  int64_t layers = 0;
  int64_t heads = 0;                        // of this layer
  std::vector<std::string> keys;            // the tokens, as the text spells them
  std::vector<std::string> queries;         // the same, a decoder's steps, or one empty name for the answer
  std::vector<std::vector<float>> weights;  // [queries][keys]
  bool is_part = false;                     // the text is longer than a map shows
};

// Texts in, predictions out: for the verbs, validation, the server and the library. A text's scores do not depend on
// the others that it comes with. Threads may share one.
class Predictor {
 public:
  virtual ~Predictor() = default;

  virtual const Schema& schema() const = 0;
  virtual const ModelInfo& info() const = 0;

  // One for each query.
  virtual std::vector<Prediction> predict(std::span<const Query> queries) const = 0;

  virtual Cost cost(std::span<const Query> queries) const = 0;

  // Whether most of the text is words that the model does not know, as in another language.
  virtual bool is_unfamiliar(std::string_view text) const = 0;

  // The `count` words that move a prediction's label most, either way, strongest first. None for found targets.
  virtual std::vector<Influence> explain(const Query& query, const Prediction& prediction, size_t count) const = 0;

  // A layer or a head that the model lacks gives the nearest that it has.
  virtual AttentionMap map_attention(const Query& query, int64_t layer, int64_t head) const = 0;
};

// Files are scored in chunks: large enough to keep the threads busy, small enough for memory to stay flat.
inline bool is_full_chunk(size_t rows, size_t bytes) {
  return rows >= 4096 || bytes >= size_t{2} << 20;
}

}  // namespace sentio
