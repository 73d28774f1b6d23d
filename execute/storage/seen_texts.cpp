#include "execute/storage/seen_texts.h"

#include "data_util/io/npz.h"
#include "execute/storage/model_files.h"
#include "execute/storage/publication.h"

namespace sentio {
namespace {

std::vector<uint64_t> sorted_hashes(const Examples& examples) {
  std::vector<uint64_t> hashes;
  for (const auto& example : examples) hashes.push_back(example.text_hash);
  std::ranges::sort(hashes);
  return hashes;
}

}  // namespace

SeenTexts::SeenTexts(const Examples& train, const Examples& valid)
    : train_(sorted_hashes(train)), valid_(sorted_hashes(valid)) {}

SeenTexts::SeenTexts(const Path& model_folder) {
  const Path path = model_file(model_folder, kSeenFile);
  if (!std::filesystem::exists(path)) return;
  const NpzReader file(path);
  train_ = file.copy<uint64_t>("train_hashes");
  valid_ = file.copy<uint64_t>("valid_hashes");
}

void SeenTexts::save(const Path& model_folder) const {
  NpzWriter file(model_folder / kSeenFile);
  file.add<uint64_t>("train_hashes", train_);
  file.add<uint64_t>("valid_hashes", valid_);
  file.commit();
}

bool SeenTexts::is_covered_by(const SeenTexts& other) const {
  constexpr double kNearlyAll = 0.85;
  if (train_.empty()) return other.train_.empty();
  const auto is_met = [&](uint64_t hash) { return other.in_train(hash) || other.in_valid(hash); };
  return static_cast<double>(std::ranges::count_if(train_, is_met)) >= kNearlyAll * static_cast<double>(train_.size());
}

}  // namespace sentio
