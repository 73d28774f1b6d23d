#include "execute/jobs/audit.h"

#include <algorithm>
#include <map>

#include "data_util/dataset/prepare.h"
#include "data_util/io/hash.h"
#include "data_util/io/outputs.h"
#include "data_util/table/table.h"
#include "execute/jobs/encoder_choice.h"
#include "execute/runtime/machine.h"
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
  config.valid_data.clear();
  return prepare_data(config);
}

// A text's repeats get the logits of the row that stands for it.
std::vector<Logits> logits_of(const Examples& rows, const Examples& distinct, const std::vector<Logits>& logits) {
  const auto key_of = [](const Example& row) { return std::pair(hash_bytes(bytes_of(row.tokens)), row.target); };
  std::map<std::pair<uint64_t, Span>, const Logits*> by_text;
  for (size_t i = 0; i < distinct.size(); ++i) by_text.emplace(key_of(distinct[i]), &logits[i]);
  std::vector<Logits> all;
  for (const Example& row : rows) all.push_back(*by_text.at(key_of(row)));
  return all;
}

std::vector<Finding> find_problems(const Outcomes& outcomes, const Examples& rows, const Dataset& data,
                                   const std::vector<Source>& sources) {
  // With a slight lean against a label, the model is the likelier one to be wrong.
  constexpr float kDoubtfulScore = 0.25;
  std::vector<Finding> findings;
  for (const size_t i : worst_mistakes(outcomes, rows.size())) {
    if (outcomes[i].label_score > kDoubtfulScore) break;
    findings.push_back({kWrongLabel, outcomes[i], data.quote(rows[i], sources)});
  }
  // Each row after the first of equal texts, about the same target if they have one.
  std::map<std::pair<uint64_t, Span>, size_t> first_with;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Example& first = rows[first_with.try_emplace({rows[i].text_hash, rows[i].target}, i).first->second];
    if (&first == &rows[i]) continue;
    findings.push_back({first.label == rows[i].label ? kDuplicate : kConflict, outcomes[i],
                        data.quote(rows[i], sources), data.quote(first, sources)});
  }
  std::ranges::stable_partition(findings, [](const Finding& finding) { return finding.problem != kDuplicate; });
  return findings;
}

}  // namespace

Audit audit(Config config, const TrainHooks& hooks) {
  if (config.finds_targets())
    throw InputError("an audit checks labels, and cannot use model = extractor; leave it out");
  check_sources(config);
  if (!config.out.empty()) {
    for (const auto& source : sources_of(config)) refuse_to_replace(source.path, config.out, "--out");
    if (!config.overwrite) require_unedited_output(config.out, "audit");
    create_table(config.out, {"problem"});  // an unusable name fails now, and not after the training
  }
  use_machine(config);
  const int folds = std::max(2, config.folds.value_or(5));
  config.folds = folds;
  config.time_budget.reset();  // which is for one run, and is stored in its folder
  config = choose_encoder(config);
  const auto data = prepare_in_memory(config);
  hooks.on_start();
  auto logits = predict_out_of_fold(config, *data, data->train, {}, folds, hooks);
  for (auto& row : logits) row.resize(data->labels.size());  // no opinion, where no other fold had a row
  Model calibrated{.config = config, .labels = data->labels};
  calibrated.calibration = calibrate(logits, data->train);

  Examples rows = data->train;
  rows.insert(rows.end(), data->repeats.begin(), data->repeats.end());
  std::ranges::sort(rows, {}, &Example::row);
  const auto outcomes = outcomes_of(Predictor(calibrated), logits_of(rows, data->train, logits), rows);
  auto findings = find_problems(outcomes, rows, *data, sources_of(config));
  if (!config.out.empty()) write_findings(findings, data->labels, config.out, "audit");
  return {data->labels, std::ssize(rows), std::move(findings)};
}

}  // namespace sentio
