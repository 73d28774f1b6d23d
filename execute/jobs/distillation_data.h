#pragma once

#include "data_util/batch/augment.h"
#include "data_util/dataset/labelled_rows.h"
#include "execute/prediction/model.h"

namespace sentio {

// The texts of these files, with no labels. Most long ones are divided into sentences, which teach more.
OwnedRows read_distillation_texts(const Schema& schema, const Paths& files, const InputConfig& input);

// The distinct ones among `texts` as tokens, without any that are also `held_out`.
OwnedExamples distinct_examples(const Tokenizer& tokenizer, std::span<const LabelledRow> texts,
                                std::span<const LabelledRow> held_out);

// Equal for the same query. A student's checkpoints are known by these, so it must not change.
inline uint64_t key_of(const Example& row) {
  return mix(row.token_hash(), row.target.begin);
}

}  // namespace sentio
