#include "execute/assess.h"

#include <fmt/format.h>

#include "data_util/corpus.h"
#include "data_util/prepare.h"
#include "data_util/quiet_log.h"
#include "execute/reports/findings.h"
#include "execute/reports/marked_texts.h"
#include "execute/training/cross_validation.h"

namespace sentio {
namespace {

constexpr std::string_view kTestSplitInWords = "the test split, which picked nothing";

// Rows, and the logits that a model which never saw them gave.
struct HeldOut {
  Examples rows;
  std::vector<Logits> logits;
};

HeldOut out_of_fold(const Config& config, const Dataset& data, int folds, const TrainHooks& hooks) {
  auto logits = predict_out_of_fold(config, data, data.train, data.valid, folds, hooks);
  HeldOut held_out;
  for (size_t i = 0; i < logits.size(); ++i) {
    if (logits[i].empty()) continue;
    held_out.rows.push_back(data.train[i]);
    held_out.logits.push_back(std::move(logits[i]));
  }
  return held_out;
}

size_t median_length(const Examples& rows) {
  const auto starts = starts_of_texts(inputs_of(rows));
  std::vector<size_t> lengths;
  for (size_t text = 0; text + 1 < starts.size(); ++text) lengths.push_back(rows[starts[text]].tokens.size());
  std::ranges::sort(lengths);
  return lengths[lengths.size() / 2];
}

// From the texts themselves, as `evaluate` does: tokens do not say where a word or a target ends.
Assessment assess_extractor(const Config& config, const Dataset& data, Model& model) {
  const auto read = [&](const Examples& split) {
    std::set<int64_t> numbers;
    for (const auto& example : split) numbers.insert(example.row);
    const QuietLog quiet;
    return MarkedTexts(Predictor(model), sources_of(config), config,
                       [&](int64_t row) { return numbers.contains(row); });
  };
  model.usual_length = median_length(data.train);
  model.calibration = read(data.valid).calibration();
  const auto scored = std::make_shared<MarkedTexts>(read(data.test));
  return {scored->report(SeenTexts(data.train, data.valid), kTestSplitInWords),
          [scored](const Path& path) { scored->write_mistakes(path); }};
}

}  // namespace

Assessment assess(const Config& config, const Dataset& data, Model& model, const TrainHooks& hooks) {
  if (config.finds_targets()) return assess_extractor(config, data, model);
  const auto score = [&](const Examples& rows) { return HeldOut{rows, Predictor(model).logits(rows)}; };
  const int folds = folds_for(config, std::ssize(data.train) + std::ssize(data.valid) + std::ssize(data.test));
  const HeldOut tuning = folds > 0 ? out_of_fold(config, data, folds, hooks) : score(data.valid);
  model.calibration = calibrate(tuning.logits, tuning.rows);

  const bool by_folds = folds > 0 && data.test.empty();
  const HeldOut scored = by_folds ? tuning : score(data.test);
  const auto outcomes = outcomes_of(Predictor(model), scored.logits, scored.rows);
  return {by_folds ? make_report(outcomes, model.labels, {}, fmt::format("{}-fold cross-validation", folds))
                   : make_report(outcomes, model.labels, SeenTexts(data.train, data.valid), kTestSplitInWords),
          [&config, labels = model.labels,
           mistakes = find_mistakes(outcomes, scored.rows, kMistakesListed)](const Path& path) mutable {
            quote_findings(mistakes, config);
            write_findings(mistakes, labels, path);
          }};
}

}  // namespace sentio
