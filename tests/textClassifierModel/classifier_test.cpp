#include "textClassifierModel/classifier.h"

#include <catch2/generators/catch_generators.hpp>

#include "comparison.h"

namespace sentio {
namespace {

TEST_CASE("each field has a head, whose loss reaches no other") {
  Blueprint blueprint{make_config({}), {Unit::kText, Labels({"a", "b"})}, 9};
  blueprint.schema.fields.push_back({"second", FieldKind::kLabel, Labels({"x", "y", "z"})});
  Classifier classifier(blueprint);
  classifier.initialise();
  PackedBatch batch;
  batch.add(std::vector{1, 2, 3}, Windowing(blueprint.config));

  const auto logits = classifier.forward(batch).logits;
  REQUIRE(logits.sizes() == at::IntArrayRef{1, 5});
  const auto losses = classifier.losses(batch, {as_tensor(std::vector<float>{0, 1, 0, 0, 1}).unsqueeze(0)});
  REQUIRE(losses.size() == 2);
  test::check_close(losses[0], -logits[0].slice(0, 0, 2).log_softmax(0)[1]);
  test::check_close(losses[1], -logits[0].slice(0, 2).log_softmax(0)[2]);
}

TEST_CASE("every layer that gives logits stays in fp32") {
  const auto [model, unit, layers] = GENERATE(table<std::string, Unit, int>({{"transformer", Unit::kText, 1},
                                                                             {"rnn_attention", Unit::kGivenTarget, 1},
                                                                             {"aen", Unit::kGivenTarget, 1},
                                                                             {"extractor", Unit::kFoundTarget, 2}}));
  const Classifier classifier({make_config({{"model", model, "", {}}}), {unit, Labels({"a", "b"})}, 9});
  int in_fp32 = 0;
  for (const auto& child : classifier.children()) {
    const auto* layer = child->as<AffineLayer>();
    if (layer && layer->stays_fp32) ++in_fp32;
  }
  CHECK(in_fp32 == layers);
  CHECK(classifier.named_children()["head"]->as<AffineLayer>()->stays_fp32);
}

}  // namespace
}  // namespace sentio
