#include "execute/jobs/evaluate.h"

#include <spdlog/spdlog.h>

#include "data_util/io/hash.h"
#include "data_util/io/outputs.h"
#include "execute/hub/hub.h"
#include "execute/jobs/assess.h"
#include "execute/prediction/predictor.h"
#include "execute/reports/findings.h"
#include "execute/reports/marked_texts.h"
#include "execute/storage/model_folder.h"
#include "execute/storage/workspace.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

// Scores rows a chunk at a time, and keeps the texts of the worst mistakes only.
class Scorer {
 public:
  explicit Scorer(const Predictor& predictor) : predictor_(predictor) {}

  bool add(const LabelledRow& row) {
    if (is_blank(row.text)) return false;
    labels_.push_back(predictor_.model().labels.number_of(row));
    quotes_.push_back(quote(row));
    targets_.push_back(row.target.value_or(Span{}));
    bytes_ += row.text.size();
    if (is_full_chunk(quotes_.size(), bytes_)) flush();
    return true;
  }

  void flush() {
    std::vector<Query> queries;
    queries.reserve(quotes_.size());
    for (size_t i = 0; i < quotes_.size(); ++i) queries.push_back({quotes_[i].text, targets_[i]});
    const auto predictions = predictor_.predict(queries);
    for (size_t i = 0; i < queries.size(); ++i) {
      if (predictions[i].empty()) {
        spdlog::warn("{}, line {}: skipped, as the model finds no word in it", quotes_[i].file, quotes_[i].line);
        continue;
      }
      const auto& outcome = outcomes.emplace_back(predictions[i], labels_[i], hash_text(queries[i].text), targets_[i]);
      if (!outcome.right()) mistakes.push_back({.problem = kDisagreement, .outcome = outcome, .quote = quotes_[i]});
      cut += predictions[i].cut ? 1 : 0;
    }
    keep_worst(mistakes, kMistakesListed);
    quotes_.clear();
    labels_.clear();
    targets_.clear();
    bytes_ = 0;
  }

  Outcomes outcomes;
  std::vector<Finding> mistakes;
  int64_t cut = 0;

 private:
  const Predictor& predictor_;
  std::vector<Quote> quotes_;
  std::vector<int32_t> labels_;
  std::vector<Span> targets_;
  size_t bytes_ = 0;
};

Assessment score_classifier(const Predictor& predictor, const Path& file, const Config& config, const SeenTexts& seen) {
  const Model& model = predictor.model();
  Scorer scorer(predictor);
  read_labelled_rows(
      {{file}}, input_for(model, config), [&](const LabelledRow& row) { return scorer.add(row); }, model.has_targets);
  scorer.flush();
  report_cut_texts(scorer.cut, model.config);
  return {make_report(scorer.outcomes, model.labels, seen, file.string()),
          [&model, mistakes = scorer.mistakes](const Path& path) {
            write_findings(mistakes, model.labels, path, "evaluate");
          }};
}

Assessment score_extractor(const Predictor& predictor, const Path& file, const Config& config, const SeenTexts& seen) {
  const Model& model = predictor.model();
  const auto texts = std::make_shared<MarkedTexts>(model.labels);
  const auto add = [&](const LabelledRow& row) {
    if (is_blank(row.text)) return false;
    texts->add(quote(row), row.target.value_or(Span{}), row.is_bare() ? kNoLabel : model.labels.number_of(row));
    return true;
  };
  InputConfig input = config;
  input.keeps_bare_texts = true;
  read_labelled_rows({{file}}, input, add, /*needs_targets=*/true);
  texts->find_targets(predictor);
  return {texts->report(seen, file.string()), [texts](const Path& path) { texts->write_mistakes(path); }};
}

// In the working directory, and never inside a model's folder, which must hold no review.
Path default_folder(const Path& model, const Path& file) {
  const Path name = file == "-" ? "input" : fs::weakly_canonical(file).stem();
  if (is_hub_name(model)) {
    const Path without_revision = model.native().substr(0, model.native().find('@'));
    return working_directory_for("model_data" / without_revision.filename()) / name;
  }
  Path folder = working_directory_for(model) / name;
  const Path outer = enclosing_model(folder.parent_path());
  if (!outer.empty()) folder = working_directory_for(outer) / folder.parent_path().filename() / name;
  // The working directory has folders of its own, such as previous/.
  const bool is_reserved = name == "previous" || name == "candidate" || name == "checkpoints";
  if (is_reserved || holds_our_model(folder)) folder += ".report";
  return folder;
}

void check_folder(const Path& folder, const Path& model, const Path& file, bool overwrite) {
  std::error_code absent;
  if (fs::equivalent(folder, model, absent) || holds_our_model(folder)) {
    throw InputError("--out is a model's folder, which must hold no review; name another");
  }
  for (const auto* output : {"mistakes.csv", "report.json"}) refuse_to_replace(file, folder / output, "--out");
  if (overwrite) return;
  require_own_file(folder / "mistakes.csv", kFindingsSignature);
  for (const auto* report : {"report.json", "report.html"}) require_own_file(folder / report, kReportSignature);
}

}  // namespace

Report evaluate(const Path& model_folder, const Path& file, const Config& config) {
  const Predictor predictor = open_predictor(model_folder, config);
  const Path folder = config.out.empty() ? default_folder(model_folder, file) : config.out;
  check_folder(folder, model_folder, file, config.overwrite);

  const auto score = predictor.model().config.finds_targets() ? score_extractor : score_classifier;
  auto [report, write_mistakes] = score(predictor, file, config, SeenTexts(model_folder));

  try {
    Report page = report;
    page["curves"] = read_report(model_folder).value("curves", Report::array());
    write_report(page, folder);
    write_mistakes(folder / "mistakes.csv");
    spdlog::info("Wrote report.html, report.json and mistakes.csv in {}", folder.string());
  } catch (const std::system_error& error) {
    // A model may well sit where we cannot write, and the score is still good.
    if (!config.out.empty()) throw;
    spdlog::warn("{}; name a folder for the report with --out", error.what());
  }
  return report;
}

}  // namespace sentio
