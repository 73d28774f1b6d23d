#include "data_util/dataset/schema.h"

#include <nlohmann/json.hpp>

#include "getConfig/input_error.h"
#include "getConfig/setting_name.h"

namespace sentio {
namespace {

using nlohmann::json;

template <typename Choice>
Choice stored_choice(const json& object, const char* key) {
  const auto word = object.at(key).get<std::string>();
  if (const auto choice = choice_named<Choice>(word)) return *choice;
  throw InputError(R"(the stored schema has the unknown {} "{:.40}")", key, word);
}

}  // namespace

Schema::Schema(Unit answered_unit, Labels first_labels, SourceColumns names)
    : unit(answered_unit), columns(std::move(names)) {
  fields.push_back({columns.label, FieldKind::kLabel, std::move(first_labels)});
}

TargetNeeds target_needs_in_training(const ModelConfig& model) {
  return {.column = TargetNeeds::Column::kOptional, .are_found_by_model = model.model == ModelKind::kExtractor};
}

Unit unit_for(const ModelConfig& model, bool data_has_targets) {
  const bool is_extractor = model.model == ModelKind::kExtractor;
  if (data_has_targets) return is_extractor ? Unit::kFoundTarget : Unit::kGivenTarget;
  if (!is_extractor && model.model != ModelKind::kAen && !model.mark_target) return Unit::kText;
  const std::string cause = model.mark_target ? "mark_target" : fmt::format("model = {}", word_for(model.model));
  throw InputError("{} needs data with targets; name their column with {}", cause, setting_name("target_column"));
}

json schema_as_json(const Schema& schema) {
  json fields = json::array();
  for (const Field& field : schema.fields) fields.push_back({{"name", field.name}, {"kind", word_for(field.kind)}});
  return {{"unit", word_for(schema.unit)},          {"fields", fields},
          {"text_columns", schema.columns.texts},   {"target_column", schema.columns.target},
          {"offset_column", schema.columns.offset}, {"label_map", schema.columns.label_map}};
}

Schema schema_from_json(const json& stored, Labels labels) {
  const json& fields = stored.at("fields");
  if (fields.size() != 1) throw InputError("the stored schema has {} fields, and must have one", fields.size());
  const SourceColumns columns{.texts = stored.at("text_columns"),
                              .label = fields.at(0).at("name"),
                              .target = stored.at("target_column"),
                              .offset = stored.at("offset_column"),
                              .label_map = stored.at("label_map")};
  Schema schema(stored_choice<Unit>(stored, "unit"), std::move(labels), columns);
  schema.fields.front().kind = stored_choice<FieldKind>(fields.at(0), "kind");
  return schema;
}

Schema schema_of_stored_model(const json& stored, const ModelConfig& model, Labels labels) {
  if (!stored.contains("format_version")) return {Unit::kText, std::move(labels)};
  if (!stored.contains("schema")) {  // before format 5
    const bool had_targets = stored.value("has_targets", false) || model.model == ModelKind::kExtractor;
    return {unit_for(model, had_targets), std::move(labels)};
  }
  Schema schema = schema_from_json(stored["schema"], std::move(labels));
  if (schema.unit != unit_for(model, schema.unit != Unit::kText)) {
    throw InputError("the stored unit {} does not suit model = {}", word_for(schema.unit), word_for(model.model));
  }
  return schema;
}

Schema schema_of_old_dataset(bool data_has_targets, Labels labels) {
  return {unit_for({}, data_has_targets), std::move(labels)};
}

}  // namespace sentio
