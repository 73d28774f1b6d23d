#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

// A tokenizer's files can ask for steps that sentio does not do. Skipping one would change scores silently, so each
// check here throws an InputError that names it. `settings` is tokenizer_config.json, and `pipeline` tokenizer.json.
namespace sentio {

enum class SubwordKind : uint8_t { kWordPiece, kBytePair, kSentencePiece };

// Whether this class of transformers takes all its rules from tokenizer.json.
bool is_generic_class(const std::string& tokenizer_class);

// None for a generic class or an empty name. Throws for a class that has rules of its own.
std::optional<SubwordKind> kind_of_class(const std::string& tokenizer_class);

// The steps of a stage of the pipeline, which may be one step or a sequence.
std::vector<nlohmann::json> steps_of(const nlohmann::json& stage);

void check_pipeline(const nlohmann::json& pipeline, SubwordKind kind);
void check_settings(const nlohmann::json& settings, SubwordKind kind);

// Special tokens pass, since text never becomes one. `added` holds tokens with a "content", and `declared` names
// further ones as special, as tokenizer_config.json and special_tokens_map.json do.
void check_added_tokens(const nlohmann::json& added, const nlohmann::json& declared);

}  // namespace sentio
