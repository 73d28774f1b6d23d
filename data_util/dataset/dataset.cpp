#include "data_util/dataset/dataset.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "data_util/io/hash.h"
#include "data_util/io/random.h"
#include "data_util/text/targets.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

Schema read_schema(const NpzReader& file, bool lists_targets) try {
  Labels labels(nlohmann::json::parse(file.text("labels")).get<std::vector<std::string>>());
  if (!file.contains("schema")) return schema_of_old_dataset(lists_targets, std::move(labels));
  return schema_from_json(nlohmann::json::parse(file.text("schema")), std::move(labels));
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

Dataset::Dataset(const Path& npz, std::vector<std::string> source_names)
    : file_(npz),
      source_names_(std::move(source_names)),
      fingerprint(file_.text("fingerprint")),
      recipe(file_.contains("repeats_ids") ? Recipe::kDistinctTexts : Recipe::kEveryRow),
      schema(read_schema(file_, lists_targets())),
      vocabulary(file_.text("vocabulary")),
      word_vectors(file_.array<float>("word_vectors")),
      train(read_split(file_, kSplitNames[0])),
      valid(read_split(file_, kSplitNames[1])),
      test(read_split(file_, kSplitNames[2])) {
  if (recipe == Recipe::kDistinctTexts) repeats = read_split(file_, kSplitNames[3]);
  const bool rows_have_targets = lists_targets();
  const auto is_sound = [&](const Example& row) {
    const int32_t least_label = rows_have_targets && row.target.empty() ? kNoLabel : 0;
    const bool has_label = row.label >= least_label && row.label < schema.labels().size();
    return has_label && is_within(row.target, row.tokens.size()) && !row.tokens.empty();
  };
  for (auto* split : {&train, &valid, &test, &repeats}) {
    if (!std::ranges::all_of(*split, is_sound)) throw InputError("{} is damaged: a row is impossible", npz.string());
    if (has_texts()) attach_texts(*split);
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

std::vector<LabelledRow> Dataset::labelled_rows(const Examples& rows) const {
  const auto origins = file_.array<Origin>("origins");
  const bool rows_have_targets = lists_targets();
  std::vector<LabelledRow> labelled;
  labelled.reserve(rows.size());
  for (const Example& example : rows) {
    const Origin& origin = origins[example.row];
    LabelledRow row{.text = example.text, .label = {}, .line = origin.line};
    if (example.label != kNoLabel) row.label = schema.labels().names()[example.label];
    if (rows_have_targets) row.target = example.target_bytes;
    if (origin.source >= 0 && origin.source < std::ssize(source_names_)) row.file = source_names_[origin.source];
    labelled.push_back(row);
  }
  return labelled;
}

std::string Dataset::content_hash() const {
  uint64_t hash = mix(hash_bytes(vocabulary), hash_bytes(file_.text("labels")));
  const bool rows_have_targets = lists_targets();
  for (const auto* split : {&train, &valid, &test}) {
    hash = mix(hash, split->size());
    for (const auto& example : *split) {
      hash = mix(hash, example.label, example.token_hash());
      if (rows_have_targets) hash = mix(hash, example.target.begin, example.target.end);
    }
  }
  if (!word_vectors.empty()) hash = mix(hash, hash_bytes(bytes_of(word_vectors)));
  return fmt::format("{:016x}", hash);
}

}  // namespace sentio
