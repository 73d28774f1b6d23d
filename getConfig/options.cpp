#include "getConfig/options.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

constexpr Verbs kJobs = kPrepare | kTrain | kAudit;
constexpr Verbs kAnswers = kEvaluate | kPredict | kServe;
constexpr double kBillion = 1e9;

template <auto Member>
ChoiceField choice() {
  using Choice = std::remove_cvref_t<decltype(std::declval<Config>().*Member)>;
  return {.words = kWords<Choice>,
          .get = [](const Config& config) { return word_for(config.*Member); },
          .set = [](Config& config, std::string_view word) { config.*Member = choice_named<Choice>(word).value(); }};
}

// clang-format off
const std::vector<OptionGroup>& table() {
  static const std::vector<OptionGroup> groups{
  {"Job", kJobs, Affects::kNothing, {
    {.key = "preset", .field = choice<&Config::preset>(),
     .help = "The set of defaults. pos and neg files imply article; an encoder or a time budget, best.",
     .fallback = "fast"},
    {.key = "mode", .field = choice<&Config::mode>(), .help = "What `sentio JOB.ini` does.",
     .fallback = "train", .also = kServe},
    {.key = "model_dir", .field = &Config::model_dir,
     .help = "The model's folder. Default: model_data/NAME, after the ini or the data file.", .also = kServe},
    {.key = "working_directory", .field = &Config::working_directory,
     .help = "The folder for the npz, the mistakes, checkpoints and earlier models. Default: MODEL_DIR.work."},
    {.key = "vocabulary_file", .field = &Config::vocabulary_file,
     .help = "Where to write the vocabulary. Default: vocabulary.txt in the working directory."},
    {.key = "npz_data", .field = &Config::npz_data,
     .help = "Where to write the token numbers. Default: prepared.npz in the working directory."},
    {.key = "time_budget", .field = &Config::time_budget,
     .help = "Picks a pretrained encoder, and as many steps, as should fit in this time."},
    {.key = "steps_per_checkpoint", .field = &Config::steps_per_checkpoint,
     .help = "Steps between checkpoints. auto: 30 seconds, or more for a large model.",
     .fallback = "auto", .range = {1, kBillion}},
  }},
  {"Data", kJobs, Affects::kPreparedData, {
    {.key = "train_data", .field = &Config::train_data, .help = "Labelled reviews to learn from."},
    {.key = "valid_data", .field = &Config::valid_data,
     .help = "Reviews that pick the best epoch. Default: a part of train_data. compress: what to compare on.",
     .also = kCompress},
    {.key = "test_data", .field = &Config::test_data, .help = "Reviews that are only scored."},
    {.key = "train_pos_data", .field = &Config::train_pos_data, .help = "Reviews labelled pos, one on each line."},
    {.key = "train_neg_data", .field = &Config::train_neg_data, .help = "Reviews labelled neg, one on each line."},
    {.key = "test_pos_data", .field = &Config::test_pos_data, .help = "As train_pos_data, but only scored."},
    {.key = "test_neg_data", .field = &Config::test_neg_data, .help = "As train_neg_data, but only scored."},
    {.key = "word_vectors", .field = &Config::word_vectors,
     .help = "GloVe or word2vec vectors, as text, that start the embeddings of a model with no encoder."},
    {.key = "valid_fraction", .field = &Config::valid_fraction,
     .help = "The share of train_data held out when there is no valid_data.",
     .fallback = "0.1", .unless = "best: 0.2", .range = {0.001, 0.5}},
    {.key = "vocabulary_size", .field = &Config::vocabulary_size, .help = "The most tokens that the model knows.",
     .fallback = "50000", .unless = "article: 10000", .range = {2, 2e6}},
    {.key = "min_count", .field = &Config::min_count, .help = "How many different texts must hold a token for it to be known.",
     .fallback = "2", .unless = "article: 1", .range = {1, kBillion}},
    {.key = "seed", .field = &Config::seed, .help = "Fixes the split, the first weights, the order and dropout.",
     .fallback = "1", .range = {0, 2147483647}, .also = kCompress},
  }},
  {"Reading files", kJobs | kAnswers | kCompress | kInit, Affects::kPreparedData, {
    {.key = "text_column", .field = &Config::text_column,
     .help = "The column of reviews, by name or by position from 1; several, with commas between, are joined. "
             "Default: found from the file."},
    {.key = "label_column", .field = &Config::label_column, .help = "The column of labels, likewise."},
    {.key = "target_column", .field = &Config::target_column,
     .help = "The column that names what each label is about, likewise; `none` labels whole texts."},
    {.key = "offset_column", .field = &Config::offset_column,
     .help = "The column that says where each target starts, in characters from 0, likewise."},
    {.key = "label_map", .field = &Config::label_map,
     .help = "Renames labels, as in `1-2=negative, 3=, 4-5=positive`; a blank leaves the row unlabelled. "
             "`stars` turns ratings into negative, neutral and positive, and `stars/10` states their scale."},
    {.key = "encoding", .field = &Config::encoding,
     .help = "Such as utf-8, utf-16, gb18030, big5 or windows-1252. Default: found from the file."},
    {.key = "sheet", .field = &Config::sheet, .help = "A sheet, by name or by position from 1; or the array of a JSON file."},
    {.key = "verbatim", .field = &Config::verbatim,
     .help = "Take every row under the header as a review, and its text as it stands, HTML entities too.",
     .fallback = "false"},
  }},
  {"Model", kJobs, Affects::kWeights, {
    {.key = "model", .field = choice<&Config::model>(), .help = "The architecture. extractor finds the targets itself.",
     .fallback = "transformer"},
    {.key = "encoder", .field = &Config::encoder,
     .help = "A pretrained encoder to fine-tune: a folder, a name on the Hugging Face Hub, or starter. "
             "It sets the sizes."},
    {.key = "embedding_size", .field = &Config::embedding_size, .help = "The width of the embeddings and the encoder.",
     .fallback = "64", .unless = "article: 80; aen: 300; rnn_attention: 128", .range = {1, 4096}},
    {.key = "num_layers", .field = &Config::num_layers, .help = "Encoder layers.",
     .fallback = "1", .unless = "article: 4", .range = {0, 48}},
    {.key = "num_heads", .field = &Config::num_heads, .help = "Attention heads. They must divide the width.",
     .fallback = "4", .unless = "article: 8", .range = {1, 256}},
    {.key = "diff", .field = &Config::diff, .help = "The feed-forward block's inner width.",
     .fallback = "128", .unless = "article: 1024", .range = {1, 16384}},
    {.key = "sentence_size", .field = &Config::sentence_size, .help = "The most tokens that attend to each other.",
     .fallback = "64", .unless = "article: 100; best: 512; extractor: 96", .range = {1, 8192}},
    {.key = "long_text", .field = choice<&Config::long_text>(),
     .help = "Whether a text past sentence_size is read whole, in windows, or cut. A model keeps its own choice.",
     .fallback = "windows", .unless = "article: truncate", .also = kAnswers},
    {.key = "pooling", .field = choice<&Config::pooling>(), .help = "How a text's tokens are joined for the head.",
     .fallback = "max", .unless = "article: mean"},
    {.key = "attention_score", .field = choice<&Config::attention_score>(),
     .help = "How a query scores a key in attention pooling, aen, rnn_attention and the gru decoder.",
     .fallback = "mlp", .unless = "aen: concat"},
    {.key = "head_size", .field = &Config::head_size,
     .help = "The width of aen's layers, of extractor's decoder, and of each direction of rnn_attention.",
     .fallback = "128", .unless = "extractor: 64; best: 128; aen: 300", .range = {8, 4096}},
    {.key = "rnn", .field = choice<&Config::rnn>(), .help = "The cell of rnn_attention.",
     .fallback = "lstm"},
    {.key = "decoder", .field = choice<&Config::decoder>(), .help = "What writes extractor's answers.",
     .fallback = "transformer"},
    {.key = "decoder_layers", .field = &Config::decoder_layers, .help = "Layers of the transformer decoder.",
     .fallback = "1", .range = {1, 12}},
    {.key = "mark_target", .field = &Config::mark_target,
     .help = "Show the encoder which tokens are the target. A text is then encoded once for each.",
     .fallback = "false"},
    {.key = "ngrams", .field = &Config::ngrams,
     .help = "The longest run of tokens whose counts by label the model consults. 0: none.",
     .fallback = "3", .unless = "article: 0; aen: 0; rnn_attention: 0; extractor: 0", .range = {0, 5}},
    {.key = "token_dropout", .field = &Config::token_dropout, .help = "The share of embeddings dropped in training.",
     .fallback = "0.3", .unless = "article: 0; aen: 0; extractor: 0.1", .range = {0, 0.95}},
    {.key = "dropout_rate", .field = &Config::dropout_rate, .help = "Dropout after each sublayer.",
     .fallback = "0.1", .range = {0, 0.95}},
  }},
  {"Training", kJobs, Affects::kWeights, {
    {.key = "epochs", .field = &Config::epochs,
     .help = "Passes over the data. auto: by its size. Raise it to continue a finished run.",
     .fallback = "auto", .unless = "article: 4", .range = {1, 1e5}, .also = kCompress},
    {.key = "max_steps", .field = &Config::max_steps, .help = "Ends the run here, if the epochs have not.",
     .range = {1, kBillion}},
    {.key = "batch_size", .field = &Config::batch_size, .help = "Texts in a step. auto: by the data's size.",
     .fallback = "auto", .unless = "article: 64", .range = {1, 1e6}},
    {.key = "learning_rate", .field = &Config::learning_rate,
     .help = "AdamW's peak rate, which then falls to 0. auto: by the model and its width.",
     .fallback = "0.003", .unless = "article: 0.001; best: auto; aen: auto", .range = {1e-9, kBillion}},
    {.key = "layer_decay", .field = &Config::layer_decay,
     .help = "Each layer of a pretrained encoder moves at this share of the rate of the one above.",
     .fallback = "0.9", .unless = "aen: 1", .range = {0.01, 1}},
    {.key = "frozen_layers", .field = &Config::frozen_layers,
     .help = "The lowest layers of a pretrained encoder, which keep their weights, as do its embeddings.",
     .fallback = "0", .range = {0, 48}},
    {.key = "frozen_vectors", .field = &Config::frozen_vectors,
     .help = "Whether embeddings that start from word_vectors stay as they are.",
     .fallback = "false", .unless = "aen: true"},
    {.key = "warmup_fraction", .field = &Config::warmup_fraction,
     .help = "The share of the steps in which the rate rises.", .fallback = "0.1", .range = {0, 1}},
    {.key = "weight_decay", .field = &Config::weight_decay, .help = "AdamW's decay, on matrices only.",
     .fallback = "0.01", .unless = "aen: 0", .range = {0, 10}},
    {.key = "l2_penalty", .field = &Config::l2_penalty, .help = "Adds this times the squared weights to the loss.",
     .fallback = "0", .unless = "aen: 1e-5", .range = {0, 10}},
    {.key = "clip_norm", .field = &Config::clip_norm, .help = "The gradient's greatest norm. 0: no clipping.",
     .fallback = "1", .range = {0, kBillion}},
    {.key = "label_smoothing", .field = &Config::label_smoothing,
     .help = "The share of each true label that is spread over all labels.",
     .fallback = "0", .unless = "aen: 0.2", .range = {0, 0.9}},
    {.key = "class_weights", .field = choice<&Config::class_weights>(),
     .help = "balanced makes each label count alike, however rare.", .fallback = "none"},
    {.key = "patience", .field = &Config::patience,
     .help = "Stop after this many epochs with no gain on valid. 0: never.", .fallback = "5", .range = {0, 1e5}},
    {.key = "folds", .field = &Config::folds,
     .help = "Cross-validation folds for the report and the audit. auto: 5, but in a report only from scratch "
             "and under 5,000 rows.",
     .fallback = "auto", .range = {0, 20}},
  }},
  {"Machine", kJobs | kAnswers | kCompress, Affects::kNothing, {
    {.key = "threads", .field = &Config::threads, .help = "auto: the cores that this process may use.",
     .fallback = "auto", .range = {1, 1024}},
    {.key = "device", .field = choice<&Config::device>(), .help = "auto: a GPU, if LibTorch and the machine have CUDA.",
     .fallback = "auto"},
    {.key = "precision", .field = choice<&Config::precision>(),
     .help = "auto: a GPU uses bf16 if it can. A CPU trains all but small models in bf16 where that is faster, and "
             "predicts as the model is stored. compress stores int8.",
     .fallback = "auto"},
    {.key = "profile", .field = &Config::profile, .help = "Print the time spent in each op.", .fallback = "false"},
  }},
  {"Results", kPredict, Affects::kNothing, {
    {.key = "out", .field = &Config::out,
     .help = "predict, audit: a .csv, .tsv, .xlsx, .jsonl or .parquet file to write. evaluate: the report's folder. "
             "compress: the new model's. init: the ini.",
     .also = kEvaluate | kAudit | kCompress | kInit},
    {.key = "overwrite", .field = &Config::overwrite,
     .help = "Replace a file that this verb did not write, or a model that the new one is not shown to match.",
     .fallback = "false", .also = kPrepare | kTrain | kEvaluate | kAudit | kCompress | kInit},
    {.key = "json", .field = &Config::json, .help = "Print JSON.", .fallback = "false",
     .also = kTrain | kEvaluate | kAudit | kCompress},
    {.key = "explain", .field = &Config::explain, .help = "Give the words that moved each answer.",
     .fallback = "false"},
    {.key = "target_accuracy", .field = &Config::target_accuracy,
     .help = "Mark the rows to check by eye, so that the rest reach this accuracy.", .range = {0.5, 1}},
    {.key = "target_recall", .field = &Config::target_recall,
     .help = "LABEL=SHARE, as in `negative=0.9`: mark enough rows to catch that share of the label's."},
    {.key = "group_by", .field = &Config::group_by, .help = "Sum up the labels for each value of this column."},
    {.key = "shard", .field = &Config::shard, .help = "K/N: answer only the Kth of N equal runs of the file's rows."},
  }},
  {"Compression", kCompress, Affects::kNothing, {
    {.key = "student", .field = choice<&Config::student>(), .help = "small: teach a small encoder to answer as the model does.",
     .fallback = "none"},
    {.key = "texts", .field = &Config::texts, .help = "What the student learns from. They need no labels."},
  }},
  {"Server", kServe, Affects::kNothing, {
    {.key = "host", .field = &Config::host, .help = "The address to listen on.", .fallback = "127.0.0.1"},
    {.key = "port", .field = &Config::port, .help = "The port to listen on. 0: any free one.",
     .fallback = "8808", .range = {0, 65535}},
    {.key = "api_key", .field = &Config::api_key,
     .help = "What clients must send as `Authorization: Bearer KEY`. Any host but loopback needs one. "
             "Default: the variable SENTIO_API_KEY."},
    {.key = "allowed_hosts", .field = &Config::allowed_hosts,
     .help = "The names that clients may call the server by, with commas between, beyond its own and localhost."},
    {.key = "max_concurrent_requests", .field = &Config::max_concurrent_requests,
     .help = "Requests that may wait for the model. More get 429.", .fallback = "512", .range = {1, 1e6}},
  }},
  {"Accepted from the tutorial's ini, and ignored", kJobs, Affects::kNothing, {
    {.key = "all_data", .field = {}, .help = "The vocabulary comes from the training split alone."},
    {.key = "shuffle_size", .field = {}, .help = "Each epoch shuffles all the rows."},
    {.key = "train_pos_data_path", .field = {}, .help = "train_pos_data names the file."},
    {.key = "train_neg_data_path", .field = {}, .help = "train_neg_data names the file."},
    {.key = "test_pos_data_path", .field = {}, .help = "test_pos_data names the file."},
    {.key = "test_neg_data_path", .field = {}, .help = "test_neg_data names the file."},
  }}};
  return groups;
}
// clang-format on

}  // namespace

std::span<const OptionGroup> option_groups() {
  return table();
}

std::string_view Option::default_for(Preset preset, ModelKind model) const {
  std::string_view value = fallback;
  for (const auto rule : split(unless, ';')) {
    const auto parts = split(rule, ':');
    const bool applies = parts[0] == word_for(preset) || parts[0] == word_for(model);
    if (applies) value = parts.at(1);
  }
  return value;
}

std::string Option::defaults() const {
  return fmt::format("{}{}{}", fallback, unless.empty() ? "" : "; ", unless);
}

std::string Option::allowed() const {
  if (const auto* choices = std::get_if<ChoiceField>(&field)) {
    return fmt::to_string(fmt::join(split(choices->words, '|'), " or "));
  }
  if (range.most == kBillion) return fmt::format("at least {}", range.least);
  if (range.most > 0) return fmt::format("{} to {}", range.least, range.most);
  if (std::holds_alternative<bool Config::*>(field)) return "true or false";
  if (std::holds_alternative<std::optional<std::chrono::seconds> Config::*>(field))
    return "a time, such as 90s, 10m or 2h";
  if (std::holds_alternative<Paths Config::*>(field)) return "files, with commas between";
  return std::holds_alternative<Path Config::*>(field) ? "a path" : "text";
}

const Option& find_option(const Setting& setting) {
  std::string key = lower_case(setting.key);
  std::ranges::replace(key, '-', '_');
  std::vector<std::string_view> keys;
  for (const auto& group : table()) {
    for (const auto& option : group.options) {
      if (option.key == key) return option;
      keys.push_back(option.key);
    }
  }
  const auto meant = closest(key, keys);
  throw InputError("{}: unknown key \"{}\"; {}", setting.place, setting.key,
                   meant.empty() ? "`sentio options` lists the keys" : fmt::format("did you mean \"{}\"?", meant));
}

}  // namespace sentio
