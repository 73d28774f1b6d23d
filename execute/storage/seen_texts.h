#pragma once

#include <algorithm>
#include <vector>

#include "data_util/batch/example.h"

namespace sentio {

// The hashes of the texts that a model learnt from or was tuned on, to tell which scored rows it has met.
class SeenTexts {
 public:
  SeenTexts() = default;
  SeenTexts(const Examples& train, const Examples& valid);
  explicit SeenTexts(const Path& model_folder);  // none if the folder has no list
  void save(const Path& model_folder) const;

  bool in_train(uint64_t text_hash) const { return std::ranges::binary_search(train_, text_hash); }
  bool in_valid(uint64_t text_hash) const { return std::ranges::binary_search(valid_, text_hash); }

  // Whether the other has met nearly all of these texts. Not quite all, since its test split is not listed.
  bool is_covered_by(const SeenTexts& other) const;

 private:
  std::vector<uint64_t> train_, valid_;  // sorted
};

}  // namespace sentio
