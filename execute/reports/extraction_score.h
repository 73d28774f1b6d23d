#pragma once

#include "execute/prediction/predictor.h"

namespace sentio {

// How many targets there are, how many were found, and how many of those are right.
struct Matches {
  int64_t marked = 0;
  int64_t found = 0;
  int64_t right = 0;

  double precision() const { return share(right, found); }
  double recall() const { return share(right, marked); }
  double f1() const { return share(2 * right, marked + found); }

 private:
  static double share(int64_t part, int64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
  }
};

// A found target is right only if both its ends are.
struct ExtractionScore {
  explicit ExtractionScore(int32_t labels) : by_label(labels) {}

  // Of one text. A target that is marked twice counts once.
  void add(const std::vector<Mention>& marked, const std::vector<Mention>& found);

  Matches spans;
  Matches labelled_spans;  // the label must be right too
  std::vector<Matches> by_label;
};

// Whether one of `targets` has the same place and label.
bool is_among(const Mention& target, const std::vector<Mention>& targets);

}  // namespace sentio
