#include "execute/hub/hub_hosts.h"

#include <optional>

#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/gen_delim_chars.hpp>
#include <boost/url/rfc/pchars.hpp>
#include <boost/url/url.hpp>

#include "getConfig/strings.h"

namespace sentio {
namespace {

namespace urls = boost::urls;

// The scheme and authority in lower case, without a default port. None if the URL does not parse.
std::optional<urls::url> origin_of(std::string_view url) {
  // A redirect may hold raw quotes or UTF-8, which libcurl accepts and Boost's parser does not.
  const std::string escaped = urls::encode(lower_case(url), urls::pchars + urls::gen_delim_chars);
  const auto parsed = urls::parse_uri(escaped);
  if (!parsed || !parsed->has_authority()) return std::nullopt;
  urls::url origin(parsed->encoded_origin());
  if (origin.port_number() == urls::default_port(origin.scheme_id())) origin.remove_port();
  return origin;
}

}  // namespace

bool is_on_hub(std::string_view url, std::string_view endpoint) {
  const auto origin = origin_of(url);
  if (!origin) return false;
  if (origin->buffer() == "https://huggingface.co" || origin->buffer() == "https://hf.co") return true;
  const auto home = origin_of(endpoint);
  if (!home || origin->authority().buffer() != home->authority().buffer()) return false;
  const bool is_upgrade = home->scheme_id() == urls::scheme::http && origin->scheme_id() == urls::scheme::https;
  return origin->scheme() == home->scheme() || is_upgrade;
}

}  // namespace sentio
