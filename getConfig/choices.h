#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "getConfig/strings.h"

// The settings that are one of a few words.
namespace sentio {

// The words of an enum's values, in their order, with "|" between.
template <typename Choice>
inline constexpr std::string_view kWords;

enum class Mode : uint8_t { kTrain, kServe };
template <>
inline constexpr std::string_view kWords<Mode> = "train|serve";

enum class Preset : uint8_t { kFast, kArticle, kBest };
template <>
inline constexpr std::string_view kWords<Preset> = "fast|article|best";

enum class ModelKind : uint8_t { kTransformer, kAen, kRnnAttention, kExtractor };
template <>
inline constexpr std::string_view kWords<ModelKind> = "transformer|aen|rnn_attention|extractor";

enum class LongText : uint8_t { kWindows, kTruncate };
template <>
inline constexpr std::string_view kWords<LongText> = "windows|truncate";

enum class Pooling : uint8_t { kMax, kMean, kAttention };
template <>
inline constexpr std::string_view kWords<Pooling> = "max|mean|attention";

enum class ScoreFunction : uint8_t { kDot, kScaledDot, kGeneral, kCosine, kConcat, kMlp };
template <>
inline constexpr std::string_view kWords<ScoreFunction> = "dot|scaled_dot|general|cosine|concat|mlp";

enum class RnnCell : uint8_t { kLstm, kGru };
template <>
inline constexpr std::string_view kWords<RnnCell> = "lstm|gru";

enum class DecoderKind : uint8_t { kTransformer, kGru };
template <>
inline constexpr std::string_view kWords<DecoderKind> = "transformer|gru";

enum class ClassWeights : uint8_t { kNone, kBalanced };
template <>
inline constexpr std::string_view kWords<ClassWeights> = "none|balanced";

enum class DeviceKind : uint8_t { kAuto, kCpu, kCuda };
template <>
inline constexpr std::string_view kWords<DeviceKind> = "auto|cpu|cuda";

enum class Precision : uint8_t { kAuto, kFp32, kBf16, kInt8 };
template <>
inline constexpr std::string_view kWords<Precision> = "auto|fp32|bf16|int8";

enum class Student : uint8_t { kNone, kSmall };
template <>
inline constexpr std::string_view kWords<Student> = "none|small";

template <typename Choice>
std::string_view word_for(Choice value) {
  static_assert(!kWords<Choice>.empty());
  return split(kWords<Choice>, '|').at(static_cast<size_t>(value));
}

template <typename Choice>
std::optional<Choice> choice_named(std::string_view word) {
  const auto words = split(kWords<Choice>, '|');
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) return std::nullopt;
  return static_cast<Choice>(found - words.begin());
}

}  // namespace sentio
