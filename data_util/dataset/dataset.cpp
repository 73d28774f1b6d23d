#include "data_util/dataset/dataset.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "data_util/io/hash.h"
#include "data_util/io/random.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

Labels read_labels(const NpzReader& file) try {
  return Labels(nlohmann::json::parse(file.text("labels")).get<std::vector<std::string>>());
} catch (const nlohmann::json::exception&) {
  throw InputError("the labels of the prepared data are damaged");
}

Examples read_split(const NpzReader& file, std::string_view name) {
  const std::string prefix = std::string(name) + "_";
  const auto ids = file.array<int32_t>(prefix + "ids");
  const auto offsets = file.array<int64_t>(prefix + "offsets");
  const auto labels = file.array<int32_t>(prefix + "labels");
  const auto hashes = file.array<uint64_t>(prefix + "hashes");
  const auto rows = file.array<int64_t>(prefix + "rows");
  const auto targets = file.array<Span>(prefix + "targets");
  if ((!targets.empty() && targets.size() != labels.size()) || offsets.size() != labels.size() + 1 ||
      hashes.size() != labels.size() || rows.size() != labels.size() || offsets.front() != 0 ||
      offsets.back() != std::ssize(ids) || !std::ranges::is_sorted(offsets)) {
    throw InputError("the arrays of the {} split do not fit together", name);
  }
  Examples examples;
  examples.reserve(labels.size());
  for (size_t i = 0; i < labels.size(); ++i) {
    examples.push_back({ids.subspan(offsets[i], offsets[i + 1] - offsets[i]), labels[i], hashes[i], rows[i]});
    if (!targets.empty()) examples.back().target = targets[i];
  }
  return examples;
}

}  // namespace

Dataset::Dataset(const Path& npz)
    : file_(npz),
      fingerprint(file_.text("fingerprint")),
      recipe(file_.contains("repeats_ids") ? Recipe::kDistinctTexts : Recipe::kEveryRow),
      labels(read_labels(file_)),
      vocabulary(file_.text("vocabulary")),
      has_targets(!file_.text("train_targets").empty()),
      word_vectors(file_.array<float>("word_vectors")),
      train(read_split(file_, kSplitNames[0])),
      valid(read_split(file_, kSplitNames[1])),
      test(read_split(file_, kSplitNames[2])) {
  if (recipe == Recipe::kDistinctTexts) repeats = read_split(file_, kSplitNames[3]);
  const auto is_sound = [&](const Example& row) {
    const bool may_be_bare = has_targets && row.target.empty();
    return row.label >= (may_be_bare ? kNoLabel : 0) && row.label < labels.size() && !row.tokens.empty() &&
           row.target.begin >= 0 && row.target.begin <= row.target.end && row.target.end <= std::ssize(row.tokens);
  };
  for (auto* split : {&train, &valid, &test, &repeats}) {
    if (!std::ranges::all_of(*split, is_sound)) throw InputError("{} is damaged: a row is impossible", npz.string());
    if (file_.contains("texts")) attach_texts(*split);
  }
}

void Dataset::attach_texts(Examples& rows) const {
  const auto texts = file_.text("texts");
  const auto origins = file_.array<Origin>("origins");
  for (Example& row : rows) {
    const bool is_listed = row.row >= 0 && row.row < std::ssize(origins);
    if (!is_listed || !origins[row.row].fits(std::ssize(texts))) throw InputError("the prepared texts are damaged");
    const Origin& origin = origins[row.row];
    row.text = texts.substr(origin.text_begin, origin.text_end - origin.text_begin);
    row.target_bytes = {static_cast<int32_t>(origin.target_begin), static_cast<int32_t>(origin.target_end)};
  }
}

Quote Dataset::quote(const Example& row, const std::vector<Source>& sources) const {
  const Origin& origin = file_.array<Origin>("origins")[row.row];
  return {sources.at(origin.source).path.string(), origin.line, std::string(row.text),
          std::string(row.target_bytes.of(row.text))};
}

std::string Dataset::content_hash() const {
  uint64_t hash = mix(hash_bytes(vocabulary), hash_bytes(file_.text("labels")));
  for (const auto* split : {&train, &valid, &test}) {
    hash = mix(hash, split->size());
    for (const auto& example : *split) {
      hash = mix(hash, example.label, hash_bytes(bytes_of(example.tokens)));
      if (has_targets) hash = mix(hash, example.target.begin, example.target.end);
    }
  }
  if (!word_vectors.empty()) hash = mix(hash, hash_bytes(bytes_of(word_vectors)));
  return fmt::format("{:016x}", hash);
}

}  // namespace sentio
