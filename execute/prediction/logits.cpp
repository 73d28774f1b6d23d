#include "execute/prediction/logits.h"

#include <torch/utils.h>

#include "execute/prediction/batches.h"
#include "textClassifierModel/classifier.h"

namespace sentio {
namespace {

// A longer text is read a few windows at a time.
constexpr int64_t kMostTokensAtOnce = 4096;

Logits logits_of_long_text(const Model& model, const Windowing& windowing, Tokens tokens) {
  const torch::NoGradGuard no_gradients;
  PackedBatch text;
  text.add(tokens, windowing);
  const auto logits = model.classifier->forward_long_text(text).logits.cpu().contiguous();
  return {logits.const_data_ptr<float>(), logits.const_data_ptr<float>() + logits.numel()};
}

}  // namespace

std::vector<Logits> logits_of(const Model& model, const Windowing& windowing, std::span<const Input> inputs) {
  const auto starts = starts_of_texts(inputs);
  const auto inputs_about = [&](int64_t text) { return inputs.subspan(starts[text], starts[text + 1] - starts[text]); };
  std::vector<Logits> results(inputs.size());
  std::vector<int64_t> lengths(starts.size() - 1);
  for (int64_t text = 0; text < std::ssize(lengths); ++text) {
    const Input& first = inputs[starts[text]];
    const int64_t length = windowing.cost(inputs_about(text));
    if (first.target.empty() && length > kMostTokensAtOnce) {
      results[starts[text]] = logits_of_long_text(model, windowing, first.tokens);
    } else {
      lengths[text] = length;
    }
  }
  for_each_batch(lengths, model.config, [&](const std::vector<int64_t>& texts) {
    PackedBatch batch;
    for (const int64_t text : texts) batch.add(inputs_about(text), windowing);
    const auto logits = model.classifier->forward(batch).logits.cpu().contiguous();
    const int64_t width = logits.size(1);
    const auto* row = logits.const_data_ptr<float>();
    for (const int64_t text : texts) {
      for (int64_t input = starts[text]; input < starts[text + 1]; ++input) {
        results[input].assign(row, row + width);
        row += width;
      }
    }
  });
  return results;
}

}  // namespace sentio
