#include "data_util/text/tokenizers/subwords.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <nlohmann/json.hpp>

#include "support/files.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;
using nlohmann::json;
using Files = std::map<std::string, std::string>;

constexpr const char* kVocabulary = "[UNK]\n[CLS]\n[SEP]\ngood\nGood\n";
constexpr const char* kWordPiece = R"({
  "added_tokens": [], "normalizer": {"type": "BertNormalizer", "lowercase": false},
  "pre_tokenizer": {"type": "BertPreTokenizer"},
  "model": {"vocab": {"[UNK]": 0, "[CLS]": 1, "[SEP]": 2, "good": 3, "Good": 4}}})";
constexpr const char* kBytePair = R"({
  "added_tokens": [], "normalizer": null, "pre_tokenizer": {"type": "ByteLevel"},
  "model": {"vocab": {"<s>": 0, "</s>": 1, "<unk>": 2, "o": 3, "oo": 4}, "merges": ["o o"]}})";
constexpr const char* kUnigram = R"({
  "added_tokens": [], "normalizer": null, "pre_tokenizer": {"type": "Metaspace"},
  "model": {"vocab": [["<s>", 0], ["</s>", 0], ["<unk>", 0], ["▁good", -1], ["▁Good", -1]]}})";

std::string patched(const std::string& pipeline, const std::string& patch) {
  json result = json::parse(pipeline);
  result.update(json::parse(patch), /*merge_objects=*/true);
  return result.dump();
}

class Folder {
 public:
  explicit Folder(const Files& files) {
    for (const auto& [name, bytes] : files) scratch_.write(name, bytes);
  }

  FileFinder finder() const {
    return [this](std::string_view name) {
      return std::filesystem::exists(scratch_ / name) ? std::optional(scratch_ / name) : std::nullopt;
    };
  }

 private:
  test::Scratch scratch_;
};

std::shared_ptr<Tokenizer> load(const Files& files) {
  return load_subword_tokenizer(Folder(files).finder());
}

// Refused by name, except in a model of sentio 0.3.0, which goes on giving `tokens`.
void check_refused(Files files, const std::string& name, const std::vector<int32_t>& tokens) {
  CHECK_THROWS_WITH(load(files), ContainsSubstring(name));
  files.try_emplace("config.json", "{}");
  for (const char* old : {R"({"format_version": 3})", R"({"format_version": 4, "tokenizer_version": 1})"}) {
    files["config.json"] = patched(files["config.json"], old);
    CHECK(load(files)->encode("Good") == tokens);
  }
}

TEST_CASE("a step of tokenizer.json that would be skipped is refused") {
  const auto [pipeline, patch, name] = GENERATE(table<std::string, std::string, std::string>({
      {kWordPiece,
       R"({"normalizer": {"type": "Sequence", "normalizers": [{"type": "NFKC"}, {"type": "BertNormalizer"}]}})",
       "normalizer NFKC"},
      {kWordPiece, R"({"normalizer": {"clean_text": false}})", "clean_text"},
      {kWordPiece, R"({"pre_tokenizer": {"type": "Whitespace"}})", "pre_tokenizer Whitespace"},
      {kWordPiece, R"({"pre_tokenizer": null})", "lacks BertPreTokenizer"},
      {kWordPiece, R"({"model": {"continuing_subword_prefix": "@@"}})", "continuing_subword_prefix"},
      {kWordPiece, R"({"model": {"type": "WordLevel"}})", "WordPiece"},
      {kWordPiece, R"({"post_processor": {"type": "TemplateProcessing", "single": [{"Sequence": {"id": "A"}}]}})",
       "post_processor"},
      {kBytePair, R"({"normalizer": {"type": "Lowercase"}})", "normalizer Lowercase"},
      {kBytePair, R"({"pre_tokenizer": {"use_regex": false}})", "use_regex"},
      {kBytePair, R"({"model": {"end_of_word_suffix": "</w>"}})", "end_of_word_suffix"},
      {kUnigram, R"({"normalizer": {"type": "Lowercase"}})", "normalizer Lowercase"},
      {kUnigram, R"({"normalizer": {"type": "Replace", "pattern": {"String": "G"}, "content": "g"}})", "Replace"},
      {kUnigram, R"({"pre_tokenizer": {"prepend_scheme": "never"}})", "prepend_scheme"},
      {kUnigram, R"({"model": {"byte_fallback": true}})", "byte_fallback"},
  }));
  CAPTURE(patch);
  Files files{{"tokenizer_config.json", R"({"do_lower_case": false})"}};
  files["tokenizer.json"] = pipeline;
  const auto plain_tokens = load(files)->encode("Good");
  files["tokenizer.json"] = patched(pipeline, patch);
  check_refused(files, name, plain_tokens);
}

TEST_CASE("steps that only tidy spaces are accepted") {
  const auto pipeline = patched(kUnigram, R"({"normalizer": {"type": "Sequence", "normalizers": [
      {"type": "Strip"}, {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": "▁"}]}})");
  CHECK(load({{"tokenizer.json", pipeline}})->encode("good   Good ") == std::vector{3, 4});
}

TEST_CASE("added tokens and classes with rules of their own are refused wherever they are named") {
  const auto [file, content, name] = GENERATE(table<std::string, std::string, std::string>({
      {"added_tokens.json", R"({"yummy": 5})", "yummy"},
      {"tokenizer_config.json", R"({"added_tokens_decoder": {"5": {"content": "yummy", "special": false}}})", "yummy"},
      {"tokenizer_config.json", R"({"tokenizer_class": "RoFormerTokenizer"})", "RoFormerTokenizer"},
      {"tokenizer_config.json", R"({"cls_token": "good"})", "cls_token"},
      {"config.json", R"({"tokenizer_class": "BertJapaneseTokenizer"})", "BertJapaneseTokenizer"},
  }));
  CAPTURE(file, content);
  check_refused({{"vocab.txt", kVocabulary}, {file, content}}, name, {3});
  check_refused({{"tokenizer.json", kWordPiece}, {file, content}}, name, {4});
}

TEST_CASE("added tokens that are special are accepted, and stay text") {
  const auto tokenizer = load({{"vocab.txt", kVocabulary},
                               {"added_tokens.json", R"({"[CLS]": 1, "<url>": 5})"},
                               {"special_tokens_map.json", R"({"additional_special_tokens": ["<url>"]})"}});
  CHECK(tokenizer->encode("good <url>") == std::vector{3, 0, 0, 0});
  CHECK(load(tokenizer->files)->encode("good <url>") == std::vector{3, 0, 0, 0});
}

TEST_CASE("the class in config.json picks among the older files") {
  const auto tokenizer = load({{"config.json", R"({"tokenizer_class": "RobertaTokenizerFast"})"},
                               {"vocab.txt", kVocabulary},
                               {"vocab.json", json::parse(kBytePair)["model"]["vocab"].dump()},
                               {"merges.txt", "o o\n"}});
  CHECK(tokenizer->encode("ooo") == std::vector{4, 3});
  CHECK(load(tokenizer->files)->encode("ooo") == std::vector{4, 3});
}

TEST_CASE("a generic class follows tokenizer.json alone, also once it is stored") {
  Files files{{"tokenizer.json", kWordPiece}, {"tokenizer_config.json", R"({"do_lower_case": true})"}};
  CHECK(load(files)->encode("Good") == std::vector{3});
  files["config.json"] = R"({"tokenizer_class": "PreTrainedTokenizerFast"})";
  CHECK(load(files)->encode("Good") == std::vector{4});
  CHECK(load(load(files)->files)->encode("Good") == std::vector{4});
  files["config.json"] = patched(files["config.json"], R"({"format_version": 3})");
  CHECK(load(files)->encode("Good") == std::vector{3});
}

TEST_CASE("a vocabulary may skip numbers, but not share or inflate them") {
  const auto with_number = [](const std::string& number) {
    return load({{"tokenizer.json", patched(kWordPiece, R"({"model": {"vocab": {"Good": )" + number + "}}}")}});
  };
  CHECK(with_number("7")->encode("Good good bad") == std::vector{7, 3, 0});
  CHECK(with_number("7")->size == 8);
  CHECK_THROWS_WITH(with_number("3"), ContainsSubstring("two of its tokens have the number 3"));
  CHECK_THROWS_WITH(with_number("4000000000"), ContainsSubstring("out of range"));
}

TEST_CASE("config.json gives the tokenizer's version") {
  const auto version_of = [](const char* config) {
    return tokenizer_version(Folder(Files{{"config.json", config}}).finder());
  };
  CHECK(version_of("{}") == 2);
  CHECK(version_of(R"({"format_version": 3})") == 1);
  CHECK(version_of(R"({"format_version": 4, "tokenizer_version": 1})") == 1);
  CHECK(version_of(R"({"format_version": 4, "tokenizer_version": 2})") == 2);
  CHECK_THROWS_WITH(version_of(R"({"tokenizer_version": 3})"), ContainsSubstring("upgrade sentio"));
}

}  // namespace
}  // namespace sentio
