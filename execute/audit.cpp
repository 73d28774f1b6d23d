#include "execute/audit.h"

#include <algorithm>
#include <map>

#include "data_util/prepare.h"
#include "data_util/table/table.h"
#include "execute/machine.h"
#include "execute/pretrained/encoder_choice.h"
#include "execute/training/cross_validation.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

// The files are gone when this returns, and live on only in the mapping.
std::unique_ptr<Dataset> prepare_in_memory(Config config) {
  const TemporaryFolder folder;
  config.npz_data = folder / "prepared.npz";
  config.vocabulary_file = folder / "vocabulary.txt";
  config.valid_fraction = 0;
  return prepare_data(config);
}

// Each row after the first of equal texts, about the same target if they have one.
std::vector<Finding> find_repeats(const Outcomes& outcomes, const Examples& rows) {
  std::map<std::pair<uint64_t, Span>, size_t> first_with;
  std::vector<Finding> repeats;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Example& first = rows[first_with.try_emplace({rows[i].text_hash, rows[i].target}, i).first->second];
    if (&first == &rows[i]) continue;
    repeats.push_back({first.label == rows[i].label ? kDuplicate : kConflict, outcomes[i], rows[i].row, first.row});
  }
  std::ranges::stable_partition(repeats, [](const Finding& repeat) { return repeat.problem == kConflict; });
  return repeats;
}

}  // namespace

Audit audit(Config config, const TrainHooks& hooks) {
  if (config.finds_targets())
    throw InputError("an audit checks labels, and cannot use model = extractor; leave it out");
  check_sources(config);
  if (!config.out.empty()) {
    for (const auto& source : sources_of(config)) refuse_to_replace(source.path, config.out, "--out");
    create_table(config.out, {"problem"});  // an unusable name fails now, and not after the training
  }
  use_machine(config);
  const int folds = std::max(2, config.folds.value_or(5));
  config.folds = folds;
  config.time_budget.reset();  // which is for one run, and is stored in its folder
  config = choose_encoder(config);
  const auto data = prepare_in_memory(config);
  const Examples& rows = data->train;
  hooks.on_start();
  auto logits = predict_out_of_fold(config, *data, rows, {}, folds, hooks);
  for (auto& row : logits) row.resize(data->labels.size());  // no opinion, where no other fold had a row
  Model calibrated{.config = config, .labels = data->labels};
  calibrated.calibration = calibrate(logits, rows);
  const auto outcomes = outcomes_of(Predictor(calibrated), logits, rows);

  auto findings = find_mistakes(outcomes, rows, rows.size());
  // With a slight lean against a label, the model is the likelier one to be wrong.
  std::erase_if(findings, [](const Finding& finding) { return finding.outcome.label_score > 0.25; });
  for (auto& finding : findings) finding.problem = kWrongLabel;
  std::ranges::move(find_repeats(outcomes, rows), std::back_inserter(findings));
  quote_findings(findings, config);
  if (!config.out.empty()) write_findings(findings, data->labels, config.out);
  return {data->labels, std::ssize(rows), std::move(findings)};
}

}  // namespace sentio
