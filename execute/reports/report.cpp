#include "execute/reports/report.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include <fmt/format.h>

#include "data_util/dataset/split.h"
#include "execute/reports/report_page.h"
#include "execute/reports/verdict.h"
#include "execute/runtime/json_text.h"
#include "execute/storage/model_folder.h"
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
Outcomes with_mixed_feelings(const Outcomes& outcomes) {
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

std::string classifier_summary(const Report& report) {
  auto text = fmt::format("Accuracy {} on {} rows: {}\n", accuracy_in_words(report), report["rows"].dump(),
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

std::string extractor_summary(const Report& report) {
  auto text = fmt::format("Targets in {} texts, {} of them with none: {}\n", report["texts"].dump(),
                          report["texts_with_no_target"].dump(), printable(report["scored_on"].get<std::string>()));
  for (const auto& [key, title] : {std::pair{"spans", "Exact span"}, {"labelled_spans", "Span and label"}}) {
    const auto percent = [&](const char* figure) { return 100 * report[key][figure].get<double>(); };
    text += fmt::format("{}: F1 {:.1f}%, precision {:.1f}%, recall {:.1f}%\n", title, percent("f1"),
                        percent("precision"), percent("recall"));
  }
  for (const std::string stage : {"training", "validation"}) {
    const json& seen = report["texts_seen_in_" + stage];
    if (seen > 0) text += fmt::format("{} of these texts also stood in {}.\n", seen.dump(), stage);
  }
  return text;
}

}  // namespace

Report make_report(const Outcomes& outcomes, const Labels& labels, const SeenTexts& seen, std::string_view scored_on) {
  if (outcomes.empty()) return {{"rows", 0}, {"scored_on", scored_on}};
  const Summary summary = summarise(outcomes, labels.size());
  Report report = headline(summary);
  const auto commonest = std::ranges::max_element(summary.labels, {}, &LabelScores::rows);
  report.update({{"scored_on", scored_on},
                 {"log_loss", summary.loss},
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
  if (const auto mixed = with_mixed_feelings(outcomes); !mixed.empty()) {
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
  add_verdict(report);
  return report;
}

std::string report_summary(const Report& report) {
  if (report["rows"] == 0) return "There are too few rows to score the model.\n";
  auto text = verdict_in_words(report);
  if (const int64_t unreadable = report.value("unreadable", 0); unreadable > 0) {
    text += fmt::format("It cannot read {} of the texts, which `predict` gives no label. {}\n", unreadable,
                        report.contains("spans") ? "Their targets count as missed." : "Its best guess is scored here.");
  }
  text += report.contains("spans") ? extractor_summary(report) : classifier_summary(report);
  text += fmt::format("\n{:>9} {:>7} {:>8}  label\n", "precision", "recall", "rows");
  for (const auto& label : report["labels"]) {
    text +=
        fmt::format("{:>9.3f} {:>7.3f} {:>8}  {}\n", label["precision"].get<double>(), label["recall"].get<double>(),
                    label["rows"].dump(), printable(label["label"].get<std::string>()));
  }
  return text;
}

Report read_report(const Path& folder) try {
  Report report = read_json(model_file(folder, "report.json"));
  if (!report.is_object()) return Report::object();
  add_verdict(report);
  return report;
} catch (const std::exception&) {
  return Report::object();
}

void write_report(const Report& report, const Path& folder) {
  write_file(folder / "report.json", to_text(report, 2) + "\n");
  write_file(folder / "report.html", report_page(report));
}

}  // namespace sentio
