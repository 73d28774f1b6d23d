#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data_util/batch/example.h"
#include "data_util/batch/packed_batch.h"

namespace sentio {

// For each run of 1 to `longest` tokens that at least two training texts hold: how many texts of each label do.
// Runs that only one text holds are left out, since they would spell that text out.
class NgramCounts {
 public:
  static constexpr int64_t kAbsent = -1;

  NgramCounts(const Examples& train, const Windowing& windowing, int longest, int labels);

  // Throws InputError if the file is damaged or was counted for another model.
  NgramCounts(const Path& npz, int longest, int labels);
  void save(const Path& npz) const;

  // Appends, for each token and each length, the row of the run that ends at that token.
  void find_rows(Tokens text, std::vector<int64_t>& rows) const;

  std::span<const int32_t> counts(int64_t row) const { return std::span(counts_).subspan(row * labels_, labels_); }

  // Of each label: the sum of its counts over all runs of this length, the rarest too.
  std::span<const int64_t> totals(int length) const {
    return std::span(totals_).subspan(static_cast<size_t>(length - 1) * labels_, labels_);
  }

  int64_t size() const { return std::ssize(keys_); }
  int64_t texts() const { return texts_; }
  int longest() const { return longest_; }
  int labels() const { return labels_; }

 private:
  void count(const Examples& train, const Windowing& windowing);
  void keep_commonest();
  void index_keys();
  int64_t row_of(uint64_t key) const;

  int longest_;
  int labels_;
  int64_t texts_ = 0;
  std::vector<uint64_t> keys_;  // hashes, sorted
  std::vector<int32_t> counts_;
  std::vector<int64_t> totals_;

  // Hashes are spread evenly, so their leading bits say where to start looking.
  std::vector<uint32_t> first_row_of_prefix_;
  int prefix_shift_ = 0;
};

}  // namespace sentio
