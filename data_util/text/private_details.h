#pragma once

#include <string_view>
#include <vector>

#include "data_util/text/words.h"

namespace sentio {

// A part of a text that may identify someone, and the word that a model reads in its place.
struct PrivateDetail {
  Span place;
  std::string_view placeholder;
};

// The links, e-mail addresses and long numbers of a text in lower case, from left to right.
std::vector<PrivateDetail> find_private_details(std::string_view text);

}  // namespace sentio
