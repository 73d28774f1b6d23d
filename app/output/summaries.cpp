#include "app/output/summaries.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "execute/runtime/json_text.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using Json = nlohmann::ordered_json;

constexpr int64_t kFindingsShown = 10;
constexpr size_t kGroupsShown = 100;
constexpr size_t kTargetsShown = 20;

// The start of a review, on one line.
std::string excerpt(std::string_view text) {
  constexpr int64_t kLetters = 60;
  return fmt::format("{:.{}}{}", printable(text), kLetters, count_code_points(text) > kLetters ? "…" : "");
}

std::string targets_in_words(const OutputConfig& config) {
  std::vector<std::string> targets;
  if (config.target_accuracy) targets.push_back(fmt::format("accuracy of {}", *config.target_accuracy));
  if (!config.target_recall.empty()) targets.push_back("recall of " + printable(config.target_recall));
  return fmt::to_string(fmt::join(targets, " and "));
}

}  // namespace

std::string prediction_summary(const PredictionSummary& summary, const Format& format, const OutputConfig& config) {
  std::string text;
  if (summary.counts.unreadable > count_answers(summary.counts)) {
    text =
        "The model cannot read most of these texts, so any shares are of the rest alone. Are they in its language?\n";
  }
  text += format.shares(summary.counts) + '\n';
  std::vector<std::pair<std::string, LabelCounts>> groups(summary.groups.begin(), summary.groups.end());
  std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return count_all(group.second); });
  for (const auto& [name, counts] : std::span(groups).first(std::min(groups.size(), kGroupsShown))) {
    text += fmt::format("  {}: {}\n", name.empty() ? "(blank)" : excerpt(name), format.shares(counts));
  }
  if (groups.size() > kGroupsShown) text += fmt::format("  and {} smaller groups\n", groups.size() - kGroupsShown);
  auto targets = summary.targets.entries();
  if (!targets.empty()) text += "By target:\n";
  for (auto& [target, counts, total, examples] : std::span(targets).first(std::min(targets.size(), kTargetsShown))) {
    text += fmt::format("  {}: {}\n", excerpt(target), format.shares({counts}));
  }
  if (targets.size() > kTargetsShown) text += fmt::format("  and {} rarer targets\n", targets.size() - kTargetsShown);
  if (const int64_t texts = count_all(summary.counts) - summary.counts.unanswered; config.marks_rows() && texts > 0) {
    text += fmt::format("{} of them ({:.1f}%) are marked for a person to check, for a target {}\n", summary.to_review,
                        100.0 * summary.to_review / texts, targets_in_words(config));
  }
  return text;
}

std::string audit_lines(const Audit& audit, const OutputConfig& config) {
  const auto& names = audit.labels.names();
  std::string text;
  if (config.json) {
    for (const auto& [problem, outcome, quote, same_as] : audit.findings) {
      Json line{{"problem", problem},
                {"file", quote.file},
                {"line", quote.line},
                {"label", names[outcome.label]},
                {"predicted_label", names[outcome.predicted]},
                {"confidence", outcome.confidence},
                {"text", quote.text}};
      if (!quote.target.empty()) line["target"] = quote.target;
      if (same_as) line["same_as"] = {{"file", same_as->file}, {"line", same_as->line}};
      text += to_text(line) + '\n';
    }
    return text;
  }
  for (const auto problem : {kWrongLabel, kConflict, kDuplicate}) {
    const int64_t count = std::ranges::count(audit.findings, problem, &Finding::problem);
    text += fmt::format("{}: {} of {} rows\n", problem, count, audit.rows);
    const auto start = std::ranges::find(audit.findings, problem, &Finding::problem);
    for (const auto& finding : std::span(start, std::min(count, kFindingsShown))) {
      const auto detail = finding.same_as ? fmt::format("as line {}", finding.same_as->line)
                                          : fmt::format("looks {} ({:.2f})", names[finding.outcome.predicted],
                                                        finding.outcome.confidence);
      text += printable(fmt::format("  {}, line {}: {}, {}: {}", finding.quote.file, finding.quote.line,
                                    names[finding.outcome.label], detail, excerpt(finding.quote.text))) +
              (finding.quote.target.empty() ? "" : fmt::format(" [{}]", excerpt(finding.quote.target))) + '\n';
    }
  }
  return text + (config.out.empty() ? "--out FILE or --json lists them all\n" : "");
}

std::string compression_summary(const Compression& result, const OutputConfig& config) {
  const auto& [before, after, rows, scored_on, agreement] = result;
  if (config.json) {
    const auto as_json = [&](const Compression::Figures& figures) {
      return Json{{"bytes", figures.bytes},
                  {"texts_per_second", rows > 0 ? Json(figures.texts_per_second) : Json()},
                  {"accuracy", figures.accuracy ? Json(*figures.accuracy) : Json()}};
    };
    return to_text(Json{{"before", as_json(before)},
                        {"after", as_json(after)},
                        {"rows", rows},
                        {"agreement", rows > 0 ? Json(agreement) : Json()}}) +
           '\n';
  }
  auto text = fmt::format("{:<14}{:>10}{:>10}\n", "", "before", "after");
  const auto add = [&](std::string_view title, double first, double second, int decimals) {
    text += fmt::format("{0:<14}{1:>10.{3}f}{2:>10.{3}f}\n", title, first, second, decimals);
  };
  add("size, MB", static_cast<double>(before.bytes) / 1e6, static_cast<double>(after.bytes) / 1e6, 1);
  if (rows == 0) return text + "No rows were at hand to compare them on; `sentio evaluate` scores each.\n";
  add("texts/s", before.texts_per_second, after.texts_per_second, 0);
  if (before.accuracy && after.accuracy) add("accuracy, %", 100 * *before.accuracy, 100 * *after.accuracy, 2);
  return text + fmt::format("They agree on {:.1f}% of {} rows: {}.{}\n", 100 * agreement, rows, printable(scored_on),
                            after.accuracy ? "" : " --valid-data FILE compares their accuracy.");
}

}  // namespace sentio
