#include "app/cli/verbs.h"

#include <csignal>

#include <spdlog/spdlog.h>

#include "app/cli/arguments.h"
#include "app/cli/console.h"
#include "app/output/summaries.h"
#include "app/web/routes.h"
#include "app/web/server.h"
#include "execute/jobs/evaluate.h"
#include "execute/jobs/init.h"
#include "execute/jobs/train.h"
#include "execute/runtime/json_text.h"
#include "execute/runtime/machine.h"
#include "getConfig/input_error.h"
#include "getConfig/options.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

void print(std::string_view text, std::FILE* stream = stdout) {
  if (std::fwrite(text.data(), 1, text.size(), stream) != text.size() || std::fflush(stream) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the results");
  }
}

void print_report(Report report, const Config& config) {
  report.erase("curves");
  print(config.json ? to_text(report) + "\n" : report_summary(report));
}

void run_prepare(const Config& config) {
  prepare_job(config);
  if (config.preset != "best") print(config.vocabulary_file.string() + "\n");
  print(config.npz_data.string() + "\n");
}

void run_init(const Command& command) {
  const auto job = write_first_job(command.file, command.config).string();
  print(job + "\n");
  spdlog::info("Read it, and then run: sentio train {}", quoted_for_shell(job));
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
  if (!config.json && config.preset == "fast" && config.word_vectors.empty() &&
      report.value("training_rows", kFewRows) < kFewRows) {
    print(fmt::format(
        "\nWith so few rows a pretrained encoder usually does much better, after a download:\n  {} --preset best\n",
        command.line));
  }
}

void run_predict(const Command& command) {
  const Config& config = command.config;
  for (const auto& [text, targets] : command.questions) {
    if (!is_utf8(text)) throw InputError("--text is not UTF-8; set the terminal to UTF-8, or put the text in a file");
  }
  const Predictor predictor = open_predictor(command.model, config);
  const Model& model = predictor.model();
  const bool prints_answers = config.out.empty() || config.json;
  const AnswerSink sink = [&](const std::vector<Answer>& answers) {
    if (prints_answers) print(answer_lines(answers, model, config));
  };
  const auto summary = command.questions.empty()
                           ? predict_file(predictor, command.file.empty() ? "-" : command.file, config, sink)
                           : predict_texts(predictor, command.questions, config, sink);
  if (command.questions.size() != 1) {
    print(prediction_summary(summary, model, config), prints_answers ? stderr : stdout);
  } else if (summary.counts.unreadable > 0) {
    spdlog::warn("The model cannot read this text, and gives it no label: it does not know the script, or the words");
  }
  if (!config.out.empty()) spdlog::info("Wrote {}", config.out.string());
  if (!model.config.finds_targets()) return;
  if (!config.out.empty())
    spdlog::info("Each target's counts and quotes are in {}", table_of_targets(config.out).string());
  if (config.out.empty() && command.questions.empty())
    spdlog::info("--out FILE also writes each target's counts and quotes");
}

Path newest_model() {
  std::pair<fs::file_time_type, Path> newest{fs::file_time_type::min(), {}};
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator("model_data", absent)) {
    const Path folder = entry.is_directory() && entry.path().filename() != "previous" ? entry.path() : "model_data";
    newest = std::max(newest, {fs::last_write_time(folder / "config.json", absent), absent ? Path() : folder});
  }
  if (newest.second.empty())
    throw InputError("there is no model in model_data/; name its folder, or start with `sentio init`");
  return newest.second;
}

void run_serve(const Command& command) {
  const Path folder = command.model.empty() ? newest_model() : command.model;
  Config config = command.config;
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has started
  if (const char* key = std::getenv("SENTIO_API_KEY"); key && config.api_key.empty()) config.api_key = key;
  Server server(config);
  Routes routes(folder, config);
  server.run(routes, [&] { print(fmt::format("Serving {} at {}\n", folder.string(), server.address())); });
}

void run(const Command& command, const std::shared_ptr<ProcessGroup>& group) {
  const Config& config = command.config;
  if (group->size > 1 && command.verb != "train")
    throw InputError("several ranks can only train; run `sentio {}` alone", command.verb);
  if (command.verb == "init") run_init(command);
  if (command.verb == "options") print(options_reference());
  if (command.verb == "prepare") run_prepare(config);
  if (command.verb == "train") run_train(command, group);
  if (command.verb == "evaluate") print_report(evaluate(command.model, command.file, config), config);
  if (command.verb == "predict") run_predict(command);
  if (command.verb == "audit") print(audit_lines(audit(config, console_hooks()), config));
  if (command.verb == "compress") print(compression_summary(compress(command.model, config, console_hooks()), config));
  if (command.verb == "serve") run_serve(command);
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
