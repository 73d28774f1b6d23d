#pragma once

#include <string_view>

#include "data_util/dataset/labels.h"
#include "getConfig/config.h"

// starter, the built-in model of sentiment. It has a part for each language: an encoder from the Hub, and an adapter
// that the program holds. tools/make_starter trains the adapters.
namespace sentio {

struct StarterPart {
  std::string_view name;     // that users write
  std::string_view encoder;  // pinned, since an adapter fits only the weights that it was made from
  std::string_view adapter;  // for embedded_file
  int megabytes;             // of the encoder
};

inline constexpr std::string_view kStarter = "starter";
inline constexpr StarterPart kEnglishStarter{"starter:en",
                                             "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b",
                                             "train_data/starter/en.safetensors", 500};
inline constexpr StarterPart kChineseStarter{"starter:zh",
                                             "google-bert/bert-base-chinese@8f23c25b06e129b6c986331a13d8d025a92cf0ea",
                                             "train_data/starter/zh.safetensors", 410};

// A folder of the same name comes first, for both of these.
bool is_starter(const Path& name);
const StarterPart* starter_part_named(const Path& name);  // or null

const Labels& starter_labels();

}  // namespace sentio
