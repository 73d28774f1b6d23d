#pragma once

#include <map>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "data_util/dataset/labelled_rows.h"
#include "data_util/text/vocabulary.h"
#include "getConfig/choices.h"

namespace sentio {

// Collects the labels of training data, with the spellings of each joined.
class LabelCollector {
 public:
  static constexpr int kMostLabels = 1000;

  // With `joins_polarities`, "pos" and "好评" are spellings of "positive".
  explicit LabelCollector(bool joins_polarities = true) : joins_polarities_(joins_polarities) {}

  // The label's number in order of appearance.
  int32_t add(const LabelledRow& row);

  // Each label under its most frequent spelling, by the numbers that add() gave.
  std::vector<std::string> names() const;

  // Says which words were taken for another label.
  void log_joined_spellings() const;

 private:
  bool joins_polarities_;
  Vocabulary spellings_;
  std::vector<int64_t> spelling_counts_;
  std::vector<int32_t> label_of_spelling_;
  Vocabulary keys_;
};

// A model's labels.
class Labels {
 public:
  explicit Labels(std::vector<std::string> names);

  // In a fixed order, whatever that of the rows: numbers by value, words by letter, and the tutorial's pos first.
  static Labels sorted(std::vector<std::string> names);

  // Takes any spelling, and any word for a polarity that one label has; -1 if it is none of these.
  int32_t find(std::string_view label) const;

  // As find(), but throws InputError.
  int32_t number_of(const LabelledRow& row) const;

  // id2label and label2id, as Hugging Face's tools have them.
  nlohmann::json as_maps() const;

  const std::vector<std::string>& names() const { return names_; }
  int32_t size() const { return static_cast<int32_t>(names_.size()); }

 private:
  std::vector<std::string> names_;
  Vocabulary keys_;
};

}  // namespace sentio
