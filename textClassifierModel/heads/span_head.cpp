#include "textClassifierModel/heads/span_head.h"

#include "textClassifierModel/layers/targets.h"

namespace sentio {
namespace {

// What a step is told was written last. The labels follow.
enum Symbol : uint8_t { kNothing, kStart, kEnd, kFirstLabel };

// The columns of what a token's own state says: that a target starts here, that one has ended, and then its label.
enum Leaning : uint8_t { kToStart, kToEnd, kToFirstLabel };

// Few tokens start a target, so that is what an untrained model says.
constexpr double kStartBias = -2;

constexpr uint32_t kStatesSite = 1000;

float sigmoid(float logit) {
  return 1 / (1 + std::exp(-logit));
}

}  // namespace

struct Extractor::Source {
  Tensor states;    // [T, W]
  Tensor leanings;  // [T, 2 + labels]
  Decoder::Cache cache;
};

// What one step of the decoder is told: a symbol, and the token that it is about.
struct Extractor::Step {
  int64_t symbol;
  int64_t token;

  static Step first(const PackedBatch& batch, int64_t text) { return {kNothing, batch.text_offsets[text]}; }
  static Step after_start(const Found& target) { return {kStart, target.begin}; }
  static Step after_end(const Found& target) { return {kEnd, target.end - 1}; }
  static Step after_label(const Found& target) { return {kFirstLabel + target.label, target.end - 1}; }
};

// Pairs of a step and a token that it may point at.
struct Extractor::Candidates {
  std::vector<int64_t> steps, tokens, leanings;

  void add(int64_t step, int64_t token, Leaning leaning) {
    steps.push_back(step);
    tokens.push_back(token);
    leanings.push_back(leaning);
  }
};

// Every step that writes these targets, and the yes or no of each token that it passes.
struct Extractor::Script {
  Script(const PackedBatch& batch, const std::vector<Found>& targets) {
    auto target = targets.begin();
    for (int64_t text = 0; text < batch.texts(); ++text) {
      const auto [same, begin, end] = batch.content_of(text);
      int64_t cursor = begin;
      const auto point = [&](Step step, Leaning leaning, int64_t at) {
        for (int64_t token = cursor; token < std::min(at + 1, end); ++token) {
          candidates.add(std::ssize(steps), token, leaning);
          answers.push_back(token == at ? 1 : 0);
        }
        steps.push_back(step);
      };
      Step next = Step::first(batch, text);
      for (; target != targets.end() && target->text == text; ++target) {
        point(next, kToStart, target->begin);
        cursor = target->begin + 1;
        point(Step::after_start(*target), kToEnd, target->end);
        cursor = target->end;
        label_steps.push_back(std::ssize(steps));
        steps.push_back(Step::after_end(*target));
        next = Step::after_label(*target);
      }
      point(next, kToStart, end);
      offsets.push_back(std::ssize(steps));
    }
  }

  std::vector<Step> steps;
  std::vector<int64_t> offsets{0};  // of each text's steps
  std::vector<int64_t> label_steps;
  Candidates candidates;
  std::vector<float> answers;
};

Extractor::Extractor(const Blueprint& blueprint)
    : Classifier(blueprint),
      width_(blueprint.config.head_size),
      dropout_rate_(blueprint.config.dropout_rate),
      bridge_(register_module("bridge", make_linear(backbone().width(), width_))),
      leanings_(register_module("leanings", make_output_layer(backbone().width(), kToFirstLabel + blueprint.labels))),
      symbols_(register_module("symbols", make_linear(kFirstLabel + blueprint.labels, width_))),
      query_(register_module("query", make_linear(width_, width_))),
      head_(register_module("head", make_output_layer(width_, blueprint.labels))),
      decoder_(register_module("decoder", make_decoder(blueprint.config))) {
  leanings_->bias.detach()[kToStart] = kStartBias;
}

Extractor::Source Extractor::encode(const PackedBatch& batch) const {
  const auto read = ops::dropout(backbone().read(batch).states,
                                 {dropout_seeds_of(batch), site_above_encoder(kStatesSite), dropout_rate_});
  const auto states = ops::linear(read, *bridge_);
  return {states, ops::linear(read, *leanings_), decoder_->start(states, as_tensor(batch.text_offsets))};
}

// The states of the tokens carry their positions, so a step needs none of its own, however long the list grows.
Tensor Extractor::inputs_of(const Source& source, const std::vector<Step>& steps) const {
  const int64_t symbols = kFirstLabel + head_->bias.size(0);
  std::vector<float> one_hot(steps.size() * symbols);
  std::vector<int64_t> tokens;
  for (const Step& step : steps) {
    one_hot[tokens.size() * symbols + step.symbol] = 1;
    tokens.push_back(step.token);
  }
  const auto symbol_vectors =
      ops::linear(ops::to_device_of(source.states, as_tensor(one_hot).view({-1, symbols})), *symbols_);
  return ops::take(source.states, as_tensor(tokens)) + symbol_vectors;
}

Tensor Extractor::decode(const Source& source, const Script& script, const PackedBatch& batch) const {
  std::vector<int32_t> dropout_seeds;
  for (size_t i = 0; batch.is_for_training() && i < script.steps.size(); ++i) {
    dropout_seeds.push_back(
        static_cast<int32_t>(mix(batch.dropout_seeds[script.steps[i].token], script.steps[i].symbol)));
  }
  return decoder_->forward(inputs_of(source, script.steps), as_tensor(script.offsets), source.cache,
                           dropout_seeds.empty() ? Tensor() : as_tensor(dropout_seeds));
}

Tensor Extractor::pointer_logits(const Source& source, const Tensor& states, const Candidates& candidates) const {
  const auto tokens = as_tensor(candidates.tokens);
  const auto queries = ops::take(ops::linear(states, *query_), as_tensor(candidates.steps));
  const auto own =
      ops::take(source.leanings.flatten(), tokens * source.leanings.size(1) + as_tensor(candidates.leanings));
  return own + (queries * ops::take(source.states, tokens)).sum(1) / std::sqrt(width_);
}

Tensor Extractor::label_logits(const Source& source, const Tensor& states, const std::vector<Found>& targets) const {
  const TokenRuns runs = tokens_of({targets.begin(), targets.end()});
  return ops::linear(states, *head_) + ops::mean_pool(runs.from(source.leanings.slice(1, kToFirstLabel)), runs.offsets);
}

Tensor Extractor::forward(const PackedBatch& batch) const {
  return replay(batch, find(batch, std::vector(batch.tokens.size(), Break::kWord))).label_logits;
}

std::vector<Tensor> Extractor::losses(const PackedBatch& batch, const Goals& goals) const {
  const auto labels = goals.labels.argmax(1);
  std::vector<Found> targets;
  std::vector<int64_t> rows;
  for (int64_t row = 0; row < std::ssize(batch.targets); ++row) {
    if (!targets.empty() && batch.targets[row].begin < targets.back().end) continue;  // it overlaps the last
    targets.push_back({batch.targets[row], static_cast<int32_t>(labels.const_data_ptr<int64_t>()[row])});
    rows.push_back(row);
  }
  const Source source = encode(batch);
  const Script script(batch, targets);
  const auto states = decode(source, script, batch);
  const auto pointers = pointer_logits(source, states, script.candidates);
  const auto pointing =
      (at::softplus(pointers) - pointers * ops::to_device_of(pointers, as_tensor(script.answers))).sum();
  const auto logits = label_logits(source, ops::take(states, as_tensor(script.label_steps)), targets);
  return {goals.weight * pointing + cross_entropy(logits, ops::take(goals.labels, as_tensor(rows)))};
}

Extractor::Replay Extractor::replay(const PackedBatch& batch, const std::vector<Found>& found) const {
  const Source source = encode(batch);
  const Script script(batch, found);
  const ops::AttentionRecord record;
  const auto states = ops::take(decode(source, script, batch), as_tensor(script.label_steps));
  return {label_logits(source, states, found), decoder_->attention_to_source(record)};
}

// Narrows each target, which reaches to the end of its text, at the first token that says yes.
void Extractor::point(const Source& source, const Tensor& states, bool at_end, std::span<const Break> breaks,
                      std::vector<Found>& targets) const {
  const Leaning leaning = at_end ? kToEnd : kToStart;
  Candidates candidates;
  for (int64_t row = 0; row < std::ssize(targets); ++row) {
    Found& target = targets[row];
    for (int64_t token = target.begin + (at_end ? 1 : 0); token < target.end; ++token) {
      if (breaks[token] != Break::kNone) candidates.add(row, token, leaning);
    }
    if (!at_end) target.begin = target.end;
  }
  const auto logits = pointer_logits(source, states, candidates).cpu();
  for (int64_t i = 0, settled = -1; i < logits.size(0); ++i) {
    if (candidates.steps[i] == settled) continue;
    Found& target = targets[candidates.steps[i]];
    const float logit = logits.const_data_ptr<float>()[i];
    if (!std::isfinite(logit)) refuse_as_not_a_number();
    if (logit > 0 || at_end) target.probability *= sigmoid(std::abs(logit));
    if (logit > 0) {
      (at_end ? target.end : target.begin) = candidates.tokens[i];
      settled = candidates.steps[i];
    }
  }
}

std::vector<Extractor::Found> Extractor::find(const PackedBatch& batch, std::span<const Break> breaks) const {
  Source source = encode(batch);
  std::vector<Found> found;
  std::vector<Found> open;  // for each text that goes on, the target that is being written
  const auto advance = [&](const auto& step_for) {
    std::vector<Step> steps;
    std::ranges::transform(open, std::back_inserter(steps), step_for);
    return decoder_->step(inputs_of(source, steps), source.cache);
  };
  for (int64_t text = 0; text < batch.texts(); ++text) open.push_back({batch.content_of(text)});
  auto states = advance([&](const Found& target) { return Step::first(batch, target.text); });
  for (;;) {
    point(source, states, /*at_end=*/false, breaks, open);
    std::vector<int64_t> going;
    for (int64_t row = 0; row < std::ssize(open); ++row) {
      if (open[row].begin < open[row].end) going.push_back(row);
    }
    if (going.empty()) break;
    source.cache.keep(going);
    std::erase_if(open, [](const Found& target) { return target.begin == target.end; });

    point(source, advance(Step::after_start), /*at_end=*/true, breaks, open);
    const auto scores = label_logits(source, advance(Step::after_end), open).softmax(1).cpu();
    for (int64_t row = 0; row < std::ssize(open); ++row) {
      const std::span own(scores.const_data_ptr<float>() + row * scores.size(1), scores.size(1));
      open[row].label = static_cast<int32_t>(std::ranges::max_element(own) - own.begin());
      open[row].probability *= own[open[row].label];
      if (!std::isfinite(open[row].probability)) refuse_as_not_a_number();
      found.push_back(open[row]);
    }
    states = advance(Step::after_label);
    for (Found& target : open) target = {{target.text, target.end, batch.content_of(target.text).end}};
  }
  std::ranges::sort(found, {}, &Found::begin);
  return found;
}

}  // namespace sentio
