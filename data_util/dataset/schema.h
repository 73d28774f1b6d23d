#pragma once

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "data_util/dataset/labels.h"
#include "getConfig/config.h"

namespace sentio {

// What one answer is about. Each has a Task, in execute/tasks/.
enum class Unit : uint8_t { kText, kGivenTarget, kFoundTarget };
template <>
inline constexpr std::string_view kWords<Unit> = "text|given_target|found_target";

enum class FieldKind : uint8_t { kLabel };
template <>
inline constexpr std::string_view kWords<FieldKind> = "label";

// One thing that an answer says.
struct Field {
  std::string name;  // of its column
  FieldKind kind;
  Labels labels;
};

// What a model answers. It is stored with the model, and with the prepared data.
struct Schema {
  Schema(Unit answered_unit, Labels first_labels, SourceColumns names = {});

  // Of the first field.
  const Labels& labels() const { return fields.front().labels; }

  Unit unit;
  std::vector<Field> fields;
  SourceColumns columns;  // of the first training file
};

// How a job that trains this model reads targets.
TargetNeeds target_needs_in_training(const ModelConfig& model);

// Of a model that is trained on data with or without targets. Throws InputError if the model needs them.
Unit unit_for(const ModelConfig& model, bool data_has_targets);

// Without the first field's labels, which a model's config.json has under `labels` or `id2label`.
nlohmann::json schema_as_json(const Schema& schema);

// Throws InputError or nlohmann::json::exception.
Schema schema_from_json(const nlohmann::json& stored, Labels labels);

// From a model's config.json of any format, or one that Hugging Face's tools wrote. Throws likewise.
Schema schema_of_stored_model(const nlohmann::json& stored, const ModelConfig& model, Labels labels);

// Of prepared data from before format 5.
Schema schema_of_old_dataset(bool data_has_targets, Labels labels);

}  // namespace sentio
