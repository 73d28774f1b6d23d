#include "execute/reports/span_report.h"

#include <fmt/format.h>

#include "execute/reports/verdict.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

Report figures_of(const Matches& matches) {
  return {{"precision", matches.precision()}, {"recall", matches.recall()}, {"f1", matches.f1()}};
}

}  // namespace

Report span_figures(const ExtractionScore& score, const Labels& labels) {
  Report report{{"spans", figures_of(score.spans)},
                {"labelled_spans", figures_of(score.labelled_spans)},
                {"accuracy", score.labelled_spans.recall()}};
  double sum_of_f1 = 0;
  int labels_in_play = 0;
  for (int32_t label = 0; label < labels.size(); ++label) {
    const Matches& matches = score.by_label[label];
    Report figures = figures_of(matches);
    figures.update({{"label", labels.names()[label]}, {"rows", matches.marked}});
    report["labels"].push_back(figures);
    sum_of_f1 += matches.f1();
    if (matches.marked + matches.found > 0) ++labels_in_play;
  }
  report["macro_f1"] = ratio(sum_of_f1, labels_in_play);
  return report;
}

bool spans_beat_guessing(const Report& report) {
  constexpr double kLeastF1 = 0.05;
  return report.at("labelled_spans").at("f1") >= kLeastF1;
}

std::string span_figures_in_words(const Report& report) {
  auto text = unreadable_in_words(report, "Their targets count as missed.");
  text += fmt::format("Targets in {} texts, {} of them with none: {}\n", report["texts"].dump(),
                      report["texts_with_no_target"].dump(), printable(report["scored_on"].get<std::string>()));
  for (const auto& [key, title] : {std::pair{"spans", "Exact span"}, {"labelled_spans", "Span and label"}}) {
    const auto percent = [&](const char* figure) { return 100 * report[key][figure].get<double>(); };
    text += fmt::format("{}: F1 {:.1f}%, precision {:.1f}%, recall {:.1f}%\n", title, percent("f1"),
                        percent("precision"), percent("recall"));
  }
  for (const std::string stage : {"training", "validation"}) {
    const Report& seen = report["texts_seen_in_" + stage];
    if (seen > 0) text += fmt::format("{} of these texts also stood in {}.\n", seen.dump(), stage);
  }
  return text;
}

}  // namespace sentio
