#include "app/web/guard.h"

#include <array>
#include <optional>

#include <boost/url/authority_view.hpp>
#include <boost/url/ipv4_address.hpp>
#include <boost/url/ipv6_address.hpp>
#include <boost/url/parse.hpp>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "getConfig/strings.h"

namespace sentio {
namespace {

namespace urls = boost::urls;

// The lower-case host of HOST or HOST:PORT. None for any other text.
std::optional<std::string> host_name_of(std::string_view authority) {
  const auto parsed = urls::parse_authority(authority);
  if (!parsed || parsed->has_userinfo()) return std::nullopt;
  return lower_case(parsed->encoded_host_address());
}

// What follows the scheme in SCHEME://HOST or SCHEME://HOST:PORT. None for any other text, such as "null".
std::optional<std::string_view> authority_of(std::string_view origin) {
  const auto parsed = urls::parse_uri(origin);
  if (!parsed || !parsed->has_authority() || !parsed->encoded_resource().empty()) return std::nullopt;
  return std::string_view(parsed->encoded_authority());
}

bool is_ip_address(std::string_view name) {
  return urls::parse_ipv4_address(name).has_value() || urls::parse_ipv6_address(name).has_value();
}

std::string machine_name() {
  std::array<char, 256> name{};
  ::gethostname(name.data(), name.size() - 1);
  return lower_case(name.data());
}

// A constant-time comparison, so that timing does not reveal where they differ.
bool equals_secret(std::string_view given, std::string_view secret) {
  size_t difference = given.size() ^ secret.size();
  for (size_t i = 0; i < given.size(); ++i) difference |= static_cast<uint8_t>(given[i] ^ secret[i % secret.size()]);
  return difference == 0;
}

}  // namespace

Guard::Guard(const ServerConfig& config)
    : key_(config.api_key), own_names_{"", "localhost", lower_case(config.host), machine_name()} {
  for (const auto entry : split(config.allowed_hosts, ',')) {
    if (entry.empty()) continue;
    const auto name = host_name_of(entry);
    if (name && !name->empty()) {
      allowed_names_.insert(*name);
    } else if (!is_ip_address(entry)) {
      spdlog::warn(R"(allowed_hosts holds "{}", which is no host name and so allows nothing)", entry);
    }
  }
}

bool Guard::allows_host(std::string_view host) const {
  const auto name = host_name_of(host);
  if (!name) return false;
  return own_names_.contains(*name) || allowed_names_.contains(*name) || name->ends_with(".localhost") ||
         is_ip_address(*name);
}

bool Guard::allows_origin(std::string_view origin, std::string_view host) const {
  const auto authority = authority_of(origin);
  if (!authority) return false;
  if (lower_case(*authority) == lower_case(host)) return true;
  const auto name = host_name_of(*authority);
  return name && allowed_names_.contains(*name);
}

void Guard::check_host_and_origin(const Request& request) const {
  if (!allows_host(request.host)) {
    refuse(403, "the Host header does not name this server; add that name to allowed_hosts");
  }
  if (!request.origin.empty() && !allows_origin(request.origin, request.host)) {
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
