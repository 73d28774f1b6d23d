#include "data_util/dataset/prepare.h"

#include <algorithm>

#include <fmt/ranges.h>
#include <malloc.h>
#include <spdlog/spdlog.h>

#include "data_util/io/hash.h"
#include "data_util/io/outputs.h"
#include "getConfig/input_error.h"
#include "getConfig/options.h"
#include "getConfig/setting_name.h"

namespace sentio {
namespace {

// hash_path of each file in train_data/. A test keeps them true.
constexpr std::array<uint64_t, 2> kSampleHashes{0xC16D9C252C7302FD, 0xB162EF4BC8B014B7};

std::string fingerprint_of(const Config& config, const Sources& sources, const DatasetSpec& spec) {
  // Another release may read the same files in another way.
  auto facts = fmt::format("{} {} {} {} {}", SENTIO_VERSION, static_cast<int>(spec.recipe),
                           values_affecting(config, Affects::kPreparedData), config.folds.value_or(-1),
                           target_needs_in_training(config).are_found_by_model);
  if (!config.word_vectors.empty()) facts += fmt::format(" {}", hash_path(config.word_vectors));
  for (const auto* split : {&sources.train, &sources.valid, &sources.test}) {
    for (const auto& source : *split) facts += fmt::format(" {}{}", source.label, source.content_hash());
    facts += ';';
  }
  if (spec.pretrained) {
    for (const auto& [name, bytes] : spec.pretrained->files) facts += fmt::format(" {}", hash_bytes(bytes));
  }
  return fmt::format("{:016x}", hash_bytes(facts));
}

std::unique_ptr<Dataset> open_dataset(const Path& npz, const Sources& sources) {
  std::vector<std::string> names;
  for (const Source& source : sources.all()) names.push_back(source.path.string());
  return std::make_unique<Dataset>(npz, std::move(names));
}

std::unique_ptr<Dataset> open_if_fresh(const Path& npz, const Sources& sources, const std::string& fingerprint) {
  if (!std::filesystem::exists(npz)) return nullptr;
  try {
    auto data = open_dataset(npz, sources);
    if (data->fingerprint == fingerprint) {
      spdlog::info("Using the prepared data in {}", npz.string());
      return data;
    }
    spdlog::info("The data or its settings changed, so {} is rebuilt", npz.string());
  } catch (const InputError& error) {
    spdlog::warn("{}; rebuilding it", error.what());
  }
  return nullptr;
}

// A reused npz may have been made for a model that needs none.
void require_targets_if_needed(const ModelConfig& model, const Dataset& data) {
  unit_for(model, data.lists_targets());
}

void log_sizes(const Dataset& data, const Tokenizer* pretrained) {
  if (!data.repeats.empty()) {
    spdlog::info("{} rows repeat a text, which counts once, under its commonest label; `sentio audit` lists them",
                 data.repeats.size());
  }
  const int64_t tokens = pretrained ? pretrained->size : std::ranges::count(data.vocabulary, '\n');
  spdlog::info("{} train, {} valid and {} test rows; {} tokens in the vocabulary; labels: {}", data.train.size(),
               data.valid.size(), data.test.size(), tokens, fmt::join(data.schema.labels().names(), ", "));
}

}  // namespace

DatasetSpec dataset_spec(const Config& config, const Tokenizer* pretrained, Recipe recipe) {
  DatasetSpec spec{config, config, config, config.folds, pretrained, recipe};
  if (recipe == Recipe::kEveryRow) spec.input.verbatim = true;
  return spec;
}

std::unique_ptr<Dataset> prepare(const Config& config, const Sources& sources, const Tokenizer* pretrained,
                                 Recipe recipe) {
  check_sources(config, sources);
  if (!config.overwrite) {
    require_own_file(config.npz_data, "fingerprint.npy");
    if (!pretrained) require_own_file(config.vocabulary_file, WordTokenizer::kUnknownWord);
  }
  const DatasetSpec spec = dataset_spec(config, pretrained, recipe);
  const auto fingerprint = fingerprint_of(config, sources, spec);
  auto data = open_if_fresh(config.npz_data, sources, fingerprint);
  if (!data) {
    write_dataset(sources, spec, config.npz_data, fingerprint);
    ::malloc_trim(0);  // of the rows and the words that it gathered
    data = open_dataset(config.npz_data, sources);
  }
  require_targets_if_needed(config, *data);
  if (!pretrained) write_file(config.vocabulary_file, data->vocabulary);
  log_sizes(*data, pretrained);
  return data;
}

// The file lives on only in the mapping.
std::unique_ptr<Dataset> build_dataset(const Sources& sources, const DatasetSpec& spec) {
  const TemporaryFolder folder;
  write_dataset(sources, spec, folder / "prepared.npz", "");
  auto data = open_dataset(folder / "prepared.npz", sources);
  log_sizes(*data, spec.pretrained);
  return data;
}

void check_sources(const Config& config, const Sources& sources) {
  if (sources.train.empty()) {
    throw InputError("no data to train on; set {}, or name an ini file that has train_data",
                     setting_name("train_data"));
  }
  Paths files;
  for (const Source& source : sources.all()) {
    if (!source.rows) files.push_back(source.path);
  }
  if (!config.word_vectors.empty()) files.push_back(config.word_vectors);
  for (const Path& file : files) {
    if (!std::filesystem::exists(file)) throw InputError("{}: no such file or folder", file.string());
    refuse_to_replace(file, config.npz_data, "npz_data");
    refuse_to_replace(file, config.vocabulary_file, "vocabulary_file");
    refuse_to_replace(file, config.working_directory / "mistakes.csv", "working_directory");
  }
}

bool is_bundled_sample(const std::vector<Source>& sources) {
  return std::ranges::all_of(
      sources, [](const Source& source) { return std::ranges::contains(kSampleHashes, source.content_hash()); });
}

}  // namespace sentio
