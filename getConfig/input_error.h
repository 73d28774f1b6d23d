#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace sentio {

// A fault in what the user gave us. The message names the place, the cause and what to do.
class InputError : public std::runtime_error {
 public:
  template <typename... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace sentio
