#include "data_util/table/html_entities.h"

#include <cctype>
#include <map>
#include <memory>

#include <libxml/HTMLparser.h>

namespace sentio::tables {
namespace {

// The length of the "name;" or "#39;" that `text` starts with, or 0.
size_t reference_size(std::string_view text) {
  constexpr size_t kLongestName = 32;
  text = text.substr(0, kLongestName + 1);
  const size_t start = text.starts_with('#') ? 1 : 0;
  size_t end = start;
  while (end < text.size() && std::isalnum(static_cast<unsigned char>(text[end])) != 0) ++end;
  return end > start && text.substr(end).starts_with(';') ? end + 1 : 0;
}

// What the reference stands for, or an empty string.
std::string parse_reference(std::string_view reference) {
  const std::string html = "<p>[&" + std::string(reference) + "]";  // the brackets keep a space from being trimmed
  constexpr int kQuiet = HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING;
  const std::unique_ptr<xmlDoc, void (*)(xmlDoc*)> document(
      htmlReadMemory(html.data(), static_cast<int>(html.size()), nullptr, "UTF-8", kQuiet), xmlFreeDoc);
  if (!document) return "";
  const std::unique_ptr<xmlChar, xmlFreeFunc> content(xmlNodeGetContent(xmlDocGetRootElement(document.get())), xmlFree);
  if (!content) return "";
  const std::string_view bracketed(reinterpret_cast<const char*>(content.get()));
  if (bracketed.size() < 2) return "";
  const auto letters = bracketed.substr(1, bracketed.size() - 2);
  // HTML reads "&notes;" as "¬es;".
  const bool is_partial = letters.size() > 1 && letters.ends_with(';');
  return std::string(is_partial ? "" : letters);
}

// A file uses a few references many times, and the parser is slow to start.
const std::string& look_up(std::string_view reference) {
  constexpr size_t kMostKept = 4096;
  thread_local std::map<std::string, std::string, std::less<>> known;
  const auto found = known.find(reference);
  if (found != known.end()) return found->second;
  if (known.size() == kMostKept) known.clear();
  const auto added = known.emplace(reference, parse_reference(reference)).first;
  return added->second;
}

struct Decoded {
  std::string letters = "&";
  size_t size = 0;  // of the reference, after its ampersand
};

Decoded decode_after_ampersand(std::string_view text) {
  const size_t size = reference_size(text);
  if (size == 0) return {};
  const auto& letters = look_up(text.substr(0, size));
  return letters.empty() ? Decoded{} : Decoded{letters, size};
}

}  // namespace

std::string decode_entities(std::string_view text) {
  if (!text.contains('&')) return std::string(text);
  std::string decoded;
  for (size_t at = text.find('&'); at != std::string_view::npos; at = text.find('&')) {
    decoded += text.substr(0, at);
    text.remove_prefix(at + 1);
    auto reference = decode_after_ampersand(text);
    if (reference.size > 0 && reference.letters == "&") {
      text.remove_prefix(reference.size);
      reference = decode_after_ampersand(text);
    }
    text.remove_prefix(reference.size);
    decoded += reference.letters;
  }
  decoded += text;
  return decoded;
}

}  // namespace sentio::tables
