#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data_util/dataset/labelled_rows.h"
#include "data_util/dataset/labels.h"
#include "execute/reports/metrics.h"
#include "getConfig/config.h"

// Lists that quote reviews. They are never written into a model's folder.
namespace sentio {

inline constexpr size_t kMistakesListed = 100;
inline constexpr std::string_view kDisagreement = "model disagrees";

// Every list of findings starts with these columns.
inline constexpr std::string_view kFindingsSignature = "problem,file,line";

// A row that a person should look at.
struct Finding {
  std::string_view problem;
  Outcome outcome;
  Quote quote = {};
  std::optional<Quote> same_as = {};  // an earlier row with the same text
};

// The positions of the rows that the model got wrong, worst first.
std::vector<size_t> worst_mistakes(const Outcomes& outcomes, size_t count);

// With six decimals.
std::string format_score(float score);

void write_findings(const std::vector<Finding>& findings, const Labels& labels, const Path& path,
                    std::string_view verb);

}  // namespace sentio
