#include "app/output/format.h"

#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "app/output/label_format.h"
#include "app/output/target_format.h"
#include "getConfig/strings.h"

namespace sentio {

std::unique_ptr<const Format> make_format(const Schema& schema, Extras extras) {
  if (schema.unit == Unit::kFoundTarget) return std::make_unique<TargetFormat>(schema.labels());
  return std::make_unique<LabelFormat>(schema.labels(), extras);
}

nlohmann::json describe_task(const Schema& schema) {
  return {{"needs_targets", schema.unit == Unit::kGivenTarget}, {"finds_targets", schema.unit == Unit::kFoundTarget}};
}

std::string Format::shares(const LabelCounts& counts) const {
  const auto answers = static_cast<double>(count_answers(counts));
  std::string line = count_in_words(counts);
  for (size_t label = 0; answers > 0 && label < names().size(); ++label) {
    line += fmt::format("{} {} {:.1f}%", label == 0 ? ":" : ",", printable(names()[label]),
                        100 * counts.by_label[label] / answers);
  }
  if (counts.unanswered > 0) line += fmt::format("; {} {}", counts.unanswered, unanswered_in_words());
  if (counts.unreadable > 0) line += fmt::format("; {} that the model cannot read, left out", counts.unreadable);
  return line;
}

int64_t count_answers(const LabelCounts& counts) {
  return std::reduce(counts.by_label.begin(), counts.by_label.end());
}

int64_t count_all(const LabelCounts& counts) {
  return count_answers(counts) + counts.unanswered + counts.unreadable;
}

double rounded(float value, int decimals) {
  const double scale = std::pow(10, decimals);
  return std::round(value * scale) / scale;
}

}  // namespace sentio
