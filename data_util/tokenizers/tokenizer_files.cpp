// Reads a tokenizer from tokenizer.json, or from the older files of its kind.
#include <bit>

#include <boost/beast/core/detail/base64.hpp>
#include <nlohmann/json.hpp>

#include "data_util/files.h"
#include "data_util/tokenizers/subwords.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;
using Files = std::map<std::string, std::string>;

Vocabulary vocabulary_from(const json& numbers) {
  std::vector<std::string_view> tokens(numbers.size());
  for (const auto& [token, number] : numbers.get_ref<const json::object_t&>()) {
    if (!number.is_number_unsigned() || number.get<size_t>() >= tokens.size())
      throw InputError("its tokens are not numbered from 0 in a row");
    tokens[number.get<size_t>()] = token;
  }
  Vocabulary vocabulary;
  for (const auto token : tokens) vocabulary.append(token);
  return vocabulary;
}

std::pair<std::string, std::string> merge_from(std::string_view line) {
  const size_t space = line.find(' ');
  return {std::string(line.substr(0, space)), std::string(line.substr(space + 1))};
}

bool flag(const json& settings, const char* key, bool fallback) {
  return settings.contains(key) && settings[key].is_boolean() ? settings[key].get<bool>() : fallback;
}

// As in transformers, tokenizer_config.json has the last word.
WordPieceRules word_piece_rules(const json& normalizer, const json& settings) {
  const bool lower_case = flag(settings, "do_lower_case", flag(normalizer, "lowercase", true));
  return {lower_case, flag(settings, "strip_accents", flag(normalizer, "strip_accents", lower_case)),
          flag(settings, "tokenize_chinese_chars", flag(normalizer, "handle_chinese_chars", true))};
}

// A step of the tokenizer's pipeline, which may stand alone or in a sequence. Null if there is none of this type.
json step_of(const json& stage, std::string_view type) {
  if (!stage.is_object()) return {};
  if (stage.value("type", "") == type) return stage;
  for (const auto& steps : stage) {
    for (const auto& step : steps.is_array() ? steps : json::array()) {
      if (step.is_object() && step.value("type", "") == type) return step;
    }
  }
  return {};
}

std::string from_base64(std::string_view text) {
  namespace base64 = boost::beast::detail::base64;
  std::string bytes(text.size(), '\0');
  bytes.resize(base64::decode(bytes.data(), text.data(), text.size()).first);
  return bytes;
}

std::shared_ptr<Tokenizer> from_pipeline(const json& pipeline, const json& settings) {
  const json& model = pipeline.at("model");
  const json& vocabulary = model.at("vocab");
  for (const auto& added : pipeline.at("added_tokens")) {
    if (!flag(added, "special", false))
      throw InputError("added tokens, such as {}, are not supported", added.at("content").dump());
  }
  if (const json normalizer = step_of(pipeline.at("normalizer"), "BertNormalizer"); !normalizer.is_null()) {
    return make_word_piece(vocabulary_from(vocabulary), word_piece_rules(normalizer, settings));
  }
  if (const json bytes = step_of(pipeline.at("pre_tokenizer"), "ByteLevel"); !bytes.is_null()) {
    Merges merges;
    for (const auto& merge : model.at("merges")) {
      merges.push_back(merge.is_string() ? merge_from(merge.get<std::string>()) : merge.get<Merges::value_type>());
    }
    const bool prefix_space = flag(settings, "add_prefix_space", flag(bytes, "add_prefix_space", false));
    return make_byte_pair(vocabulary_from(vocabulary), merges, prefix_space);
  }
  if (!vocabulary.is_array()) throw InputError("it is not WordPiece, byte-level BPE or SentencePiece");
  std::vector<ScoredPiece> pieces;
  for (const auto& piece : vocabulary) pieces.push_back({piece.at(0), piece.at(1)});
  const json table = step_of(pipeline.at("normalizer"), "Precompiled");
  return make_sentence_piece(pieces,
                             table.is_null() ? "" : from_base64(table.at("precompiled_charsmap").get<std::string>()));
}

// Calls use(number, bytes) for each field of a Protocol Buffers message, but its plain integers.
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

std::shared_ptr<Tokenizer> from_files(Files& files, const std::function<bool(const char*)>& has) {
  const json settings = has("tokenizer_config.json") ? json::parse(files["tokenizer_config.json"]) : json::object();
  // Others, such as BERTweet's and Japanese BERT's, have the same files but other rules.
  if (const auto kind = settings.value("tokenizer_class", "");
      kind.find("Japanese") != std::string::npos || has("bpe.codes")) {
    throw InputError("its kind, {}, is not supported", kind);
  }
  if (has("tokenizer.json")) return from_pipeline(json::parse(files["tokenizer.json"]), settings);
  if (has("vocab.txt")) return make_word_piece(Vocabulary(files["vocab.txt"]), word_piece_rules({}, settings));
  if (has("sentencepiece.bpe.model")) return from_sentence_piece_model(files["sentencepiece.bpe.model"]);
  if (!has("vocab.json") || !has("merges.txt")) {
    throw InputError("there is no tokenizer.json, vocab.txt, sentencepiece.bpe.model, or vocab.json with merges.txt");
  }
  Merges merges;
  for (const auto line : split(files["merges.txt"], '\n')) {
    if (!line.empty() && !line.starts_with("#version")) merges.push_back(merge_from(line));
  }
  return make_byte_pair(vocabulary_from(json::parse(files["vocab.json"])), merges,
                        flag(settings, "add_prefix_space", false));
}

}  // namespace

int32_t required_token(const Vocabulary& vocabulary, std::string_view token) {
  const int32_t number = vocabulary.word2num(token);
  if (number == Vocabulary::kAbsent) throw InputError("its vocabulary lacks {}", token);
  return number;
}

std::shared_ptr<Tokenizer> load_subword_tokenizer(const FileFinder& find) {
  Files files;
  const auto has = [&](const char* name) {
    const auto path = find(name);
    if (path) files[name] = MappedFile(*path).bytes();
    return path.has_value();
  };
  try {
    auto tokenizer = from_files(files, has);
    tokenizer->files = std::move(files);
    return tokenizer;
  } catch (const InputError& error) {
    throw InputError("cannot use the model's tokenizer: {}", error.what());
  } catch (const json::exception& error) {
    throw InputError("cannot read the model's tokenizer: {}", error.what());
  }
}

}  // namespace sentio
