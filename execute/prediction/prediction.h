#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "data_util/text/words.h"
#include "execute/prediction/calibration.h"

namespace sentio {

// What a model is asked.
struct Query {
  // Of a text that is longer than one window.
  enum class Keep : uint8_t { kAsModelDoes, kAll, kStart, kEnd };

  std::string_view text;
  Span target = {};  // in bytes, for a model that takes one
  Keep keep = Keep::kAsModelDoes;
};

// The bytes where `target` first stands in the text, or those at `offset` if it is there. Throws InputError.
Span require_target(std::string_view text, std::string_view target, std::optional<double> offset = {});

// What an answer says for one field of the schema.
struct Value {
  int32_t label = 0;
  float confidence = 0;            // for a found target, that its span is right too
  std::vector<float> scores = {};  // calibrated, one for each label; a found target has none
  Logits logits = {};              // likewise

  static Value from_logits(Logits logits, double temperature);
};

struct Answer {
  Span about;                 // in bytes; empty if it is about the whole text
  std::vector<Value> values;  // one for each field

  const Value& value() const { return values.front(); }
};

// How much one word moved an answer.
struct Influence {
  std::string_view word;  // a part of the text
  int64_t offset = 0;     // in code points
  float weight = 0;       // how far the label's log odds fall without the word; negative if they rise
};

// The result of a query, in every task.
struct Prediction {
  std::vector<Answer> answers = {};  // from left to right
  int32_t tokens = 0;
  bool is_truncated = false;
  bool is_unreadable = false;  // any answer is then a guess, which is scored but never shown as a label

  // Only where the caller has asked for them.
  bool needs_review = false;
  std::optional<std::vector<Influence>> explanation = {};

  bool is_empty() const { return tokens == 0; }  // the text has no words, or lacks its target
  bool has_label() const { return !answers.empty() && !is_unreadable; }

  // Of the first answer's first field.
  const Value& value() const { return answers.front().value(); }
};

}  // namespace sentio
