#include "app/web/guard.h"

#include <array>

#include <arpa/inet.h>
#include <unistd.h>

#include "getConfig/strings.h"

namespace sentio {
namespace {

// Without the port.
std::string name_in(std::string_view host) {
  return lower_case(host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':')));
}

bool is_address(const std::string& name) {
  in6_addr address{};
  return ::inet_pton(AF_INET, name.c_str(), &address) == 1 || ::inet_pton(AF_INET6, name.c_str(), &address) == 1;
}

std::string machine_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return lower_case(name.data());
}

// In a time that does not tell where they differ.
bool equals_secret(std::string_view given, std::string_view secret) {
  size_t difference = given.size() ^ secret.size();
  for (size_t i = 0; i < given.size(); ++i) difference |= static_cast<uint8_t>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

}  // namespace

Guard::Guard(const ServerConfig& config)
    : key_(config.api_key), own_names_{"", "localhost", lower_case(config.host), machine_name()} {
  for (const auto name : split(config.allowed_hosts, ',')) {
    if (!name.empty()) allowed_names_.insert(name_in(name));
  }
}

void Guard::check_host_and_origin(const Request& request) const {
  const auto name = name_in(request.host);
  if (!own_names_.contains(name) && !allowed_names_.contains(name) && !name.ends_with(".localhost") &&
      !is_address(name)) {
    refuse(403, "the Host header does not name this server; add that name to allowed_hosts");
  }
  if (request.origin.empty()) return;
  const size_t scheme_end = request.origin.find("://");
  const auto origin = scheme_end == std::string_view::npos ? request.origin : request.origin.substr(scheme_end + 3);
  if (lower_case(origin) != lower_case(request.host) && !allowed_names_.contains(name_in(origin))) {
    refuse(403, "pages of another origin may not call this server");
  }
}

void Guard::check_key(const Request& request) const {
  constexpr std::string_view kScheme = "bearer ";
  if (key_.empty()) return;
  const bool has_scheme = lower_case(request.authorization.substr(0, kScheme.size())) == kScheme;
  if (!has_scheme || !equals_secret(trim(request.authorization.substr(kScheme.size())), key_)) {
    refuse(401, "this server needs its API key, in the header `Authorization: Bearer KEY`");
  }
}

}  // namespace sentio
