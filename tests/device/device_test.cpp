// Each check runs on the machine's GPU if it has one, and otherwise on a simulated one.
#include "textClassifierModel/runtime/device.h"

#include <ATen/Context.h>
#include <ATen/ops/empty.h>
#include <c10/core/InferenceMode.h>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "execute/runtime/machine.h"
#include "simulated_gpu.h"
#include "support/catch_after_torch.h"
#include "support/log.h"
#include "support/trained.h"
#include "textClassifierModel/device_choice.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;
using test::Keys;

constexpr std::string_view kText = "the food was great but on day n we thought that the waiter was awful";

void need_gpu() {
  if (!at::hasCUDA()) test::simulate_gpu();
}

Keys any_model() {
  const std::string encoder = test::project_file("tests/stored/format-1/encoder");
  Keys keys = GENERATE_COPY(values<Keys>({
      {{"target_column", "none"}},
      {{"target_column", "none"}, {"preset", "article"}, {"diff", "16"}, {"num_layers", "1"}},
      {{"target_column", "none"}, {"encoder", encoder}},
      {{"mark_target", "true"}, {"pooling", "attention"}, {"attention_score", "cosine"}},
      {{"model", "aen"}, {"embedding_size", "16"}},
      {{"model", "aen"}, {"encoder", encoder}, {"attention_score", "general"}},
      {{"model", "rnn_attention"}, {"sentence_size", "9"}, {"target_column", "none"}},
      {{"model", "rnn_attention"}, {"rnn", "gru"}},
      {{"model", "extractor"}},
      {{"model", "extractor"}, {"decoder", "gru"}, {"attention_score", "dot"}},
  }));
  keys.insert({{"head_size", "16"}, {"max_steps", "6"}, {"batch_size", "8"}, {"folds", "0"}});
  return keys;
}

Keys with(Keys keys, const Keys& more) {
  for (const auto& [key, value] : more) keys[key] = value;
  return keys;
}

// The loss of each step, and then the scores or the attention of a prediction.
std::vector<double> figures_of(const Keys& keys) {
  const test::Scratch scratch;
  scratch.write("reviews.csv", test::targeted_reviews(40));
  const Config config = test::job(scratch, keys);
  std::vector<double> figures;
  for (const Report report = train(config); const auto& line : report["curves"]) figures.push_back(line["train_loss"]);
  const auto predictor = test::predictor_of(config.model_dir, config);
  REQUIRE(current_device().place.is_cpu() == (config.device == DeviceKind::kCpu));
  const Query query{kText, predictor.schema().unit == Unit::kGivenTarget ? Span{4, 8} : Span{}};
  const Prediction prediction = predictor.predict({&query, 1})[0];
  for (const Answer& answer : prediction.answers) std::ranges::copy(answer.value().scores, std::back_inserter(figures));
  std::ranges::copy(predictor.map_attention(query, 0, 0).weights.at(0), std::back_inserter(figures));
  return figures;
}

TEST_CASE("every model trains and predicts on a GPU as it does on the CPU") {
  need_gpu();
  const Keys keys = with(any_model(), {{"dropout_rate", "0"}});  // each device draws its own
  CAPTURE(keys);
  const auto expected = figures_of(with(keys, {{"device", "cpu"}}));
  for (const auto& [precision, tolerance] : {std::pair{"fp32", 1e-3}, {"auto", 0.05}}) {
    const auto figures = figures_of(with(keys, {{"precision", precision}}));
    REQUIRE(figures.size() == expected.size());
    for (size_t i = 0; i < figures.size(); ++i) CHECK(std::abs(figures[i] - expected[i]) < tolerance);
  }
}

TEST_CASE("the host waits for the GPU only to write a line of the metrics") {
  if (at::hasCUDA()) SKIP("only the simulated GPU counts waits");
  need_gpu();
  const test::Scratch scratch;
  scratch.write("reviews.csv", test::targeted_reviews(120));
  std::vector<int64_t> waits;
  const Keys keys = with(any_model(), {{"batch_size", "2"}});
  CAPTURE(keys);
  const Report report = train(test::job(scratch, keys),
                              {.on_step = [&](const Progress&) { waits.push_back(test::waits_for_simulated_gpu()); }});
  CHECK(current_device().uses_bf16);
  REQUIRE(waits.size() == 6);
  for (int step = 2; step <= 6; ++step) {
    const bool has_line = std::ranges::any_of(report["curves"], [&](const auto& line) { return line["step"] == step; });
    CHECK((waits[step - 1] > waits[step - 2]) == has_line);
  }
}

TEST_CASE("a checkpoint moves from the CPU to a GPU and back") {
  need_gpu();
  const test::Trained trained({{"device", "cpu"}, {"epochs", "1"}}, test::easy_reviews(200));
  for (const auto& [device, epochs] : {std::pair{"auto", "2"}, {"cpu", "3"}}) {
    const test::Log log;
    train(test::job(trained.scratch, {{"device", device}, {"epochs", epochs}, {"folds", "0"}}));
    CHECK_THAT(log.text(), ContainsSubstring("Resuming from"));
    CHECK(test::predict_one(trained.predictor(), "the rice was awful").value().label == 0);
  }
}

// As at the start of a process.
void choose_afresh(const std::string& device, const std::string& precision) {
  choose_device({.threads = {}, .device = DeviceKind::kCpu}, 0);
  choose_device(make_config({{"device", device, "", {}}, {"precision", precision, "", {}}}), 0);
}

TEST_CASE("a sound GPU passes its trial step, which draws no random number") {
  need_gpu();
  const test::Log log;
  const auto generator = at::globalContext().defaultGenerator(at::kCPU);
  const at::Tensor state = generator.get_state();
  const c10::InferenceMode as_when_predicting;
  choose_afresh("auto", GENERATE("auto", "fp32"));
  CHECK(log.text().empty());
  CHECK_FALSE(current_device().place.is_cpu());
  CHECK(generator.get_state().equal(state));
}

TEST_CASE("a GPU that fails or differs gives way to the CPU, unless it was asked for") {
  if (at::hasCUDA()) SKIP("only the simulated GPU can be broken");
  need_gpu();
  const auto [op, factor, precision, cause] =
      GENERATE(table<std::string, std::optional<double>, std::string, std::string>({
          {"aten::addmm", std::nullopt, "auto", "no kernel image is available"},
          {"aten::gelu_backward", std::nullopt, "auto", "no kernel image is available"},
          {"aten::_fused_adamw_", std::nullopt, "fp32", "no kernel image is available"},
          {"aten::addmm", 1.02, "fp32", "the logits differ from the CPU's"},
          {"aten::gelu", NAN, "auto", "the logits are not finite"},
          {"aten::gelu_backward", 1.5, "auto", "the gradients of the first feed-forward biases differ"},
          {"aten::_flash_attention_forward", -1, "auto", "differ from the CPU's"},
      }));
  CAPTURE(op, precision);
  const test::GpuFault fault(op, factor);
  const test::Log log;
  choose_afresh("auto", precision);
  CHECK(current_device().place.is_cpu());
  CHECK_FALSE(current_device().uses_bf16);
  CHECK_THAT(log.text(), ContainsSubstring("Computing on the CPU") && ContainsSubstring(cause));
  CHECK_THAT(log.text(), !ContainsSubstring("More advice"));
  CHECK_THROWS_WITH(choose_afresh("cuda", precision), ContainsSubstring(cause));
}

TEST_CASE("a job on a machine whose GPU fails gives the CPU's figures") {
  if (at::hasCUDA()) SKIP("only the simulated GPU can be broken");
  need_gpu();
  const test::GpuFault fault("aten::addmm");
  const auto scores_on = [](const std::string& device) {
    const test::Trained trained({{"device", device}, {"epochs", "1"}}, test::easy_reviews(100));
    return test::predict_one(trained.predictor(), "the rice was awful").value().scores;
  };
  const auto expected = scores_on("cpu");
  CHECK(scores_on("auto") == expected);
}

TEST_CASE("a real GPU that runs out of memory names the setting to lower") {
  if (!at::hasCUDA()) SKIP("needs a GPU, and a CUDA build of LibTorch");
  try {
    at::empty({int64_t{1} << 40}, at::kCUDA);
    FAIL("it had room");
  } catch (const c10::Error& error) {
    CHECK_THAT(explain_failure(error), ContainsSubstring("the GPU ran out of memory; in training lower batch_size"));
  }
}

TEST_CASE("a CPU that runs out of memory names the setting to lower") {
  try {
    at::empty({int64_t{1} << 58});
    FAIL("it had room");
  } catch (const c10::Error& error) {
    CHECK_THAT(explain_failure(error),
               ContainsSubstring("the machine ran out of memory; in training lower batch_size"));
  }
}

}  // namespace
}  // namespace sentio
