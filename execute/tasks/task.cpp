#include "execute/tasks/task.h"

#include <fmt/format.h>

#include "execute/reports/verdict.h"
#include "execute/tasks/extraction_task.h"
#include "execute/tasks/label_task.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {

const Task& task_of(Unit unit) {
  static const TextTask text;
  static const GivenTargetTask given_target;
  static const ExtractionTask found_target;
  switch (unit) {
    case Unit::kGivenTarget:
      return given_target;
    case Unit::kFoundTarget:
      return found_target;
    case Unit::kText:
      break;
  }
  return text;
}

void Task::check_target(bool is_given, std::string_view if_missing, std::string_view if_unwanted) const {
  const bool is_needed = needs_to_predict().column == TargetNeeds::Column::kRequired;
  if (is_needed && !is_given) throw InputError("{}", if_missing);
  if (is_given && !is_needed) throw InputError("{}", if_unwanted);
}

void Task::require_one_label(std::string_view feature, std::string_view remedy) const {
  if (gives_one_label()) return;
  throw InputError("{} needs one label for each text, but an extractor finds any number of targets; {}", feature,
                   remedy);
}

void complete_report(Report& report, Unit unit) {
  report["unit"] = word_for(unit);
  if (report.value("rows", 0) > 0) add_verdict(report, task_of(unit).beats_guessing(report));
}

Report read_report(const Path& folder, Unit unit) try {
  Report report = read_stored_report(folder);
  if (!report.empty()) complete_report(report, unit);
  return report;
} catch (const Report::exception&) {
  return Report::object();
}

std::string report_in_words(const Report& report) {
  if (report["rows"] == 0) return "There are too few rows to score the model.\n";
  const Unit unit = choice_named<Unit>(report.at("unit").get<std::string>()).value_or(Unit{});
  std::string text = verdict_in_words(report) + task_of(unit).figures_in_words(report);
  text += fmt::format("\n{:>9} {:>7} {:>8}  label\n", "precision", "recall", "rows");
  for (const auto& label : report["labels"]) {
    text +=
        fmt::format("{:>9.3f} {:>7.3f} {:>8}  {}\n", label["precision"].get<double>(), label["recall"].get<double>(),
                    label["rows"].dump(), printable(label["label"].get<std::string>()));
  }
  return text;
}

Span kept_part(size_t count, Query::Keep keep, const Windowing& windowing) {
  const auto all = static_cast<int32_t>(count);
  const auto window = static_cast<int32_t>(std::min(count, windowing.length));
  if (keep == Query::Keep::kStart) return {0, window};
  if (keep == Query::Keep::kEnd) return {all - window, all};
  return {0, all};
}

}  // namespace sentio
