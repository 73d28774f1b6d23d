#include "execute/prediction/explain.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "data_util/text/targets.h"
#include "execute/prediction/logits.h"

namespace sentio {
namespace {

// Removing each word of n costs n², so a long text is explained a passage at a time.
constexpr size_t kPassageWords = 2500;

// A word as a reader sees it, which in Chinese is often several tokens.
struct Word {
  Span place;
  std::vector<int32_t> tokens;
  bool is_target = false;  // which is never removed
};

std::vector<Word> words_of(const Model& model, const Query& query) {
  std::vector<Span> all_places;
  const auto all_tokens = model.tokenizer->encode(query.text, &all_places);
  const auto [tokens, target] = model.windowing().read_part({all_tokens, tokens_over(query.target, all_places)});
  const auto places = std::span(all_places).subspan(tokens.data() - all_tokens.data());
  const auto breaks = word_breaks(query.text);
  std::vector<Word> words;
  for (int32_t i = 0; i < std::ssize(tokens); ++i) {
    const bool is_target = i >= target.begin && i < target.end;
    const int32_t last_end = words.empty() ? 0 : words.back().place.end;
    const bool is_after_gap = places[i].begin > last_end;
    const bool is_at_break = places[i].begin == last_end && std::ranges::binary_search(breaks, last_end);
    if (words.empty() || is_target != words.back().is_target || is_after_gap || is_at_break) {
      words.push_back({places[i], {}, is_target});
    }
    words.back().place.end = places[i].end;
    words.back().tokens.push_back(tokens[i]);
  }
  return words;
}

// Against all the other labels together. A text with nothing left has even odds.
float log_odds(const Logits& logits, int32_t label, double temperature) {
  if (logits.empty()) return 0;
  Logits others = logits;
  others.erase(others.begin() + label);
  const float rival = std::ranges::max(others);
  return static_cast<float>((logits[label] - rival) / temperature) +
         std::log(std::ranges::max(softmax(others, temperature)));
}

std::vector<float> weigh_passage(const Model& model, std::span<const Word> words, int32_t label) {
  std::map<std::vector<int32_t>, size_t> trial_without;
  std::vector<std::vector<int32_t>> trials;
  std::vector<Input> inputs;
  const auto add_trial = [&](const std::vector<int32_t>& removed) {
    if (trial_without.contains(removed)) return;
    trial_without.emplace(removed, trials.size());
    auto& tokens = trials.emplace_back();
    Span target;
    for (const auto& word : words) {
      if (word.is_target && target.empty()) target.begin = static_cast<int32_t>(tokens.size());
      if (word.is_target || word.tokens != removed) tokens.insert(tokens.end(), word.tokens.begin(), word.tokens.end());
      if (word.is_target) target.end = static_cast<int32_t>(tokens.size());
    }
    inputs.push_back({tokens, target});
  };
  add_trial({});
  for (const auto& word : words) add_trial(word.tokens);

  const auto logits = logits_of(model, model.windowing(), inputs);
  const auto odds = [&](size_t trial) { return log_odds(logits[trial], label, model.calibration.temperature); };
  std::vector<float> weights;
  for (const auto& word : words) weights.push_back(word.is_target ? 0 : odds(0) - odds(trial_without[word.tokens]));
  return weights;
}

}  // namespace

std::vector<Influence> explain_by_removal(const Model& model, const Query& query, int32_t label, size_t count) {
  const auto text = query.text;
  const auto words = words_of(model, query);
  const size_t passages = query.target.empty() ? (words.size() + kPassageWords - 1) / kPassageWords : 1;
  std::vector<Influence> influences;
  for (size_t passage = 0; passage < passages; ++passage) {
    const auto part =
        std::span(words).subspan(influences.size(), words.size() * (passage + 1) / passages - influences.size());
    const auto weights = weigh_passage(model, part, label);
    for (size_t i = 0; i < part.size(); ++i) {
      influences.push_back({part[i].place.of(text), 0, weights[i]});
    }
  }
  std::ranges::stable_sort(influences, std::greater(), [](const Influence& one) { return std::abs(one.weight); });
  influences.resize(std::min(count, influences.size()));
  for (auto& one : influences) one.offset = count_code_points(text.substr(0, one.word.begin() - text.begin()));
  return influences;
}

}  // namespace sentio
