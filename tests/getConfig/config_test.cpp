#include "getConfig/config.h"

#include <sstream>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "getConfig/ini.h"
#include "getConfig/options.h"
#include "getConfig/setting_name.h"
#include "support/files.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;

Config from_ini(std::string_view text, const std::vector<Setting>& flags = {}) {
  auto settings = parse_ini(text, "jobs/shop.ini");
  settings.insert(settings.end(), flags.begin(), flags.end());
  return make_config(settings, "jobs/shop.ini");
}

TEST_CASE("paths follow the ini, and a flag wins") {
  const auto config = from_ini("[data]\ntrain_data = a.csv, b.csv\nepochs = 3\nvalid_data = v.csv",
                               {{"epochs", "7", "--epochs", {}}, {"valid-data", "w.csv", "--valid-data", {}}});
  CHECK(config.train_data == Paths{"jobs/a.csv", "jobs/b.csv"});
  CHECK(config.valid_data == Paths{"w.csv"});
  CHECK(config.epochs == 7);
  CHECK(config.model_dir == "jobs/model_data/shop");
  CHECK(config.npz_data == "jobs/model_data/shop.work/prepared.npz");
}

TEST_CASE("without an ini the model is named after the data") {
  CHECK(make_config({{"train_data", "data/hotels.csv", "--train-data", {}}}).model_dir == "model_data/hotels");
}

TEST_CASE("an ini may be written in any usual way") {
  const std::string line = GENERATE("text_column=a#b", "  Text_Column :  a#b  \r", "text-column = a#b  # why",
                                    "text_column = \"a#b\" ; why", "; why\n[x] # why\n\ntext_column\t=\t'a#b'");
  CHECK(from_ini(line).text_column == "a#b");
}

TEST_CASE("a fault in an ini is named with its line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"\n\nbatch_sise = 4", R"(shop.ini, line 3: unknown key "batch_sise"; did you mean "batch_size"?)"},
      {"layers = 4", R"(did you mean "num_layers"?)"},
      {"epochs = 0", R"(line 1: epochs is "0", but must be a number, 1 to 100000)"},
      {"epochs = 2.5", "a whole number"},
      {"epochs = 3x", "a number"},
      {"dropout_rate = nan", "0 to 0.95"},
      {"preset = slow", "fast or article or best"},
      {"time_budget = 10", "such as 90s, 10m or 2h"},
      {"profile = maybe", "true or false"},
      {"seed = 1\nSEED = 2", "line 2: seed is set on line 1 too"},
      {"just words", "line 1: expected `key = value`"},
      {"embedding_size = 80\nnum_heads = 7", "num_heads = 7 does not divide embedding_size = 80"},
      {"train_pos_data = p.txt", "set both"},
  }));
  CHECK_THROWS_WITH(from_ini(text), ContainsSubstring(message));
}

TEST_CASE("pos and neg files imply the article's preset, unless another is named") {
  const std::string files = "train_pos_data=p.txt\ntrain_neg_data = n.txt\nall_data=all.txt\nmodel_dir=model_data/\n";
  const auto config = from_ini(files);
  CHECK(config.preset == Preset::kArticle);
  CHECK(config.diff == 1024);
  CHECK(config.long_text == LongText::kTruncate);
  CHECK(config.working_directory == "jobs/model_data.work");
  CHECK(from_ini(files + "preset = Fast").long_text == LongText::kWindows);
}

TEST_CASE("an encoder or a time budget implies the best preset") {
  const auto config = from_ini("preset = fast\nencoder = org/name");
  CHECK(config.preset == Preset::kBest);
  CHECK(config.encoder == "org/name");
  CHECK_FALSE(config.learning_rate);
  CHECK(from_ini("time_budget = 1.5 min").time_budget == std::chrono::seconds(90));
  CHECK(from_ini("time_budget = 2H").preset == Preset::kBest);
}

TEST_CASE("a setting affects only what it bears on") {
  const auto base = from_ini("");
  CHECK(values_affecting(from_ini("diff = 7"), Affects::kWeights).at("diff") == "7");
  CHECK(values_affecting(from_ini("rnn = GRU"), Affects::kWeights).at("rnn") == "gru");
  CHECK(values_affecting(from_ini("threads = 1"), Affects::kWeights) == values_affecting(base, Affects::kWeights));
  CHECK(values_affecting(from_ini("seed = 9"), Affects::kPreparedData) !=
        values_affecting(base, Affects::kPreparedData));
}

TEST_CASE("a front end names settings in its own way, for as long as it asks to") {
  {
    const SettingNames shouted([](std::string_view key) { return std::string(key) + "!"; });
    CHECK(setting_name("out") == "out!");
  }
  CHECK(setting_name("out") == "out");
}

TEST_CASE("docs/config.md is what the table of options gives") {
  std::ostringstream page;
  page << std::ifstream(test::project_file("docs/config.md")).rdbuf();
  CHECK(page.str() == options_reference());
}

}  // namespace
}  // namespace sentio
