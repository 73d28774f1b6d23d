#pragma once

#include <array>
#include <string_view>

namespace sentio {

inline constexpr std::string_view kSeenFile = "seen.npz";
inline constexpr std::string_view kMetricsFile = "metrics.jsonl";

// What belongs to a model: files with no checksum of their own, and the rest. Other things in its folder are left
// alone.
inline constexpr auto kTextFiles =
    std::to_array<std::string_view>({"config.json", "vocabulary.txt", "tokenizer.json", "tokenizer_config.json",
                                     "vocab.txt", "vocab.json", "merges.txt", "sentencepiece.bpe.model"});
inline constexpr auto kOtherFiles =
    std::to_array<std::string_view>({"model.safetensors", "ngrams.npz", kSeenFile, "report.json", "report.html"});

}  // namespace sentio
