#include "execute/reports/label_report.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include <fmt/format.h>

#include "data_util/dataset/split.h"
#include "execute/reports/verdict.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr int kCalibrationBins = 10;
constexpr uint32_t kShortest = 8;  // tokens, in the first bin of lengths

// Summarises the outcomes that share each key.
template <typename Key>
std::map<Key, Summary> summarise_by(const Outcomes& outcomes, int32_t labels, const auto& key_of) {
  std::map<Key, Outcomes> groups;
  for (const auto& outcome : outcomes) groups[key_of(outcome)].push_back(outcome);
  std::map<Key, Summary> summaries;
  for (const auto& [key, group] : groups) summaries[key] = summarise(group, labels);
  return summaries;
}

json headline(const Summary& summary) {
  return {{"rows", summary.rows},
          {"accuracy", summary.accuracy},
          {"accuracy_interval", accuracy_interval(summary.accuracy, summary.rows)},
          {"macro_f1", summary.macro_f1}};
}

json by_length(const Outcomes& outcomes, int32_t labels) {
  const auto longest_in_bin = [](const Outcome& row) {
    return std::max(kShortest, std::bit_ceil<uint32_t>(row.tokens));
  };
  json bins = json::array();
  for (const auto& [longest, summary] : summarise_by<uint32_t>(outcomes, labels, longest_in_bin)) {
    bins.push_back(headline(summary));
    bins.back()["tokens"] = {longest == kShortest ? 1 : longest / 2 + 1, longest};
  }
  return bins;
}

json calibration(const Outcomes& outcomes, int32_t labels) {
  const auto bin_of = [](const Outcome& row) {
    return std::min<int>(kCalibrationBins - 1, row.confidence * kCalibrationBins);
  };
  json bins = json::array();
  double error = 0;
  for (const auto& [bin, summary] : summarise_by<int>(outcomes, labels, bin_of)) {
    bins.push_back({{"rows", summary.rows}, {"confidence", summary.confidence}, {"accuracy", summary.accuracy}});
    error += std::abs(summary.accuracy - summary.confidence) * summary.rows / static_cast<double>(outcomes.size());
  }
  return {{"expected_calibration_error", error}, {"bins", bins}};
}

// The rows of texts whose targets have different labels. A model that ignores the target must miss some of each.
Outcomes with_mixed_labels(const Outcomes& outcomes) {
  std::map<uint64_t, const Outcome*> first_of_text;
  std::set<uint64_t> mixed;
  for (const auto& outcome : outcomes) {
    if (outcome.target.empty()) continue;
    const Outcome& first = *first_of_text.try_emplace(outcome.text_hash, &outcome).first->second;
    if (first.label != outcome.label && first.target != outcome.target) mixed.insert(outcome.text_hash);
  }
  Outcomes rows;
  std::ranges::copy_if(outcomes, std::back_inserter(rows), [&](auto& row) { return mixed.contains(row.text_hash); });
  return rows;
}

Outcomes without_repeats(const Outcomes& outcomes) {
  std::vector<SplitRow> keys;
  for (const auto& row : outcomes) keys.push_back({mix(row.text_hash, row.target.begin, row.target.end), row.label});
  const auto is_repeat = mark_repeats(keys);
  Outcomes distinct;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (is_repeat[i] == 0) distinct.push_back(outcomes[i]);
  }
  return distinct;
}

std::string accuracy_in_words(const json& part) {
  const auto percent = [](const json& share) { return 100 * share.get<double>(); };
  return fmt::format("{:.1f}% (95% interval {:.1f} to {:.1f})", percent(part["accuracy"]),
                     percent(part["accuracy_interval"][0]), percent(part["accuracy_interval"][1]));
}

// Whether the answers agree with the labels more than the same answers in any order would, but one time in a hundred.
// This is the test of Cohen's kappa against 0.
bool agrees_beyond_chance(const std::vector<std::vector<double>>& confusion, double rows, double accuracy) {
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

}  // namespace

Report label_figures(const Outcomes& outcomes, const Labels& labels, const SeenTexts& seen) {
  const Summary summary = summarise(outcomes, labels.size());
  Report report = headline(summary);
  const auto commonest = std::ranges::max_element(summary.labels, {}, &LabelScores::rows);
  report.update({{"log_loss", summary.loss},
                 {"majority_label", labels.names()[commonest - summary.labels.begin()]},
                 {"majority_baseline", static_cast<double>(commonest->rows) / static_cast<double>(summary.rows)},
                 {"confusion", summary.confusion},
                 {"by_length", by_length(outcomes, labels.size())},
                 {"calibration", calibration(outcomes, labels.size())}});
  for (int32_t label = 0; label < labels.size(); ++label) {
    const auto& [rows, precision, recall, f1] = summary.labels[label];
    report["labels"].push_back(
        {{"label", labels.names()[label]}, {"rows", rows}, {"precision", precision}, {"recall", recall}, {"f1", f1}});
  }
  if (const auto mixed = with_mixed_labels(outcomes); !mixed.empty()) {
    report["mixed"] = headline(summarise(mixed, labels.size()));
  }
  auto by_seen = summarise_by<bool>(outcomes, labels.size(), [&](auto& row) { return seen.in_train(row.text_hash); });
  report["rows_seen_in_training"] = by_seen[true].rows;
  report["rows_seen_in_validation"] =
      std::ranges::count_if(outcomes, [&](auto& row) { return seen.in_valid(row.text_hash); });
  if (by_seen[true].rows > 0 && by_seen[false].rows > 0) report["unseen"] = headline(by_seen[false]);
  if (const auto distinct = without_repeats(outcomes); distinct.size() < outcomes.size()) {
    report["distinct"] = headline(summarise(distinct, labels.size()));
  }
  report["unreadable"] = std::ranges::count(outcomes, true, &Outcome::is_unreadable);
  return report;
}

Report labels_beat_guessing(const Report& report) {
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

std::string label_figures_in_words(const Report& report) {
  auto text = unreadable_in_words(report, "Its best guess is scored here.");
  text += fmt::format("Accuracy {} on {} rows: {}\n", accuracy_in_words(report), report["rows"].dump(),
                      printable(report["scored_on"].get<std::string>()));
  text += fmt::format("Always answering \"{}\" scores {:.1f}%. Macro-F1 {:.3f}. Calibration error {:.3f}.\n",
                      printable(report["majority_label"].get<std::string>()),
                      100 * report["majority_baseline"].get<double>(), report["macro_f1"].get<double>(),
                      report["calibration"]["expected_calibration_error"].get<double>());
  if (report.contains("mixed")) {
    text += fmt::format("On the {} rows of texts whose targets differ in label: {}.\n", report["mixed"]["rows"].dump(),
                        accuracy_in_words(report["mixed"]));
  }
  if (report.contains("distinct")) {
    text += fmt::format("Counting each repeated text once, on {} rows: {}.\n", report["distinct"]["rows"].dump(),
                        accuracy_in_words(report["distinct"]));
  }
  if (report["rows_seen_in_training"] > 0) {
    text += fmt::format("{} of these rows also stood in training{}.\n", report["rows_seen_in_training"].dump(),
                        report.contains("unseen") ? "; without them, " + accuracy_in_words(report["unseen"]) : "");
  }
  if (report["rows_seen_in_validation"] > 0) {
    text += fmt::format("{} of these rows also stood in the valid split, which picked the epoch.\n",
                        report["rows_seen_in_validation"].dump());
  }
  return text;
}

}  // namespace sentio
