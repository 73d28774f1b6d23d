// Reads a tokenizer from tokenizer.json, or from the older files of its kind.
#include <bit>

#include <boost/beast/core/detail/base64.hpp>
#include <nlohmann/json.hpp>

#include "data_util/io/files.h"
#include "data_util/text/tokenizers/subwords.h"
#include "data_util/text/tokenizers/support.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;
using enum SubwordKind;

constexpr int kLenientVersion = 1;

// An empty object if the model has no such file.
json read_object(const FileFinder& find, std::string_view name) {
  const auto path = find(name);
  if (!path) return json::object();
  json object = json::parse(MappedFile(*path).bytes(), nullptr, /*allow_exceptions=*/false);
  if (!object.is_object()) throw InputError("{} is damaged", path->string());
  return object;
}

// Ids may be skipped, as in ERNIE 3.0's. An empty token, which no text gives, takes their place.
Vocabulary vocabulary_from(const json& numbers, bool is_strict) {
  const size_t limit = 2 * numbers.size() + 1024;  // so that a small file cannot claim much memory
  std::vector<const std::string*> tokens(numbers.size());
  for (const auto& [token, value] : numbers.get_ref<const json::object_t&>()) {
    if (!value.is_number_unsigned() || value.get<size_t>() >= limit) {
      throw InputError("the number of its token \"{}\" is out of range", printable(token));
    }
    const auto number = value.get<size_t>();
    if (number >= tokens.size()) tokens.resize(number + 1);
    if (is_strict && tokens[number]) throw InputError("two of its tokens have the number {}", number);
    tokens[number] = &token;
  }
  Vocabulary vocabulary;
  for (const auto* token : tokens) vocabulary.append(token ? std::string_view(*token) : "");
  return vocabulary;
}

std::pair<std::string, std::string> merge_from(std::string_view line) {
  const size_t space = line.find(' ');
  return {std::string(line.substr(0, space)), std::string(line.substr(space + 1))};
}

bool flag(const json& settings, const char* key, bool fallback) {
  return settings.contains(key) && settings[key].is_boolean() ? settings[key].get<bool>() : fallback;
}

// As in transformers, tokenizer_config.json takes precedence.
WordPieceRules word_piece_rules(const json& normalizer, const json& settings) {
  const bool lower_case = flag(settings, "do_lower_case", flag(normalizer, "lowercase", true));
  return {lower_case, flag(settings, "strip_accents", flag(normalizer, "strip_accents", lower_case)),
          flag(settings, "tokenize_chinese_chars", flag(normalizer, "handle_chinese_chars", true))};
}

// Null if the stage has no step of this type.
json step_of(const json& stage, std::string_view type) {
  for (const json& step : steps_of(stage)) {
    if (step.is_object() && step.value("type", "") == type) return step;
  }
  return {};
}

std::string from_base64(std::string_view text) {
  namespace base64 = boost::beast::detail::base64;
  std::string bytes(text.size(), '\0');
  const size_t written = base64::decode(bytes.data(), text.data(), text.size()).first;
  bytes.resize(written);
  return bytes;
}

SubwordKind kind_of_pipeline(const json& pipeline) {
  if (!step_of(pipeline.at("normalizer"), "BertNormalizer").is_null()) return kWordPiece;
  if (!step_of(pipeline.at("pre_tokenizer"), "ByteLevel").is_null()) return kBytePair;
  if (pipeline.at("model").at("vocab").is_array()) return kSentencePiece;
  throw InputError("it is not WordPiece with BertNormalizer, byte-level BPE or SentencePiece");
}

std::shared_ptr<Tokenizer> from_pipeline(const json& pipeline, const json& settings, bool is_strict) {
  const json& model = pipeline.at("model");
  const json& vocabulary = model.at("vocab");
  const SubwordKind kind = kind_of_pipeline(pipeline);
  if (is_strict) {
    check_pipeline(pipeline, kind);
    check_settings(settings, kind);
  }
  if (kind == kWordPiece) {
    const json normalizer = step_of(pipeline.at("normalizer"), "BertNormalizer");
    return make_word_piece(vocabulary_from(vocabulary, is_strict), word_piece_rules(normalizer, settings));
  }
  if (kind == kBytePair) {
    Merges merges;
    for (const auto& merge : model.at("merges")) {
      merges.push_back(merge.is_string() ? merge_from(merge.get<std::string>()) : merge.get<Merges::value_type>());
    }
    const json bytes = step_of(pipeline.at("pre_tokenizer"), "ByteLevel");
    const bool prefix_space = flag(settings, "add_prefix_space", flag(bytes, "add_prefix_space", false));
    return make_byte_pair(vocabulary_from(vocabulary, is_strict), merges, prefix_space);
  }
  std::vector<ScoredPiece> pieces;
  for (const auto& piece : vocabulary) pieces.push_back({piece.at(0), piece.at(1)});
  const json table = step_of(pipeline.at("normalizer"), "Precompiled");
  return make_sentence_piece(pieces,
                             table.is_null() ? "" : from_base64(table.at("precompiled_charsmap").get<std::string>()));
}

// Calls use(number, bytes) for each field of a Protocol Buffers message, except varints.
void for_each_field(std::string_view message, const std::function<void(uint64_t, std::string_view)>& use) {
  const auto varint = [&] {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && !message.empty(); shift += 7) {
      const uint8_t byte = message.front();
      message.remove_prefix(1);
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw InputError("it is cut short");
  };
  while (!message.empty()) {
    const uint64_t tag = varint();
    uint64_t size = tag % 8 == 5 ? 4 : 8;
    if (tag % 8 == 0 || tag % 8 == 2) size = varint();
    if (tag % 8 == 0) continue;
    if (size > message.size()) throw InputError("it is cut short");
    use(tag / 8, message.substr(0, size));
    message.remove_prefix(size);
  }
}

std::shared_ptr<Tokenizer> from_sentence_piece_model(std::string_view model) {
  std::vector<ScoredPiece> pieces;
  std::string character_map;
  for_each_field(model, [&](uint64_t part, std::string_view message) {
    if (part == 1) pieces.emplace_back();
    if (part != 1 && part != 3) return;  // a piece; the normaliser
    for_each_field(message, [&](uint64_t field, std::string_view bytes) {
      float score = 0;
      bytes.copy(reinterpret_cast<char*>(&score), sizeof(score));
      if (part == 1 && field == 1) pieces.back().text = bytes;
      if (part == 1 && field == 2) pieces.back().score = score;
      if (part == 3 && field == 2) character_map = bytes;
    });
  });
  // XLM-R puts its own four special tokens in place of SentencePiece's three.
  pieces.erase(pieces.begin(), pieces.begin() + std::min<ptrdiff_t>(3, std::ssize(pieces)));
  pieces.insert(pieces.begin(), {{"<s>"}, {"<pad>"}, {"</s>"}, {"<unk>"}});
  return make_sentence_piece(pieces, character_map);
}

std::string class_named_in(const json& object) {
  const bool has_name = object.contains("tokenizer_class") && !object["tokenizer_class"].is_null();
  return has_name ? object["tokenizer_class"].get<std::string>() : "";
}

// Reads one model's tokenizer, and keeps the files that it is made of.
class Loader {
 public:
  explicit Loader(const FileFinder& find) : find_(find), is_strict_(tokenizer_version(find) > kLenientVersion) {}

  std::shared_ptr<Tokenizer> load() {
    if (find_("tokenizer_config.json")) settings_ = json::parse(keep("tokenizer_config.json"));
    if (is_strict_) adopt_class_from_config();
    const std::string tokenizer_class = class_named_in(settings_);
    const auto kind = is_strict_ ? kind_of_class(tokenizer_class) : std::nullopt;
    // BERTweet and PhoBERT have a vocab.txt too, but other rules.
    if (find_("bpe.codes")) throw InputError("its kind, fastBPE with bpe.codes, is not supported");

    auto tokenizer = find_("tokenizer.json") ? load_pipeline(tokenizer_class) : load_older_files(kind);
    tokenizer->files = std::move(files_);
    return tokenizer;
  }

 private:
  const std::string& keep(const char* name) {
    const auto path = find_(name);
    if (!path) throw InputError("there is no tokenizer.json or {}", name);
    files_[name] = MappedFile(*path).bytes();
    return files_[name];
  }

  // The class is stored with the tokenizer's own files, since a student does not keep its teacher's config.json.
  void adopt_class_from_config() {
    if (!class_named_in(settings_).empty()) return;
    const std::string name = class_named_in(read_object(find_, "config.json"));
    if (name.empty()) return;
    settings_["tokenizer_class"] = name;
    files_["tokenizer_config.json"] = settings_.dump(2) + "\n";
  }

  // transformers lists added tokens in three places. The first is `in_pipeline`.
  void check_all_added_tokens(const json& in_pipeline) const {
    check_added_tokens(in_pipeline, settings_);
    if (settings_.contains("added_tokens_decoder")) {
      check_added_tokens(settings_["added_tokens_decoder"], settings_);
      return;
    }
    json added = json::array();
    const json numbers = read_object(find_, "added_tokens.json");
    for (const auto& entry : numbers.items()) {
      const auto is_same = [&](const json& token) { return token.at("content") == entry.key(); };
      if (std::ranges::none_of(in_pipeline, is_same)) added.push_back({{"content", entry.key()}});
    }
    if (added.empty()) return;
    json declared = settings_;
    declared.update(read_object(find_, "special_tokens_map.json"));
    check_added_tokens(added, declared);
  }

  std::shared_ptr<Tokenizer> load_pipeline(const std::string& tokenizer_class) {
    const json pipeline = json::parse(keep("tokenizer.json"));
    if (is_strict_) check_all_added_tokens(pipeline.at("added_tokens"));
    const bool ignores_settings = is_strict_ && is_generic_class(tokenizer_class);
    return from_pipeline(pipeline, ignores_settings ? json::object() : settings_, is_strict_);
  }

  SubwordKind kind_of_older_files() const {
    if (find_("vocab.txt")) return kWordPiece;
    if (find_("sentencepiece.bpe.model")) return kSentencePiece;
    if (find_("vocab.json")) return kBytePair;
    throw InputError("there is no tokenizer.json, vocab.txt, sentencepiece.bpe.model, or vocab.json with merges.txt");
  }

  std::shared_ptr<Tokenizer> load_older_files(std::optional<SubwordKind> named_kind) {
    const SubwordKind kind = named_kind ? *named_kind : kind_of_older_files();
    if (is_strict_) {
      check_all_added_tokens(json::array());
      check_settings(settings_, kind);
    }
    if (kind == kWordPiece) return make_word_piece(Vocabulary(keep("vocab.txt")), word_piece_rules({}, settings_));
    if (kind == kSentencePiece) return from_sentence_piece_model(keep("sentencepiece.bpe.model"));
    Merges merges;
    for (const auto line : split(keep("merges.txt"), '\n')) {
      if (!line.empty() && !line.starts_with("#version")) merges.push_back(merge_from(line));
    }
    return make_byte_pair(vocabulary_from(json::parse(keep("vocab.json")), is_strict_), merges,
                          flag(settings_, "add_prefix_space", false));
  }

  const FileFinder& find_;
  bool is_strict_;
  json settings_ = json::object();
  std::map<std::string, std::string> files_;
};

}  // namespace

int32_t required_token(const Vocabulary& vocabulary, std::string_view token) {
  const int32_t number = vocabulary.word2num(token);
  if (number == Vocabulary::kAbsent) throw InputError("its vocabulary lacks {}", token);
  return number;
}

int tokenizer_version(const FileFinder& find) {
  const json config = read_object(find, "config.json");
  if (!config.contains("tokenizer_version"))
    return config.contains("format_version") ? kLenientVersion : kTokenizerVersion;
  const json& version = config["tokenizer_version"];
  if (!version.is_number_unsigned() || version < kLenientVersion || version > kTokenizerVersion) {
    throw InputError("config.json has a tokenizer_version that this sentio does not know; upgrade sentio");
  }
  return version.get<int>();
}

std::shared_ptr<Tokenizer> load_subword_tokenizer(const FileFinder& find) {
  try {
    auto tokenizer = Loader(find).load();
    tokenizer->version = tokenizer_version(find);
    return tokenizer;
  } catch (const InputError& error) {
    throw InputError("cannot use the model's tokenizer: {}", error.what());
  } catch (const json::exception& error) {
    throw InputError("cannot read the model's tokenizer: {}", error.what());
  }
}

}  // namespace sentio
