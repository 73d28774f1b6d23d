#include "execute/jobs/encoder_choice.h"

#include <spdlog/spdlog.h>

#include "data_util/dataset/prepare.h"
#include "data_util/io/hash.h"
#include "data_util/io/outputs.h"
#include "data_util/io/quiet_log.h"
#include "execute/runtime/machine.h"
#include "execute/storage/model_folder.h"
#include "execute/training/run_identity.h"
#include "textClassifierModel/backbones/architecture.h"

namespace sentio {
namespace {

using nlohmann::json;

struct Candidate {
  std::string name;
  int64_t layer_weights = 0;
  int megabytes = 0;
};

struct Survey {
  bool has_targets = false;
  int64_t rows = 0;  // a text's targets make one
  int64_t words = 0;
  int64_t chinese = 0;  // characters
  int64_t ascii = 0;    // words
  int64_t english = 0;  // its commonest words
};

Survey survey_data(const Config& config) {
  static const Vocabulary common_english("the\nand\nis\nwas\nit\nthis\nof\nto\nnot\nwith\nvery\nbut\nyou\nthat\n");
  Survey survey;
  WordSplitter splitter;
  const QuietLog quiet;  // prepare is about to say the same
  read_labelled_rows(training_sources_of(config), config, [&, last = uint64_t{0}](const LabelledRow& row) mutable {
    survey.has_targets = row.target.has_value();
    if (row.target && std::exchange(last, hash_text(row.text)) == hash_text(row.text)) return true;
    const auto& words = splitter.split(row.text);
    ++survey.rows;
    survey.words +=
        config.long_text == "truncate" ? std::min<int64_t>(words.size(), config.sentence_size) : std::ssize(words);
    for (const auto word : words) {
      size_t at = 0;
      const char32_t letter = next_letter(word, at);
      survey.chinese += letter >= U'一' && letter <= U'\u9FFF' ? 1 : 0;
      survey.ascii += letter >= 'a' && letter <= 'z' ? 1 : 0;
      survey.english += common_english.word2num(word) >= 0 ? 1 : 0;
    }
    return true;
  });
  return survey;
}

// The most accurate first. None has been trained on a sentiment benchmark.
std::pair<std::string_view, std::vector<Candidate>> candidates_for(const Survey& survey) {
  constexpr int64_t kBase = 85'000'000;
  const Candidate small_multilingual{"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", kBase / 4, 470};
  if (survey.chinese * 2 > survey.words && survey.english * 100 < survey.words) {
    return {"Chinese", {{"google-bert/bert-base-chinese", kBase, 410}, small_multilingual}};
  }
  if (survey.chinese * 20 < survey.words && survey.english * 20 > survey.words && survey.ascii * 2 > survey.words) {
    return {"English",
            {{"FacebookAI/roberta-base", kBase, 500},
             {"distilbert/distilbert-base-uncased", kBase / 2, 270},
             {"sentence-transformers/all-MiniLM-L6-v2", kBase / 8, 90}}};
  }
  return {"mixed or other", {{"FacebookAI/xlm-roberta-base", kBase, 1120}, small_multilingual}};
}

// What a job would take with one encoder.
struct Estimate {
  Estimate(const Config& config, const Survey& survey, const Candidate& encoder, double flops_per_second) {
    // Subwords outnumber words; a weight costs six operations a token, and the optimizer as much as 100 tokens do.
    const auto rows =
        static_cast<int64_t>(survey.rows * (config.valid_data.empty() ? 1 - config.valid_fraction : 1)) + 1;
    const Plan plan = plan_training(config, rows, survey.has_targets);
    const double tokens = plan.batch_size * (1.15 * survey.words / survey.rows + 2) + 100;
    steps = plan.steps(rows);
    step_seconds = 1.15 * 6 * encoder.layer_weights * tokens / flops_per_second;  // with validation and checkpoints
  }

  int64_t steps;
  double step_seconds;
};

// The encoder's name and the steps that fit.
json choose(const Config& config) {
  const Survey survey = survey_data(config);
  auto [language, candidates] = candidates_for(survey);
  if (!config.encoder.empty()) {
    const Architecture named(read_model_config(files_of_model(config.encoder), config.encoder));
    candidates = {{config.encoder, weights_in_layers(named.config)}};
  }
  const double speed = flops_per_second();
  const double budget = config.time_budget ? 0.9 * static_cast<double>(config.time_budget->count()) : HUGE_VAL;
  // Half of the plan on a better encoder is worth more than all of it on a worse one.
  const auto chosen = std::find_if(candidates.begin(), candidates.end() - 1, [&](const Candidate& candidate) {
    const Estimate estimate(config, survey, candidate, speed);
    return estimate.step_seconds * estimate.steps / 2 <= budget;
  });
  const Estimate estimate(config, survey, *chosen, speed);
  const auto steps = static_cast<int64_t>(std::clamp<double>(budget / estimate.step_seconds, 1, estimate.steps));
  if (config.encoder.empty())
    spdlog::info("For {} text, the encoder is {}: {} MB to download once", language, chosen->name, chosen->megabytes);
  spdlog::info("Training should take about {:.0f} min on this machine{}", std::ceil(steps * estimate.step_seconds / 60),
               config.time_budget ? fmt::format(": {} steps fit the budget", steps) : "; time_budget sets a limit");
  return {{"encoder", chosen->name}, {"max_steps", steps < estimate.steps ? json(steps) : json()}};
}

Config with_choice(Config config, const json& choice) {
  if (config.encoder.empty()) config.encoder = choice.at("encoder").get<std::string>();
  if (!choice.at("max_steps").is_null()) config.max_steps = choice["max_steps"].get<int>();
  return config;
}

}  // namespace

Config choose_encoder(const Config& config, const Path& record) {
  if (config.preset != "best") return config;
  if (!config.time_budget) return with_choice(config, choose(config));
  // A budget's outcome depends on a timing, so it is stored: the same command must mean the same run.
  if (!config.overwrite) require_own_file(record, "\"job\"");
  json job{weight_settings(config), config.time_budget->count()};
  for (const auto& source : training_sources_of(config)) job.push_back(hash_path(source.path));
  json choice = std::filesystem::exists(record) ? read_json(record) : json::object();
  if (choice["job"] != hash_bytes(job.dump())) {
    choice = choose(config);
    choice["job"] = hash_bytes(job.dump());
    write_file(record, choice.dump(2));
  }
  return with_choice(config, choice);
}

}  // namespace sentio
