#include "execute/hub/download.h"

#include <array>
#include <chrono>
#include <fstream>
#include <thread>

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <spdlog/spdlog.h>

#include "data_util/io/files.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

bool has_digest(const Path& path, const std::string& digest) {
  constexpr size_t kSha1Digits = 40;
  constexpr size_t kSha256Digits = 64;
  if (digest.size() != kSha1Digits && digest.size() != kSha256Digits) return true;  // a mirror's own kind of tag
  const MappedFile file(path);
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> hash(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  const bool is_git = digest.size() == kSha1Digits;
  const auto start = is_git ? fmt::format("blob {}{}", file.bytes().size(), '\0') : "";
  std::array<unsigned char, EVP_MAX_MD_SIZE> sum{};
  EVP_DigestInit(hash.get(), is_git ? EVP_sha1() : EVP_sha256());
  for (const std::string_view part : {std::string_view(start), file.bytes()})
    EVP_DigestUpdate(hash.get(), part.data(), part.size());
  EVP_DigestFinal(hash.get(), sum.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(sum, "")).starts_with(digest);
}

void report_progress(const Download& file, uint64_t received) {
  if (file.size == 0) {
    spdlog::info("{}: {:.0f} MB so far", file.name, received / 1e6);
  } else {
    spdlog::info("{}: {}% of {:.0f} MB", file.name, 100 * received / file.size, file.size / 1e6);
  }
}

// Appends what one request brings.
http::Reply fetch_more(const Download& file, const Path& partial) {
  std::ofstream out(partial, std::ios::binary | std::ios::app);
  const uint64_t limit = file.size > 0 ? file.size : UINT64_MAX;
  uint64_t received = out ? fs::file_size(partial) : 0;
  auto reported = Clock::now();
  http::Reply reply;
  if (out && received < limit) {
    reply = http::get(file.url, file.token, received, [&](std::string_view bytes) {
      received += bytes.size();
      if (received > limit) return false;
      if (Clock::now() - reported > std::chrono::seconds(3)) {
        reported = Clock::now();
        report_progress(file, received);
      }
      out << bytes;
      return out.good();
    });
  }
  out.flush();
  if (!out) throw std::system_error(errno, std::generic_category(), "cannot write " + partial.string());
  return reply;
}

// A body that falls short of the GET's own Content-Length is an error of the transfer.
bool has_ended(const Download& file, uint64_t received, const http::Reply& reply) {
  if (file.size > 0) return received >= file.size;
  return reply.error.empty() && (reply.status == 200 || reply.status == 206);
}

}  // namespace

void wait_to_retry(int attempt, const http::Reply& reply) {
  constexpr std::chrono::minutes kMaxWait(10);  // twice the window of the Hub's rate limits
  const auto asked = http::delay_asked(reply);
  if (asked > kMaxWait) {
    throw std::runtime_error(
        fmt::format("the Hub asks for a wait of {} s ({}); try again then", asked.count(), http::cause_of(reply)));
  }
  if (asked.count() > 0) spdlog::warn("Waiting {} s, as the Hub asks ({})", asked.count(), http::cause_of(reply));
  std::this_thread::sleep_for(asked + std::chrono::milliseconds(100 << attempt));
}

void download(const Download& file, const Path& path) {
  const Path partial = path.native() + ".incomplete";
  const auto size_so_far = [&] { return fs::exists(partial) ? fs::file_size(partial) : 0; };
  spdlog::info("Downloading {}{}", file.name, file.size > 0 ? fmt::format(" ({:.1f} MB)", file.size / 1e6) : "");
  uint64_t furthest = 0;
  for (int failures = 0;;) {
    const uint64_t before = size_so_far();
    const auto reply = fetch_more(file, partial);
    const uint64_t after = size_so_far();
    const bool is_whole = has_ended(file, after, reply);
    const bool is_too_long = file.size > 0 && after > file.size;
    if (is_whole && !is_too_long && has_digest(partial, file.digest)) break;

    const bool cannot_resume = before > 0 && (reply.status == 200 || reply.status == 416);
    if (is_whole || cannot_resume) fs::remove(partial);
    const auto cause = is_whole ? "its checksum is wrong" : http::cause_of(reply);
    // An attempt that got further than any before it is no failure.
    if (is_whole || after <= furthest) ++failures;
    furthest = std::max(furthest, after);
    if (failures == kAttempts)
      throw std::runtime_error(fmt::format("cannot download {}: {}; try again later", file.name, cause));
    spdlog::warn("{}: {}; trying again", file.name, cause);
    wait_to_retry(failures, reply);
  }
  rename_durably(partial, path);
}

}  // namespace sentio
