#include "execute/jobs/review_rule.h"

#include <charconv>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "execute/tasks/task.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"

namespace sentio {
namespace {

void warn_that_all_are_marked(bool has_record, std::string_view shortfall) {
  if (has_record) {
    spdlog::warn("The model's {}, so every row is marked. Lower the target, or train on more labelled rows", shortfall);
  } else {
    spdlog::warn(
        "The model has no record of held-out rows for this target, so every row is marked. Train one on your own "
        "labelled rows, in a new folder");
  }
}

}  // namespace

ReviewRule::ReviewRule(const Predictor& predictor, const OutputConfig& output) : predictor_(predictor) {
  const char* key = output.target_accuracy ? "target_accuracy" : "target_recall";
  task_of(predictor.schema()).require_one_label(setting_name(key), "each of those has a confidence");
  if (output.target_accuracy) aim_for_accuracy(*output.target_accuracy);
  if (!output.target_recall.empty()) aim_for_recall(output.target_recall);
}

void ReviewRule::aim_for_accuracy(double accuracy) {
  const Calibration& calibration = predictor_.info().calibration;
  const auto cutoff = calibration.cutoff_for(accuracy);
  most_confidence_ = cutoff ? cutoff->confidence : 1;
  if (cutoff) return;
  warn_that_all_are_marked(calibration.rows > 0, fmt::format("{} held-out rows cannot support an accuracy of {}",
                                                             calibration.rows, accuracy));
}

void ReviewRule::aim_for_recall(std::string_view setting) {
  const Labels& labels = predictor_.schema().labels();
  const size_t equals = std::min(setting.rfind('='), setting.size());
  const auto number = trim(setting.substr(std::min(equals + 1, setting.size())));
  double recall = 0;
  const char* stop = std::from_chars(number.begin(), number.end(), recall).ptr;
  const bool is_share = stop == number.end() && recall >= 0.5 && recall <= 0.99;
  label_ = labels.find(trim(setting.substr(0, equals)));
  if (label_ < 0 || !is_share) {
    throw InputError(R"({} is "{}", but must be LABEL=SHARE, with a share from 0.5 to 0.99 and one of the labels {})",
                     setting_name("target_recall"), setting, fmt::join(labels.names(), ", "));
  }
  const Calibration& calibration = predictor_.info().calibration;
  least_score_ = calibration.threshold_for(label_, recall);
  if (least_score_ > 0) return;
  warn_that_all_are_marked(
      !calibration.recall_thresholds.empty(),
      fmt::format("held-out rows of {} are too few for a recall of {}", labels.names()[label_], recall));
}

bool ReviewRule::marks(const Query& query, const Prediction& prediction) const {
  if (!prediction.has_label()) return prediction.is_unreadable;
  const Value& value = prediction.value();
  if (most_confidence_ && value.confidence <= *most_confidence_) return true;
  if (least_score_ && value.scores[label_] >= *least_score_) return true;
  return predictor_.is_unfamiliar(query.text);
}

}  // namespace sentio
