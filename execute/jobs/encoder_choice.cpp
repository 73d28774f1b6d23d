#include "execute/jobs/encoder_choice.h"

#include <spdlog/spdlog.h>

#include "data_util/io/hash.h"
#include "data_util/io/outputs.h"
#include "data_util/io/quiet_log.h"
#include "data_util/text/language.h"
#include "execute/prediction/model.h"
#include "execute/runtime/machine.h"
#include "execute/storage/model_folder.h"
#include "execute/storage/starter.h"
#include "execute/training/run_identity.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"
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
  Unit unit = {};
  int64_t rows = 0;  // a text's targets make one
  int64_t words = 0;
  LanguageCounts languages;
  int64_t chinese_rows = 0;
};

void count_words(const std::vector<std::string_view>& words, const ModelConfig& model, Survey& survey) {
  const bool truncates = model.long_text == LongText::kTruncate;
  ++survey.rows;
  survey.words += truncates ? std::min<int64_t>(words.size(), model.sentence_size) : std::ssize(words);
  survey.languages.add(words);
}

Survey survey_data(const std::vector<Source>& sources, const InputConfig& input, const ModelConfig& model) {
  Survey survey;
  WordSplitter splitter;
  uint64_t last_text = 0;
  const auto add = [&](const LabelledRow& row) {
    survey.unit = unit_for(model, row.target.has_value());
    const uint64_t text = hash_text(row.text);
    const bool is_another_target = row.target && text == last_text;
    last_text = text;
    if (is_another_target) return true;
    count_words(splitter.split(row.text), model, survey);
    if (is_chinese(row.text)) ++survey.chinese_rows;
    return true;
  };
  const QuietLog quiet;  // prepare is about to say the same
  for (const Source& source : sources) read_labelled_rows(source, input, target_needs_in_training(model), add);
  return survey;
}

// The most accurate first. None has been trained on a sentiment benchmark.
std::pair<std::string_view, std::vector<Candidate>> candidates_for(const Survey& survey) {
  constexpr int64_t kBase = 85'000'000;
  const Candidate small_multilingual{"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", kBase / 4, 470};
  const auto [chinese, common_chinese, latin, english] = survey.languages;
  if (chinese * 2 > survey.words && english * 100 < survey.words) {
    return {"Chinese", {{"google-bert/bert-base-chinese", kBase, 410}, small_multilingual}};
  }
  if (chinese * 20 < survey.words && english * 20 > survey.words && latin * 2 > survey.words) {
    return {"English",
            {{"FacebookAI/roberta-base", kBase, 500},
             {"distilbert/distilbert-base-uncased", kBase / 2, 270},
             {"sentence-transformers/all-MiniLM-L6-v2", kBase / 8, 90}}};
  }
  return {"mixed or other", {{"FacebookAI/xlm-roberta-base", kBase, 1120}, small_multilingual}};
}

std::string starter_part_for(const Survey& survey) {
  constexpr int64_t kStrayRowsOneIn = 10;
  const int64_t other_rows = survey.rows - survey.chinese_rows;
  if (survey.chinese_rows * kStrayRowsOneIn <= survey.rows) return std::string(kEnglishStarter.name);
  if (other_rows * kStrayRowsOneIn <= survey.rows) return std::string(kChineseStarter.name);
  throw InputError(
      "starter is fine-tuned in one language, and {} of the {} texts are Chinese; train each language apart, or set "
      "{} to best with no encoder",
      survey.chinese_rows, survey.rows, setting_name("preset"));
}

// What a job would take with one encoder.
struct Estimate {
  Estimate(const Config& config, const Survey& survey, const Candidate& encoder, double flops_per_second) {
    // Subwords outnumber words; a weight costs six operations a token, and the optimizer as much as 100 tokens do.
    const auto rows =
        static_cast<int64_t>(survey.rows * (config.valid_data.empty() ? 1 - config.valid_fraction : 1)) + 1;
    const Plan plan = plan_training({config, {encoder.name, config.max_steps}}, survey.unit, rows);
    const double tokens = plan.batch_size * (1.15 * survey.words / survey.rows + 2) + 100;
    steps = plan.steps(rows);
    step_seconds = 1.15 * 6 * encoder.layer_weights * tokens / flops_per_second;  // with validation and checkpoints
  }

  int64_t steps;
  double step_seconds;
};

// Its max_steps is set only if the budget cuts the plan short.
EncoderChoice choose(const Config& config, const std::vector<Source>& train,
                     std::optional<std::chrono::seconds> time_budget) {
  const Survey survey = survey_data(train, config, config);
  auto [language, candidates] = candidates_for(survey);
  if (!config.encoder.empty()) {
    const std::string name = is_starter(config.encoder) ? starter_part_for(survey) : config.encoder;
    const Architecture named(read_model_config(name));
    candidates = {{name, weights_in_layers(named.fit({}))}};
  }
  const double speed = flops_per_second(TrainingSetup(config, {candidates.front().name, {}}).uses_bf16);
  const double budget = time_budget ? 0.9 * static_cast<double>(time_budget->count()) : HUGE_VAL;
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
               time_budget ? fmt::format(": {} steps fit the budget", steps) : "; time_budget sets a limit");
  EncoderChoice choice{chosen->name, std::nullopt};
  if (steps < estimate.steps) choice.max_steps = static_cast<int>(steps);
  return choice;
}

}  // namespace

EncoderChoice choose_encoder(const Config& config, const std::vector<Source>& train) {
  if (config.preset != Preset::kBest) return choice_as_given(config);
  return {choose(config, train, std::nullopt).encoder, config.max_steps};
}

EncoderChoice choose_within_budget(const Config& config, const std::vector<Source>& train, const Path& record) {
  if (!config.time_budget) return choose_encoder(config, train);
  if (!config.overwrite) require_own_file(record, "\"job\"");
  EncoderChoice choice = choice_as_given(config);
  json job{weight_settings(config, choice), config.time_budget->count()};
  for (const Source& source : train) job.push_back(source.content_hash());
  const uint64_t job_hash = hash_bytes(job.dump());

  json stored = std::filesystem::exists(record) ? read_json(record) : json::object();
  if (stored["job"] != job_hash) {
    const auto [encoder, max_steps] = choose(config, train, config.time_budget);
    stored = {{"encoder", encoder}, {"max_steps", max_steps ? json(*max_steps) : json()}, {"job", job_hash}};
    write_file(record, stored.dump(2));
  }
  if (choice.encoder.empty() || is_starter(choice.encoder)) choice.encoder = stored.at("encoder").get<std::string>();
  if (!stored.at("max_steps").is_null()) choice.max_steps = stored["max_steps"].get<int>();
  return choice;
}

}  // namespace sentio
