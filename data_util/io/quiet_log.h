#pragma once

#include <spdlog/spdlog.h>

namespace sentio {

// Silences the log while it lives, for a second reading of the same files.
class QuietLog {
 public:
  QuietLog() { spdlog::set_level(spdlog::level::err); }
  QuietLog(const QuietLog&) = delete;
  QuietLog& operator=(const QuietLog&) = delete;
  ~QuietLog() { spdlog::set_level(before_); }

 private:
  spdlog::level::level_enum before_ = spdlog::get_level();
};

}  // namespace sentio
