#include "execute/hub/hub.h"

#include <algorithm>
#include <map>
#include <set>

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "execute/hub/hub_cache.h"
#include "execute/hub/hub_hosts.h"
#include "execute/hub/hub_settings.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;

// Without it, text for a cased model would be lower-cased silently.
constexpr std::string_view kTokenizerConfig = "tokenizer_config.json";

// Such a word is safe both in a URL and as a file's name.
bool is_plain_word(std::string_view word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  return !word.empty() && word.front() != '.' && std::ranges::all_of(word, is_plain);
}

bool is_plain_path(std::string_view path) {
  const auto parts = split(path, '/');
  const bool has_space = path.find_first_of(" \t\r\n") != std::string_view::npos;  // which split() trims
  return !parts.empty() && !has_space && std::ranges::all_of(parts, is_plain_word);
}

// NAME or NAME@REVISION.
struct HubName {
  explicit HubName(const std::string& name) {
    const size_t at = name.find('@');
    model = name.substr(0, at);
    if (at != std::string::npos) revision = name.substr(at + 1);
  }

  std::string model;
  std::string revision = "main";
};

bool is_transient_failure(const http::Reply& reply) {
  return reply.status == 0 || reply.status == 429 || reply.status >= 500;
}

class Repository {
 public:
  explicit Repository(const std::string& name) : name_(name), id_(name), cache_(settings_.cache, id_.model) {
    commit_ = cache_.commit_of(id_.revision);
    if (!is_plain_word(commit_)) commit_.clear();
    if (settings_.offline_variable.empty()) {
      look_for_newest_commit();
    } else {
      why_offline_ = settings_.offline_variable + " is set";
    }
    if (commit_.empty()) throw InputError("{} is neither a folder nor a cached model, and {}", name_, why_offline_);
  }

  std::optional<Path> find(std::string_view file) {
    if (!is_cached(file) && !resolved_.contains(file)) {
      resolve_uncached(file);
      resolved_.emplace(file);
    }
    if (!is_cached(file)) return std::nullopt;
    return cache_.snapshot(commit_) / file;
  }

 private:
  struct HeadResult {
    http::Reply reply;
    std::string url;  // that was requested last
  };

  bool is_cached(std::string_view file) const { return fs::exists(cache_.snapshot(commit_) / file); }

  // Keeps the cached commit if the newest cannot be had.
  void look_for_newest_commit() {
    const bool has_cache = !commit_.empty();
    const http::Reply reply = request_head("config.json", has_cache ? 1 : kAttempts).reply;
    const std::string newest = reply.header("x-repo-commit");
    if (reply.status >= 400 || !is_plain_word(newest)) {
      if (!has_cache && !is_transient_failure(reply)) refuse_name(reply);
      why_offline_ = fmt::format("{} cannot be reached ({}); HF_ENDPOINT can name a mirror", settings_.endpoint,
                                 http::cause_of(reply));
      is_hub_busy_ = reply.status != 0 && is_transient_failure(reply);
    } else if (has_cache && newest != commit_ && !cache_.is_writable()) {
      why_offline_ = fmt::format("a newer version cannot be written to {}", settings_.cache.string());
    } else if (newest != commit_) {
      commit_ = newest;
      cache_.remember_commit(id_.revision, commit_);
    }
    if (has_cache && !why_offline_.empty()) spdlog::warn("Using the cached {}, since {}", name_, why_offline_);
  }

  [[noreturn]] void refuse_name(const http::Reply& reply) const {
    const std::string code = reply.header("x-error-code");
    if (code == "GatedRepo") {
      throw InputError("{} is gated ({}); accept its terms at {}/{}, and set HF_TOKEN to a token of that account",
                       name_, http::cause_of(reply), settings_.endpoint, id_.model);
    }
    if (code == "RevisionNotFound") {
      throw InputError("{} has no branch, tag or commit {} ({})", id_.model, id_.revision, http::cause_of(reply));
    }
    throw InputError("{} is neither a folder nor a model at {} ({}); check the name, or set HF_TOKEN if it is private",
                     name_, settings_.endpoint, http::cause_of(reply));
  }

  // Brings a file that is not cached into the cache, or makes sure that the model can do without it.
  void resolve_uncached(std::string_view file) const {
    const bool is_online = why_offline_.empty();
    if (cache_.is_marked_absent(commit_, file)) {
      // sentio 0.3.0 wrote a marker after any 404, even a proxy's.
      if (is_online && file == kTokenizerConfig) fetch(file);
    } else if (is_online || (is_hub_busy_ && is_essential(file))) {
      fetch(file);
    } else if (is_essential(file)) {
      throw InputError(
          "{}/{} was never downloaded, and {}. Run this once with a connection, or name the folder {} to use it as it "
          "is",
          name_, file, why_offline_, cache_.snapshot(commit_).string());
    } else if (may_change_tokens(file)) {
      spdlog::warn("{}/{} was never downloaded; if the model has one, its scores may differ", name_, file);
    }
  }

  // Any other file has a cached equivalent, or its reader reports that it is missing.
  bool is_essential(std::string_view file) const {
    if (file == "model.safetensors") return !is_cached("pytorch_model.bin");
    return file == "config.json" || file == kTokenizerConfig || file == "pytorch_model.bin";
  }

  // tokenizer.json lists the added tokens too.
  bool may_change_tokens(std::string_view file) const {
    return file == "tokenizer.json" || (file == "added_tokens.json" && !is_cached("tokenizer.json"));
  }

  void fetch(std::string_view file) const {
    const HeadResult result = request_head(file, kAttempts);
    const http::Reply& reply = result.reply;
    if (reply.status != 404) {
      cache_.store(commit_, file, describe(file, result));
      return;
    }
    // Any other 404 may be a mirror's or a proxy's transient failure, so it holds for this run only.
    if (reply.header("x-error-code") == "EntryNotFound" && reply.header("x-repo-commit") == commit_) {
      cache_.mark_absent(commit_, file);
    } else if (file == kTokenizerConfig) {
      spdlog::warn("{} gave no {}/{}; if the model has one, its scores may differ", settings_.endpoint, name_, file);
    }
  }

  // Follows redirects that stay on the Hub, up to one that describes the file.
  HeadResult request_head(std::string_view file, int attempts) const {
    constexpr int kMaxRedirects = 10;
    const std::string revision = boost::urls::encode(id_.revision, boost::urls::unreserved_chars);
    auto url = fmt::format("{}/{}/resolve/{}/{}", settings_.endpoint, id_.model, revision, file);
    int failures = 0;
    int redirects = 0;
    for (;;) {
      auto reply = http::head(url, settings_.token);
      if (is_transient_failure(reply)) {
        ++failures;
        if (failures == attempts) return {std::move(reply), url};
        wait_to_retry(failures, reply);
        continue;
      }
      const bool should_follow =
          is_on_hub(reply.redirect, settings_.endpoint) && !reply.headers.contains("x-linked-etag");
      if (!should_follow || redirects == kMaxRedirects) return {std::move(reply), url};
      ++redirects;
      url = reply.redirect;
    }
  }

  Download describe(std::string_view file, const HeadResult& result) const {
    const http::Reply& reply = result.reply;
    const bool is_redirect = !reply.redirect.empty();
    // A redirect's plain headers are about itself, and not the file.
    const auto file_header = [&](const char* linked, const char* plain) {
      return reply.header(is_redirect || reply.headers.contains(linked) ? linked : plain);
    };
    Download source{.name = fmt::format("{}/{}", name_, file),
                    .url = is_redirect ? reply.redirect : result.url,
                    .token = "",
                    .size = std::strtoull(file_header("x-linked-size", "content-length").c_str(), nullptr, 10),
                    .digest = file_header("x-linked-etag", "etag")};
    if (is_on_hub(source.url, settings_.endpoint)) source.token = settings_.token;
    if (source.digest.starts_with("W/")) source.digest.erase(0, 2);
    std::erase(source.digest, '"');
    if (reply.header("x-error-code") == "GatedRepo") refuse_name(reply);
    if (reply.status == 0 || reply.status >= 400) {
      throw std::runtime_error(fmt::format("cannot download {}: {}", source.name, http::cause_of(reply)));
    }
    if (!is_plain_word(source.digest)) {
      throw std::runtime_error(fmt::format("cannot download {}: {} gave no ETag", source.name, settings_.endpoint));
    }
    if (reply.header("x-repo-commit") != commit_) {
      throw std::runtime_error(fmt::format("{} changed during the download; run this again", name_));
    }
    return source;
  }

  HubSettings settings_ = read_hub_settings();
  std::string name_;
  HubName id_;
  HubCache cache_;
  std::string commit_;
  std::string why_offline_;                      // empty while online
  bool is_hub_busy_ = false;                     // and so worth waiting for, if the cache falls short
  std::set<std::string, std::less<>> resolved_;  // so that a run asks and warns once
};

}  // namespace

bool is_hub_name(const Path& name) {
  const HubName id(name.native());
  if (!is_plain_path(id.model) || !is_plain_path(id.revision)) return false;
  const auto parts = split(id.model, '/');
  // A mistyped path under a folder that is here is not sent to the Hub.
  const bool is_local = fs::exists(parts.front()) || fs::exists(*name.begin()) || parts.front() == "model_data";
  return parts.size() <= 2 && !is_local;
}

FileFinder hub_files(const std::string& name) {
  // A model is resolved once per run, so that its files come from one commit.
  thread_local std::map<std::string, std::shared_ptr<Repository>> repositories;
  auto& repository = repositories[name];
  if (!repository) repository = std::make_shared<Repository>(name);
  return [repository](std::string_view file) { return repository->find(file); };
}

}  // namespace sentio
