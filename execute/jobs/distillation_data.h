#pragma once

#include "data_util/batch/augment.h"
#include "execute/prediction/model.h"

// The user's files, as a model's tokens.
namespace sentio {

// The texts of config.texts that are `wanted`. Most long ones are divided into sentences, which teach more.
OwnedExamples read_lessons(const Model& model, const Config& config, const std::function<bool(const Example&)>& wanted);

// The labelled rows of these files.
OwnedExamples read_examples(const Model& model, const Paths& files, const InputConfig& config);

}  // namespace sentio
