#include "execute/jobs/evaluate.h"

#include <spdlog/spdlog.h>

#include "data_util/dataset/source.h"
#include "data_util/io/outputs.h"
#include "execute/hub/hub.h"
#include "execute/reports/findings.h"
#include "execute/storage/starter.h"
#include "execute/storage/workspace.h"
#include "execute/tasks/load_predictor.h"
#include "execute/tasks/task.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

// A chunk at a time, so that the file need not fit in memory.
std::unique_ptr<Scorer> score_file(const Predictor& predictor, const Path& file, const InputConfig& input) {
  const Task& task = task_of(predictor.schema());
  auto scorer = task.make_scorer(predictor.schema());
  scorer->forgo_calibration();
  OwnedRows chunk;
  read_labelled_rows({file}, input, task.needs_to_score(), [&](const LabelledRow& row) {
    if (is_blank(row.text)) return false;
    chunk.add(row);
    if (is_full_chunk(chunk.rows().size(), chunk.text_bytes())) {
      scorer->score(predictor, chunk.rows());
      chunk = OwnedRows();
    }
    return true;
  });
  scorer->score(predictor, chunk.rows());
  return scorer;
}

// In the working directory, and never inside a model's folder, which must hold no review.
Path default_folder(const Path& model, const Path& file) {
  const Path name = file == "-" ? "input" : fs::weakly_canonical(file).stem();
  if (is_hub_name(model) || is_starter(model) || starter_part_named(model) != nullptr) {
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
    throw InputError("{} is a model's folder, which must hold no review; name another", setting_name("out"));
  }
  for (const auto* output : {"mistakes.csv", "report.json"}) refuse_to_replace(file, folder / output, "out");
  if (overwrite) return;
  require_own_file(folder / "mistakes.csv", kFindingsSignature);
  for (const auto* report : {"report.json", "report.html"}) require_own_file(folder / report, kReportSignature);
}

}  // namespace

Report evaluate(const Path& model_folder, const Path& file, const InferenceConfig& inference, const InputConfig& input,
                const OutputConfig& output) {
  const auto predictor = open_predictor(model_folder, inference);
  const Path folder = output.out.empty() ? default_folder(model_folder, file) : output.out;
  check_folder(folder, model_folder, file, output.overwrite);

  const auto scorer = score_file(*predictor, file, input);
  log_truncated_texts(scorer->truncated_texts(), predictor->info().sentence_size);
  Report report = scorer->report(SeenTexts(model_folder), file.string());

  try {
    Report page = report;
    page["curves"] = read_stored_report(model_folder).value("curves", Report::array());
    write_report(page, folder);
    scorer->write_mistakes(folder / "mistakes.csv", "evaluate");
    spdlog::info("Wrote report.html, report.json and mistakes.csv in {}", folder.string());
  } catch (const std::system_error& error) {
    // A model may well sit where we cannot write, and the score is still good.
    if (!output.out.empty()) throw;
    spdlog::warn("{}; name a folder for the report with {}", error.what(), setting_name("out"));
  }
  return report;
}

}  // namespace sentio
