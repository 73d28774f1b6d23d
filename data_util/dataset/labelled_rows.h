#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "data_util/text/words.h"
#include "getConfig/config.h"

namespace sentio {

// A file of labelled reviews: a table, or one review on each line if `label` is set.
struct Source {
  Path path;
  std::string label = {};
};

struct LabelledRow {
  const Path& file;
  int64_t line;
  int64_t number;  // counts the rows of all the sources that have a label, from 0
  std::string_view text;
  std::string_view label;
  std::optional<Span> target = {};  // in bytes, if the file has targets

  // With keeps_bare_texts: the text names no target, and so has no label.
  bool is_bare() const { return target && target->empty(); }
};

// Passes each row that has a label to `use`, which returns false if it finds no text there. Logs how many rows of
// each file were used, and why the others were not. With `needs_targets`, a file without them is refused.
void read_labelled_rows(const std::vector<Source>& sources, const InputConfig& config,
                        const std::function<bool(const LabelledRow&)>& use, bool needs_targets = false);

// What a report needs to show a review.
struct Quote {
  std::string file;
  int64_t line = 0;
  std::string text;
  std::string target = {};
};

Quote quote(const LabelledRow& row);

}  // namespace sentio
