#include "execute/jobs/replacement.h"

#include <cmath>
#include <set>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "execute/reports/extraction_score.h"
#include "execute/storage/model_folder.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

constexpr size_t kMostRowsCompared = 2000;
constexpr size_t kRowsToTell = 30;
constexpr double kClearGap = 2;  // standard errors

bool have_same_labels(const Labels& old, const Labels& fresh) {
  std::set<int32_t> matched;
  for (const auto& name : fresh.names()) matched.insert(old.find(name));
  return old.size() == fresh.size() && std::ssize(matched) == old.size() && !matched.contains(Vocabulary::kAbsent);
}

// An even sample of the held-out rows that the old model did not learn from either.
Examples unseen_rows(const Dataset& data, const SeenTexts& seen) {
  Examples rows;
  for (const auto* split : {&data.test, &data.valid}) {
    std::ranges::copy_if(*split, std::back_inserter(rows),
                         [&](const Example& row) { return !seen.in_train(row.text_hash); });
  }
  std::ranges::sort(rows, {}, &Example::text_hash);
  rows.resize(std::min(rows.size(), kMostRowsCompared));
  return rows;
}

// From the texts, since the two models have tokenizers of their own.
std::vector<bool> rows_right(const Model& model, const Examples& rows, const Labels& labels) {
  std::vector<Query> queries;
  for (const Example& row : rows) queries.push_back({row.text, row.target_bytes});
  const auto predictions = Predictor(model).predict(queries);
  std::vector<bool> right;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (rows[i].label == kNoLabel) {
      right.push_back(predictions[i].targets.empty());
      continue;
    }
    const int32_t label = model.labels.find(labels.names()[rows[i].label]);
    const bool has_label = !predictions[i].scores.empty() && predictions[i].label() == label;
    right.push_back(has_label || is_among({rows[i].target_bytes, label}, predictions[i].targets));
  }
  return right;
}

double variance_of_accuracy(const Report& report) {
  const double accuracy = report.at("accuracy");
  return (accuracy * (1 - accuracy) + 1 / report.at("rows").get<double>()) / report.at("rows").get<double>();
}

}  // namespace

Replacement::Replacement(const Path& folder) {
  if (!holds_our_model(folder)) return;
  try {
    seen_ = SeenTexts(folder);
    old_report_ = read_report(folder);
    old_ = load_model(folder, {.only_predicts = true});
  } catch (const InputError& error) {
    spdlog::warn("The model in {} does not load, so the new one replaces it: {}", folder.string(), error.what());
  }
}

Labels Replacement::spell_as_before(const Labels& labels) const {
  if (!old_ || !have_same_labels(old_->labels, labels)) return labels;
  std::vector<std::string> names;
  for (const auto& name : labels.names()) names.push_back(old_->labels.names()[old_->labels.find(name)]);
  if (names != labels.names()) spdlog::info("The labels keep the old model's names: {}", fmt::join(names, ", "));
  return Labels(names);
}

std::string Replacement::obstacle(const Model& fresh, const Report& report, const Dataset& data) const {
  if (!old_) return "";
  if (old_->has_targets != fresh.has_targets || old_->config.finds_targets() != fresh.config.finds_targets()) {
    return "it answers another kind of question";
  }
  if (!std::ranges::is_permutation(old_->labels.names(), fresh.labels.names())) {
    return fmt::format("its labels are {}, and the old model's are {}", fmt::join(fresh.labels.names(), ", "),
                       fmt::join(old_->labels.names(), ", "));
  }
  // An old model that could not show it either has nothing to lose. One with no report is taken on trust.
  const auto beats_guessing = [](const Report& figures) { return figures.value("beats_guessing", Report()) == true; };
  if (!beats_guessing(report) && (old_report_.empty() || beats_guessing(old_report_))) {
    return "it is not shown to beat guessing";
  }
  return compare_scores(*old_, fresh, report, data);
}

std::string Replacement::compare_scores(const Model& old, const Model& fresh, const Report& report,
                                        const Dataset& data) const {
  const Examples rows = unseen_rows(data, seen_);
  const auto before = rows_right(old, rows, fresh.labels);
  const auto now = rows_right(fresh, rows, fresh.labels);
  double lost = 0;
  double gained = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (before[i] && !now[i]) ++lost;
    if (now[i] && !before[i]) ++gained;
  }
  if (lost - gained > kClearGap * std::sqrt(lost + gained)) {  // McNemar's test
    return fmt::format(
        "it is clearly worse: of {} rows that neither learnt from, it gets {} right, and the old model {}", rows.size(),
        std::ranges::count(now, true), std::ranges::count(before, true));
  }

  // On much the same data, their own held-out scores can be compared, and may rest on more rows.
  const bool shares_data =
      rows.size() < kRowsToTell || old_report_.value("/run/data"_json_pointer, "") == data.content_hash();
  if (!shares_data || !old_report_.contains("accuracy") || !report.contains("accuracy")) return "";
  const double old_accuracy = old_report_["accuracy"];
  const double accuracy = report["accuracy"];
  const double error = std::sqrt(variance_of_accuracy(old_report_) + variance_of_accuracy(report));
  if (old_accuracy - accuracy <= kClearGap * error) return "";
  return fmt::format("it is clearly worse: it scores {:.1f}% on held-out rows, and the old model scored {:.1f}%",
                     100 * accuracy, 100 * old_accuracy);
}

}  // namespace sentio
