#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "data_util/table/table.h"
#include "execute/runtime/machine.h"
#include "execute/storage/model_folder.h"
#include "getConfig/ini.h"
#include "getConfig/input_error.h"
#include "support/log.h"
#include "support/trained.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

TEST_CASE("a model that does not fit together is refused with the cause") {
  const test::Trained trained(test::Keys{{"epochs", "1"}});
  const auto folder = trained.scratch / "model";
  const auto [key, value, message] = GENERATE(table<std::string, Report, std::string>({
      {"format_version", kFormatVersion + 1, "upgrade sentio"},
      {"diff", 7, "has the shape"},
      {"num_layers", 2, "lacks the tensor"},
      {"num_heads", 0, "num_heads"},
      {"schema", {{"fields", Report::array()}}, "has 0 fields"},
      {"model", "extractor", "needs data with targets"},
      {"labels", 3, "not the configuration of a sentio model"},
  }));
  auto config = read_json(folder / "config.json");
  config[key] = value;
  write_file(folder / "config.json", config.dump());
  CHECK_THROWS_WITH(load_model(folder), ContainsSubstring(message));
}

TEST_CASE("a model remembers its unit, its columns and its label map") {
  std::string reviews = test::targeted_reviews(40);
  reviews.replace(0, reviews.find('\n'), "Review,Aspect,Feeling");
  const test::Trained trained({{"epochs", "1"}, {"label_column", "3"}, {"label_map", "positive=good"}}, reviews);
  const Schema schema = load_model(trained.scratch / "model").schema;
  CHECK(schema.unit == Unit::kGivenTarget);
  CHECK(schema.fields.at(0).name == "Feeling");
  CHECK(schema.labels().names() == std::vector<std::string>{"good", "negative"});
  CHECK(schema.columns.texts == std::vector<std::string>{"Review"});
  CHECK(schema.columns.target == "Aspect");
  CHECK(schema.columns.label_map == "positive=good");
}

TEST_CASE("damaged weights are refused, wherever the damage is") {
  const test::Trained trained({{"epochs", "1"}, {"embedding_size", "4"}, {"diff", "4"}, {"ngrams", "1"}});
  const auto path = trained.scratch / "model/model.safetensors";
  const std::string whole(MappedFile(path).bytes());
  const auto scores = test::predict_one(trained.predictor(), "great").value().scores;
  for (size_t at = 0; at < whole.size(); at += 13) {
    auto bytes = whole;
    bytes[at] ^= 2;
    trained.scratch.write("model/model.safetensors", at % 2 == 0 ? bytes : whole.substr(0, at));
    try {  // a few bytes of the header mean nothing
      const auto after = test::predict_one(trained.predictor(), "great");
      REQUIRE(after.value().scores == scores);
    } catch (const InputError& error) {
      REQUIRE_THAT(error.what(), ContainsSubstring("model.safetensors"));
    }
  }
}

TEST_CASE("a publication that fails or is cut short leaves one whole model") {
  const test::Scratch scratch;
  const auto folder = scratch / "model";
  const auto publish = [&](std::string_view version) {
    replace_model(folder, [&](const Path& staging) {
      write_file(staging / "config.json", version);
      if (version == "fails") throw std::runtime_error("full");
      write_file(staging / "vocabulary.txt", version);
    });
  };
  const auto versions_in = [](const Path& where) {
    return fmt::format("{}{}", MappedFile(model_file(where, "config.json")).bytes(),
                       MappedFile(model_file(where, "vocabulary.txt")).bytes());
  };
  scratch.write("model/README.md", "mine");
  publish("1");
  CHECK_THROWS(publish("fails"));
  CHECK(versions_in(folder) == "11");

  scratch.write("model/config.json", "2");
  scratch.write("model/.incoming/vocabulary.txt", "2");
  CHECK(versions_in(folder) == "22");
  copy_model(folder, folder / "previous");
  publish("3");
  CHECK(versions_in(folder) + versions_in(folder / "previous") == "3322");
  CHECK(fs::exists(folder / "README.md"));
}

TEST_CASE("a model and a checkpoint of each format still open, and answer as they did") {
  const test::Scratch scratch;
  fs::copy(test::project_file("tests/stored"), scratch / "", fs::copy_options::recursive);
  const Path job = scratch / GENERATE("format-1/scratch.ini", "format-1/fine_tuned.ini", "format-2/aen.ini",
                                      "format-2/rnn_attention.ini", "format-2/targeted.ini", "format-3/extractor.ini",
                                      "format-3/gru_extractor.ini", "format-4/scratch.ini", "format-5/targeted.ini");
  const auto config = make_config(parse_ini(read_text_file(job), job));
  const auto expected = read_json(Path(job).replace_extension(".json"));
  for (const auto& [text, score] : expected.items()) {
    const auto predictor = test::predictor_of(config.model_dir, config);
    const auto answer = test::predict_one(predictor, text, predictor.schema().unit == Unit::kGivenTarget ? "was" : "");
    const Value& value = answer.answers.at(0).value();
    const float figure = value.scores.empty() ? value.confidence : value.scores[0];
    CHECK(std::abs(figure - score.get<double>()) < 1e-5);
  }
  auto longer = config;
  longer.epochs = 3;
  const test::Log log;
  train(longer);
  CHECK_THAT(log.text(), ContainsSubstring("Resuming from"));
}

TEST_CASE("a student in int8 of format 2 still opens, and answers as it did") {
  const auto folder = test::project_file("tests/stored/format-2/student");
  const auto predictor =
      test::predictor_of(folder, make_config({{"precision", "fp32", "", {}}}));  // alike on any processor
  const auto expected = read_json(Path(folder).replace_extension(".json"));
  for (const auto& [text, score] : expected.items()) {
    CHECK(std::abs(test::predict_one(predictor, text).value().scores[0] - score.get<double>()) < 1e-5);
  }
}

TEST_CASE("the container's CPU limit is the least of its groups'") {
  const test::Scratch root;
  root.write("proc/self/cgroup", "3:cpu,cpuacct:/old\n0::/pod/app\n");
  root.write("sys/fs/cgroup/pod/app/cpu.max", "max 100000\n");
  CHECK_FALSE(container_cores(root / ""));
  root.write("sys/fs/cgroup/pod/cpu.max", "300000 100000\n");
  CHECK(container_cores(root / "") == 3);
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "25000\n");
  root.write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  CHECK(container_cores(root / "") == 1);
}

}  // namespace
}  // namespace sentio
