#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data_util/labelled_rows.h"
#include "execute/reports/metrics.h"

// Lists that quote reviews. They are never written into a model's folder.
namespace sentio {

inline constexpr size_t kMistakesListed = 100;
inline constexpr std::string_view kDisagreement = "model disagrees";

// A row that a person should look at.
struct Finding {
  std::string_view problem;
  Outcome outcome;
  int64_t row = 0;                      // its LabelledRow::number
  std::optional<int64_t> same_as = {};  // that of an earlier row with the same text
  Quote quote = {};
  Quote same_as_quote = {};
};

// Orders by how little the model believes the label, and keeps the first `count`.
void keep_worst(std::vector<Finding>& findings, size_t count);

// The examples that the model got wrong, worst first, with no quotes yet.
std::vector<Finding> find_mistakes(const Outcomes& outcomes, const Examples& examples, size_t count);

// Fills in the quotes from the job's files.
void quote_findings(std::vector<Finding>& findings, const Config& config);

void write_findings(const std::vector<Finding>& findings, const Labels& labels, const Path& path);

}  // namespace sentio
