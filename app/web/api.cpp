#include "app/web/api.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "data_util/dataset/review_reader.h"
#include "execute/jobs/predict.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr size_t kLargestBatch = 32;

// Of one request: about a minute on two cores.
constexpr double kMostOperations = 1e13;

// Null where the object lacks it.
const json& option(const json& object, const char* name, bool (json::*is_right)() const noexcept,
                   std::string_view wanted) {
  static const json absent;
  const auto found = object.find(name);
  if (found == object.end() || found->is_null()) return absent;
  if (!(*found.*is_right)()) refuse(422, fmt::format("`{}` must be {}", name, wanted));
  return *found;
}

// "a" or ["a"], or a pair: ["a text", "its target"]
Query query_of(const json& input, const Model& model, const json& offset) {
  const auto is_list_of = [&](size_t count) {
    return input.is_array() && input.size() == count && std::ranges::all_of(input, &json::is_string);
  };
  if (!input.is_string() && !is_list_of(1) && !is_list_of(2)) {
    refuse(422, R"(`inputs` must be "a text", ["a text"], ["a text", "a target"], or a batch: [["one"], ["two"]])");
  }
  if (is_list_of(2) != model.has_targets) {
    refuse(422, model.has_targets
                    ? R"(this model answers about a target; send a pair: ["the food was great", "food"])"
                    : R"(["a", "b"] is one pair of texts, which this model does not take; a batch is [["a"], ["b"]])");
  }
  const std::string_view text = (input.is_string() ? input : input[0]).get_ref<const std::string&>();
  if (!model.has_targets) return {text};
  const auto& target = input[1].get_ref<const std::string&>();
  if (is_blank(text) || is_blank(target)) refuse_as_empty("a text or a target");
  return {text, require_target(text, target, offset.is_null() ? std::nullopt : std::optional(offset.get<double>()))};
}

Query::Keep part_to_keep(const json& body, const Model& model) {
  const json& truncate = option(body, "truncate", &json::is_boolean, "true or false");
  const json& direction = option(body, "truncation_direction", &json::is_string, "right or left");
  const auto side = direction.is_null() ? "right" : lower_case(direction.get<std::string>());
  const bool keeps_end = side == "left";
  if (!keeps_end && side != "right") {
    refuse(422, "`truncation_direction` must be right or left");
  }
  const bool cuts = truncate.is_null() ? model.windowing().truncate : truncate.get<bool>();
  if (!cuts) return Query::Keep::kAll;
  return keeps_end ? Query::Keep::kEnd : Query::Keep::kStart;
}

// What the two JSON routes share.
ApiJob job_of(const std::shared_ptr<const json>& body, const std::shared_ptr<const LoadedModel>& model) {
  if (!body->contains("inputs")) refuse(422, R"(the body must be an object with `inputs`: {"inputs": "a text"})");
  const json& inputs = body->at("inputs");
  if (inputs.is_array() && inputs.empty()) refuse_as_empty("`inputs`");
  const bool is_batch = inputs.is_array() && inputs[0].is_array();
  const size_t count = is_batch ? inputs.size() : 1;
  if (count > kLargestBatch) {
    refuse(422, fmt::format("a batch holds at most {} texts, and this has {}", kLargestBatch, count));
  }
  const json& offsets = option(*body, "offsets", &json::is_array, "a list");
  if (!offsets.is_null() && (offsets.size() != count || !std::ranges::all_of(offsets, &json::is_number_unsigned))) {
    refuse(422, "`offsets` must hold a whole number for each pair");
  }
  const Query::Keep keep = part_to_keep(*body, model->predictor.model());

  ApiJob asked{.job = {}, .is_batch = is_batch};
  asked.job.predictor = {model, &model->reading_whole};
  asked.job.texts = body;
  for (size_t i = 0; i < count; ++i) {
    if (is_batch && !inputs[i].is_array()) refuse(422, R"(each text of a batch stands in a list: [["one"], ["two"]])");
    Query query =
        query_of(is_batch ? inputs[i] : inputs, model->predictor.model(), offsets.is_null() ? offsets : offsets[i]);
    query.keep = keep;
    asked.job.queries.push_back(query);
  }
  check_work(model->predictor, asked.job.queries);
  return asked;
}

// How a reply shows each prediction.
struct Shape {
  enum class Scores : uint8_t { kCalibrated, kRaw, kSigmoid };

  Scores scores = Scores::kCalibrated;
  size_t labels = SIZE_MAX;
  bool is_nested = false;

  Response operator()(std::span<const Prediction> predictions, const Labels& names) const {
    json answers = json::array();
    for (const auto& prediction : predictions) {
      if (prediction.empty()) {
        refuse_as_empty(predictions.size() > 1 ? fmt::format("text {} of `inputs`", answers.size() + 1) : "`inputs`");
      }
      auto values = scores == Scores::kCalibrated ? prediction.scores : prediction.logits;
      for (float& value : values) value = scores == Scores::kSigmoid ? 1 / (1 + std::exp(-value)) : value;
      json& answer = answers.emplace_back(ranked(values, names));
      while (answer.size() > labels) answer.erase(answer.size() - 1);
      for (json& entry : answer) mark_if_unreadable(prediction, entry);
    }
    return json_response(is_nested ? answers : answers[0]);
  }
};

// As `sentio predict --json` gives them.
json as_targets(const Prediction& prediction, std::string_view text, const Labels& labels) {
  json answer{{"targets", json::parse(targets_as_json(prediction, text, labels))}};
  mark_if_unreadable(prediction, answer);
  return answer;
}

// As Hugging Face's token classification gives them.
json as_entities(const Prediction& prediction, std::string_view text, const Labels& labels) {
  // An empty list would say that the text names nothing, and this shape has no room for a remark.
  if (prediction.is_unreadable) refuse(422, "the model cannot read this text; /predict answers the rest of a batch");
  json entities = json::array();
  for (const json& one : json::parse(targets_as_json(prediction, text, labels))) {
    const int64_t end = one["offset"].get<int64_t>() + count_code_points(one["target"].get<std::string>());
    entities.push_back({{"entity_group", one["label"]},
                        {"score", one["confidence"]},
                        {"word", one["target"]},
                        {"start", one["offset"]},
                        {"end", end}});
  }
  return entities;
}

ApiJob with_targets(ApiJob asked, decltype(as_targets)* show) {
  asked.job.respond = [show, is_batch = asked.is_batch, queries = asked.job.queries,
                       &labels = asked.job.predictor->model().labels](std::span<const Prediction> predictions) {
    json answers = json::array();
    for (size_t i = 0; i < queries.size(); ++i) answers.push_back(show(predictions[i], queries[i].text, labels));
    return json_response(is_batch ? answers : answers[0]);
  };
  return asked;
}

ApiJob with_shape(ApiJob asked, Shape shape) {
  asked.job.respond = [shape, &labels = asked.job.predictor->model().labels](std::span<const Prediction> predictions) {
    return shape(predictions, labels);
  };
  return asked;
}

}  // namespace

ApiJob parse_predict(const Request& request, const std::shared_ptr<const LoadedModel>& model) {
  const auto body = std::make_shared<const json>(parse_json(request.body));
  ApiJob asked = job_of(body, model);
  if (model->predictor.model().config.finds_targets()) return with_targets(std::move(asked), as_targets);
  const bool is_raw = option(*body, "raw_scores", &json::is_boolean, "true or false") == true;
  const Shape shape{.scores = is_raw ? Shape::Scores::kRaw : Shape::Scores::kCalibrated, .is_nested = asked.is_batch};
  return with_shape(std::move(asked), shape);
}

ApiJob parse_inference(const Request& request, const std::shared_ptr<const LoadedModel>& model) {
  const auto body = std::make_shared<const json>(parse_json(request.body));
  ApiJob asked = job_of(body, model);
  if (model->predictor.model().config.finds_targets()) return with_targets(std::move(asked), as_entities);
  const json& parameters = option(*body, "parameters", &json::is_object, "an object");
  const json& top = option(parameters, "top_k", &json::is_number_unsigned, "a whole number above 0");
  const json& function = option(parameters, "function_to_apply", &json::is_string, "softmax, sigmoid or none");
  if (top == 0) refuse(422, "`top_k` must be a whole number above 0");
  Shape shape{.labels = top.is_null() ? SIZE_MAX : top.get<size_t>(), .is_nested = true};
  if (option(*body, "raw_scores", &json::is_boolean, "true or false") == true) shape.scores = Shape::Scores::kRaw;
  if (function == "none" || function == "sigmoid") {
    shape.scores = function == "none" ? Shape::Scores::kRaw : Shape::Scores::kSigmoid;
  } else if (!function.is_null() && function != "softmax") {
    refuse(422, "`function_to_apply` must be softmax, sigmoid or none");
  }
  return with_shape(std::move(asked), shape);
}

ApiJob parse_message(const Request& request, const std::shared_ptr<const LoadedModel>& model) {
  const auto text = std::make_shared<const std::string>(form_field(request, "msg"));
  if (!is_utf8(*text)) refuse(400, "the form field `msg` is not UTF-8");
  const Model& served = model->predictor.model();
  if (served.has_targets || served.config.finds_targets())
    refuse(422, "this model answers about targets; use /predict");
  ApiJob asked;
  asked.job.predictor = {model, &model->predictor};
  asked.job.texts = text;
  asked.job.queries = {{*text}};
  check_work(model->predictor, asked.job.queries);
  asked.job.respond = [&labels = model->predictor.model().labels](std::span<const Prediction> predictions) {
    if (predictions[0].empty()) refuse_as_empty("the form field `msg`");
    if (predictions[0].is_unreadable) return json_response({{"text", nullptr}, {"unreadable", true}});
    // The tutorial's clients know these two by their short names.
    const auto& label = labels.names()[predictions[0].label()];
    const auto key = label_key(label);
    return json_response({{"text", key == "positive" || key == "negative" ? key.substr(0, 3) : label}});
  };
  return asked;
}

Response describe_model(const LoadedModel& model, const std::string& id, const ServerConfig& config) {
  const Model& served = model.predictor.model();
  return json_response({{"model_id", id},
                        {"model_sha", nullptr},
                        {"model_dtype", served.is_int8 ? "int8" : "float32"},
                        {"model_type", {{"classifier", served.labels.as_maps()}}},
                        {"max_input_length", served.config.sentence_size},
                        {"max_batch_tokens", Batcher::kTokensInBatch},
                        {"max_client_batch_size", kLargestBatch},
                        {"max_concurrent_requests", config.max_concurrent_requests},
                        {"auto_truncate", served.windowing().truncate},
                        {"version", SENTIO_VERSION},
                        {"model_version", model.version},
                        {"needs_targets", served.has_targets},
                        {"finds_targets", served.config.finds_targets()},
                        {"is_sample", served.is_sample}});
}

void mark_if_unreadable(const Prediction& prediction, json& answer) {
  if (prediction.is_unreadable) answer["unreadable"] = true;
}

json ranked(const std::vector<float>& scores, const Labels& labels) {
  std::vector<size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t label) { return scores[label]; });
  json list = json::array();
  for (const size_t label : order) {
    json& entry = list.emplace_back();
    entry["label"] = labels.names()[label];
    entry["score"] = scores[label];
  }
  return list;
}

void check_work(const Predictor& predictor, std::span<const Query> queries) {
  const double operations = predictor.rough_operations(queries);
  if (operations <= kMostOperations) return;
  refuse(422,
         fmt::format("this is {:.1f} times the text that this model takes in one request; send less, or set `truncate`",
                     operations / kMostOperations));
}

}  // namespace sentio
