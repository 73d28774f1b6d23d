#include "app/cli/console.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <mutex>

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "getConfig/strings.h"

namespace sentio {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view kClearLine = "\r\033[K";

volatile std::sig_atomic_t caught_signal = 0;

bool on_terminal() {
  static const bool answer = ::isatty(STDERR_FILENO) != 0;
  return answer;
}

// A message takes the place of the bar, which the next step draws again below it.
class LogSink : public spdlog::sinks::base_sink<std::mutex> {
 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const auto level = spdlog::level::to_string_view(message.level);
    const auto line = fmt::format("{}{}{}\n", on_terminal() ? kClearLine : "",
                                  message.level >= spdlog::level::warn ? fmt::format("{}: ", level) : "",
                                  printable({message.payload.data(), message.payload.size()}));
    std::fputs(line.c_str(), stderr);
  }
  void flush_() override {}
};

void draw(const Progress& progress) {
  const double share = static_cast<double>(progress.step) / static_cast<double>(progress.steps);
  const auto left = static_cast<int64_t>(progress.seconds_left);
  const auto figures = fmt::format("{:3.0f}%  {}{:.0f} texts/s  {}:{:02} left", 100 * share,
                                   progress.loss > 0 ? fmt::format("loss {:.4f}  ", progress.loss) : "",
                                   progress.texts_per_second, left / 60, left % 60);
  if (!on_terminal()) {
    spdlog::info("{}  {}", progress.phase, figures);
    return;
  }
  winsize size{};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const int64_t columns = size.ws_col > 0 ? size.ws_col : 80;
  const int64_t width = std::clamp<int64_t>(columns - std::ssize(progress.phase) - std::ssize(figures) - 6, 0, 30);
  const auto line = fmt::format("{} [{:<{}}] {}", progress.phase, std::string(width * share, '='), width, figures);
  std::fputs(fmt::format("{}{}", kClearLine, line.substr(0, columns - 1)).c_str(), stderr);
}

}  // namespace

void log_to_stderr() {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("sentio", std::make_shared<LogSink>()));
}

TrainHooks console_hooks() {
  const auto interval = std::chrono::milliseconds(on_terminal() ? 100 : 5000);
  return {.on_start =
              [] {
                for (const int signal : {SIGINT, SIGTERM})
                  std::signal(signal, [](int which) { caught_signal = which; });
              },
          .on_step =
              [interval, drawn = Clock::now()](const Progress& progress) mutable {
                if (progress.step < progress.steps && Clock::now() - drawn < interval) return;
                drawn = Clock::now();
                draw(progress);
              },
          .should_stop = [] { return caught_signal != 0; }};
}

int stop_signal() {
  return caught_signal;
}

}  // namespace sentio
