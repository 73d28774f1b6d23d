#pragma once

#include "execute/reports/metrics.h"

namespace sentio {

// A target that a person marked, or that an extractor found.
struct LabelledSpan {
  Span place;  // in bytes
  int32_t label = 0;
  float confidence = 1;
};

// How many targets there are, how many were found, and how many of those are right.
struct Matches {
  int64_t marked = 0;
  int64_t found = 0;
  int64_t right = 0;

  double precision() const { return ratio(right, found); }
  double recall() const { return ratio(right, marked); }
  double f1() const { return ratio(2 * right, marked + found); }
};

// A found target is right only if both its ends are.
struct ExtractionScore {
  explicit ExtractionScore(int32_t labels) : by_label(labels) {}

  // Of one text. A target that is marked twice counts once.
  void add(const std::vector<LabelledSpan>& marked, const std::vector<LabelledSpan>& found);

  Matches spans;
  Matches labelled_spans;  // the label must be right too
  std::vector<Matches> by_label;
};

// Whether one of `targets` has the same place and label.
bool is_among(const LabelledSpan& target, const std::vector<LabelledSpan>& targets);

}  // namespace sentio
