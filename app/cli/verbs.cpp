#include "app/cli/verbs.h"

#include <csignal>

#include <spdlog/spdlog.h>

#include "app/cli/arguments.h"
#include "app/cli/console.h"
#include "app/output/prediction_writer.h"
#include "app/output/summaries.h"
#include "app/web/routes.h"
#include "app/web/server.h"
#include "execute/jobs/evaluate.h"
#include "execute/jobs/init.h"
#include "execute/jobs/train.h"
#include "execute/runtime/json_text.h"
#include "execute/runtime/machine.h"
#include "execute/storage/starter.h"
#include "execute/tasks/load_predictor.h"
#include "execute/tasks/task.h"
#include "getConfig/input_error.h"
#include "getConfig/options.h"
#include "getConfig/setting_name.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

void print(std::string_view text, std::FILE* stream = stdout) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the results");
  }
}

void print_report(Report report, const OutputConfig& config) {
  report.erase("curves");
  print(config.json ? to_text(report) + "\n" : report_in_words(report));
}

void run_prepare(const Config& config) {
  prepare_job(config);
  if (config.preset != Preset::kBest) print(config.vocabulary_file.string() + "\n");
  print(config.npz_data.string() + "\n");
}

void run_init(const Command& command) {
  const auto job = write_first_job(command.file, command.config, command.config).string();
  print(job + "\n");
  spdlog::info("Read it, and then run: sentio train {}", quoted_for_shell(job));
}

bool has_only_polarities(const Report& report) {
  const auto is_polarity = [](const Report& row) {
    return starter_labels().find(row["label"].get<std::string>()) >= 0;
  };
  const Report labels = report.value("labels", Report::array());
  return !labels.empty() && std::ranges::all_of(labels, is_polarity);
}

void run_train(const Command& command, const std::shared_ptr<ProcessGroup>& group) {
  const Config& config = command.config;
  TrainHooks hooks = console_hooks();
  hooks.group = group;
  const Report report = train(config, hooks);
  if (!group->is_rank_zero()) return;
  print_report(report, config);
  if (!config.json && report.contains("set_aside")) {
    print(fmt::format(
        "\nThe old model stays in use. This one is in {}, since {}. To use it all the same:\n  {} --overwrite\n",
        printable(report["set_aside"]["folder"].get<std::string>()),
        printable(report["set_aside"]["reason"].get<std::string>()), command.line));
    return;
  }
  constexpr int kFewRows = 5000;
  if (!config.json && config.preset == Preset::kFast && config.word_vectors.empty() &&
      report.value("training_rows", kFewRows) < kFewRows) {
    print("\nWith so few rows a pretrained encoder usually does much better, after a download.\n");
    if (has_only_polarities(report)) {
      print(fmt::format("If the reviews are all English or all Chinese:\n  {} --encoder starter\n", command.line));
    }
    print(fmt::format("For any language and labels:\n  {} --preset best\n", command.line));
  }
}

// A row for each --text, or for each of its --target flags. The queries point into `arguments`.
Chunk rows_of(const std::vector<TextArgument>& arguments, const Schema& schema) {
  Chunk chunk;
  for (const auto& [text, targets] : arguments) {
    task_of(schema).check_target(
        !targets.empty(), "this model answers about a target; follow each --text with a --target",
        "this model takes no --target; train one, not an extractor, on data with a target column");
    if (targets.empty()) {
      chunk.rows.push_back({{{text}}});
      chunk.queries.push_back({text});
    }
    for (const std::string& target : targets) {
      chunk.rows.push_back({{{text}, {target}}});
      chunk.queries.push_back({text, require_target(text, target)});
    }
  }
  return chunk;
}

PredictionSummary predict_arguments(const Predictor& predictor, const Command& command, PredictionSink& sink) {
  if (!command.config.shard.empty()) throw InputError("--shard divides a file, and not --text");
  std::vector<std::string> columns{"text"};
  if (!command.texts.front().targets.empty()) columns.emplace_back("target");
  return predict_rows(predictor, columns, rows_of(command.texts, predictor.schema()), command.config, sink);
}

void run_predict(const Command& command) {
  const Config& config = command.config;
  for (const auto& [text, targets] : command.texts) {
    if (!is_utf8(text)) throw InputError("--text is not UTF-8; set the terminal to UTF-8, or put the text in a file");
  }
  const auto predictor = open_predictor(command.model, inference_config(config));
  const bool reads_file = command.texts.empty();
  const Path file = reads_file && command.file.empty() ? "-" : command.file;
  PredictionWriter writer(predictor->schema(), config, file, [](std::string_view lines) { print(lines); });
  const PredictionSummary summary = reads_file ? predict_file(*predictor, file, config, config, writer)
                                               : predict_arguments(*predictor, command, writer);
  writer.finish(summary);
  if (command.texts.size() != 1) {
    print(prediction_summary(summary, writer.format(), config), writer.prints_lines() ? stderr : stdout);
  } else if (summary.counts.unreadable > 0) {
    spdlog::warn("The model cannot read this text, and gives it no label: it does not know the script, or the words");
  }
  writer.log_tables();
  if (reads_file && config.out.empty() && writer.format().has_table_of_targets()) {
    spdlog::info("--out FILE also writes each target's counts and quotes");
  }
}

void run_evaluate(const Command& command) {
  const Config& config = command.config;
  print_report(evaluate(command.model, command.file, inference_config(config), config, config), config);
}

// The newest in model_data/, or else starter.
Path default_model() {
  std::pair<fs::file_time_type, Path> newest{fs::file_time_type::min(), kStarter};
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator("model_data", absent)) {
    const Path folder = entry.is_directory() && entry.path().filename() != "previous" ? entry.path() : "model_data";
    const auto written = fs::last_write_time(folder / "config.json", absent);
    if (!absent) newest = std::max(newest, {written, folder});
  }
  return newest.second;
}

void run_serve(const Command& command) {
  const Path folder = command.model.empty() ? default_model() : command.model;
  ServerConfig config = command.config;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has started
  if (const char* key = std::getenv("SENTIO_API_KEY"); key && config.api_key.empty()) config.api_key = key;
  Server server(config);
  Routes routes(folder, config, inference_config(command.config), command.config);
  server.run(routes, [&] { print(fmt::format("Serving {} at {}\n", folder.string(), server.address())); });
}

void run(const Command& command, const std::shared_ptr<ProcessGroup>& group) {
  const Config& config = command.config;
  if (group->size > 1 && command.verb != kTrain)
    throw InputError("several ranks can only train; run any other verb alone");
  if (command.verb == kInit) run_init(command);
  if (command.verb == kOptions) print(options_reference());
  if (command.verb == kPrepare) run_prepare(config);
  if (command.verb == kTrain) run_train(command, group);
  if (command.verb == kEvaluate) run_evaluate(command);
  if (command.verb == kPredict) run_predict(command);
  if (command.verb == kAudit) print(audit_lines(audit(config, console_hooks()), config));
  if (command.verb == kCompress) print(compression_summary(compress(command.model, config, console_hooks()), config));
  if (command.verb == kServe) run_serve(command);
}

int run_until_stopped(const Command& command, const std::shared_ptr<ProcessGroup>& group) {
  int status = 0;
  try {
    run(command, group);
  } catch (const Interrupted& stop) {
    spdlog::info(stop.what());
    status = kStoppedBySignal + stop_signal();
  }
  if (command.config.profile && group->is_rank_zero()) print(time_by_op(), stderr);
  return status;
}

}  // namespace

int run_command_line(std::vector<std::string> arguments, const std::shared_ptr<ProcessGroup>& group) {
  log_to_stderr();
  const SettingNames as_flags(flag_of);
  if (!group->is_rank_zero()) spdlog::set_level(spdlog::level::err);
  std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on file size is an error like a full disk
  try {
    const auto command = parse_arguments(std::move(arguments));
    return command ? run_until_stopped(*command, group) : 0;
  } catch (const InputError& error) {
    spdlog::error(error.what());
    return 2;
  } catch (const std::exception& error) {
    spdlog::error(explain_failure(error));
    return 1;
  }
}

}  // namespace sentio
