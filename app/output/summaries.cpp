#include "app/output/summaries.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data_util/text/targets.h"
#include "execute/runtime/json_text.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using Json = nlohmann::ordered_json;

constexpr int64_t kFindingsShown = 10;
constexpr size_t kGroupsShown = 100;
constexpr size_t kTargetsShown = 20;

constexpr std::string_view kUnreadableInJson = R"(, "unreadable": true)";

// Built by hand, since a JSON tree for each of a million rows would cost more than predicting them.
void append_json(const Answer& answer, const std::vector<std::string>& quoted, const Config& config, std::string& out) {
  ((out += "{\"label\": ") += answer.has_label() ? quoted[answer.label()] : "null") += ", \"scores\": {";
  for (size_t i = 0; i < answer.scores.size(); ++i) {
    (((out += i > 0 ? ", " : "") += quoted[i]) += ": ") += format_score(answer.scores[i]);
  }
  out += '}';
  if (answer.is_unreadable) out += kUnreadableInJson;
  if (const auto& [text, target, keep] = answer.query; !target.empty()) {
    out += fmt::format(R"(, "target": {}, "offset": {})", to_text(Json(target.of(text))), offset_of(target, text));
  }
  if (config.target_accuracy) out += fmt::format(", \"needs_review\": {}", answer.needs_review);
  if (config.explain) {
    Json words = Json::array();
    for (const auto& one : answer.explanation) {
      words.push_back({{"word", one.word}, {"offset", one.offset}, {"weight", std::round(one.weight * 1e4) / 1e4}});
    }
    out += ", \"explanation\": " + to_text(words);
  }
  out += '}';
}

void append_fields(const Answer& answer, const std::vector<std::string>& names, const Config& config,
                   std::string& out) {
  if (!answer.has_label()) return;
  ((out += names[answer.label()]) += '\t') += format_score(answer.confidence());
  if (!answer.query.target.empty()) (out += '\t') += printable(answer.query.target.of(answer.query.text));
  if (config.target_accuracy) out += answer.needs_review ? "\tcheck" : "\tok";
  if (config.explain) (out += '\t') += printable(in_words(answer.explanation));
}

void append_targets(const Answer& answer, const Labels& labels, const Config& config, std::string& out) {
  if (config.json) {
    out += fmt::format(R"({{"targets": {}{}}})", targets_as_json(answer, answer.query.text, labels),
                       answer.is_unreadable ? kUnreadableInJson : "");
    return;
  }
  for (const auto& target : answer.targets) {
    if (&target != answer.targets.data()) out += '\t';
    out +=
        printable(fmt::format("{}: {} ({:.2f} at {})", target.place.of(answer.query.text), labels.names()[target.label],
                              target.confidence, offset_of(target.place, answer.query.text)));
  }
}

int64_t answered(const LabelCounts& counts) {
  return std::reduce(counts.by_label.begin(), counts.by_label.end());
}

int64_t total(const LabelCounts& counts) {
  return answered(counts) + counts.unanswered + counts.unreadable;
}

std::string shares(const LabelCounts& counts, const Model& model) {
  const Labels& labels = model.labels;
  const bool of_targets = model.config.finds_targets();
  const int64_t count = of_targets ? answered(counts) : total(counts);
  auto line = fmt::format("{} {}{}", count, of_targets ? "mention" : "row", count == 1 ? "" : "s");
  for (int32_t label = 0; answered(counts) > 0 && label < labels.size(); ++label) {
    line += fmt::format("{} {} {:.1f}%", label == 0 ? ":" : ",", printable(labels.names()[label]),
                        100 * counts.by_label[label] / static_cast<double>(answered(counts)));
  }
  if (counts.unanswered > 0) {
    line += fmt::format("; {} {}", counts.unanswered, of_targets ? "rows with no target" : "with nothing to answer");
  }
  if (counts.unreadable > 0) line += fmt::format("; {} that the model cannot read, left out", counts.unreadable);
  return line + '\n';
}

// The start of a review, on one line.
std::string excerpt(std::string_view text) {
  constexpr int64_t kLetters = 60;
  return fmt::format("{:.{}}{}", printable(text), kLetters, count_code_points(text) > kLetters ? "…" : "");
}

}  // namespace

std::string answer_lines(const std::vector<Answer>& answers, const Model& model, const Config& config) {
  const Labels& labels = model.labels;
  std::vector<std::string> names;
  for (const auto& name : labels.names()) names.push_back(config.json ? to_text(Json(name)) : printable(name));
  std::string lines;
  for (const auto& answer : answers) {
    if (model.config.finds_targets()) {
      append_targets(answer, labels, config, lines);
    } else {
      (config.json ? append_json : append_fields)(answer, names, config, lines);
    }
    lines += '\n';
  }
  return lines;
}

std::string prediction_summary(const PredictionSummary& summary, const Model& model, const Config& config) {
  std::string text;
  if (summary.counts.unreadable > answered(summary.counts)) {
    text =
        "The model cannot read most of these texts, so any shares are of the rest alone. Are they in its language?\n";
  }
  text += shares(summary.counts, model);
  std::vector<std::pair<std::string, LabelCounts>> groups(summary.groups.begin(), summary.groups.end());
  std::ranges::stable_sort(groups, std::greater(), [](const auto& group) { return total(group.second); });
  for (const auto& [name, counts] : std::span(groups).first(std::min(groups.size(), kGroupsShown))) {
    text += fmt::format("  {}: {}", name.empty() ? "(blank)" : excerpt(name), shares(counts, model));
  }
  if (groups.size() > kGroupsShown) text += fmt::format("  and {} smaller groups\n", groups.size() - kGroupsShown);
  auto targets = summary.targets.entries();
  if (!targets.empty()) text += "By target:\n";
  for (auto& [target, counts, total, examples] : std::span(targets).first(std::min(targets.size(), kTargetsShown))) {
    text += fmt::format("  {}: {}", excerpt(target), shares({counts}, model));
  }
  if (targets.size() > kTargetsShown) text += fmt::format("  and {} rarer targets\n", targets.size() - kTargetsShown);
  if (const int64_t texts = total(summary.counts) - summary.counts.unanswered; config.target_accuracy && texts > 0) {
    text += fmt::format("{} of them ({:.1f}%) are marked for a person to check, for a target accuracy of {}\n",
                        summary.to_review, 100.0 * summary.to_review / texts, *config.target_accuracy);
  }
  return text;
}

std::string audit_lines(const Audit& audit, const Config& config) {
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

std::string compression_summary(const Compression& result, const Config& config) {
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
