#include "getConfig/config.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <spdlog/spdlog.h>

#include "getConfig/input_error.h"
#include "getConfig/options.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

// Turns one setting's text into each type that a field can have.
class ValueParser {
 public:
  ValueParser(const Option& option, const Setting& setting)
      : option_(option), setting_(setting), word_(lower_case(trim(setting.value))) {}

  void parse(bool& value) const {
    value = is_among("true|yes|on|1");
    if (!value && !is_among("false|no|off|0")) refuse(option_.allowed());
  }

  void parse(double& value) const {
    const char* end = word_.data() + word_.size();
    const auto [stop, error] = std::from_chars(word_.data(), end, value);
    const bool in_range = value >= option_.range.least && value <= option_.range.most;
    if (error != std::errc() || stop != end || !in_range) refuse("a number, " + option_.allowed());
  }

  void parse(int& value) const {
    double number = 0;
    parse(number);
    if (number != std::floor(number)) refuse("a whole number, " + option_.allowed());
    value = static_cast<int>(number);
  }

  void parse(std::chrono::seconds& value) const {
    static const std::map<std::string_view, double> units{{"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    double number = 0;
    const auto unit = units.find(trim(std::from_chars(word_.data(), word_.data() + word_.size(), number).ptr));
    const bool in_range = unit != units.end() && number * unit->second >= 1 && number < 1e9;
    if (!in_range) refuse(option_.allowed());
    value = std::chrono::seconds(std::lround(number * unit->second));
  }

  template <typename Number>
  void parse(std::optional<Number>& value) const {
    value.reset();
    if (!word_.empty() && word_ != "auto") parse(value.emplace());
  }

  void parse(std::string& value) const { value = setting_.value; }

  void parse(const ChoiceField& field, Config& config) const {
    if (!is_among(field.words)) refuse(option_.allowed());
    field.set(config, word_);
  }

  void parse(Path& value) const { value = setting_.value.empty() ? Path() : resolve(setting_.value); }

  void parse(Paths& value) const {
    value.clear();
    for (const auto line : split(setting_.value, '\n')) {
      std::error_code absent;
      const bool is_one_name = std::filesystem::exists(resolve(line), absent);  // which may hold a comma
      for (const auto name : split(line, is_one_name ? '\n' : ',')) {
        if (!name.empty()) value.push_back(resolve(name));
      }
    }
  }

 private:
  bool is_among(std::string_view choices) const { return std::ranges::contains(split(choices, '|'), word_); }

  Path resolve(std::string_view name) const {
    const Path path = setting_.folder / name;
    return path.has_filename() ? path : path.parent_path();
  }

  [[noreturn]] void refuse(const std::string& wanted) const {
    throw InputError("{}: {} is \"{}\", but must be {}", setting_.place, option_.key, setting_.value, wanted);
  }

  const Option& option_;
  const Setting& setting_;
  std::string word_;
};

// Calls `action` on the option's field of `config`, unless it has none or is a choice.
void visit_field(const Option& option, auto& config, const auto& action) {
  std::visit(
      [&](auto field) {
        if constexpr (std::is_member_object_pointer_v<decltype(field)>) action(config.*field);
      },
      option.field);
}

void apply(const Setting& setting, Config& config) {
  const Option& option = find_option(setting);
  const ValueParser parser(option, setting);
  if (const auto* choice = std::get_if<ChoiceField>(&option.field)) parser.parse(*choice, config);
  visit_field(option, config, [&](auto& value) { parser.parse(value); });
  // An encoder is a path only if there is such a folder. With its "./", it is no name on the Hub even if it then moves.
  if (option.key == "encoder" && !setting.value.empty() && std::filesystem::exists(setting.folder / setting.value)) {
    config.encoder = (setting.folder.empty() ? "." : setting.folder) / setting.value;
  }
}

Config apply_over_defaults(const std::vector<Setting>& settings, Preset preset, ModelKind model) {
  Config config;
  for (const auto& group : option_groups()) {
    for (const auto& option : group.options) {
      apply({std::string(option.key), std::string(option.default_for(preset, model)), "default", {}}, config);
    }
  }
  for (const auto& setting : settings) {
    apply(setting, config);
    config.given.emplace(find_option(setting).key);
  }
  return config;
}

Preset preset_for(const Config& config) {
  if (!config.encoder.empty() || config.time_budget) return Preset::kBest;
  if (!config.train_pos_data.empty() && !config.given.contains("preset")) return Preset::kArticle;
  return config.preset;
}

void fill_in_paths(Config& config, const Path& job) {
  if (config.model_dir.empty()) {
    Path named_after = job;
    if (job.empty()) named_after = config.train_data.empty() ? config.train_pos_data : config.train_data.front();
    if (named_after.empty()) return;
    config.model_dir = job.parent_path() / "model_data" / std::filesystem::weakly_canonical(named_after).stem();
  }
  if (config.working_directory.empty()) config.working_directory = working_directory_for(config.model_dir);
  if (config.vocabulary_file.empty()) config.vocabulary_file = config.working_directory / "vocabulary.txt";
  if (config.npz_data.empty()) config.npz_data = config.working_directory / "prepared.npz";
}

void warn_as_ignored(const Config& config, std::string_view keys, std::string_view reason) {
  if (config.model_dir.empty()) return;  // these are a stored model's settings, and no job
  for (const auto key : split(keys, ' ')) {
    if (config.given.contains(std::string(key))) spdlog::warn("{} is ignored: {}", key, reason);
  }
}

void reset_what_extractor_lacks(Config& config) {
  warn_as_ignored(config, "long_text pooling ngrams mark_target folds", "extractor does not use it");
  config.long_text = LongText::kWindows;
  config.ngrams = 0;
  config.mark_target = false;
  config.folds = 0;
}

void check_together(const Config& config) {
  if (!config.has_encoder_layers()) {
    warn_as_ignored(config, "num_layers num_heads diff pooling ngrams",
                    fmt::format("{} does not use it", word_for(config.model)));
  }
  if (config.preset == Preset::kBest) {
    warn_as_ignored(config, "embedding_size num_layers num_heads diff pooling ngrams token_dropout",
                    "the encoder sets it");
  }
  if (config.preset == Preset::kBest && !config.word_vectors.empty()) {
    throw InputError("word_vectors is for models with no pretrained encoder; remove one or the other");
  }
  if (config.has_encoder_layers() && config.embedding_size % config.num_heads != 0) {
    throw InputError("num_heads = {} does not divide embedding_size = {}; change either so that it does",
                     config.num_heads, config.embedding_size);
  }
  if (config.train_pos_data.empty() != config.train_neg_data.empty()) {
    throw InputError("train_pos_data and train_neg_data go together; set both");
  }
  if (config.folds == 1) throw InputError("folds = 1 leaves nothing to train on; set 0, or 2 and more");
}

}  // namespace

Config make_config(const std::vector<Setting>& settings, const Path& job) {
  const Config given = apply_over_defaults(settings, Preset::kFast, ModelKind::kTransformer);
  Config config = apply_over_defaults(settings, preset_for(given), given.model);
  config.preset = preset_for(given);
  if (config.word_vectors.empty()) config.frozen_vectors = false;
  if (config.given.contains("all_data")) {
    spdlog::info("all_data is ignored: the vocabulary comes from the training split alone");
  }
  fill_in_paths(config, job);
  if (config.model == ModelKind::kExtractor) reset_what_extractor_lacks(config);
  check_together(config);
  return config;
}

InferenceConfig inference_config(const Config& config) {
  InferenceConfig inference{.machine = config};
  if (config.given.contains("long_text")) inference.long_text = config.long_text;
  return inference;
}

Config defaults_for(const Config& config) {
  return apply_over_defaults({}, config.preset, config.model);
}

Path working_directory_for(const Path& model_dir) {
  const auto name = model_dir.filename();
  if (!name.empty() && name != "." && name != "..") return Path(model_dir) += ".work";
  const Path absolute = (std::filesystem::absolute(model_dir) / "").lexically_normal();
  return absolute.parent_path() += ".work";
}

std::map<std::string, std::string> values_affecting(const Config& config, Affects what) {
  std::map<std::string, std::string> values;
  for (const auto& group : option_groups()) {
    if (group.affects != what) continue;
    for (const auto& option : group.options) {
      if (const auto* choice = std::get_if<ChoiceField>(&option.field)) values.emplace(option.key, choice->get(config));
      visit_field(option, config, [&]<typename Value>(const Value& value) {
        if constexpr (requires { *value + 1; }) {
          values.emplace(option.key, value ? fmt::to_string(*value) : "auto");
        } else if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
          values.emplace(option.key, fmt::to_string(value));
        }
      });
    }
  }
  return values;
}

}  // namespace sentio
