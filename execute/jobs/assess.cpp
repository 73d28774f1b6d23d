#include "execute/jobs/assess.h"

#include <fmt/format.h>

#include "data_util/dataset/builder.h"
#include "data_util/dataset/prepare.h"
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

Assessment assess_extractor(const Config& config, const Dataset& data, Model& model) {
  const auto sources = sources_of(config);
  const auto read = [&](const Examples& split) {
    MarkedTexts texts(model.labels);
    for (const Example& row : split) texts.add(data.quote(row, sources), row.target_bytes, row.label);
    texts.find_targets(Predictor(model));
    return texts;
  };
  model.usual_length = median_length(data.train);  // which an earlier release's checkpoint lacks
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
  const auto sources = sources_of(config);
  std::vector<Finding> mistakes;
  for (const size_t i : worst_mistakes(outcomes, kMistakesListed)) {
    mistakes.push_back({kDisagreement, outcomes[i], data.quote(scored.rows[i], sources)});
  }
  return {by_folds ? make_report(outcomes, model.labels, {}, fmt::format("{}-fold cross-validation", folds))
                   : make_report(outcomes, model.labels, SeenTexts(data.train, data.valid), kTestSplitInWords),
          [labels = model.labels, mistakes](const Path& path) { write_findings(mistakes, labels, path, "train"); }};
}

}  // namespace sentio
