#include "textClassifierModel/blueprint.h"

#include "textClassifierModel/models/aen.h"
#include "textClassifierModel/models/extractor.h"
#include "textClassifierModel/models/first_token.h"
#include "textClassifierModel/models/rnn_attention.h"
#include "textClassifierModel/models/transformer.h"

namespace sentio {

std::shared_ptr<Classifier> make_classifier(const Blueprint& blueprint) {
  if (blueprint.config.finds_targets()) return std::make_shared<Extractor>(blueprint);
  if (blueprint.config.model == "aen") return std::make_shared<Aen>(blueprint);
  if (blueprint.config.model == "rnn_attention") return std::make_shared<RnnAttention>(blueprint);
  if (blueprint.architecture && !blueprint.has_targets) return std::make_shared<FirstTokenClassifier>(blueprint);
  return std::make_shared<Transformer>(blueprint);
}

}  // namespace sentio
