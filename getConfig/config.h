#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "getConfig/choices.h"

// The typed settings of a job, in parts, so that a function can take only the part that it needs. The table in
// options.cpp gives each setting's meaning, default and range.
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
};

// The files that a job reads, and those that preparing them writes.
struct FilesConfig {
  Paths train_data;
  Paths valid_data;
  Paths test_data;
  Path train_pos_data;
  Path train_neg_data;
  Path test_pos_data;
  Path test_neg_data;
  Path vocabulary_file;
  Path npz_data;
};

struct DataConfig {
  Path word_vectors;
  double valid_fraction = 0;
  int vocabulary_size = 0;
  int min_count = 0;
  int seed = 0;
};

struct ModelConfig {
  ModelKind model = {};
  int embedding_size = 0;
  int num_layers = 0;
  int num_heads = 0;
  int diff = 0;
  int sentence_size = 0;
  LongText long_text = {};
  Pooling pooling = {};
  int ngrams = 0;
  double dropout_rate = 0;
  double token_dropout = 0;
  ScoreFunction attention_score = {};
  int head_size = 0;
  RnnCell rnn = {};
  bool mark_target = false;
  DecoderKind decoder = {};
  int decoder_layers = 0;

  // Whether its backbone is a Transformer encoder, even when that is not pretrained.
  bool has_encoder_layers() const { return model != ModelKind::kAen && model != ModelKind::kRnnAttention; }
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
  ClassWeights class_weights = {};
  int patience = 0;
  std::optional<int> folds;
};

struct JobConfig {
  Mode mode = {};
  Preset preset = {};
  Path model_dir;
  Path working_directory;
  std::optional<int> steps_per_checkpoint;
  std::optional<std::chrono::seconds> time_budget;
};

struct MachineConfig {
  std::optional<int> threads;
  DeviceKind device = {};
  Precision precision = {};
  bool profile = false;
};

struct OutputConfig {
  Path out;
  bool overwrite = false;
  bool json = false;
  bool explain = false;
  std::optional<double> target_accuracy;
  std::string target_recall;
  std::string group_by;
  std::string shard;

  bool marks_rows() const { return target_accuracy || !target_recall.empty(); }
};

struct CompressionConfig {
  Student student = {};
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
                FilesConfig,
                DataConfig,
                ModelConfig,
                TrainingConfig,
                JobConfig,
                MachineConfig,
                OutputConfig,
                CompressionConfig,
                ServerConfig {
  std::set<std::string> given;  // the keys that the user set
};

// How to run a stored model.
struct InferenceConfig {
  MachineConfig machine = {};
  std::optional<LongText> long_text = {};  // by default, the model's own
};

InferenceConfig inference_config(const Config& config);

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
