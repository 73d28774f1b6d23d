#include "execute/jobs/replacement.h"

#include <cmath>
#include <set>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "execute/storage/model_folder.h"
#include "execute/tasks/model_predictor.h"
#include "execute/tasks/task.h"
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

bool is_right(const LabelledRow& row, const Prediction& prediction, const Labels& labels) {
  if (row.names_no_target()) return prediction.answers.empty();
  const int32_t label = labels.find(row.label);
  return std::ranges::any_of(prediction.answers, [&](const Answer& answer) {
    return answer.about == row.target.value_or(Span{}) && answer.value().label == label;
  });
}

std::vector<bool> rows_right(const Predictor& predictor, const std::vector<LabelledRow>& rows) {
  const auto predictions = predictor.predict(queries_of(rows));
  std::vector<bool> right(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) right[i] = is_right(rows[i], predictions[i], predictor.schema().labels());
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
    old_ = load_model(folder, {.only_predicts = true});
    old_report_ = read_report(folder, old_->schema.unit);
  } catch (const InputError& error) {
    spdlog::warn("The model in {} does not load, so the new one replaces it: {}", folder.string(), error.what());
  }
}

Labels Replacement::spell_as_before(const Labels& labels) const {
  if (!old_ || !have_same_labels(old_->schema.labels(), labels)) return labels;
  std::vector<std::string> names;
  for (const auto& name : labels.names())
    names.push_back(old_->schema.labels().names()[old_->schema.labels().find(name)]);
  if (names != labels.names()) spdlog::info("The labels keep the old model's names: {}", fmt::join(names, ", "));
  return Labels(names);
}

std::string Replacement::obstacle(const Model& fresh, const Report& report, const Dataset& data) const {
  if (!old_) return "";
  if (old_->schema.unit != fresh.schema.unit) return "it answers another kind of question";
  if (!std::ranges::is_permutation(old_->schema.labels().names(), fresh.schema.labels().names())) {
    return fmt::format("its labels are {}, and the old model's are {}", fmt::join(fresh.schema.labels().names(), ", "),
                       fmt::join(old_->schema.labels().names(), ", "));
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
  const auto rows = data.labelled_rows(unseen_rows(data, seen_));
  const auto before = rows_right(ModelPredictor(old), rows);
  const auto now = rows_right(ModelPredictor(fresh), rows);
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
