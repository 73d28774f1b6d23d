#include "data_util/dataset/builder.h"

#include <algorithm>
#include <deque>
#include <map>

#include <nlohmann/json.hpp>

#include "data_util/dataset/split.h"
#include "data_util/dataset/word_vectors.h"
#include "data_util/io/hash.h"
#include "data_util/io/random.h"
#include "data_util/text/targets.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// Bytes that wait in a file that is never committed, so that they need not fit in memory.
class Spill {
 public:
  Spill(Path npz, std::string_view suffix) : file_(npz += suffix) {}

  void add(std::string_view bytes) {
    file_.write(bytes);
    size_ += std::ssize(bytes);
  }

  int64_t size() const { return size_; }

  std::unique_ptr<MappedFile> map() {
    file_.flush();
    return std::make_unique<MappedFile>(file_.temporary_path());
  }

 private:
  AtomicFile file_;
  int64_t size_ = 0;
};

// Every labelled row of a job. Words are numbered as they come, until the split says which ones the model may know.
class Corpus {
 public:
  Corpus(const Config& config, const Tokenizer* pretrained, Recipe recipe)
      : config_(config),
        pretrained_(pretrained),
        counts_once_(recipe == Recipe::kDistinctTexts),
        splitter_(WordTokenizer::form_in(tokenizer_version_of(recipe))) {
    read();
    tokens_ = token_spill_.map();
    if (has_targets()) gather_rows_of_texts();
    if (counts_once_) set_repeats_aside();
    hold_out();
  }

  void write(const std::string& fingerprint) {
    Vocabulary vocabulary;
    std::vector<float> vectors;
    if (!pretrained_) {
      const auto counts = count_training_words();
      vocabulary = choose_vocabulary(counts);
      if (!config_.word_vectors.empty()) vectors = read_word_vectors(config_, {words_, counts.uses}, vocabulary);
    }
    std::vector<int32_t> known_as(words_.size());
    for (int32_t word = 0; word < words_.size(); ++word) {
      known_as[word] = vocabulary.word2num(words_.num2word(word), WordTokenizer::kUnknown);
    }
    NpzWriter npz(config_.npz_data);
    npz.add_text("fingerprint", fingerprint);
    npz.add_text("labels", nlohmann::json(labels_.names()).dump());
    npz.add_text("vocabulary", vocabulary.to_lines());
    npz.add<float>("word_vectors", vectors);
    for (const Split split : {kTrainSplit, kValidSplit, kTestSplit}) write_split(npz, split, known_as);
    if (counts_once_) write_split(npz, kRepeats, known_as);
    npz.add_text("texts", text_spill_.map()->bytes());
    const auto origins = origin_spill_.map();
    npz.add<int64_t>("origins", values_in<int64_t>(origins->bytes()));
    npz.commit();
  }

 private:
  struct Entry {
    int64_t start;  // among the tokens
    int64_t number;
    uint64_t text_hash;
    uint64_t words_hash = 0;
    int32_t length = 0;
    int32_t label = kNoLabel;
    Span target = {};
    Split split;
  };

  // For each word: its uses in the training texts, and how many of those texts hold it.
  struct Frequencies {
    std::vector<int64_t> uses;
    std::vector<int64_t> texts;
  };

  void read() {
    LabelCollector collector(counts_once_);
    const auto sources = sources_by_split(config_);
    int64_t source_number = 0;
    for (const Split split : {kTrainSplit, kValidSplit, kTestSplit}) {
      for (const Source& source : sources[split]) {
        read_labelled_rows({source}, config_,
                           [&](const LabelledRow& row) { return add(row, source_number, split, collector); });
        ++source_number;
      }
      if (split != kTrainSplit) continue;
      collector.log_joined_spellings();
      settle_labels(collector.names(), sources[split]);
    }
  }

  // False if the row has no token, or its target has none.
  bool add(const LabelledRow& row, int64_t source, Split split, LabelCollector& collector) {
    check_targets(row);
    Entry entry{
        .start = token_count_, .number = keep_text(row, source), .text_hash = hash_text(row.text), .split = split};
    tokenize(row, entry);
    if (entry.length == 0 || (row.target && !row.is_bare() && entry.target.empty())) return false;
    if (!row.is_bare()) entry.label = split == kTrainSplit ? collector.add(row) : labels_.number_of(row);
    entries_.push_back(entry);
    return true;
  }

  // Returns the row's number.
  int64_t keep_text(const LabelledRow& row, int64_t source) {
    const Span target = row.target.value_or(Span{});
    const int64_t begin = text_spill_.size();
    text_spill_.add(row.text);
    const std::array origin{Origin{source, row.line, begin, text_spill_.size(), target.begin, target.end}};
    origin_spill_.add(bytes_of(origin));
    return rows_read_++;
  }

  bool has_targets() const { return has_targets_.value_or(false); }

  void check_targets(const LabelledRow& row) {
    if (!has_targets_) has_targets_ = row.target.has_value();
    if (has_targets() == row.target.has_value()) return;
    throw InputError(
        "{} has {} column of targets, unlike the job's first file; name it with --target-column, or set "
        "that to none",
        row.file.string(), row.target ? "a" : "no");
  }

  // So that one pass of a model can serve them all. An extractor writes them from left to right.
  void gather_rows_of_texts() {
    std::map<uint64_t, int64_t> first_row;
    for (const auto& entry : entries_) first_row.try_emplace(entry.words_hash, entry.number);
    std::ranges::stable_sort(entries_, {}, [&](const Entry& entry) {
      return std::pair(first_row[entry.words_hash], config_.finds_targets() ? entry.target : Span{});
    });
  }

  void tokenize(const LabelledRow& row, Entry& entry) {
    std::vector<Span> places;
    row_tokens_.clear();
    const auto add = [&](int32_t token, uint64_t hash) {
      row_tokens_.push_back(token);
      entry.words_hash = mix(entry.words_hash ^ hash);
      ++entry.length;
    };
    if (pretrained_) {
      for (const int32_t token : pretrained_->encode(row.text, row.target ? &places : nullptr)) add(token, token);
    } else {
      for (const auto word : splitter_.split(row.text, row.target ? &places : nullptr)) {
        const int32_t number = words_.add(word);
        if (number == std::ssize(word_hashes_)) word_hashes_.push_back(hash_bytes(word));
        add(number, word_hashes_[number]);
      }
    }
    if (row.target) entry.target = tokens_over(*row.target, places);
    token_spill_.add(bytes_of(row_tokens_));
    token_count_ += entry.length;
  }

  Tokens tokens_of(const Entry& entry) const {
    return values_in<int32_t>(tokens_->bytes()).subspan(entry.start, entry.length);
  }

  void settle_labels(const std::vector<std::string>& found, const std::vector<Source>& sources) {
    if (found.empty()) throw InputError("{}: no row has both a target and a label", sources.front().path.string());
    if (found.size() < 2) {
      throw InputError(R"({}: every label is "{}"; training needs at least two different labels)",
                       sources.front().path.string(), found.front());
    }
    labels_ = Labels::sorted(found);
    std::vector<int32_t> numbers;
    numbers.reserve(found.size());
    for (const auto& name : found) numbers.push_back(labels_.find(name));
    for (auto& entry : entries_) entry.label = entry.label == kNoLabel ? kNoLabel : numbers[entry.label];
  }

  // One text in a hundred rows would sway the training, the score and the calibration. A test file is scored as given.
  void set_repeats_aside() {
    for (const Split split : {kTrainSplit, kValidSplit}) {
      std::vector<SplitRow> rows;
      for_each_in(split, [&](const Entry& entry) {
        rows.push_back({mix(entry.words_hash, entry.target.begin, entry.target.end), entry.label});
      });
      move_rows(split, kRepeats, mark_repeats(rows));
    }
  }

  // Makes the splits that the user did not give.
  void hold_out() {
    if (count(kValidSplit) == 0) divide(kTrainSplit, kValidSplit, config_.valid_fraction);
    if (count(kTestSplit) == 0 && folds_for(config_, std::ssize(entries_) - count(kRepeats)) == 0)
      divide(kValidSplit, kTestSplit, 0.5);
  }

  void divide(Split from, Split to, double share) {
    std::vector<SplitRow> rows;
    for_each_in(from, [&](const Entry& entry) { rows.push_back({entry.words_hash, entry.label}); });
    move_rows(from, to, stratified_split(rows, {1 - share, share}, mix(config_.seed, to)));
  }

  // `marks` has a 1 for each row of `from` that moves.
  void move_rows(Split from, Split to, const std::vector<uint8_t>& marks) {
    auto mark = marks.begin();
    for (auto& entry : entries_) {
      if (entry.split != from) continue;
      if (*mark == 1) entry.split = to;
      ++mark;
    }
  }

  // A text counts once, however many targets it has.
  Frequencies count_training_words() const {
    Frequencies counts{std::vector<int64_t>(words_.size()), std::vector<int64_t>(words_.size())};
    std::vector<uint64_t> last_text_with(words_.size());
    uint64_t last_text = 0;
    for_each_in(kTrainSplit, [&](const Entry& entry) {
      if (has_targets() && last_text == entry.words_hash) return;
      last_text = entry.words_hash;
      for (const int32_t word : tokens_of(entry)) {
        ++counts.uses[word];
        if (last_text_with[word] != last_text) ++counts.texts[word];
        last_text_with[word] = last_text;
      }
    });
    return counts;
  }

  // The most frequent words. One that a single text holds could give that text away.
  Vocabulary choose_vocabulary(const Frequencies& counts) const {
    const auto& support = counts_once_ ? counts.texts : counts.uses;
    std::vector<std::pair<int64_t, std::string_view>> ranked;
    for (int32_t word = 0; word < words_.size(); ++word) {
      if (support[word] >= config_.min_count) ranked.emplace_back(-counts.uses[word], words_.num2word(word));
    }
    std::ranges::sort(ranked);
    Vocabulary vocabulary;
    vocabulary.add(WordTokenizer::kUnknownWord);
    for (const auto& [count, word] : ranked) {
      if (vocabulary.size() < config_.vocabulary_size) vocabulary.add(word);
    }
    return vocabulary;
  }

  void write_split(NpzWriter& npz, Split split, const std::vector<int32_t>& known_as) const {
    const auto prefix = std::string(kSplitNames[split]) + "_";
    npz.add_in_pieces<int32_t>(prefix + "ids", [&](const auto& sink) {
      std::vector<int32_t> ids;
      for_each_in(split, [&](const Entry& entry) {
        for (const int32_t word : tokens_of(entry)) ids.push_back(pretrained_ ? word : known_as[word]);
        if (ids.size() > 16384) sink(std::exchange(ids, {}));
      });
      sink(ids);
    });
    std::vector<int64_t> offsets{0};
    for_each_in(split, [&](const Entry& entry) { offsets.push_back(offsets.back() + entry.length); });
    npz.add<int64_t>(prefix + "offsets", offsets);
    const auto add_column = [&]<typename Value>(const std::string& name, Value Entry::* field) {
      std::vector<Value> values;
      for_each_in(split, [&](const Entry& entry) { values.push_back(entry.*field); });
      npz.add<Value>(prefix + name, values);
    };
    add_column("labels", &Entry::label);
    add_column("hashes", &Entry::text_hash);
    add_column("rows", &Entry::number);
    std::vector<int32_t> targets;
    for_each_in(split, [&](const Entry& entry) {
      if (has_targets()) targets.insert(targets.end(), {entry.target.begin, entry.target.end});
    });
    npz.add<int32_t>(prefix + "targets", targets);
  }

  int64_t count(Split split) const { return std::ranges::count(entries_, split, &Entry::split); }

  void for_each_in(Split split, const std::function<void(const Entry&)>& action) const {
    for (const auto& entry : entries_) {
      if (entry.split == split) action(entry);
    }
  }

  const Config& config_;
  const Tokenizer* pretrained_;
  bool counts_once_;
  std::optional<bool> has_targets_;  // as the first row has
  WordSplitter splitter_;
  Vocabulary words_;
  std::vector<uint64_t> word_hashes_;
  Spill token_spill_{config_.npz_data, ".tokens"};
  Spill text_spill_{config_.npz_data, ".texts"};
  Spill origin_spill_{config_.npz_data, ".origins"};
  int64_t rows_read_ = 0;
  std::unique_ptr<MappedFile> tokens_;
  int64_t token_count_ = 0;
  std::vector<int32_t> row_tokens_;
  std::deque<Entry> entries_;
  Labels labels_{std::vector<std::string>()};
};

}  // namespace

std::array<std::vector<Source>, 3> sources_by_split(const DataConfig& config) {
  const auto list = [](const Paths& tables, const Path& positive, const Path& negative) {
    std::vector<Source> sources;
    for (const auto& path : tables) sources.push_back({path});
    if (!positive.empty()) sources.push_back({positive, "pos"});
    if (!negative.empty()) sources.push_back({negative, "neg"});
    return sources;
  };
  return {list(config.train_data, config.train_pos_data, config.train_neg_data), list(config.valid_data, {}, {}),
          list(config.test_data, config.test_pos_data, config.test_neg_data)};
}

int folds_for(const TrainingConfig& config, int64_t rows) {
  return config.folds.value_or(rows < 5000 && config.encoder.empty() ? 5 : 0);
}

void write_corpus(const Config& config, const Tokenizer* pretrained, Recipe recipe, const std::string& fingerprint) {
  Corpus(config, pretrained, recipe).write(fingerprint);
}

}  // namespace sentio
