#include "targets.h"

#include <fstream>

#include <ATen/core/Tensor.h>

#include "data_util/batch/ngram_counts.h"
#include "data_util/dataset/dataset.h"
#include "data_util/dataset/review_reader.h"
#include "data_util/dataset/word_vectors.h"
#include "data_util/io/quiet_log.h"
#include "data_util/text/clauses.h"
#include "data_util/text/passages.h"
#include "data_util/text/readability.h"
#include "data_util/text/spacing.h"
#include "data_util/text/tokenizers/subwords.h"
#include "execute/storage/safetensors.h"
#include "execute/storage/torch_file.h"

namespace sentio::test {
namespace {

// One input stands for several files, or arrays, with this between them.
constexpr std::string_view kGap = "<|>";

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

Path scratch_file(std::string_view name) {
  static const TemporaryFolder folder;
  return folder / name;
}

Path file_of(std::string_view bytes, std::string_view name = "input") {
  Path path = scratch_file(name);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::string_view take_part(std::string_view& bytes) {
  const auto part = bytes.substr(0, bytes.find(kGap));
  bytes.remove_prefix(std::min(bytes.size(), part.size() + kGap.size()));
  return part;
}

// As loading a model would, for tensors of a size that one could ask for.
void read_through(const NamedTensors& tensors) {
  for (const auto& [name, tensor] : tensors) {
    if (tensor.numel() < 1'000'000) tensor.to(at::kFloat).contiguous().clone();
  }
}

void fuzz_weights(std::string_view bytes) {
  read_through(read_safetensors(file_of(bytes)));
}

void fuzz_pickle(std::string_view bytes) {
  read_through(read_torch_file(file_of(bytes)));
}

// Few changed files would pass the checksums, so an input may also be the arrays, which are then written soundly.
void fuzz_npz(std::string_view bytes) {
  const auto npz_of = [&](const std::vector<std::string>& names) {
    NpzWriter file(scratch_file("arrays"));
    for (const auto& name : names) file.add_text(name, take_part(bytes));
    file.commit();
    return scratch_file("arrays");
  };
  const bool has_texts = bytes.starts_with("texts");  // unlike an npz of format 3
  const bool has_schema = bytes.starts_with("texts and schema");
  if (bytes.starts_with("PK")) {
    Dataset(file_of(bytes)).content_hash();
  } else if (take_part(bytes) == "ngrams") {
    const NgramCounts counts(npz_of({"keys", "counts", "totals", "texts"}), 2, 2);
    std::vector<int64_t> rows;
    counts.find_rows(std::array{0, 1, 2, 3}, rows);
    for (int64_t row = 0; row < counts.size(); ++row)
      require(std::ranges::min(counts.counts(row)) >= 0, "counts are not negative");
  } else {
    std::vector<std::string> names{"fingerprint", "labels", "vocabulary", "word_vectors"};
    for (const auto split : std::span(kSplitNames).first(has_texts ? 4 : 3)) {
      for (const auto* array : {"ids", "offsets", "labels", "hashes", "rows", "targets"})
        names.push_back(fmt::format("{}_{}", split, array));
    }
    if (has_texts) names.insert(names.end(), {"texts", "origins"});
    if (has_schema) names.emplace_back("schema");
    const Dataset data(npz_of(names));
    data.content_hash();
    if (has_texts) data.labelled_rows(data.train);
    for (const Example& row : data.train) {
      require(row.label >= kNoLabel && row.label < data.schema.labels().size(), "a label is one of the labels");
      require(row.target.begin >= 0 && row.target.begin <= row.target.end && row.target.end <= std::ssize(row.tokens),
              "a target is in its text");
    }
  }
}

// A text to encode, and then each file's name and content.
void fuzz_tokenizer(std::string_view bytes) {
  const auto own_text = take_part(bytes);
  std::map<std::string_view, std::string_view> files;
  while (!bytes.empty()) {
    const auto name = take_part(bytes);
    files[name] = take_part(bytes);
  }
  const auto tokenizer = load_subword_tokenizer([&](std::string_view name) {
    return files.contains(name) ? std::optional(file_of(files[name], name)) : std::nullopt;
  });
  for (const std::string_view text :
       {is_utf8(own_text) ? own_text : "", std::string_view("The café's 房间 was ﬁne 😀\n<s>")}) {
    std::vector<Span> places;
    const auto tokens = tokenizer->encode(text, &places);
    require(places.size() == tokens.size(), "each token has a place");
    for (const int32_t token : tokens) require(token >= 0 && token < tokenizer->size, "a token is in the vocabulary");
    for (const Span place : places)
      require(place.begin >= 0 && place.begin <= place.end && place.end <= std::ssize(text), "a place is in the text");
    passages_of(breaks_before(places, text, 4), 4);
  }
}

void fuzz_words(std::string_view text) {
  if (!is_utf8(text)) return;
  static const auto tokenizer = std::make_shared<WordTokenizer>("__UNK__\nthe\n好\n<link>\n");
  std::vector<Span> places;
  const auto tokens = tokenizer->encode(text, &places);
  require(places.size() == tokens.size(), "each token has a place");
  for (const Span place : places) {
    require(place.begin >= 0 && place.begin <= place.end && place.end <= std::ssize(text), "a place is in the text");
  }
  Readability(tokenizer).can_read(text, tokens);
  const auto natural = with_natural_spacing(text, places);
  for (const Span place : places) require(place.end <= std::ssize(natural), "a moved place is in the text");
  clauses_without_targets(text, std::array{Span{0, 1}});
}

void fuzz_word_vectors(std::string_view bytes) {
  static const Config config =
      make_config({{"word_vectors", scratch_file("input"), "", {}}, {"vocabulary_size", "8", "", {}}});
  file_of(bytes);
  const Vocabulary training("the\nfood\n好\nrare\n");
  Vocabulary known("__UNK__\nthe\nfood\n好\n");
  const auto vectors = read_word_vectors(config, {training, std::array<int64_t, 4>{5, 3, 2, 1}}, known);
  require(known.size() <= 8 && vectors.size() % known.size() == 0, "each word has a row");
  require(std::ranges::all_of(vectors, [](float value) { return std::isfinite(value); }), "vectors are finite");
}

void fuzz_tables(std::string_view bytes) {
  tables::Source::Notes notes;
  InputConfig config;
  if (bytes.size() % 2 == 1) config.label_map = "stars";
  ReviewReader reader({"input", bytes, notes}, config, ReviewReader::Need::kTextsAndAnyLabels);
  for (Row row; reader.next(row);) {
    require(row.cells.size() == reader.columns().size(), "a row has a cell for each column");
    for (const Cell& cell : row.cells) require(is_utf8(cell.text), "a cell is UTF-8");
    require(reader.target().value_or(Span{}).end <= std::ssize(reader.text(row)), "a target is in its text");
    reader.label(row);
  }
}

}  // namespace

void fuzz(std::string_view parser, std::string_view bytes) {
  static const std::map<std::string_view, void (*)(std::string_view)> parsers{
      {"weights", fuzz_weights},     {"pickle", fuzz_pickle}, {"npz", fuzz_npz},
      {"tokenizer", fuzz_tokenizer}, {"words", fuzz_words},   {"word_vectors", fuzz_word_vectors},
      {"tables", fuzz_tables}};
  const QuietLog quiet;
  try {
    parsers.at(parser)(bytes);
  } catch (const InputError& refusal) {
    require(*refusal.what() != '\0', "a refusal gives its cause");
  }
}

}  // namespace sentio::test
