#include "execute/jobs/audit.h"

#include <algorithm>
#include <map>

#include "data_util/dataset/prepare.h"
#include "data_util/io/outputs.h"
#include "data_util/table/table.h"
#include "execute/jobs/encoder_choice.h"
#include "execute/runtime/machine.h"
#include "execute/tasks/task.h"
#include "execute/training/cross_validation.h"

namespace sentio {
namespace {

// For each of `rows`: calibrated, and the same for a text's repeats as for the training row that stands for them.
Outcomes outcomes_of(const Examples& rows, const Dataset& data, const std::vector<Prediction>& out_of_fold) {
  const auto key_of = [](const Example& row) { return std::pair(row.token_hash(), row.target); };
  const Logits no_opinion(data.schema.labels().size());  // where no other fold had a row
  std::map<std::pair<uint64_t, Span>, size_t> training_row;
  std::vector<Logits> logits;
  std::vector<int32_t> true_labels;
  for (size_t i = 0; i < data.train.size(); ++i) {
    training_row.emplace(key_of(data.train[i]), i);
    logits.push_back(out_of_fold[i].is_empty() ? no_opinion : out_of_fold[i].value().logits);
    true_labels.push_back(data.train[i].label);
  }
  const double temperature = calibrate(logits, true_labels).temperature;
  Outcomes outcomes;
  for (const Example& row : rows) {
    outcomes.emplace_back(Value::from_logits(logits[training_row.at(key_of(row))], temperature), row.label);
  }
  return outcomes;
}

std::vector<Finding> find_problems(const Outcomes& outcomes, const Examples& rows, const Dataset& data) {
  const auto as_read = data.labelled_rows(rows);
  // Where the label scores more than this, the model is the likelier one to be wrong.
  constexpr float kDoubtfulScore = 0.25;
  std::vector<Finding> findings;
  for (const size_t i : worst_mistakes(outcomes, rows.size())) {
    if (outcomes[i].label_score > kDoubtfulScore) break;
    findings.push_back({kWrongLabel, outcomes[i], quote(as_read[i])});
  }
  // Each row after the first of equal texts, about the same target if they have one.
  std::map<std::pair<uint64_t, Span>, size_t> first_with;
  for (size_t i = 0; i < rows.size(); ++i) {
    const size_t first = first_with.try_emplace({rows[i].text_hash, rows[i].target}, i).first->second;
    if (first == i) continue;
    const auto problem = rows[first].label == rows[i].label ? kDuplicate : kConflict;
    findings.push_back({problem, outcomes[i], quote(as_read[i]), quote(as_read[first])});
  }
  std::ranges::stable_partition(findings, [](const Finding& finding) { return finding.problem != kDuplicate; });
  return findings;
}

void check_output(const OutputConfig& output, const Sources& sources) {
  if (output.out.empty()) return;
  for (const auto& source : sources.all()) refuse_to_replace(source.path, output.out, "out");
  if (!output.overwrite) require_unedited_output(output.out, "audit");
  create_table(output.out, {"problem"});  // an unusable name fails now, and not after the training
}

}  // namespace

Audit audit(const Config& config, const TrainHooks& hooks) {
  // With targets or without, this model's task must give one label for each row.
  task_of(unit_for(config, /*data_has_targets=*/true)).require_one_label("an audit", "leave out model = extractor");
  const Sources sources = sources_of(config);
  check_sources(config, sources);
  check_output(config, sources);
  use_machine(config);

  const int folds = std::max(2, config.folds.value_or(5));
  const TrainingSetup setup(config, choose_encoder(config, sources.train));
  const auto pretrained = tokenizer_of_encoder(setup.choice);
  DatasetSpec spec = dataset_spec(config, pretrained.get());
  spec.data.valid_fraction = 0;  // every row is audited
  spec.folds = folds;
  const TokenizedData data(build_dataset({sources.train}, spec), pretrained);
  const Dataset& dataset = *data.dataset;
  hooks.on_start();
  const auto predictions = predict_out_of_fold(setup, data, folds, hooks);

  Examples rows = dataset.train;
  rows.insert(rows.end(), dataset.repeats.begin(), dataset.repeats.end());
  std::ranges::sort(rows, {}, &Example::row);
  auto findings = find_problems(outcomes_of(rows, dataset, predictions), rows, dataset);
  if (!config.out.empty()) write_findings(findings, dataset.schema.labels(), config.out, "audit");
  return {dataset.schema.labels(), std::ssize(rows), std::move(findings)};
}

}  // namespace sentio
