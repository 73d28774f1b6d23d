#include "execute/reports/verdict.h"

#include <cmath>

#include <fmt/format.h>

#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr double kLowRecall = 0.15;
constexpr int64_t kRowsToTell = 5;

}  // namespace

void add_verdict(Report& report, const Report& beats_guessing) {
  const bool looks_better = report.value("accuracy", 0.0) > report.value("majority_baseline", 1.0) + kClearGain;
  report["beats_guessing"] = beats_guessing;
  report["too_few_rows"] = beats_guessing == false && looks_better;
  json rare = json::array();
  for (const json& label : report.at("labels")) {
    if (label.at("rows") >= kRowsToTell && label.at("recall") < kLowRecall) rare.push_back(label.at("label"));
  }
  report["rarely_found"] = rare;
}

std::string verdict_in_words(const Report& report) {
  std::string text;
  if (report["too_few_rows"] == true) {
    text = fmt::format("These {} rows are too few to show that the model is better than guessing.\n",
                       report["rows"].dump());
  } else if (report["beats_guessing"] == false) {
    text = fmt::format(
        "This model has learnt nothing that these {} rows can show: it is no better than guessing. Check the labels, "
        "and add more rows.\n",
        report["rows"].dump());
  }
  constexpr int kLabelsShown = 5;
  int shown = 0;
  for (const json& label : report["labels"]) {
    if (!std::ranges::contains(report["rarely_found"], label["label"]) || shown == kLabelsShown) continue;
    const auto rows = label["rows"].get<int64_t>();
    text += fmt::format("It almost never finds \"{}\": {} of {} rows.\n", printable(label["label"].get<std::string>()),
                        std::lround(label["recall"].get<double>() * static_cast<double>(rows)), rows);
    ++shown;
  }
  if (const auto more = std::ssize(report["rarely_found"]) - shown; more > 0) {
    text += fmt::format("The same holds for {} more labels.\n", more);
  }
  return text;
}

std::string unreadable_in_words(const Report& report, std::string_view consequence) {
  const int64_t unreadable = report.value("unreadable", 0);
  if (unreadable == 0) return "";
  return fmt::format("It cannot read {} of the texts, which `predict` gives no label. {}\n", unreadable, consequence);
}

}  // namespace sentio
