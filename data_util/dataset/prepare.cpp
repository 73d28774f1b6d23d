#include "data_util/dataset/prepare.h"

#include <algorithm>

#include <fmt/ranges.h>
#include <malloc.h>
#include <spdlog/spdlog.h>

#include "data_util/dataset/builder.h"
#include "data_util/io/hash.h"
#include "data_util/io/outputs.h"
#include "getConfig/input_error.h"
#include "getConfig/options.h"

namespace sentio {
namespace {

// hash_path of each file in train_data/. A test keeps them true.
constexpr std::array<uint64_t, 2> kSampleHashes{0xC16D9C252C7302FD, 0xB162EF4BC8B014B7};

std::string fingerprint_of(const Config& config, const Tokenizer* pretrained, Recipe recipe) {
  // Another release may read the same files in another way.
  auto facts = fmt::format("{} {} {} {}", SENTIO_VERSION, static_cast<int>(recipe),
                           values_affecting(config, Affects::kPreparedData), config.folds.value_or(-1));
  if (config.keeps_bare_texts) facts += " bare";
  if (!config.word_vectors.empty()) facts += fmt::format(" {}", hash_path(config.word_vectors));
  for (const auto& sources : sources_by_split(config)) {
    for (const auto& source : sources) facts += fmt::format(" {}{}", source.label, hash_path(source.path));
    facts += ';';
  }
  if (pretrained) {
    for (const auto& [name, bytes] : pretrained->files) facts += fmt::format(" {}", hash_bytes(bytes));
  }
  return fmt::format("{:016x}", hash_bytes(facts));
}

std::unique_ptr<Dataset> open_if_fresh(const Path& npz, const std::string& fingerprint) {
  if (!std::filesystem::exists(npz)) return nullptr;
  try {
    auto data = std::make_unique<Dataset>(npz);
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

void report_marking(const Examples& rows) {
  int64_t overlaps = 0;
  for (size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].target.begin < rows[i - 1].target.end && std::ranges::equal(rows[i].tokens, rows[i - 1].tokens))
      ++overlaps;
  }
  if (overlaps > 0)
    spdlog::info("{} training targets repeat or overlap an earlier one, which alone is learnt", overlaps);
}

}  // namespace

void check_sources(const Config& config) {
  if (training_sources_of(config).empty()) {
    throw InputError("no data to train on; set train_data in an ini file, or pass --train-data FILE");
  }
  auto sources = sources_of(config);
  if (!config.word_vectors.empty()) sources.push_back({config.word_vectors});
  for (const auto& source : sources) {
    if (!std::filesystem::exists(source.path)) throw InputError("{}: no such file or folder", source.path.string());
    refuse_to_replace(source.path, config.npz_data, "npz_data");
    refuse_to_replace(source.path, config.vocabulary_file, "vocabulary_file");
    refuse_to_replace(source.path, config.working_directory / "mistakes.csv", "working_directory");
  }
}

bool is_bundled_sample(const DataConfig& config) {
  return std::ranges::all_of(training_sources_of(config), [](const Source& source) {
    return std::ranges::count(kSampleHashes, hash_path(source.path)) > 0;
  });
}

std::unique_ptr<Dataset> prepare(const Config& config, const Tokenizer* pretrained, Recipe recipe) {
  check_sources(config);
  if (!config.overwrite) {
    require_own_file(config.npz_data, "fingerprint.npy");
    if (!pretrained) require_own_file(config.vocabulary_file, WordTokenizer::kUnknownWord);
  }
  const auto fingerprint = fingerprint_of(config, pretrained, recipe);
  auto data = open_if_fresh(config.npz_data, fingerprint);
  if (!data) {
    write_corpus(config, pretrained, recipe, fingerprint);
    ::malloc_trim(0);  // of the rows and the words that it gathered
    data = std::make_unique<Dataset>(config.npz_data);
  }
  if (!data->has_targets && (config.model == "aen" || config.finds_targets() || config.mark_target)) {
    throw InputError("{} needs data with targets; name their column with --target-column",
                     config.mark_target ? "mark_target" : "model = " + config.model);
  }
  if (config.finds_targets()) report_marking(data->train);
  if (!pretrained) write_file(config.vocabulary_file, data->vocabulary);
  if (!data->repeats.empty()) {
    spdlog::info("{} rows repeat a text, which counts once, under its commonest label; `sentio audit` lists them",
                 data->repeats.size());
  }
  spdlog::info("{} train, {} valid and {} test rows; {} tokens in the vocabulary; labels: {}", data->train.size(),
               data->valid.size(), data->test.size(),
               pretrained ? pretrained->size : std::ranges::count(data->vocabulary, '\n'),
               fmt::join(data->labels.names(), ", "));
  return data;
}

std::vector<Source> sources_of(const DataConfig& config) {
  std::vector<Source> all;
  for (const auto& sources : sources_by_split(config)) all.insert(all.end(), sources.begin(), sources.end());
  return all;
}

std::vector<Source> training_sources_of(const DataConfig& config) {
  return sources_by_split(config)[kTrainSplit];
}

}  // namespace sentio
