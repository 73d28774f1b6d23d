#include "data_util/io/outputs.h"

#include <chrono>

#include "data_util/io/hash.h"
#include "data_util/io/random.h"
#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

// A table's stamp is the last digits of its modification time, below a tenth of a second. That needs no side file,
// suits every format, and is lost with any edit. Some disks count nothing finer than microseconds.
using Ticks = std::chrono::microseconds;
constexpr int64_t kStamps = 100'000;

// The latest time, no later than the file's own, that ends in its stamp.
fs::file_time_type stamped_time(const Path& path, std::string_view verb) {
  const auto stamp = static_cast<int64_t>(mix(hash_bytes(verb), fs::file_size(path)) % kStamps);
  const auto written = std::chrono::floor<Ticks>(std::chrono::file_clock::to_sys(fs::last_write_time(path)));
  const Ticks excess((written.time_since_epoch().count() - stamp) % kStamps);
  return std::chrono::file_clock::from_sys(written - excess);
}

[[noreturn]] void refuse(const Path& path, std::string_view cause) {
  throw InputError("{} {}, so it is left as it is; choose another name, or set {}", path.string(), cause,
                   setting_name("overwrite"));
}

void require_writable(const Path& path) {
  if ((fs::status(path).permissions() & fs::perms::owner_write) == fs::perms::none) refuse(path, "is read-only");
}

}  // namespace

void refuse_to_replace(const Path& input, const Path& output, std::string_view key) {
  std::error_code absent;
  if (fs::equivalent(input == "-" ? "/dev/stdin" : input, output, absent)) {
    throw InputError("{} is the input, which is never replaced; give {} another name", output.string(),
                     setting_name(key));
  }
}

void require_unedited_output(const Path& path, std::string_view verb) {
  if (!fs::is_regular_file(path) || fs::is_empty(path)) return;
  require_writable(path);
  if (fs::last_write_time(path) != stamped_time(path, verb)) {
    refuse(path, fmt::format("was not written by `sentio {}`, or has been changed since", verb));
  }
}

void stamp_output(AtomicFile& file, std::string_view verb) {
  file.before_rename = [verb = std::string(verb)](const Path& finished) {
    std::error_code ignored;  // the next run then asks for `overwrite`
    fs::last_write_time(finished, stamped_time(finished, verb), ignored);
  };
}

void require_own_file(const Path& path, std::string_view signature) {
  if (!fs::is_regular_file(path) || fs::is_empty(path)) return;
  require_writable(path);
  if (!file_mentions(path, signature)) refuse(path, "is not sentio's");
}

}  // namespace sentio
