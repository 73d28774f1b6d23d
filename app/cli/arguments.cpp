#include "app/cli/arguments.h"

#include <algorithm>
#include <array>

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

#include "data_util/table/table.h"
#include "getConfig/ini.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

struct Verb {
  std::string_view name;
  Verbs bit;
  const char* help;
};

constexpr std::array<Verb, 9> kVerbs{{
    {"init", kInit, "Write a commented job for a file of reviews, or the sample"},
    {"train", kTrain, "Train a model, or resume an unfinished run"},
    {"prepare", kPrepare, "Write the vocabulary and the npz only"},
    {"evaluate", kEvaluate, "Score a model on labelled reviews"},
    {"predict", kPredict, "Label reviews"},
    {"serve", kServe, "Serve a model's web page and API"},
    {"audit", kAudit, "List duplicates, conflicts and labels that are probably wrong"},
    {"compress", kCompress, "Write a smaller, faster model"},
    {"options", kOptions, "Print the reference of every key"},
}};

bool is_ini(const Path& path) {
  return lower_case(path.extension().string()) == ".ini";
}

std::string did_you_mean(std::string_view word, const std::vector<std::string>& names, std::string_view otherwise) {
  const auto meant = closest(word, std::vector<std::string_view>(names.begin(), names.end()));
  return meant.empty() ? std::string(otherwise) : fmt::format("did you mean {}?", meant);
}

std::string help_for(const Option& option) {
  std::string help(option.help);
  if (std::holds_alternative<ChoiceField>(option.field) || option.range.most > 0)
    help += fmt::format(" ({})", option.allowed());
  if (option.fallback.empty() || option.fallback == "false") return help;
  return fmt::format("{} [{}]", help, option.defaults());
}

// CLI11 would take a review such as "[smile]" for a list, so each gets a first letter that is later removed.
void escape_texts(std::vector<std::string>& arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    for (const std::string flag : {"--text", "--target"}) {
      if (i > 0 && arguments[i - 1] == flag) arguments[i].insert(0, ":");
      if (arguments[i].starts_with(flag + "=")) arguments[i].insert(flag.size() + 1, ":");
    }
  }
}

class Parser {
 public:
  Parser() {
    program_.set_version_flag("--version", "sentio " SENTIO_VERSION);
    program_.require_subcommand(0, 1);
    program_.footer(
        "`sentio JOB.ini` trains or serves, as the file's `mode` says. `sentio VERB --help` lists the flags.");
    for (const auto& verb : kVerbs) {
      auto& parser = *program_.add_subcommand(std::string(verb.name), verb.help);
      parser.allow_extras()->footer("");
      add_operands(parser, verb.bit);
      for (const auto& group : option_groups()) {
        for (const auto& option : group.options) {
          if (((group.verbs | option.also) & verb.bit) != 0) add_flag(parser, option)->group(std::string(group.title));
        }
      }
    }
  }

  std::optional<Command> parse(std::vector<std::string> arguments) {
    if (arguments.empty() || arguments.front() == "help") arguments = {"--help"};
    if (is_ini(arguments.front())) arguments.insert(arguments.begin(), mode_of(arguments));
    if (!arguments.front().starts_with('-')) check_verb(arguments.front());
    for (const auto& argument : arguments) command_.line += " " + quoted_for_shell(argument);
    command_.line.insert(0, "sentio");
    escape_texts(arguments);
    try {
      std::ranges::reverse(arguments);  // as CLI11 wants them
      program_.parse(arguments);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() != 0) throw InputError("{}; see --help", error.what());
      program_.exit(error);
      return std::nullopt;
    }
    if (program_.get_subcommands().empty()) throw InputError("name a verb; `sentio --help` lists them");
    const auto& verb = *program_.get_subcommands().front();
    refuse_extras(verb);
    command_.verb = std::ranges::find(kVerbs, verb.get_name(), &Verb::name)->bit;
    settle_config();
    return command_;
  }

 private:
  void add_operands(CLI::App& parser, Verbs verb) {
    const auto add = [&](const char* name, Path& path, const char* help) {
      return parser.add_option_function<std::string>(
                       name, [&](const std::string& value) { path = value; }, help)
          ->type_name("");
    };
    if (verb == kTrain || verb == kPrepare) add("JOB.ini", job_, "The job. Flags override its keys.");
    if (verb == kServe)
      add("MODEL", command_.model,
          "A model's folder or Hub name, a job, or starter. Default: the newest in model_data/, or else starter.");
    if (verb == kCompress)
      add("MODEL", command_.model, "A model's folder or Hub name, a job, starter:en or starter:zh.")->required();
    if (verb == kEvaluate || verb == kPredict)
      add("MODEL", command_.model, "A model's folder or Hub name, a job, or starter.")->required();
    if (verb == kEvaluate || verb == kAudit) add("FILE", command_.file, "Labelled reviews.")->required();
    if (verb == kInit) add("FILE", command_.file, "Labelled reviews. Default: write the bundled sample here.");
    if (verb == kPredict) {
      auto* file = add("FILE", command_.file, "Reviews. Default: standard input, also written as -.");
      const auto add_text = [this](const std::string& text) { command_.texts.push_back({text.substr(1)}); };
      const auto add_target = [this](const std::string& target) {
        if (command_.texts.empty()) throw InputError("--target must follow the --text that it stands in");
        command_.texts.back().targets.push_back(target.substr(1));
      };
      parser.add_option_function<std::string>("--text", add_text, "A review, in place of FILE. May be repeated.")
          ->trigger_on_parse()
          ->excludes(file);
      parser
          .add_option_function<std::string>("--target", add_target,
                                            "A part of the last --text to ask about. May be repeated.")
          ->trigger_on_parse();
    }
  }

  CLI::Option* add_flag(CLI::App& parser, const Option& option) {
    const auto set = [&](const std::string& value) {
      flags_.push_back({std::string(option.key), value, flag_of(option.key), {}});
    };
    if (std::holds_alternative<bool Config::*>(option.field)) {
      return parser.add_flag_function(
          flag_of(option.key), [=](int64_t count) { set(count > 0 ? "true" : "false"); }, help_for(option));
    }
    if (std::holds_alternative<Paths Config::*>(option.field)) {
      const auto set_all = [=, this](std::vector<std::string> names) {
        if (names.size() > 1 && is_ini(names.back())) {
          job_ = names.back();
          names.pop_back();
        }
        set(fmt::to_string(fmt::join(names, "\n")));
      };
      return parser.add_option_function<std::vector<std::string>>(flag_of(option.key), set_all, help_for(option))
          ->type_name("FILE");
    }
    return parser.add_option_function<std::string>(flag_of(option.key), set, help_for(option))
        ->type_name("VALUE")
        ->take_last();
  }

  static void check_verb(const std::string& word) {
    std::vector<std::string> names;
    names.reserve(kVerbs.size());
    for (const auto& verb : kVerbs) names.emplace_back(verb.name);
    if (std::ranges::contains(names, word)) return;
    throw InputError("unknown verb \"{}\"; {}", word, did_you_mean(word, names, "`sentio --help` lists them"));
  }

  static void refuse_extras(const CLI::App& verb) {
    auto extras = verb.remaining();
    std::erase(extras, "--");
    if (extras.empty()) return;
    std::vector<std::string> flags;
    for (const auto* option : verb.get_options()) flags.push_back(option->get_name());
    const auto word = extras.front().substr(0, extras.front().find('='));
    throw InputError("{} does not take \"{}\"; {}", verb.get_name(), word,
                     did_you_mean(word, flags, fmt::format("see `sentio {} --help`", verb.get_name())));
  }

  static std::string mode_of(const std::vector<std::string>& arguments) {
    auto settings = parse_ini(read_text_file(arguments.front()), arguments.front());
    for (size_t i = 1; i < arguments.size(); ++i) {
      if (arguments[i] == "--mode" && i + 1 < arguments.size())
        settings.push_back({"mode", arguments[i + 1], "--mode", {}});
      if (arguments[i].starts_with("--mode=")) settings.push_back({"mode", arguments[i].substr(7), "--mode", {}});
    }
    return std::string(word_for(make_config(settings).mode));
  }

  void settle_config() {
    if (is_ini(command_.model)) job_ = std::exchange(command_.model, {});
    if (!job_.empty() && !is_ini(job_) && !std::filesystem::is_regular_file(job_)) {
      throw InputError("{} is not an ini file; to train on data, pass it with --train-data", job_.string());
    }
    std::vector<Setting> settings;
    if (!job_.empty()) settings = parse_ini(read_text_file(job_), job_);
    if (command_.verb == kAudit) settings.push_back({"train_data", command_.file.string(), "FILE", {}});
    settings.insert(settings.end(), flags_.begin(), flags_.end());
    command_.config = make_config(settings, job_);
    // With its "./", a folder that is not there yet is not taken for a name on the Hub.
    const Path& folder = command_.config.model_dir;
    if (command_.model.empty() && !folder.empty()) command_.model = "." / folder;
  }

  CLI::App program_{"sentio tells how the writers of reviews, Chinese or English, feel.", "sentio"};
  Command command_;
  Path job_;
  std::vector<Setting> flags_;
};

}  // namespace

std::string flag_of(std::string_view key) {
  std::string flag = "--" + std::string(key);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::string quoted_for_shell(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter >= 128 || std::string_view("-_./,=:").contains(letter);
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char letter : printable(word)) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

std::optional<Command> parse_arguments(std::vector<std::string> arguments) {
  return Parser().parse(std::move(arguments));
}

}  // namespace sentio
