#pragma once

#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include "data_util/dataset/review_reader.h"
#include "getConfig/input_error.h"
#include "support/files.h"

namespace sentio::test {

using Catch::Matchers::ContainsSubstring;

using Texts = std::vector<std::string>;
using Grid = std::vector<Texts>;

// The names of the columns, and then the rows.
inline Grid read_grid(const Path& path, const InputConfig& config = {}) {
  const auto table = open_table(path, config);
  Grid grid{table->columns()};
  for (Row row; table->next(row);) {
    grid.emplace_back();
    for (const auto& cell : row.cells) grid.back().push_back(cell.text);
  }
  return grid;
}

inline Grid parse(std::string_view name, std::string_view bytes, const InputConfig& config = {}) {
  const Scratch scratch;
  return read_grid(scratch.write(name, bytes), config);
}

// The message of the InputError that `action` throws.
template <typename Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

inline std::string refusal(std::string_view name, std::string_view bytes, const InputConfig& config = {}) {
  return error_of([&] { parse(name, bytes, config); });
}

inline std::string repeat(std::string_view text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

// The default settings with one changed.
inline InputConfig with(std::string InputConfig::* field, std::string value) {
  InputConfig config;
  config.*field = std::move(value);
  return config;
}

// Collects what is logged while it lives.
class Log {
 public:
  Log() {
    const auto sink = std::make_shared<spdlog::sinks::ostream_sink_st>(lines_);
    spdlog::set_default_logger(std::make_shared<spdlog::logger>("test", sink));
  }
  Log(const Log&) = delete;
  Log& operator=(const Log&) = delete;
  ~Log() { spdlog::set_default_logger(previous_); }

  std::string text() const { return lines_.str(); }

 private:
  std::ostringstream lines_;
  std::shared_ptr<spdlog::logger> previous_ = spdlog::default_logger();
};

}  // namespace sentio::test
