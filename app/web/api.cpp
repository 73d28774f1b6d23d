#include "app/web/api.h"

#include <algorithm>

#include <fmt/format.h>

#include "data_util/table/label_spelling.h"
#include "execute/tasks/task.h"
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
Query parse_query(const json& input, const Schema& schema, const json& offset) {
  const auto is_list_of = [&](size_t count) {
    return input.is_array() && input.size() == count && std::ranges::all_of(input, &json::is_string);
  };
  if (!input.is_string() && !is_list_of(1) && !is_list_of(2)) {
    refuse(422, R"(`inputs` must be "a text", ["a text"], ["a text", "a target"], or a batch: [["one"], ["two"]])");
  }
  const bool is_pair = is_list_of(2);
  task_of(schema).check_target(
      is_pair, R"(this model answers about a target; send a pair: ["the food was great", "food"])",
      R"(["a", "b"] is one pair of texts, which this model does not take; a batch is [["a"], ["b"]])");
  const std::string_view text = (input.is_string() ? input : input[0]).get_ref<const std::string&>();
  if (!is_pair) return {text};
  const auto& target = input[1].get_ref<const std::string&>();
  if (is_blank(text) || is_blank(target)) refuse_as_empty("a text or a target");
  return {text, require_target(text, target, offset.is_null() ? std::nullopt : std::optional(offset.get<double>()))};
}

Query::Keep part_to_keep(const json& body, const ModelInfo& model) {
  const json& truncate = option(body, "truncate", &json::is_boolean, "true or false");
  const json& direction = option(body, "truncation_direction", &json::is_string, "right or left");
  const auto side = direction.is_null() ? "right" : lower_case(direction.get<std::string>());
  const bool keeps_end = side == "left";
  if (!keeps_end && side != "right") {
    refuse(422, "`truncation_direction` must be right or left");
  }
  const bool cuts = truncate.is_null() ? model.truncates : truncate.get<bool>();
  if (!cuts) return Query::Keep::kAll;
  return keeps_end ? Query::Keep::kEnd : Query::Keep::kStart;
}

// What the two JSON routes share: all but `respond`.
PredictJob job_of(const std::shared_ptr<const json>& body, const std::shared_ptr<const LoadedModel>& model) {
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
  const Predictor& predictor = *model->predictor;
  const Query::Keep keep = part_to_keep(*body, predictor.info());

  PredictJob job;
  job.predictor = {model, &predictor};
  job.texts = body;
  job.is_batch = is_batch;
  for (size_t i = 0; i < count; ++i) {
    if (is_batch && !inputs[i].is_array()) refuse(422, R"(each text of a batch stands in a list: [["one"], ["two"]])");
    Query query =
        parse_query(is_batch ? inputs[i] : inputs, predictor.schema(), offsets.is_null() ? offsets : offsets[i]);
    query.keep = keep;
    job.queries.push_back(query);
  }
  check_work(predictor, job.queries);
  return job;
}

ScoreOptions predict_options(const json& body) {
  const bool is_raw = option(body, "raw_scores", &json::is_boolean, "true or false") == true;
  return {.function = is_raw ? ScoreOptions::Function::kNone : ScoreOptions::Function::kSoftmax};
}

ScoreOptions pipeline_options(const json& body) {
  const json& parameters = option(body, "parameters", &json::is_object, "an object");
  const json& top_k = option(parameters, "top_k", &json::is_number_unsigned, "a whole number above 0");
  const json& function = option(parameters, "function_to_apply", &json::is_string, "softmax, sigmoid or none");
  if (top_k == 0) refuse(422, "`top_k` must be a whole number above 0");
  ScoreOptions options = predict_options(body);
  if (!top_k.is_null()) options.top_k = top_k.get<size_t>();
  if (function == "none") {
    options.function = ScoreOptions::Function::kNone;
  } else if (function == "sigmoid") {
    options.function = ScoreOptions::Function::kSigmoid;
  } else if (!function.is_null() && function != "softmax") {
    refuse(422, "`function_to_apply` must be softmax, sigmoid or none");
  }
  return options;
}

// How one of the two routes shows its predictions.
struct Responder {
  const Format* format;  // which the job's predictor keeps alive
  decltype(&Format::api_answer) show;
  ScoreOptions options;
  std::vector<Query> queries;
  bool is_list;

  Response operator()(std::span<const Prediction> predictions) const {
    json answers = json::array();
    for (size_t i = 0; i < queries.size(); ++i) {
      if (!format->can_answer(predictions[i])) {
        refuse_as_empty(queries.size() > 1 ? fmt::format("text {} of `inputs`", i + 1) : "`inputs`");
      }
      answers.push_back(std::invoke(show, format, queries[i], predictions[i], options));
    }
    return json_response(is_list ? answers : answers[0]);
  }
};

const char* dtype_of(Precision precision) {
  if (precision == Precision::kInt8) return "int8";
  return precision == Precision::kBf16 ? "bfloat16" : "float32";
}

}  // namespace

PredictJob parse_predict(const Request& request, const std::shared_ptr<const LoadedModel>& model) {
  const auto body = std::make_shared<const json>(parse_json(request.body));
  PredictJob job = job_of(body, model);
  const auto options = model->format->has_scores() ? predict_options(*body) : ScoreOptions();
  job.respond = Responder{model->format.get(), &Format::api_answer, options, job.queries, job.is_batch};
  return job;
}

PredictJob parse_inference(const Request& request, const std::shared_ptr<const LoadedModel>& model) {
  const auto body = std::make_shared<const json>(parse_json(request.body));
  PredictJob job = job_of(body, model);
  const auto options = model->format->has_scores() ? pipeline_options(*body) : ScoreOptions();
  const bool is_list = job.is_batch || model->format->pipeline_always_lists();
  job.respond = Responder{model->format.get(), &Format::pipeline_answer, options, job.queries, is_list};
  return job;
}

PredictJob parse_message(const Request& request, const std::shared_ptr<const LoadedModel>& model) {
  const auto text = std::make_shared<const std::string>(form_field(request, "msg"));
  if (!is_utf8(*text)) refuse(400, "the form field `msg` is not UTF-8");
  const Predictor& predictor = *model->predictor;
  const Task& task = task_of(predictor.schema());
  task.require_one_label("/message", "use /predict");
  task.check_target(/*is_given=*/false, "this model answers about targets; use /predict", "");
  PredictJob job;
  job.predictor = {model, &predictor};
  job.texts = text;
  job.queries = {{*text}};
  check_work(predictor, job.queries);
  job.respond = [&labels = predictor.schema().labels()](std::span<const Prediction> predictions) {
    if (predictions[0].is_empty()) refuse_as_empty("the form field `msg`");
    if (predictions[0].is_unreadable) return json_response({{"text", nullptr}, {"unreadable", true}});
    // The tutorial's clients know these two by their short names.
    const auto& label = labels.names()[predictions[0].value().label];
    const auto key = tables::label_key(label);
    return json_response({{"text", key == "positive" || key == "negative" ? key.substr(0, 3) : label}});
  };
  return job;
}

Response describe_model(const LoadedModel& model, const std::string& id, const ServerConfig& config) {
  const Schema& schema = model.predictor->schema();
  const ModelInfo& info = model.predictor->info();
  json description{{"model_id", id},
                   {"model_sha", nullptr},
                   {"model_dtype", dtype_of(info.precision)},
                   {"model_type", {{"classifier", schema.labels().as_maps()}}},
                   {"max_input_length", info.sentence_size},
                   {"max_batch_tokens", Batcher::kTokensInBatch},
                   {"max_client_batch_size", kLargestBatch},
                   {"max_concurrent_requests", config.max_concurrent_requests},
                   {"auto_truncate", info.truncates},
                   {"version", SENTIO_VERSION},
                   {"model_version", model.version},
                   {"is_sample", info.is_sample}};
  description.update(describe_task(schema));
  return json_response(description);
}

void check_work(const Predictor& predictor, std::span<const Query> queries) {
  const double operations = predictor.cost(queries).operations;
  if (operations <= kMostOperations) return;
  refuse(422,
         fmt::format("this is {:.1f} times the text that this model takes in one request; send less, or set `truncate`",
                     operations / kMostOperations));
}

}  // namespace sentio
