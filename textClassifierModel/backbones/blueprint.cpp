#include "textClassifierModel/backbones/blueprint.h"

#include "textClassifierModel/heads/span_head.h"
#include "textClassifierModel/readers/aen.h"
#include "textClassifierModel/readers/first_token.h"
#include "textClassifierModel/readers/pooling.h"
#include "textClassifierModel/readers/rnn_attention.h"

namespace sentio {

std::shared_ptr<Classifier> make_classifier(const Blueprint& blueprint) {
  if (blueprint.config.finds_targets()) return std::make_shared<Extractor>(blueprint);
  if (blueprint.config.model == "aen") return std::make_shared<Aen>(blueprint);
  if (blueprint.config.model == "rnn_attention") return std::make_shared<RnnAttention>(blueprint);
  if (blueprint.architecture && !blueprint.has_targets) return std::make_shared<FirstTokenClassifier>(blueprint);
  return std::make_shared<Transformer>(blueprint);
}

}  // namespace sentio
