#include "execute/prediction/explain.h"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

namespace sentio {
namespace {

// Removing each word of n costs n², so a long text is explained a passage at a time.
constexpr size_t kPassageWords = 2500;

// A word as a reader sees it, which in Chinese is often several tokens.
struct Word {
  Span place;
  std::vector<int32_t> tokens;
};

std::vector<Word> words_of(const Predictor& predictor, std::string_view text) {
  std::vector<Span> places;
  const auto all_tokens = predictor.model().tokenizer->encode(text, &places);
  const auto tokens = predictor.model().windowing().read_part(all_tokens);
  const auto breaks = word_breaks(text);
  std::vector<Word> words;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (words.empty() ||
        (places[i].begin >= words.back().place.end &&
         (places[i].begin > words.back().place.end || std::ranges::binary_search(breaks, places[i].begin)))) {
      words.push_back({places[i], {}});
    }
    words.back().place.end = places[i].end;
    words.back().tokens.push_back(tokens[i]);
  }
  return words;
}

// Against all the other labels together. A text with nothing left has no leaning.
float log_odds(const Logits& logits, int32_t label, double temperature) {
  if (logits.empty()) return 0;
  Logits others = logits;
  others.erase(others.begin() + label);
  const float rival = std::ranges::max(others);
  return static_cast<float>((logits[label] - rival) / temperature) +
         std::log(std::ranges::max(softmax(others, temperature)));
}

std::vector<float> weigh_passage(const Predictor& predictor, std::span<const Word> words, int32_t label) {
  std::map<std::vector<int32_t>, size_t> trial_without;
  std::vector<std::vector<int32_t>> trials;
  const auto add_trial = [&](const std::vector<int32_t>& removed) {
    if (!trial_without.emplace(removed, trials.size()).second) return;
    auto& tokens = trials.emplace_back();
    for (const auto& word : words) {
      if (word.tokens != removed) tokens.insert(tokens.end(), word.tokens.begin(), word.tokens.end());
    }
  };
  add_trial({});
  for (const auto& word : words) add_trial(word.tokens);

  const auto logits = predictor.logits(std::vector<Tokens>(trials.begin(), trials.end()));
  const auto odds = [&](size_t trial) {
    return log_odds(logits[trial], label, predictor.model().calibration.temperature);
  };
  std::vector<float> weights;
  for (const auto& word : words) weights.push_back(odds(0) - odds(trial_without[word.tokens]));
  return weights;
}

}  // namespace

std::vector<Influence> explain(const Predictor& predictor, std::string_view text, int32_t label, size_t count) {
  const auto words = words_of(predictor, text);
  const size_t passages = (words.size() + kPassageWords - 1) / kPassageWords;
  std::vector<Influence> influences;
  for (size_t passage = 0; passage < passages; ++passage) {
    const auto part =
        std::span(words).subspan(influences.size(), words.size() * (passage + 1) / passages - influences.size());
    const auto weights = weigh_passage(predictor, part, label);
    for (size_t i = 0; i < part.size(); ++i) {
      influences.push_back({text.substr(part[i].place.begin, part[i].place.end - part[i].place.begin), 0, weights[i]});
    }
  }
  std::ranges::stable_sort(influences, std::greater(), [](const Influence& one) { return std::abs(one.weight); });
  influences.resize(std::min(count, influences.size()));
  for (auto& one : influences) one.offset = count_code_points(text.substr(0, one.word.begin() - text.begin()));
  return influences;
}

std::string in_words(const std::vector<Influence>& influences) {
  std::string words;
  for (const auto& one : influences) {
    words += fmt::format("{}{} ({:+.2f} at {})", words.empty() ? "" : "; ", one.word, one.weight, one.offset);
  }
  return words;
}

}  // namespace sentio
