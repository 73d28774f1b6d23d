#include "execute/jobs/init.h"

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "data_util/dataset/labels.h"
#include "data_util/dataset/review_reader.h"
#include "data_util/dataset/source.h"
#include "data_util/io/files.h"
#include "data_util/io/outputs.h"
#include "data_util/io/quiet_log.h"
#include "data_util/table/column_names.h"
#include "execute/runtime/embedded.h"
#include "getConfig/input_error.h"
#include "getConfig/options.h"
#include "getConfig/setting_name.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

void write_stamped(const Path& path, std::string_view bytes) {
  AtomicFile file(path);
  stamp_output(file, "init");
  file.write(bytes);
  file.commit();
}

Path write_sample(const Path& job, bool overwrite) {
  const std::map<std::string, Path> places{
      {"config.ini", job},
      {"train_data/reviews_en.csv", job.parent_path() / "train_data/reviews_en.csv"},
      {"train_data/reviews_zh.csv", job.parent_path() / "train_data/reviews_zh.csv"}};
  for (const auto& [name, path] : places) {
    if (!overwrite) require_unedited_output(path, "init");
  }
  for (const auto& [name, path] : places) write_stamped(path, embedded_file(name));
  spdlog::info("Wrote the sample reviews, which are model-written and model-labelled, to {}",
               (job.parent_path() / "train_data").string());
  return job;
}

// Its help, and the key on the line below.
std::string entry(std::string_view key, std::string_view value, bool is_set = true) {
  const bool is_plain = value.find_first_of("#;\"'") == std::string_view::npos && trim(value) == value;
  const std::string_view quote = value.contains('"') ? "'" : "\"";
  return fmt::format("\n# {0}\n{1}{2} = {3}{4}{3}\n", find_option({std::string(key), {}, {}, {}}).help,
                     is_set ? "" : "# ", key, is_plain ? "" : quote, printable(value));
}

// By position, if its name would not find it again.
std::string column_name(const ReviewReader& reader, size_t column) {
  const std::string& name = reader.columns()[column];
  const bool is_clear = !name.empty() && printable(name) == name && !name.contains('"') &&
                        tables::find_by_name_or_position(reader.columns(), name) == column;
  return is_clear ? name : std::to_string(column + 1);
}

std::string column_entry(std::string_view key, const ReviewReader& reader, std::optional<size_t> column) {
  return column ? entry(key, column_name(reader, *column)) : "";
}

std::string text_entry(const ReviewReader& reader) {
  std::vector<std::string> names;
  for (const size_t column : reader.choice().texts) names.push_back(column_name(reader, column));
  return entry("text_column", fmt::to_string(fmt::join(names, ",")));
}

std::string survey(const Path& data, const InputConfig& config) {
  LabelCollector labels;
  std::vector<int64_t> counts;
  read_labelled_rows({data}, config, {}, [&](const LabelledRow& row) {
    if (is_blank(row.text)) return false;
    const size_t label = labels.add(row);
    counts.resize(std::max(counts.size(), label + 1));
    ++counts[label];
    return true;
  });
  constexpr size_t kLabelsShown = 12;
  const auto names = labels.names();
  std::string lines = "# The rows of each label:\n";
  for (size_t i = 0; i < std::min(names.size(), kLabelsShown); ++i)
    lines += fmt::format("#   {:.60}: {}\n", printable(names[i]), counts[i]);
  return lines +
         (names.size() > kLabelsShown ? fmt::format("#   and {} more labels\n", names.size() - kLabelsShown) : "");
}

std::string job_for(const Path& data, const Path& job, const InputConfig& config) {
  auto text =
      "# A job for `sentio train`. `sentio options` lists every key, and paths start from this file's folder.\n" +
      survey(data, config);
  const QuietLog quiet;
  const ReviewReader reader(data, config, ReviewReader::Need::kTextsAndLabels);
  const auto& choice = reader.choice();
  const Path place = data.is_absolute() ? data : fs::relative(fs::absolute(data), fs::absolute(job).parent_path());
  text += "\n[data]\n" + entry("train_data", place.string()) + text_entry(reader) +
          column_entry("label_column", reader, choice.label) + column_entry("target_column", reader, choice.target) +
          column_entry("offset_column", reader, choice.offset);
  if (config.target_column == kNoColumn) text += entry("target_column", kNoColumn);
  if (!config.encoding.empty()) text += entry("encoding", config.encoding);
  if (!config.sheet.empty()) text += entry("sheet", config.sheet);
  if (config.verbatim) text += entry("verbatim", "true");
  text += config.label_map.empty() ? entry("label_map", "stars", false) : entry("label_map", config.label_map);
  text +=
      "\n[model]\n\n# fast trains in seconds. best downloads a pretrained encoder, and is better with few "
      "rows.\npreset = fast\n";
  if (choice.target) text += entry("model", "extractor", false);
  return text + entry("time_budget", "10m", false) + entry("model_dir", "model_data/" + job.stem().string());
}

}  // namespace

Path write_first_job(const Path& data, const InputConfig& input, const OutputConfig& output) {
  if (data == "-") throw InputError("a job reads its data more than once; save it as a file");
  const Path name = data.empty() ? "config" : fs::weakly_canonical(data).stem();
  Path job = output.out.empty() ? Path(name) += ".ini" : output.out;
  if (lower_case(job.extension().string()) != ".ini") throw InputError("{} must end in .ini", setting_name("out"));
  if (data.empty()) return write_sample(job, output.overwrite);
  refuse_to_replace(data, job, "out");
  if (!output.overwrite) require_unedited_output(job, "init");
  write_stamped(job, job_for(data, job, input));
  return job;
}

}  // namespace sentio
