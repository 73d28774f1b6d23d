#include "textClassifierModel/layers/encoder.h"

#include <catch2/generators/catch_generators.hpp>
#include <torch/nn/modules/transformercoder.h>
#include <torch/nn/utils/rnn.h>
#include <torch/utils.h>

#include "comparison.h"

namespace sentio {
namespace {

TEST_CASE("the packed encoder matches a padded torch::nn::TransformerEncoder") {
  torch::manual_seed(6);
  const std::string width = GENERATE("80", "512");
  const Config config =
      make_config({{"preset", "article", "", {}}, {"embedding_size", width, "", {}}, {"num_layers", "2", "", {}}});
  const Encoder packed(config);
  const auto options = torch::nn::TransformerEncoderLayerOptions(config.embedding_size, config.num_heads)
                           .dim_feedforward(config.diff)
                           .dropout(0);
  torch::nn::TransformerEncoder padded(torch::nn::TransformerEncoderOptions(options, config.num_layers));

  const std::map<std::string, std::string> names{
      {"qkv.", "self_attn.in_proj_"}, {"attention_out.", "self_attn.out_proj."},
      {"attention_norm.", "norm1."},  {"up.", "linear1."},
      {"down.", "linear2."},          {"feed_forward_norm.", "norm2."}};
  const std::vector<int64_t> lengths{5, 1, 37, 12};
  const auto x = torch::randn({55, config.embedding_size}).requires_grad_();
  test::Tensors ours{x};
  test::Tensors theirs{x};
  for (const auto& item : packed.named_parameters()) {
    const auto& name = item.key();  // such as 0.qkv.weight
    const size_t last = name.rfind('.') + 1;
    ours.push_back(item.value());
    theirs.push_back(padded->named_parameters()["layers." + name.substr(0, 2) + names.at(name.substr(2, last - 2)) +
                                                name.substr(last)]);
    theirs.back().detach().copy_(ours.back().detach().normal_(name.ends_with("norm.weight") ? 1 : 0, 0.05));
  }
  REQUIRE(theirs.size() == padded->parameters().size() + 1);

  const auto offsets = test::offsets_of(lengths);
  test::check_same_function(packed.first_states(x, offsets, {}), ours,
                            packed.forward(x, offsets, {}).index_select(0, offsets.slice(0, 0, -1)), ours);

  const auto is_padding = torch::arange(37).unsqueeze(0) >= as_tensor(lengths).unsqueeze(1);
  const auto states = padded->forward(torch::nn::utils::rnn::pad_sequence(x.split(lengths)), {}, is_padding);
  test::check_same_function(packed.forward(x, offsets, {}), ours,
                            states.transpose(0, 1).index({is_padding.logical_not()}), theirs);
}

TEST_CASE("positions alternate sines and cosines") {
  const auto codes = sinusoids(4, 5)[3];
  const float slow = 3 / std::pow(1e4F, 0.4F);
  test::check_close(codes, as_tensor(std::vector{std::sin(3.0F), std::cos(3.0F), std::sin(slow), std::cos(slow),
                                                 std::sin(3 / std::pow(1e4F, 0.8F))}));
}

}  // namespace
}  // namespace sentio
