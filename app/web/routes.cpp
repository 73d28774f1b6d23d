#include "app/web/routes.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data_util/table/reviews.h"
#include "execute/embedded.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;

constexpr size_t kLargestBatch = 32;

// Thrown to answer a request with an error.
struct Refusal : std::exception {
  explicit Refusal(Response reply) : response(std::move(reply)) {}
  Response response;
};

[[noreturn]] void refuse(int status, std::string_view message) {
  throw Refusal(error_response(status, "Validation", message));
}

[[noreturn]] void refuse_empty(std::string_view what) {
  throw Refusal(error_response(400, "Empty", fmt::format("{} is empty", what)));
}

Response reply(const json& body) {
  return {.body = body.dump(-1, ' ', false, json::error_handler_t::replace)};
}

// "a" or ["a"]
std::string_view one_text(const json& input) {
  if (input.is_array() && input.size() == 2 && input[0].is_string() && input[1].is_string()) {
    refuse(422, R"(["a", "b"] is one pair of texts, which this model does not take; a batch is [["a"], ["b"]])");
  }
  const json& text = input.is_array() && input.size() == 1 ? input[0] : input;
  if (!text.is_string()) refuse(422, R"(`inputs` must be "a text", ["a text"], or a batch: [["one"], ["two"]])");
  return text.get_ref<const std::string&>();
}

struct PredictRequest {
  explicit PredictRequest(const json& body) {
    if (body.is_discarded()) refuse(400, "the body is not valid JSON in UTF-8");
    if (!body.contains("inputs")) refuse(422, R"(the body must be an object with `inputs`: {"inputs": "a text"})");
    const json& inputs = body["inputs"];
    if (inputs.is_array() && inputs.empty()) refuse_empty("`inputs`");
    is_batch = inputs.is_array() && inputs[0].is_array();
    if (is_batch && inputs.size() > kLargestBatch) {
      refuse(422, fmt::format("a batch holds at most {} texts, and this has {}", kLargestBatch, inputs.size()));
    }
    for (size_t i = 0; i < (is_batch ? inputs.size() : 1); ++i)
      texts.push_back(one_text(is_batch ? inputs[i] : inputs));

    const auto option = [&]<typename Value>(const char* name, Value fallback) {
      if (!body.contains(name) || body[name].is_null()) return fallback;
      if (body[name].type() != json(fallback).type()) refuse(422, fmt::format("`{}` has the wrong type", name));
      return body[name].get<Value>();
    };
    raw_scores = option("raw_scores", false);
    truncate = option("truncate", false);
    const auto direction = lower_case(option("truncation_direction", std::string("right")));
    if (direction != "right" && direction != "left") refuse(422, "`truncation_direction` must be right or left");
    keep_end = direction == "left";
  }

  std::vector<std::string_view> texts;
  bool is_batch = false;
  bool raw_scores = false;
  bool truncate = false;
  bool keep_end = false;
};

// Best first.
json ranked(const std::vector<float>& scores, const Labels& labels) {
  std::multimap<float, std::string_view, std::greater<>> by_score;
  for (size_t i = 0; i < scores.size(); ++i) by_score.emplace(scores[i], labels.names()[i]);
  json list = json::array();
  for (const auto& [score, label] : by_score) list.push_back({{"score", score}, {"label", label}});
  return list;
}

Response page_file(std::string_view path) {
  static const std::map<Path, std::string_view> types{{".html", "text/html; charset=utf-8"},
                                                      {".css", "text/css; charset=utf-8"},
                                                      {".js", "text/javascript; charset=utf-8"},
                                                      {".svg", "image/svg+xml"}};
  const auto name = path == "/" ? "index.html" : path.substr(std::min<size_t>(1, path.size()));
  const auto content = web_template(name);
  if (content.empty()) refuse(404, "no such path; the page is at /, and the API at /predict");
  return {.content_type = types.at(Path(name).extension()), .body = std::string(content)};
}

}  // namespace

Response Routes::operator()(const Request& request) const {
  try {
    const bool takes_post = request.path == "/predict" || request.path == "/message";
    if (takes_post && request.method == "POST") return request.path == "/predict" ? predict(request) : message(request);
    Response found;
    if (request.path == "/info") {
      found = info();
    } else if (!takes_post && request.path != "/health") {
      found = page_file(request.path);
    }
    if (!takes_post && request.method == "GET") return found;
    Response wrong = error_response(405, "Validation", fmt::format("this path takes {}", takes_post ? "POST" : "GET"));
    wrong.allow = takes_post ? "POST" : "GET, HEAD";
    return wrong;
  } catch (const Refusal& refusal) {
    return refusal.response;
  }
}

Response Routes::predict(const Request& request) const {
  const json body = json::parse(request.body, nullptr, /*allow_exceptions=*/false);
  const PredictRequest asked(body);
  const Model& model = predictor_.model();
  std::vector<std::vector<int32_t>> encoded;
  for (const auto text : asked.texts) {
    auto& tokens = encoded.emplace_back(model.tokenizer->encode(text));
    if (tokens.empty()) refuse_empty(asked.is_batch ? fmt::format("text {} of `inputs`", encoded.size()) : "`inputs`");
    if (const auto extra = std::ssize(tokens) - static_cast<int64_t>(model.windowing().length);
        asked.truncate && extra > 0) {
      const auto first = asked.keep_end ? tokens.begin() : tokens.end() - extra;
      tokens.erase(first, first + extra);
    }
  }
  const auto logits = predictor_.logits(std::vector<Tokens>(encoded.begin(), encoded.end()));
  json answers = json::array();
  for (size_t i = 0; i < logits.size(); ++i) {
    const auto scores = asked.raw_scores ? logits[i] : predictor_.from_logits(logits[i], encoded[i]).scores;
    answers.push_back(ranked(scores, model.labels));
  }
  return reply(asked.is_batch ? answers : answers[0]);
}

Response Routes::message(const Request& request) const {
  const std::string text = form_field(request, "msg");
  if (!is_utf8(text)) refuse(400, "the form field `msg` is not UTF-8");
  const auto prediction = predictor_.predict(std::array<std::string_view, 1>{text}).front();
  if (prediction.empty()) refuse_empty("the form field `msg`");
  // The tutorial's clients know these two by their short names.
  const auto& label = predictor_.model().labels.names()[prediction.label()];
  const auto key = label_key(label);
  return reply({{"text", key == "positive" || key == "negative" ? key.substr(0, 3) : label}});
}

Response Routes::info() const {
  const Model& model = predictor_.model();
  return reply({{"model_id", model_name_},
                {"model_dtype", "float32"},
                {"model_type", {{"classifier", model.labels.as_maps()}}},
                {"max_input_length", model.config.sentence_size},
                {"max_client_batch_size", kLargestBatch},
                {"auto_truncate", model.windowing().truncate},
                {"version", SENTIO_VERSION},
                {"is_sample", model.is_sample}});
}

}  // namespace sentio
