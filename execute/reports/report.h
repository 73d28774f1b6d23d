#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "execute/reports/metrics.h"

namespace sentio {

// report.json, as docs/reports.md describes it. It quotes no review.
using Report = nlohmann::json;

// The hashes of the texts that a model learnt from or was tuned on, to tell which scored rows it has met.
class SeenTexts {
 public:
  SeenTexts() = default;
  SeenTexts(const Examples& train, const Examples& valid);
  explicit SeenTexts(const Path& model_folder);  // none if the folder has no list
  void save(const Path& model_folder) const;

  bool in_train(uint64_t text_hash) const { return std::ranges::binary_search(train_, text_hash); }
  bool in_valid(uint64_t text_hash) const { return std::ranges::binary_search(valid_, text_hash); }

 private:
  std::vector<uint64_t> train_, valid_;  // sorted
};

// `scored_on` says in words what the rows are.
Report make_report(const Outcomes& outcomes, const Labels& labels, const SeenTexts& seen, std::string_view scored_on);

// A few lines for the terminal.
std::string report_summary(const Report& report);

// report.json and report.html.
void write_report(const Report& report, const Path& folder);

}  // namespace sentio
