#include "textClassifierModel/assembly.h"

#include "textClassifierModel/backbones/pretrained_encoder.h"
#include "textClassifierModel/backbones/scratch_encoder.h"
#include "textClassifierModel/heads/label_head.h"
#include "textClassifierModel/heads/span_head.h"
#include "textClassifierModel/readers/aen.h"
#include "textClassifierModel/readers/every_token.h"
#include "textClassifierModel/readers/first_token.h"
#include "textClassifierModel/readers/pooling.h"
#include "textClassifierModel/readers/rnn_attention.h"

namespace sentio {

std::unique_ptr<Backbone> make_backbone(const Blueprint& blueprint, torch::nn::Module& owner) {
  if (blueprint.architecture) return std::make_unique<PretrainedEncoder>(blueprint, owner);
  if (blueprint.config.has_encoder_layers()) return std::make_unique<ScratchEncoder>(blueprint, owner);
  return std::make_unique<WordEmbeddings>(blueprint, owner);
}

std::unique_ptr<Reader> make_reader(const Blueprint& blueprint, const Backbone& backbone, torch::nn::Module& owner) {
  const ModelKind model = blueprint.config.model;
  switch (blueprint.schema.unit) {
    case Unit::kFoundTarget:
      return std::make_unique<EveryTokenReader>(blueprint, backbone, owner);
    case Unit::kGivenTarget:
      if (model == ModelKind::kAen) return std::make_unique<AenReader>(blueprint, backbone, owner);
      if (model == ModelKind::kRnnAttention) return std::make_unique<RnnTargetReader>(blueprint, backbone, owner);
      return std::make_unique<TargetPoolingReader>(blueprint, backbone, owner);
    case Unit::kText:
      break;
  }
  if (model == ModelKind::kRnnAttention) return std::make_unique<RnnTextReader>(blueprint, backbone, owner);
  if (has_standard_head(blueprint)) return std::make_unique<FirstTokenReader>(blueprint, backbone, owner);
  return std::make_unique<PoolingReader>(blueprint, backbone, owner);
}

std::unique_ptr<Head> make_head(const Blueprint& blueprint, size_t field, const Reader& reader,
                                torch::nn::Module& owner) {
  const int64_t labels = blueprint.schema.fields.at(field).labels.size();
  if (blueprint.schema.unit == Unit::kFoundTarget) {
    return std::make_unique<SpanHead>(blueprint.config, reader.width(), labels, owner);
  }
  const std::string suffix = field == 0 ? "" : "_" + std::to_string(field);
  return std::make_unique<LabelHead>(reader.head_name() + suffix, reader.width(), labels, owner);
}

bool has_standard_head(const Blueprint& blueprint) {
  return blueprint.architecture && blueprint.config.model == ModelKind::kTransformer &&
         blueprint.schema.unit == Unit::kText;
}

}  // namespace sentio
