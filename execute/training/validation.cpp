#include "execute/training/validation.h"

#include <fmt/format.h>

#include "execute/reports/marked_texts.h"
#include "execute/reports/metrics.h"

namespace sentio {
namespace {

// Epochs are compared by their loss once calibrated, as the kept model will be. On a few hundred rows accuracy is too
// noisy to choose by, and the raw loss would punish an overconfidence that calibration removes.
Validation validate_classifier(Model model, const Examples& rows, std::span<const float> label_weights) {
  const auto logits = Predictor(model).logits(rows);
  model.calibration = calibrate(logits, rows);
  const auto outcomes = outcomes_of(Predictor(model), logits, rows);
  double loss = 0;
  for (const auto& outcome : outcomes) loss += outcome.loss() * label_weights[outcome.label] / outcomes.size();
  const auto summary = summarise(outcomes, model.labels.size());
  return {loss, {{"valid_loss", loss}, {"valid_accuracy", summary.accuracy}, {"valid_macro_f1", summary.macro_f1}}};
}

// From the texts, as in prediction: tokens do not say where a word or a sentence ends.
Validation validate_extractor(const Model& model, const Examples& rows) {
  MarkedTexts texts(model.labels);
  for (const Example& row : rows) texts.add({.file = {}, .text = std::string(row.text)}, row.target_bytes, row.label);
  texts.find_targets(Predictor(model));
  const ExtractionScore score = texts.score();
  return {1 - score.labelled_spans.f1(),
          {{"valid_f1", score.labelled_spans.f1()}, {"valid_span_f1", score.spans.f1()}}};
}

}  // namespace

Validation validate(const Model& model, const Examples& rows, std::span<const float> label_weights) {
  return model.config.finds_targets() ? validate_extractor(model, rows)
                                      : validate_classifier(model, rows, label_weights);
}

std::string validation_in_words(const nlohmann::json& line) {
  const auto figure = [&](const char* key) { return line[key].get<double>(); };
  if (line.contains("valid_f1")) {
    return fmt::format("valid F1 {:.2f}%, of spans alone {:.2f}%", 100 * figure("valid_f1"),
                       100 * figure("valid_span_f1"));
  }
  if (!line.contains("valid_loss")) return "";
  return fmt::format("valid accuracy {:.2f}%, valid loss {:.4f}", 100 * figure("valid_accuracy"), figure("valid_loss"));
}

}  // namespace sentio
