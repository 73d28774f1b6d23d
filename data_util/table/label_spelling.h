#pragma once

#include <string>
#include <string_view>

namespace sentio::tables {

// Equal for two spellings of one label, such as "Positive" and "positive ", or "1" and "1.0".
std::string label_key(std::string_view label);

// Whether a key is blank, or what a program writes for a blank, such as "#n/a".
bool means_missing(std::string_view key);

// "positive", "neutral" or "negative" for a key that means one of them, such as "pos" or "好评"; otherwise empty.
std::string_view polarity_of(std::string_view key);

// Whether a key is a usual name for a sentiment, such as "positive".
bool is_label_word(std::string_view key);

// Whether a key is a usual name for an emotion, such as "joy".
bool is_emotion_word(std::string_view key);

}  // namespace sentio::tables
