#pragma once

#include "data_util/batch/augment.h"

namespace sentio {

// What an extractor trains on, so that it copes with real reviews. Corpora of targets are often tokenized, so half of
// the texts get their natural spacing back. They often lack texts with no target, so clauses with none are then added.
OwnedExamples examples_for_extractor(const Examples& rows, const Tokenizer& tokenizer);

}  // namespace sentio
