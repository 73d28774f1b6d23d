#pragma once

#include <span>
#include <string>
#include <vector>

#include "data_util/batch/packed_batch.h"
#include "execute/prediction/model.h"

namespace sentio {

// What a model is asked.
struct Query {
  enum class Keep : uint8_t { kAll, kStart, kEnd };

  std::string_view text;
  Span target = {};        // in bytes, for a model that needs one
  Keep keep = Keep::kAll;  // the others cut a long text to one window
};

// A target that an extractor found, or should find.
struct Mention {
  Span place;
  int32_t label = 0;
  float confidence = 1;  // that both are right
};

struct Prediction {
  Logits logits;
  std::vector<float> scores;  // calibrated, one for each label; an extractor gives none
  int32_t tokens = 0;
  bool cut = false;                   // long_text = truncate left a part unread
  std::vector<Mention> targets = {};  // from an extractor, in bytes and from left to right
  bool is_unreadable = false;         // it then has scores, but no label and no targets

  bool has_label() const { return !scores.empty() && !is_unreadable; }
  bool empty() const { return tokens == 0; }  // the text has no words, or lacks its target
  int32_t label() const { return best_label(scores); }
  float confidence() const { return scores[label()]; }
};

// The one way from texts to scores: for predict, evaluate, validation and the server. A text's scores do not depend
// on the others that it comes with. Threads may share one.
class Predictor {
 public:
  explicit Predictor(Model model) : model_(std::move(model)), windowing_(model_.windowing()) {}

  std::vector<Prediction> predict(std::span<const Query> queries) const;

  // Empty for an empty text. Not for an extractor.
  std::vector<Logits> logits(std::span<const Input> inputs) const;
  std::vector<Logits> logits(const Examples& examples) const { return logits(inputs_of(examples)); }

  Prediction from_logits(Logits logits, Input input) const;

  // Whether most of the text is words that the model does not know, as in another language.
  bool is_unfamiliar(std::string_view text) const;

  // Estimates from the length alone, for sharing out work.
  int64_t rough_tokens(const Query& query) const;
  double rough_operations(std::span<const Query> queries) const;

  const Model& model() const { return model_; }

 private:
  Input input_of(const Query& query, std::vector<int32_t>& tokens) const;

  Model model_;
  Windowing windowing_;
};

// Files are scored in chunks: large enough to keep the threads busy, small enough for memory to stay flat.
inline bool is_full_chunk(size_t rows, size_t bytes) {
  return rows >= 4096 || bytes >= size_t{2} << 20;
}

// Loads a model, by folder or by Hub name. A long_text or precision that the user set overrides the model's.
Model load_for_prediction(const Path& name, const Config& config, bool maps_file);

// Sets up the machine, and does the same.
Predictor open_predictor(const Path& name, const Config& config);

// Says how many texts long_text = truncate cut, if any.
void report_cut_texts(int64_t count, const ModelConfig& config);

}  // namespace sentio
