#include "data_util/text/tokenizers/support.h"

#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;
using enum SubwordKind;

// A token is written as its text, or as an object that holds it.
std::string text_of(const json& token) {
  return token.is_object() ? token.at("content") : token;
}

std::string type_of(const json& step) {
  return step.value("type", "");
}

json special_tokens_of(SubwordKind kind) {
  if (kind == kWordPiece) return {{"cls_token", "[CLS]"}, {"sep_token", "[SEP]"}, {"unk_token", "[UNK]"}};
  return {{"cls_token", "<s>"}, {"sep_token", "</s>"}, {"unk_token", "<unk>"}};
}

// Each of these options must be unset, or have the one value that sentio implements.
void require(const json& part, std::string_view part_name, const json& options) {
  for (const auto& [key, expected] : options.items()) {
    if (!part.contains(key) || part[key].is_null() || part[key] == expected) continue;
    throw InputError("its {} has {} other than {}, which is not supported", part_name, key, expected.dump());
  }
}

[[noreturn]] void refuse_step(std::string_view stage, const json& step) {
  throw InputError("its {} {} is not supported", stage, printable(type_of(step)));
}

// Splitting at spaces makes these redundant.
bool only_tidies_spaces(const json& step) {
  if (type_of(step) == "Strip") return true;
  if (type_of(step) != "Replace" || step.at("pattern") != json{{"Regex", " {2,}"}}) return false;
  return step.at("content") == " " || step.at("content") == "▁";
}

void check_normalizers(const json& stage, SubwordKind kind) {
  int done = 0;
  for (const json& step : steps_of(stage)) {
    if (kind != kBytePair && type_of(step) == "Strip") continue;
    if (kind == kSentencePiece && only_tidies_spaces(step)) continue;
    const bool is_known = (kind == kWordPiece && type_of(step) == "BertNormalizer") ||
                          (kind == kSentencePiece && type_of(step) == "Precompiled");
    if (!is_known || done > 0) refuse_step("normalizer", step);
    require(step, "normalizer", {{"clean_text", true}});
    ++done;
  }
}

void check_pre_tokenizers(const json& stage, SubwordKind kind) {
  static const std::map<SubwordKind, std::string> needed{
      {kWordPiece, "BertPreTokenizer"}, {kBytePair, "ByteLevel"}, {kSentencePiece, "Metaspace"}};
  int done = 0;
  for (const json& step : steps_of(stage)) {
    if (kind != kBytePair && type_of(step) == "WhitespaceSplit") continue;
    if (type_of(step) != needed.at(kind) || done > 0) refuse_step("pre_tokenizer", step);
    if (kind == kBytePair) require(step, "pre_tokenizer", {{"use_regex", true}});
    if (kind == kSentencePiece) {
      require(step, "pre_tokenizer",
              {{"replacement", "▁"}, {"add_prefix_space", true}, {"prepend_scheme", "always"}, {"split", true}});
    }
    ++done;
  }
  if (done == 0) throw InputError("its pre_tokenizer lacks {}, which is not supported", needed.at(kind));
}

void check_model(const json& model, SubwordKind kind) {
  if (kind == kWordPiece) {
    require(model, "model",
            {{"type", "WordPiece"},
             {"unk_token", "[UNK]"},
             {"continuing_subword_prefix", "##"},
             {"max_input_chars_per_word", 100}});
  } else if (kind == kBytePair) {
    require(model, "model",
            {{"type", "BPE"},
             {"dropout", 0},
             {"continuing_subword_prefix", ""},
             {"end_of_word_suffix", ""},
             {"ignore_merges", false}});
  } else {
    require(model, "model", {{"type", "Unigram"}, {"byte_fallback", false}});
  }
}

// The special tokens that a step puts around one text, which is written $A.
std::vector<std::string> template_of(const json& step) {
  if (type_of(step) == "BertProcessing" || type_of(step) == "RobertaProcessing") {
    return {step.at("cls").at(0), "$A", step.at("sep").at(0)};
  }
  if (type_of(step) != "TemplateProcessing") refuse_step("post_processor", step);
  std::vector<std::string> pieces;
  for (const json& piece : step.at("single")) {
    pieces.push_back(piece.contains("SpecialToken") ? piece["SpecialToken"].at("id").get<std::string>() : "$A");
  }
  return pieces;
}

void check_post_processors(const json& stage, SubwordKind kind) {
  const json tokens = special_tokens_of(kind);
  const std::vector<std::string> expected{tokens["cls_token"], "$A", tokens["sep_token"]};
  for (const json& step : steps_of(stage)) {
    if (type_of(step) == "ByteLevel") continue;  // it moves only offsets
    if (template_of(step) == expected) continue;
    throw InputError("its post_processor does not put a text between {} and {}", expected.front(), expected.back());
  }
}

std::set<std::string> special_tokens_in(const json& declared) {
  std::set<std::string> tokens{"[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]", "<s>", "</s>", "<unk>", "<pad>", "<mask>"};
  for (const auto& [key, value] : declared.items()) {
    if (key.ends_with("_token") && (value.is_string() || value.is_object())) tokens.insert(text_of(value));
    if (!key.ends_with("_special_tokens") || !value.is_structured()) continue;
    for (const json& token : value) tokens.insert(text_of(token));
  }
  return tokens;
}

}  // namespace

bool is_generic_class(const std::string& tokenizer_class) {
  return tokenizer_class == "PreTrainedTokenizerFast" || tokenizer_class == "TokenizersBackend";
}

std::optional<SubwordKind> kind_of_class(const std::string& tokenizer_class) {
  static const std::map<std::string, SubwordKind> kinds{
      {"Bert", kWordPiece},   {"ConvBert", kWordPiece},   {"DistilBert", kWordPiece},    {"Electra", kWordPiece},
      {"Ernie", kWordPiece},  {"MobileBert", kWordPiece}, {"SqueezeBert", kWordPiece},   {"Bart", kBytePair},
      {"Roberta", kBytePair}, {"Longformer", kBytePair},  {"XLMRoberta", kSentencePiece}};
  if (tokenizer_class.empty() || is_generic_class(tokenizer_class)) return std::nullopt;
  for (const auto& [family, kind] : kinds) {
    if (tokenizer_class == family + "Tokenizer" || tokenizer_class == family + "TokenizerFast") return kind;
  }
  throw InputError("its kind, {}, is not supported", printable(tokenizer_class));
}

std::vector<json> steps_of(const json& stage) {
  if (stage.is_null()) return {};
  for (const char* key : {"normalizers", "pretokenizers", "processors"}) {
    if (stage.contains(key)) return stage[key].get<std::vector<json>>();
  }
  return std::vector<json>(1, stage);
}

void check_pipeline(const json& pipeline, SubwordKind kind) {
  check_normalizers(pipeline.at("normalizer"), kind);
  check_pre_tokenizers(pipeline.at("pre_tokenizer"), kind);
  check_model(pipeline.at("model"), kind);
  if (pipeline.contains("post_processor")) check_post_processors(pipeline["post_processor"], kind);
}

void check_settings(const json& settings, SubwordKind kind) {
  const json tokens = special_tokens_of(kind);
  for (const auto& [key, expected] : tokens.items()) {
    if (!settings.contains(key) || settings[key].is_null() || text_of(settings[key]) == text_of(expected)) continue;
    throw InputError("its {} is not {}, which is not supported", key, text_of(expected));
  }
  if (kind == kSentencePiece) require(settings, "tokenizer_config.json", {{"add_prefix_space", true}});
}

void check_added_tokens(const json& added, const json& declared) {
  const auto special = special_tokens_in(declared);
  for (const json& token : added) {
    if (token.value("special", false) || special.contains(text_of(token))) continue;
    throw InputError("added tokens, such as \"{}\", are not supported", printable(text_of(token)));
  }
}

}  // namespace sentio
