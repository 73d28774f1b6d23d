#include "data_util/text/tokenizer.h"

namespace sentio {

std::vector<int32_t> Tokenizer::encode(std::string_view text, std::vector<Span>* places) const {
  if (places) places->clear();
  Output output{{}, places};
  if (!is_blank(text)) encode_into(text, output);
  return std::move(output.tokens);
}

WordTokenizer::WordTokenizer(std::string_view lines, int stored_version) : vocabulary_(lines) {
  version = stored_version;
  size = vocabulary_.size();
  unknown = kUnknown;
  files.emplace(kFile, lines);
}

void WordTokenizer::encode_into(std::string_view text, Output& output) const {
  thread_local WordSplitter as_written(WordSplitter::Form::kAsWritten);
  thread_local WordSplitter canonical(WordSplitter::Form::kCanonical);
  WordSplitter& splitter = form_in(version) == WordSplitter::Form::kCanonical ? canonical : as_written;
  const auto& words = splitter.split(text, output.places);
  output.tokens.reserve(words.size());
  for (const auto word : words) output.tokens.push_back(vocabulary_.word2num(word, kUnknown));
}

}  // namespace sentio
