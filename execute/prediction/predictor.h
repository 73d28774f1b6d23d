#pragma once

#include <span>
#include <string>
#include <vector>

#include "data_util/packed_batch.h"
#include "execute/model.h"

namespace sentio {

struct Prediction {
  std::vector<float> scores;  // calibrated, one for each label; none for a text with no words
  int32_t tokens = 0;
  bool cut = false;  // long_text = truncate left a part unread

  bool empty() const { return scores.empty(); }
  int32_t label() const { return best_label(scores); }
  float confidence() const { return scores[label()]; }
};

// The one way from texts to scores: for predict, evaluate, validation and the server. A text's scores do not depend
// on the others that it comes with. Threads may share one.
class Predictor {
 public:
  explicit Predictor(Model model) : model_(std::move(model)), windowing_(model_.windowing()) {}

  std::vector<Prediction> predict(std::span<const std::string_view> texts) const;

  // Empty for an empty text.
  std::vector<Logits> logits(const std::vector<Tokens>& texts) const;
  std::vector<Logits> logits(const Examples& examples) const;

  Prediction from_logits(const Logits& logits, Tokens text) const;

  // Whether most of the text is words that the model does not know, as in another language.
  bool is_unfamiliar(std::string_view text) const;

  const Model& model() const { return model_; }

 private:
  Model model_;
  Windowing windowing_;
};

// Files are scored in chunks: large enough to keep the threads busy, small enough for memory to stay flat.
inline bool is_full_chunk(size_t rows, size_t bytes) {
  return rows >= 4096 || bytes >= size_t{2} << 20;
}

// Sets up the machine and loads a model, by folder or by Hub name. A long_text that the user set overrides the model's.
Predictor open_predictor(const Path& name, const Config& config);

// Says how many texts long_text = truncate cut, if any.
void report_cut_texts(int64_t count, const ModelConfig& config);

}  // namespace sentio
