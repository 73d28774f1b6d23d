#include "textClassifierModel/heads/span_head.h"

#include "textClassifierModel/layers/targets.h"
#include "textClassifierModel/runtime/not_a_number.h"

namespace sentio {
namespace {

// The symbol that the decoder wrote last. The labels follow.
enum Symbol : uint8_t { kNothing, kStart, kEnd, kFirstLabel };

// The logits that each token's own state gives: that a target starts here, that one has ended, and then its label.
enum TokenLogit : uint8_t { kStartLogit, kEndLogit, kFirstLabelLogit };

// Few tokens start a target, so that is what an untrained model says.
constexpr double kStartBias = -2;

constexpr const char* kTokenLogitsInFile = "leanings";  // stored models have this name

float sigmoid(float logit) {
  return 1 / (1 + std::exp(-logit));
}

}  // namespace

struct SpanHead::Source {
  Tensor states;        // [T, W]
  Tensor token_logits;  // [T, 2 + labels]
  Decoder::Cache cache;
};

// The input of one step of the decoder: a symbol, and the token that it is about.
struct SpanHead::Step {
  int64_t symbol;
  int64_t token;

  static Step first(const PackedBatch& batch, int64_t text) { return {kNothing, batch.text_offsets[text]}; }
  static Step after_start(const FoundSpan& target) { return {kStart, target.begin}; }
  static Step after_end(const FoundSpan& target) { return {kEnd, target.end - 1}; }
  static Step after_label(const FoundSpan& target) { return {kFirstLabel + target.label, target.end - 1}; }
};

// Pairs of a step and a token that it may point at.
struct SpanHead::Candidates {
  std::vector<int64_t> steps, tokens, columns;  // the last, of Source::token_logits

  void add(int64_t step, int64_t token, TokenLogit column) {
    steps.push_back(step);
    tokens.push_back(token);
    columns.push_back(column);
  }
};

// Every step that writes these targets, and the yes or no of each token that it passes.
struct SpanHead::ForcedSteps {
  ForcedSteps(const PackedBatch& batch, const std::vector<FoundSpan>& targets) {
    auto target = targets.begin();
    for (int64_t text = 0; text < batch.texts(); ++text) {
      const auto [same, begin, end] = batch.content_of(text);
      int64_t cursor = begin;
      const auto point = [&](Step step, TokenLogit column, int64_t at) {
        for (int64_t token = cursor; token < std::min(at + 1, end); ++token) {
          candidates.add(std::ssize(steps), token, column);
          answers.push_back(token == at ? 1 : 0);
        }
        steps.push_back(step);
      };
      Step next = Step::first(batch, text);
      for (; target != targets.end() && target->text == text; ++target) {
        point(next, kStartLogit, target->begin);
        cursor = target->begin + 1;
        point(Step::after_start(*target), kEndLogit, target->end);
        cursor = target->end;
        label_steps.push_back(std::ssize(steps));
        steps.push_back(Step::after_end(*target));
        next = Step::after_label(*target);
      }
      point(next, kStartLogit, end);
      offsets.push_back(std::ssize(steps));
    }
  }

  std::vector<Step> steps;
  std::vector<int64_t> offsets{0};  // of each text's steps
  std::vector<int64_t> label_steps;
  Candidates candidates;
  std::vector<float> answers;
};

SpanHead::SpanHead(const ModelConfig& config, int64_t width, int64_t labels, torch::nn::Module& owner)
    : width_(config.head_size),
      bridge_(owner.register_module("bridge", make_linear(width, width_))),
      token_logits_(owner.register_module(kTokenLogitsInFile, make_output_layer(width, kFirstLabelLogit + labels))),
      symbols_(owner.register_module("symbols", make_linear(kFirstLabel + labels, width_))),
      query_(owner.register_module("query", make_linear(width_, width_))),
      head_(owner.register_module("head", make_output_layer(width_, labels))),
      decoder_(owner.register_module("decoder", make_decoder(config))) {
  token_logits_->bias.detach()[kStartLogit] = kStartBias;
}

SpanHead::Source SpanHead::source_of(const Features& features, const PackedBatch& batch) const {
  const auto states = ops::linear(features.vectors, *bridge_);
  return {states, ops::linear(features.vectors, *token_logits_),
          decoder_->start(states, as_tensor(batch.text_offsets))};
}

// The states of the tokens carry their positions, so a step needs none of its own, however long the list grows.
Tensor SpanHead::inputs_of(const Source& source, const std::vector<Step>& steps) const {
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

Tensor SpanHead::decode(const Source& source, const ForcedSteps& forced, const PackedBatch& batch) const {
  std::vector<int32_t> dropout_seeds;
  for (size_t i = 0; batch.is_for_training() && i < forced.steps.size(); ++i) {
    dropout_seeds.push_back(
        static_cast<int32_t>(mix(batch.dropout_seeds[forced.steps[i].token], forced.steps[i].symbol)));
  }
  return decoder_->forward(inputs_of(source, forced.steps), as_tensor(forced.offsets), source.cache,
                           dropout_seeds.empty() ? Tensor() : as_tensor(dropout_seeds));
}

Tensor SpanHead::pointer_logits(const Source& source, const Tensor& states, const Candidates& candidates) const {
  const auto tokens = as_tensor(candidates.tokens);
  const auto queries = ops::take(ops::linear(states, *query_), as_tensor(candidates.steps));
  const auto own =
      ops::take(source.token_logits.flatten(), tokens * source.token_logits.size(1) + as_tensor(candidates.columns));
  return own + (queries * ops::take(source.states, tokens)).sum(1) / std::sqrt(width_);
}

Tensor SpanHead::label_logits(const Source& source, const Tensor& states, const std::vector<FoundSpan>& targets) const {
  const TokenRuns runs = tokens_of({targets.begin(), targets.end()});
  return ops::linear(states, *head_) +
         ops::mean_pool(runs.from(source.token_logits.slice(1, kFirstLabelLogit)), runs.offsets);
}

std::vector<Tensor> SpanHead::losses(const Features& features, const PackedBatch& batch,
                                     const LossTargets& targets) const {
  const auto labels = targets.labels.argmax(1);
  std::vector<FoundSpan> spans;
  std::vector<int64_t> rows;
  for (int64_t row = 0; row < std::ssize(batch.targets); ++row) {
    const bool overlaps_last = !spans.empty() && batch.targets[row].begin < spans.back().end;
    if (overlaps_last) continue;
    spans.push_back({batch.targets[row], static_cast<int32_t>(labels.const_data_ptr<int64_t>()[row])});
    rows.push_back(row);
  }
  const Source source = source_of(features, batch);
  const ForcedSteps forced(batch, spans);
  const auto states = decode(source, forced, batch);
  const auto pointers = pointer_logits(source, states, forced.candidates);
  const auto is_right = ops::to_device_of(pointers, as_tensor(forced.answers));
  const auto pointer_loss = (at::softplus(pointers) - pointers * is_right).sum();  // binary cross-entropy
  const auto logits = label_logits(source, ops::take(states, as_tensor(forced.label_steps)), spans);
  return {targets.weight * pointer_loss + cross_entropy(logits, ops::take(targets.labels, as_tensor(rows)))};
}

Tensor SpanHead::forced_label_logits(const Features& features, const PackedBatch& batch,
                                     const std::vector<FoundSpan>& spans) const {
  const Source source = source_of(features, batch);
  const ForcedSteps forced(batch, spans);
  return label_logits(source, ops::take(decode(source, forced, batch), as_tensor(forced.label_steps)), spans);
}

AttentionTrace SpanHead::trace_attention(const Features& features, const PackedBatch& batch,
                                         const std::vector<Tensor>& /*below*/) const {
  const auto spans = predict(features, batch).spans;
  const ops::AttentionRecord record;
  forced_label_logits(features, batch, spans);
  return {decoder_->attention_to_source(record), spans};
}

// Narrows each target, which reaches to the end of its text, at the first token that says yes.
void SpanHead::point(const Source& source, const Tensor& states, bool at_end, std::span<const Break> breaks,
                     std::vector<FoundSpan>& targets) const {
  const TokenLogit column = at_end ? kEndLogit : kStartLogit;
  Candidates candidates;
  for (int64_t row = 0; row < std::ssize(targets); ++row) {
    FoundSpan& target = targets[row];
    for (int64_t token = target.begin + (at_end ? 1 : 0); token < target.end; ++token) {
      if (breaks[token] != Break::kNone) candidates.add(row, token, column);
    }
    if (!at_end) target.begin = target.end;
  }
  const auto logits = pointer_logits(source, states, candidates).cpu();
  for (int64_t i = 0, settled = -1; i < logits.size(0); ++i) {
    if (candidates.steps[i] == settled) continue;
    FoundSpan& target = targets[candidates.steps[i]];
    const float logit = logits.const_data_ptr<float>()[i];
    if (!std::isfinite(logit)) throw NotANumber();
    if (logit > 0 || at_end) target.probability *= sigmoid(std::abs(logit));
    if (logit <= 0) continue;
    int64_t& edge = at_end ? target.end : target.begin;
    edge = candidates.tokens[i];
    settled = candidates.steps[i];
  }
}

ModelOutput SpanHead::predict(const Features& features, const PackedBatch& batch) const {
  Source source = source_of(features, batch);
  std::vector<FoundSpan> found;
  std::vector<FoundSpan> open;  // for each text that is active, the target that is being written
  const auto advance = [&](const auto& step_for) {
    std::vector<Step> steps;
    std::ranges::transform(open, std::back_inserter(steps), step_for);
    return decoder_->step(inputs_of(source, steps), source.cache);
  };
  for (int64_t text = 0; text < batch.texts(); ++text) open.push_back({batch.content_of(text)});
  auto states = advance([&](const FoundSpan& target) { return Step::first(batch, target.text); });
  for (;;) {
    point(source, states, /*at_end=*/false, batch.breaks, open);
    std::vector<int64_t> active;
    for (int64_t row = 0; row < std::ssize(open); ++row) {
      if (open[row].begin < open[row].end) active.push_back(row);
    }
    if (active.empty()) break;
    source.cache.keep(active);
    std::erase_if(open, [](const FoundSpan& target) { return target.begin == target.end; });

    point(source, advance(Step::after_start), /*at_end=*/true, batch.breaks, open);
    const auto scores = label_logits(source, advance(Step::after_end), open).softmax(1).cpu();
    for (int64_t row = 0; row < std::ssize(open); ++row) {
      const std::span own(scores.const_data_ptr<float>() + row * scores.size(1), scores.size(1));
      open[row].label = static_cast<int32_t>(std::ranges::max_element(own) - own.begin());
      open[row].probability *= own[open[row].label];
      if (!std::isfinite(open[row].probability)) throw NotANumber();
      found.push_back(open[row]);
    }
    states = advance(Step::after_label);
    for (FoundSpan& target : open) target = {{target.text, target.end, batch.content_of(target.text).end}};
  }
  std::ranges::sort(found, {}, &FoundSpan::begin);
  return {.spans = std::move(found)};
}

}  // namespace sentio
