#include "data_util/text/private_details.h"

#include <algorithm>
#include <optional>

namespace sentio {
namespace {

constexpr int kLongNumber = 6;        // digits
constexpr size_t kLongestGap = 2;     // between a number's groups of digits, as in "(555) 010"
constexpr size_t kLongestName = 255;  // of a host or a mailbox

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_letter(char letter) {
  return letter >= 'a' && letter <= 'z';
}

bool is_in_host(char letter) {
  return is_letter(letter) || is_digit(letter) || letter == '.' || letter == '-';
}

bool is_in_mailbox(char letter) {
  return is_in_host(letter) || letter == '_' || letter == '+' || letter == '%';
}

bool is_in_link(char letter) {
  return letter > ' ' && letter <= '~' && letter != '<' && letter != '>' && letter != '"';
}

size_t start_of_run(std::string_view text, size_t end, bool (*belongs)(char)) {
  size_t begin = end;
  while (begin > 0 && end - begin < kLongestName && belongs(text[begin - 1])) --begin;
  return begin;
}

// Without the punctuation of the sentence around it.
size_t end_of_run(std::string_view text, size_t begin, bool (*belongs)(char)) {
  size_t end = begin;
  for (size_t at = begin; at < text.size() && belongs(text[at]); ++at) {
    if (is_letter(text[at]) || is_digit(text[at])) end = at + 1;
  }
  return end;
}

// "example.com", but not "4.5" or "so...good"
bool is_host(std::string_view name) {
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos || dot == 0 || name[dot - 1] == '.') return false;
  const auto ending = name.substr(dot + 1);
  return ending.size() >= 2 && std::ranges::all_of(ending, is_letter);
}

PrivateDetail detail(size_t begin, size_t end, std::string_view placeholder) {
  return {{static_cast<int32_t>(begin), static_cast<int32_t>(end)}, placeholder};
}

std::optional<PrivateDetail> email_around(std::string_view text, size_t at_sign) {
  const size_t begin = start_of_run(text, at_sign, is_in_mailbox);
  const size_t end = end_of_run(text, at_sign + 1, is_in_host);
  if (begin == at_sign || !is_host(text.substr(at_sign + 1, end - at_sign - 1))) return std::nullopt;
  return detail(begin, end, "<email>");
}

// `mark` is the "://" of a scheme, the first dot of "www.", or the slash after a host.
std::optional<PrivateDetail> link_around(std::string_view text, size_t mark) {
  size_t begin = mark;
  if (text.substr(mark).starts_with("://")) {
    begin = start_of_run(text, mark, is_letter);
  } else if (text[mark] == '.' && text.substr(0, mark).ends_with("www")) {
    const bool is_whole_word = mark - start_of_run(text, mark, is_letter) == 3;  // unlike "awww."
    if (is_whole_word) begin = mark - 3;
  } else if (text[mark] == '/') {
    const size_t host = start_of_run(text, mark, is_in_host);
    if (is_host(text.substr(host, mark - host))) begin = host;
  }
  if (begin == mark) return std::nullopt;
  const size_t end = end_of_run(text, mark, is_in_link);
  if (end == mark) return std::nullopt;
  return detail(begin, end, "<link>");
}

std::optional<PrivateDetail> long_number_from(std::string_view text, size_t begin) {
  constexpr std::string_view kGaps = " -.()";
  int digits = 0;
  size_t end = begin;
  for (size_t at = begin; at < text.size() && at - end <= kLongestGap; ++at) {
    if (is_digit(text[at])) {
      ++digits;
      end = at + 1;
    } else if (!kGaps.contains(text[at])) {
      break;
    }
  }
  if (digits < kLongNumber) return std::nullopt;
  return detail(begin, end, "<number>");
}

std::optional<PrivateDetail> detail_at(std::string_view text, size_t at) {
  const char letter = text[at];
  if (letter < '.' || letter > '@') return std::nullopt;
  if (letter == '@') return email_around(text, at);
  if (is_digit(letter)) return long_number_from(text, at);
  return link_around(text, at);
}

}  // namespace

std::vector<PrivateDetail> find_private_details(std::string_view text) {
  std::vector<PrivateDetail> details;
  for (size_t at = 0; at < text.size(); ++at) {
    auto found = detail_at(text, at);
    if (!found) continue;
    // An address absorbs the long number that it starts with.
    while (!details.empty() && details.back().place.end > found->place.begin) {
      found->place.begin = std::min(found->place.begin, details.back().place.begin);
      details.pop_back();
    }
    details.push_back(*found);
    at = found->place.end - 1;
  }
  return details;
}

}  // namespace sentio
