#include "data_util/tokenizer.h"

namespace sentio {

std::vector<int32_t> Tokenizer::encode(std::string_view text, std::vector<Span>* places) const {
  thread_local WordSplitter splitter;
  const auto& words = splitter.split(text, places);
  std::vector<int32_t> tokens;
  tokens.reserve(words.size());
  for (const auto word : words) tokens.push_back(vocabulary_.word2num(word, kUnknown));
  return tokens;
}

}  // namespace sentio
