#include "execute/jobs/open_job.h"

#include <spdlog/spdlog.h>

#include "data_util/dataset/prepare.h"
#include "data_util/io/outputs.h"
#include "data_util/io/quiet_log.h"
#include "execute/jobs/encoder_choice.h"
#include "execute/reports/findings.h"
#include "execute/runtime/broadcast.h"
#include "execute/runtime/machine.h"
#include "execute/storage/model_folder.h"
#include "execute/tasks/task.h"
#include "execute/training/run_identity.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"

namespace sentio {
namespace {

// What rank 0 decides for all. A max_steps of 0 is none.
using Decision = std::tuple<std::string, int, Recipe>;

// The run of the newest checkpoint, or else of the folder's model.
std::optional<RunIdentity> last_run(const Path& model_dir, const Workspace& workspace) try {
  const Paths checkpoints = checkpoints_in(workspace.checkpoints());
  return read_json(checkpoints.empty() ? model_file(model_dir, "report.json") : checkpoints.front() / "state.json")
      .at("run");
} catch (const std::exception&) {
  return std::nullopt;
}

// The data as an earlier release prepared it, if the job goes on with a run of that release.
std::unique_ptr<Dataset> data_of_old_run(const Config& config, const Sources& sources, const EncoderChoice& choice,
                                         const Tokenizer* pretrained, const Workspace& workspace) try {
  const auto earlier = last_run(config.model_dir, workspace);
  if (config.overwrite || !earlier || earlier->recipe == kRecipe) return nullptr;
  const QuietLog quiet;
  auto data = prepare(config, sources, pretrained, earlier->recipe);
  if (!identify_run(config, choice, *data).obstacle_to_continuing(*earlier).empty()) return nullptr;
  return data;
} catch (const InputError&) {
  return nullptr;
}

void use_machine_for_training(MachineConfig machine, ProcessGroup& group) {
  if (machine.precision == Precision::kInt8) {
    spdlog::info("Training is in floats; precision = int8 applies when the model predicts");
    machine.precision = Precision::kAuto;
  }
  use_machine(machine, group);
}

OpenJob open_on_rank_zero(const Config& config, const Sources& sources, ProcessGroup& group) {
  auto workspace = std::make_unique<Workspace>(config.model_dir, config.working_directory);
  const EncoderChoice choice = choose_within_budget(config, sources.train, workspace->budget_file());
  const auto pretrained = tokenizer_of_encoder(choice);
  const bool is_sample = is_bundled_sample(sources.train);
  auto data = data_of_old_run(config, sources, choice, pretrained.get(), *workspace);
  if (!data) {
    data = prepare(config, sources, pretrained.get());
  } else if (!pretrained) {
    spdlog::warn("An earlier release began this run, so its vocabulary may give reviews away; {} trains anew",
                 setting_name("overwrite"));
  }
  task_of(data->schema).log_unusable_rows(data->train);
  broadcast_value(group, Decision{choice.encoder, choice.max_steps.value_or(0), data->recipe});
  return {std::move(workspace), {config, choice}, {std::move(data), pretrained}, is_sample};
}

OpenJob open_on_other_rank(const Config& config, const Sources& sources, ProcessGroup& group) {
  const auto [encoder, max_steps, recipe] = broadcast_value(group, Decision());
  const EncoderChoice choice{encoder, max_steps > 0 ? std::optional(max_steps) : config.max_steps};
  // On a disk that rank 0 shares, the npz is ready. On another, the first rank there writes it.
  const FileLock turn(Path(config.npz_data) += ".lock", FileLock::kWait);
  const auto pretrained = tokenizer_of_encoder(choice);
  return {nullptr, {config, choice}, {prepare(config, sources, pretrained.get(), recipe), pretrained}};
}

}  // namespace

OpenJob open_job(const Config& config, const Sources& sources, ProcessGroup& group) {
  check_sources(config, sources);
  if (!config.overwrite) require_own_file(mistakes_file(config), kFindingsSignature);
  use_machine_for_training(config, group);
  return group.is_rank_zero() ? open_on_rank_zero(config, sources, group) : open_on_other_rank(config, sources, group);
}

}  // namespace sentio
