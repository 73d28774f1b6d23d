#include "execute/pretrained/hub.h"

#include <algorithm>
#include <fstream>

#include <spdlog/spdlog.h>

#include "data_util/files.h"
#include "execute/pretrained/download.h"
#include "execute/pretrained/http.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;
using http::environment;

std::string setting(const char* name, const std::string& fallback) {
  return environment(name).empty() ? fallback : environment(name);
}

// Such a word is safe both in a URL and as a file's name.
bool is_plain_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  return !word.empty() && word.front() != '.' && std::ranges::all_of(word, is_plain);
}

std::string first_word_of(const Path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

class Repository {
 public:
  explicit Repository(std::string name) : name_(std::move(name)) {
    const Path home = setting("HF_HOME", setting("XDG_CACHE_HOME", environment("HOME") + "/.cache") + "/huggingface");
    std::string folder = "models--" + name_;
    if (const size_t slash = folder.find('/'); slash != std::string::npos) folder.replace(slash, 1, "--");
    const Path cache = setting("HF_HUB_CACHE", home / "hub");
    folder_ = cache / folder;
    locks_ = cache / ".locks" / folder;
    token_ = setting("HF_TOKEN", first_word_of(home / "token"));
    while (endpoint_.ends_with('/')) endpoint_.pop_back();
    if (std::ranges::count(split("1|on|yes|true", '|'), lower_case(environment("HF_HUB_OFFLINE"))) > 0) {
      why_offline_ = "HF_HUB_OFFLINE is set";
    }
    settle_commit();
  }

  std::optional<Path> find(std::string_view file) const {
    Path link = folder_ / "snapshots" / commit_ / file;
    const Path known_absent = folder_ / ".no_exist" / commit_ / file;
    if (fs::exists(link)) return link;
    if (!why_offline_.empty() || fs::exists(known_absent)) return std::nullopt;
    const auto [reply, url] = ask(file, kAttempts);
    if (reply.status == 404) {
      write_file(known_absent, "");
      return std::nullopt;
    }
    const Download wanted = describe(file, reply, url);
    const Path blob = folder_ / "blobs" / wanted.digest;
    const FileLock lock(locks_ / (wanted.digest + ".lock"), FileLock::kWait);
    for (const auto& path : {blob, link}) fs::create_directories(path.parent_path());
    if (!fs::exists(blob)) download(wanted, blob);
    fs::remove(link);
    fs::create_symlink(Path("../../blobs") / wanted.digest, link);
    return link;
  }

 private:
  static bool is_passing_fault(const http::Reply& reply) {
    return reply.status == 0 || reply.status == 429 || reply.status >= 500;
  }

  static std::string cause_of(const http::Reply& reply) {
    return reply.status == 0 ? reply.error : fmt::format("status {}", reply.status);
  }

  // The newest commit, or with no connection the one in the cache.
  void settle_commit() {
    const Path reference = folder_ / "refs/main";
    commit_ = first_word_of(reference);
    if (why_offline_.empty()) {
      const auto reply = ask("config.json", commit_.empty() ? kAttempts : 1).first;
      if (const auto newest = reply.header("x-repo-commit"); reply.status < 400 && is_plain_word(newest)) {
        if (std::exchange(commit_, newest) != newest) write_file(reference, commit_);
        return;
      }
      if (commit_.empty() && !is_passing_fault(reply)) {
        throw InputError(
            "{} is neither a folder nor a model at {} ({}); check the name, or set HF_TOKEN if it is private", name_,
            endpoint_, cause_of(reply));
      }
      why_offline_ =
          fmt::format("{} cannot be reached ({}); HF_ENDPOINT can name a mirror", endpoint_, cause_of(reply));
      if (!commit_.empty()) spdlog::warn("Using the cached {}, since {}", name_, why_offline_);
    }
    if (!is_plain_word(commit_))
      throw InputError("{} is neither a folder nor a cached model, and {}", name_, why_offline_);
  }

  // Follows redirects for as long as they stay on the hub. Returns the last reply, and the URL that gave it.
  std::pair<http::Reply, std::string> ask(std::string_view file, int attempts) const {
    constexpr int kMostRedirects = 10;
    auto url = fmt::format("{}/{}/resolve/main/{}", endpoint_, name_, file);
    for (int failures = 0, redirects = 0;;) {
      auto reply = http::head(url, token_);
      failures += is_passing_fault(reply) ? 1 : 0;
      if (is_passing_fault(reply) && failures < attempts) {
        wait_to_retry(failures);
      } else if (is_on_hub(reply.redirect) && redirects++ < kMostRedirects) {
        url = reply.redirect;
      } else {
        return {std::move(reply), url};
      }
    }
  }

  Download describe(std::string_view file, const http::Reply& reply, const std::string& url) const {
    const auto either = [&](const char* linked, const char* plain) {
      return reply.header(reply.headers.contains(linked) || !reply.redirect.empty() ? linked : plain);
    };
    Download wanted{fmt::format("{}/{}", name_, file), reply.redirect.empty() ? url : reply.redirect, "",
                    std::strtoull(either("x-linked-size", "content-length").c_str(), nullptr, 10),
                    either("x-linked-etag", "etag")};
    if (is_on_hub(wanted.url)) wanted.token = token_;
    if (wanted.digest.starts_with("W/")) wanted.digest.erase(0, 2);
    std::erase(wanted.digest, '"');
    if (reply.status >= 400 || wanted.size == 0 || !is_plain_word(wanted.digest)) {
      throw std::runtime_error(fmt::format("cannot download {}: {} gave no size and tag for it ({})", wanted.name,
                                           endpoint_, cause_of(reply)));
    }
    if (reply.header("x-repo-commit") != commit_) {
      throw std::runtime_error(fmt::format("{} changed during the download; run this again", name_));
    }
    return wanted;
  }

  bool is_on_hub(const std::string& url) const { return http::origin_of(url) == http::origin_of(endpoint_); }

  std::string name_;
  std::string endpoint_ = setting("HF_ENDPOINT", "https://huggingface.co");
  std::string token_;
  Path folder_;
  Path locks_;
  std::string commit_;
  std::string why_offline_;  // empty while online
};

}  // namespace

bool is_hub_name(const Path& name) {
  const auto parts = split(name.native(), '/');
  // A mistyped path under a folder that is here is not sent to the Hub.
  return parts.size() <= 2 && std::ranges::all_of(parts, is_plain_word) && !fs::exists(parts.front()) &&
         parts.front() != "model_data";
}

FileFinder hub_files(const std::string& name) {
  // One look at the Hub serves a whole run, so that its files come from one commit.
  thread_local std::map<std::string, Repository> repositories;
  return [repository = repositories.try_emplace(name, name).first->second](std::string_view file) {
    return repository.find(file);
  };
}

}  // namespace sentio
