#include "data_util/corpus.h"

#include <algorithm>
#include <deque>
#include <map>

#include <nlohmann/json.hpp>

#include "data_util/hash.h"
#include "data_util/random.h"
#include "data_util/split.h"
#include "data_util/targets.h"
#include "data_util/word_vectors.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// Every labelled row of a job. Words are numbered as they come, until the split says which ones the model may know.
class Corpus {
 public:
  Corpus(const Config& config, const Tokenizer* pretrained) : config_(config), pretrained_(pretrained) {
    read();
    spill_.flush();
    tokens_ = std::make_unique<MappedFile>(spill_.temporary_path());
    if (has_targets()) gather_rows_of_texts();
    hold_out();
  }

  void write(const std::string& fingerprint) const {
    Vocabulary vocabulary;
    std::vector<float> vectors;
    if (!pretrained_) {
      const auto counts = count_training_words();
      vocabulary = choose_vocabulary(counts);
      if (!config_.word_vectors.empty()) vectors = read_word_vectors(config_, {words_, counts}, vocabulary);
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

  void read() {
    LabelCollector collector;
    int64_t numbers = 0;
    const auto sources = sources_by_split(config_);
    for (const Split split : {kTrainSplit, kValidSplit, kTestSplit}) {
      const auto add = [&, first = numbers](const LabelledRow& row) {
        ++numbers;
        check_targets(row);
        Entry entry{
            .start = token_count_, .number = first + row.number, .text_hash = hash_text(row.text), .split = split};
        tokenize(row, entry);
        if (entry.length == 0 || (row.target && !row.is_bare() && entry.target.empty())) return false;
        if (!row.is_bare()) entry.label = split == kTrainSplit ? collector.add(row) : labels_.number_of(row);
        entries_.push_back(entry);
        return true;
      };
      read_labelled_rows(sources[split], config_, add);
      if (split == kTrainSplit) settle_labels(collector.names(), sources[split]);
    }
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
    spill_.write(bytes_of(row_tokens_));
    token_count_ += entry.length;
  }

  Tokens tokens_of(const Entry& entry) const {
    return {reinterpret_cast<const int32_t*>(tokens_->bytes().data()) + entry.start, static_cast<size_t>(entry.length)};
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

  // Makes the splits that the user did not give.
  void hold_out() {
    if (count(kValidSplit) == 0) divide(kTrainSplit, kValidSplit, config_.valid_fraction);
    if (count(kTestSplit) == 0 && folds_for(config_, std::ssize(entries_)) == 0) divide(kValidSplit, kTestSplit, 0.5);
  }

  void divide(Split from, Split to, double share) {
    std::vector<SplitRow> rows;
    for_each_in(from, [&](const Entry& entry) { rows.push_back({entry.words_hash, entry.label}); });
    const auto parts = stratified_split(rows, {1 - share, share}, mix(config_.seed, to));
    auto part = parts.begin();
    for (auto& entry : entries_) {
      if (entry.split == from && *part++ == 1) entry.split = to;
    }
  }

  // A text counts once, however many targets it has.
  std::vector<int64_t> count_training_words() const {
    std::vector<int64_t> counts(words_.size());
    uint64_t last_text = 0;
    for_each_in(kTrainSplit, [&](const Entry& entry) {
      if (has_targets() && std::exchange(last_text, entry.words_hash) == entry.words_hash) return;
      for (const int32_t word : tokens_of(entry)) ++counts[word];
    });
    return counts;
  }

  // The most frequent words.
  Vocabulary choose_vocabulary(const std::vector<int64_t>& counts) const {
    std::vector<std::pair<int64_t, std::string_view>> ranked;
    for (int32_t word = 0; word < words_.size(); ++word) {
      if (counts[word] >= config_.min_count) ranked.emplace_back(-counts[word], words_.num2word(word));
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
  std::optional<bool> has_targets_;  // as the first row has
  WordSplitter splitter_;
  Vocabulary words_;
  std::vector<uint64_t> word_hashes_;
  // The tokens wait in a file that is never committed, so they need not fit in memory.
  AtomicFile spill_{Path(config_.npz_data) += ".tokens"};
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

void write_corpus(const Config& config, const Tokenizer* pretrained, const std::string& fingerprint) {
  Corpus(config, pretrained).write(fingerprint);
}

}  // namespace sentio
