#pragma once

#include "data_util/text/passages.h"
#include "execute/prediction/predictor.h"

// What a Predictor does with an extractor.
namespace sentio {

// A text as an extractor reads it.
struct DividedText {
  std::vector<int32_t> tokens;
  std::vector<Break> breaks;      // before each token
  std::vector<Span> places = {};  // of each token, in bytes
};

DividedText divide(const Model& model, std::string_view text);

// A model finds most in passages like the texts that it learnt from.
std::vector<Span> passages_of(const Model& model, const DividedText& text);

// Each text's targets from left to right, with their places in tokens.
std::vector<std::vector<Mention>> find_targets(const Model& model, std::span<const DividedText> texts);

std::vector<Prediction> extract(const Model& model, std::span<const Query> queries);

// The two logits, of being wrong and of being right, that a temperature calibrates.
Logits logits_of_being_right(float probability);

}  // namespace sentio
