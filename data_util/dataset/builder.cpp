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
#include "getConfig/setting_name.h"

namespace sentio {
namespace {

enum Split : uint8_t { kTrainSplit, kValidSplit, kTestSplit, kRepeats };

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
class DatasetBuilder {
 public:
  DatasetBuilder(const Sources& sources, const DatasetSpec& spec, Path npz)
      : spec_(spec),
        npz_(std::move(npz)),
        target_needs_(target_needs_in_training(spec.model)),
        counts_once_(spec.recipe == Recipe::kDistinctTexts),
        splitter_(WordTokenizer::form_in(tokenizer_version_of(spec.recipe))) {
    read(sources);
    tokens_ = token_spill_.map();
    if (has_target_column()) gather_rows_of_texts();
    if (counts_once_) set_repeats_aside();
    hold_out();
  }

  void write(const std::string& fingerprint) {
    const Schema schema(unit_for(spec_.model, has_target_column()), labels_, columns_);
    Vocabulary vocabulary;
    std::vector<float> vectors;
    if (!spec_.pretrained) {
      const auto counts = count_training_words();
      vocabulary = choose_vocabulary(counts);
      if (!spec_.data.word_vectors.empty()) vectors = read_word_vectors(spec_.data, {words_, counts.uses}, vocabulary);
    }
    std::vector<int32_t> known_as(words_.size());
    for (int32_t word = 0; word < words_.size(); ++word) {
      known_as[word] = vocabulary.word2num(words_.num2word(word), WordTokenizer::kUnknown);
    }
    NpzWriter npz(npz_);
    npz.add_text("fingerprint", fingerprint);
    npz.add_text("labels", nlohmann::json(labels_.names()).dump());
    npz.add_text("schema", schema_as_json(schema).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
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

  void read(const Sources& sources) {
    for (const Source& source : sources.train) read(source, kTrainSplit);
    collector_.log_joined_spellings();
    settle_labels(collector_.names(), sources.train);
    for (const Source& source : sources.valid) read(source, kValidSplit);
    for (const Source& source : sources.test) read(source, kTestSplit);
  }

  void read(const Source& source, Split split) {
    const auto add_row = [&](const LabelledRow& row) { return add(row, split); };
    const SourceColumns names = read_labelled_rows(source, spec_.input, target_needs_, add_row);
    if (sources_read_ == 0) columns_ = names;
    ++sources_read_;
  }

  // False if the row has no token, or its target has none.
  bool add(const LabelledRow& row, Split split) {
    check_targets(row);
    Entry entry{.start = token_count_, .number = rows_read_, .text_hash = hash_text(row.text), .split = split};
    keep_text(row);
    tokenize(row, entry);
    if (entry.length == 0) return false;
    if (!row.names_no_target()) {
      if (row.target && entry.target.empty()) return false;
      entry.label = split == kTrainSplit ? collector_.add(row) : labels_.number_of(row);
    }
    entries_.push_back(entry);
    return true;
  }

  void keep_text(const LabelledRow& row) {
    const Span target = row.target.value_or(Span{});
    const int64_t begin = text_spill_.size();
    text_spill_.add(row.text);
    const std::array origin{Origin{sources_read_, row.line, begin, text_spill_.size(), target.begin, target.end}};
    origin_spill_.add(bytes_of(origin));
    ++rows_read_;
  }

  bool has_target_column() const { return has_target_column_.value_or(false); }

  void check_targets(const LabelledRow& row) {
    if (!has_target_column_) has_target_column_ = row.target.has_value();
    if (has_target_column() == row.target.has_value()) return;
    throw InputError("{} has {} column of targets, unlike the job's first file; name it with {}, or set that to none",
                     row.file, row.target ? "a" : "no", setting_name("target_column"));
  }

  // So that one pass of a model can serve them all. An extractor writes them from left to right.
  void gather_rows_of_texts() {
    std::map<uint64_t, int64_t> first_row;
    for (const auto& entry : entries_) first_row.try_emplace(entry.words_hash, entry.number);
    std::ranges::stable_sort(entries_, {}, [&](const Entry& entry) {
      return std::pair(first_row[entry.words_hash], target_needs_.are_found_by_model ? entry.target : Span{});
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
    if (spec_.pretrained) {
      for (const int32_t token : spec_.pretrained->encode(row.text, row.target ? &places : nullptr)) add(token, token);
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
    if (count(kValidSplit) == 0) divide(kTrainSplit, kValidSplit, spec_.data.valid_fraction);
    const int folds = folds_for(spec_.folds, spec_.pretrained != nullptr, std::ssize(entries_) - count(kRepeats));
    if (count(kTestSplit) == 0 && folds == 0) divide(kValidSplit, kTestSplit, 0.5);
  }

  void divide(Split from, Split to, double share) {
    std::vector<SplitRow> rows;
    for_each_in(from, [&](const Entry& entry) { rows.push_back({entry.words_hash, entry.label}); });
    move_rows(from, to, stratified_split(rows, {1 - share, share}, mix(spec_.data.seed, to)));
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
      if (has_target_column() && last_text == entry.words_hash) return;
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
      if (support[word] >= spec_.data.min_count) ranked.emplace_back(-counts.uses[word], words_.num2word(word));
    }
    std::ranges::sort(ranked);
    Vocabulary vocabulary;
    vocabulary.add(WordTokenizer::kUnknownWord);
    for (const auto& [count, word] : ranked) {
      if (vocabulary.size() < spec_.data.vocabulary_size) vocabulary.add(word);
    }
    return vocabulary;
  }

  void write_split(NpzWriter& npz, Split split, const std::vector<int32_t>& known_as) const {
    constexpr size_t kIdsInPiece = 16384;
    const auto prefix = std::string(kSplitNames[split]) + "_";
    npz.add_in_pieces<int32_t>(prefix + "ids", [&](const auto& sink) {
      std::vector<int32_t> ids;
      for_each_in(split, [&](const Entry& entry) {
        for (const int32_t word : tokens_of(entry)) ids.push_back(spec_.pretrained ? word : known_as[word]);
        if (ids.size() <= kIdsInPiece) return;
        sink(ids);
        ids.clear();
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
      if (has_target_column()) targets.insert(targets.end(), {entry.target.begin, entry.target.end});
    });
    npz.add<int32_t>(prefix + "targets", targets);
  }

  int64_t count(Split split) const { return std::ranges::count(entries_, split, &Entry::split); }

  void for_each_in(Split split, const std::function<void(const Entry&)>& action) const {
    for (const auto& entry : entries_) {
      if (entry.split == split) action(entry);
    }
  }

  const DatasetSpec& spec_;
  Path npz_;
  TargetNeeds target_needs_;
  bool counts_once_;
  std::optional<bool> has_target_column_;  // as the first row has
  WordSplitter splitter_;
  Vocabulary words_;
  std::vector<uint64_t> word_hashes_;
  Spill token_spill_{npz_, ".tokens"};
  Spill text_spill_{npz_, ".texts"};
  Spill origin_spill_{npz_, ".origins"};
  LabelCollector collector_{counts_once_};
  SourceColumns columns_;
  int64_t sources_read_ = 0;
  int64_t rows_read_ = 0;
  std::unique_ptr<MappedFile> tokens_;
  int64_t token_count_ = 0;
  std::vector<int32_t> row_tokens_;
  std::deque<Entry> entries_;
  Labels labels_{std::vector<std::string>()};
};

}  // namespace

int folds_for(std::optional<int> folds, bool is_pretrained, int64_t rows) {
  return folds.value_or(rows < 5000 && !is_pretrained ? 5 : 0);
}

void write_dataset(const Sources& sources, const DatasetSpec& spec, const Path& npz, const std::string& fingerprint) {
  DatasetBuilder(sources, spec, npz).write(fingerprint);
}

}  // namespace sentio
