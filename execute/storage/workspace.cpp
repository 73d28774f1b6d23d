#include "execute/storage/workspace.h"

#include <algorithm>

#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "execute/storage/model_folder.h"
#include "execute/storage/seen_texts.h"
#include "getConfig/input_error.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrevious = "previous", kCandidate = "candidate";

Path normalised(const Path& path) {
  return fs::absolute(path).lexically_normal();
}

// Jobs may share a working directory. The first uses it directly, and each other a folder in it.
Path folder_of_job(const Path& working_directory, const Path& model_dir) {
  const Path usual = working_directory_for(model_dir);
  std::error_code absent;
  if (normalised(working_directory) == normalised(usual) || fs::equivalent(working_directory, usual, absent))
    return working_directory;
  Path inner = working_directory / usual.filename();
  if (fs::exists(inner)) return inner;
  const Path owner = working_directory / ".model_dir";
  if (fs::exists(owner)) {
    const Path owners_folder = normalised(working_directory / MappedFile(owner).bytes());
    if (fs::exists(owners_folder)) return fs::equivalent(owners_folder, model_dir) ? working_directory : inner;
  }
  fs::create_directories(working_directory);
  write_file(owner, normalised(model_dir).lexically_relative(normalised(working_directory)).string());
  return working_directory;
}

void move_across_disks(const Path& from, const Path& to) {
  fs::create_directories(to.parent_path());
  std::error_code other_disk;
  fs::rename(from, to, other_disk);
  if (!other_disk) return;
  const Path partial = to.parent_path() / ".partial";
  fs::remove_all(partial);
  fs::copy(from, partial, fs::copy_options::recursive);
  rename_durably(partial, to);
  fs::remove_all(from);
}

bool has_learnt_data_of(const Path& newer, const Path& older) try {
  const auto labels_of = [](const Path& model) { return read_json(model_file(model, "config.json")).at("labels"); };
  return labels_of(newer) == labels_of(older) && SeenTexts(older).is_covered_by(SeenTexts(newer));
} catch (const std::exception&) {
  return false;  // what is damaged is kept
}

bool is_same_model(const Path& first, const Path& second) {
  const Path one = first / "model.safetensors";
  const Path other = second / "model.safetensors";
  return fs::exists(one) && fs::exists(other) && MappedFile(one).bytes() == MappedFile(other).bytes();
}

bool is_vacant(const Path& folder) {
  if (!fs::exists(folder)) return true;
  if (!fs::is_directory(folder)) return false;
  // A copy that was cut short leaves only this.
  return std::all_of(fs::directory_iterator(folder), {},
                     [](auto& entry) { return entry.path().filename() == ".staging"; });
}

// A folder far above may hold another user's config.json.
bool holds_readable_model(const Path& folder) try { return holds_our_model(folder); } catch (const InputError&) {
  return false;
}

std::string numbered(std::string_view name, int number) {
  return number == 1 ? std::string(name) : fmt::format("{}-{}", name, number);
}

}  // namespace

Workspace::Workspace(Path model_dir, const Path& working_directory)
    : model_dir_(std::move(model_dir)), lock_(model_dir_), folder_(folder_of_job(working_directory, model_dir_)) {
  std::error_code absent;
  if (!fs::equivalent(model_dir_, folder_, absent)) move_in_old_layout();
}

void Workspace::move_in_old_layout() const {
  const Path old_checkpoints = model_dir_ / "checkpoints";
  const Paths steps = checkpoints_in(old_checkpoints);
  for (const Path& step : steps) {
    if (!fs::exists(checkpoints() / step.filename())) move_across_disks(step, checkpoints() / step.filename());
  }
  if (!steps.empty()) {
    spdlog::info("Moved the checkpoints in {} to {}", model_dir_.string(), checkpoints().string());
    for (const auto* leftover : {".partial", ".trash"}) fs::remove_all(old_checkpoints / leftover);
    if (fs::is_empty(old_checkpoints)) fs::remove(old_checkpoints);
  }
  if (holds_our_model(model_dir_ / kPrevious)) {
    const Path place = free_name(kPrevious);
    move_across_disks(model_dir_ / kPrevious, place);
    spdlog::info("Moved {} to {}", (model_dir_ / kPrevious).string(), place.string());
    // `evaluate` put its reviews there.
    const Path reports = working_directory_for(model_dir_ / kPrevious);
    if (fs::exists(reports)) move_across_disks(reports, free_name("previous.work"));
  }
  const Path budget = model_dir_ / "budget.json";
  const bool is_our_budget = file_mentions(budget, "\"job\"");
  if (is_our_budget && !steps.empty() && !fs::exists(budget_file())) move_across_disks(budget, budget_file());
}

Path Workspace::free_name(std::string_view name) const {
  int number = 1;
  while (fs::exists(folder_ / numbered(name, number))) ++number;
  return folder_ / numbered(name, number);
}

// The folder that the next model of this name may replace.
Path Workspace::make_room(std::string_view name, const Paths& newer_models) const {
  Path place = folder_ / name;
  for (int number = 2; !is_vacant(place) && !holds_our_model(place); ++number) place = folder_ / numbered(name, number);
  const auto supersedes = [&](const Path& newer) { return has_learnt_data_of(newer, place); };
  if (is_vacant(place) || std::ranges::any_of(newer_models, supersedes)) return place;
  const Path archive = free_name(name);
  rename_durably(place, archive);
  spdlog::info("{} held a model of other data, which is now in {}", place.string(), archive.string());
  return place;
}

void Workspace::publish(const ModelWriter& write) const {
  Path previous;
  replace_model(model_dir_, [&](const Path& staging) {
    write(staging);
    if (!holds_our_model(model_dir_)) return;
    previous = make_room(kPrevious, {model_dir_, staging});
    copy_model(model_dir_, previous);
  });
  if (!previous.empty()) spdlog::info("The model before it is in {}", previous.string());
  if (is_same_model(model_dir_, folder_ / kCandidate)) remove_model(folder_ / kCandidate);
}

Path Workspace::set_aside(const ModelWriter& write) const {
  const Path fresh = folder_ / ".candidate";
  replace_model(fresh, write);
  Path place = make_room(kCandidate, {fresh});
  copy_model(fresh, place);
  remove_model(fresh);
  return place;
}

Paths checkpoints_in(const Path& folder) {
  Paths found;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    const auto name = entry.path().filename().string();
    const bool is_step = name.starts_with("step-") && name.find_first_not_of("0123456789", 5) == std::string::npos;
    // Either mark will do, since a damaged one must be found too.
    const bool has_state = fs::exists(entry.path() / "optimizer.safetensors") &&
                           file_mentions(entry.path() / "state.json", "\"stale_epochs\"");
    if (is_step && (has_state || holds_our_model(entry))) found.push_back(entry);
  }
  std::ranges::sort(found, std::greater(), [](const Path& path) { return std::pair(path.native().size(), path); });
  return found;
}

Path enclosing_model(const Path& path) {
  Path folder;
  for (const Path& part : fs::weakly_canonical(fs::absolute(path))) {
    folder /= part;
    if (holds_readable_model(folder)) return folder;
  }
  return {};
}

}  // namespace sentio
