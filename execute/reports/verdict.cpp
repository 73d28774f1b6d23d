#include "execute/reports/verdict.h"

#include <cmath>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;
using Confusion = std::vector<std::vector<double>>;  // [true][predicted]

constexpr double kClearGain = 0.1;
constexpr double kLowRecall = 0.15;
constexpr int64_t kRowsToTell = 5;

// Whether the answers agree with the labels more than the same answers in any order would, but one time in a hundred.
// This is the test of Cohen's kappa against 0.
bool agrees_beyond_chance(const Confusion& confusion, double rows, double accuracy) {
  constexpr double kZ = 2.33;
  double chance = 0;
  double third_moment = 0;
  for (size_t label = 0; label < confusion.size(); ++label) {
    double actual = 0;
    double predicted = 0;
    for (size_t other = 0; other < confusion.size(); ++other) {
      actual += confusion[label].at(other) / rows;
      predicted += confusion[other].at(label) / rows;
    }
    chance += actual * predicted;
    third_moment += actual * predicted * (actual + predicted);
  }
  const double variance = (chance + chance * chance - third_moment) / rows;
  return variance > 1e-12 && accuracy - chance > kZ * std::sqrt(variance);
}

bool looks_better_than_guessing(const json& report) {
  return report.value("accuracy", 0.0) > report.value("majority_baseline", 1.0) + kClearGain;
}

// Null if the rows have only one label, and so cannot tell.
json beats_guessing(const json& report) {
  constexpr double kLeastF1 = 0.05;
  if (report.contains("labelled_spans")) return report["labelled_spans"].at("f1") >= kLeastF1;
  double labels = 0;
  double recalls = 0;
  for (const json& label : report.at("labels")) {
    if (label.at("rows") == 0) continue;
    ++labels;
    recalls += label.at("recall").get<double>();
  }
  if (labels < 2) return nullptr;
  // A model that finds a rare label may be worth having, though always giving the commonest scores more.
  const bool is_useful = report.at("accuracy") > report.at("majority_baseline") || (recalls - 1) / labels >= kClearGain;
  return is_useful && agrees_beyond_chance(report.at("confusion"), report.at("rows"), report.at("accuracy"));
}

}  // namespace

void add_verdict(json& report) {
  if (report.value("rows", 0) == 0) return;
  report["beats_guessing"] = beats_guessing(report);
  json rare = json::array();
  for (const json& label : report.at("labels")) {
    if (label.at("rows") >= kRowsToTell && label.at("recall") < kLowRecall) rare.push_back(label.at("label"));
  }
  report["rarely_found"] = rare;
}

std::string verdict_in_words(const json& report) {
  std::string text;
  if (report["beats_guessing"] == false && looks_better_than_guessing(report)) {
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
    if (std::ranges::count(report["rarely_found"], label["label"]) == 0 || shown == kLabelsShown) continue;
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

}  // namespace sentio
