#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

// The typed settings of a job. The table in options.cpp gives each one's meaning, default and range.
namespace sentio {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

// As target_column: the file has none, whatever it looks like.
inline constexpr std::string_view kNoColumn = "none";

// How to read a file of reviews. What is empty is found from the file.
struct InputConfig {
  std::string text_column;
  std::string label_column;
  std::string target_column;
  std::string offset_column;
  std::string encoding;
  std::string sheet;
  std::string label_map;
  bool verbatim = false;
  bool keeps_bare_texts = false;  // an extractor learns from the texts that name no target too
};

struct DataConfig {
  Paths train_data;
  Paths valid_data;
  Paths test_data;
  Path train_pos_data;
  Path train_neg_data;
  Path test_pos_data;
  Path test_neg_data;
  Path word_vectors;
  double valid_fraction = 0;
  int vocabulary_size = 0;
  int min_count = 0;
  int seed = 0;
};

struct ModelConfig {
  std::string model;
  int embedding_size = 0;
  int num_layers = 0;
  int num_heads = 0;
  int diff = 0;
  int sentence_size = 0;
  std::string long_text;
  std::string pooling;
  int ngrams = 0;
  double dropout_rate = 0;
  double token_dropout = 0;
  std::string attention_score;
  int head_size = 0;
  std::string rnn;
  bool mark_target = false;
  std::string decoder;
  int decoder_layers = 0;

  bool finds_targets() const { return model == "extractor"; }
};

// What is empty follows from the size of the data.
struct TrainingConfig {
  std::string encoder;
  std::optional<int> epochs;
  std::optional<int> max_steps;
  std::optional<int> batch_size;
  std::optional<double> learning_rate;
  double layer_decay = 0;
  int frozen_layers = 0;
  bool frozen_vectors = false;
  double warmup_fraction = 0;
  double weight_decay = 0;
  double l2_penalty = 0;
  double clip_norm = 0;
  double label_smoothing = 0;
  std::string class_weights;
  int patience = 0;
  std::optional<int> folds;
};

struct JobConfig {
  std::string mode;
  std::string preset;
  Path model_dir;
  Path working_directory;
  Path vocabulary_file;
  Path npz_data;
  std::optional<int> steps_per_checkpoint;
  std::optional<int> threads;
  std::optional<std::chrono::seconds> time_budget;
  std::string device;
  std::string precision;
  bool profile = false;
  bool overwrite = false;
};

struct OutputConfig {
  Path out;
  bool json = false;
  bool explain = false;
  std::optional<double> target_accuracy;
  std::string group_by;
  std::string shard;
};

struct CompressionConfig {
  std::string student;
  Paths texts;
};

struct ServerConfig {
  std::string host;
  int port = 0;
  std::string api_key;
  std::string allowed_hosts;
  int max_concurrent_requests = 0;
};

struct Config : InputConfig,
                DataConfig,
                ModelConfig,
                TrainingConfig,
                JobConfig,
                OutputConfig,
                CompressionConfig,
                ServerConfig {
  std::set<std::string> given;  // the keys that the user set
};

// One key as the user wrote it.
struct Setting {
  std::string key;
  std::string value;
  std::string place;  // for messages: "job.ini, line 3" or "--epochs"
  Path folder;        // what a relative path in the value starts from
};

// Applies the settings over the preset's defaults; of two with one key, the later wins. `job` is the ini file, if
// there is one. Throws InputError.
Config make_config(const std::vector<Setting>& settings, const Path& job = {});

// The default place, beside a model's folder, for the files that reveal reviews.
Path working_directory_for(const Path& model_dir);

}  // namespace sentio
