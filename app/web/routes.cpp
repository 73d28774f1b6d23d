#include "app/web/routes.h"

#include <map>

#include <fmt/format.h>

#include "app/web/workbench.h"
#include "data_util/table/limits.h"
#include "execute/runtime/embedded.h"

namespace sentio {
namespace {

using tables::kMebibyte;

// A request that takes longer than about a second would hold up the batches behind it.
constexpr double kMostOperationsInBatch = 3e11;
constexpr size_t kLargestBodyInBatch = 128 << 10;

constexpr std::string_view kAnyFile = "/FILE";

std::string_view file_name(std::string_view path) {
  return path == "/" ? "index.html" : path.substr(std::min<size_t>(1, path.size()));
}

Response page_file(const Request& request) {
  static const std::map<Path, std::string_view> types{{".html", "text/html; charset=utf-8"},
                                                      {".css", "text/css; charset=utf-8"},
                                                      {".js", "text/javascript; charset=utf-8"},
                                                      {".json", "application/json"},
                                                      {".svg", "image/svg+xml"}};
  const auto name = file_name(request.path);
  return {.content_type = types.at(Path(name).extension()), .body = std::string(web_template(name))};
}

bool is_long(const PredictJob& job) {
  return job.predictor->rough_operations(job.queries) > kMostOperationsInBatch;
}

}  // namespace

Routes::Routes(const Path& model, const Config& config)
    : config_(config), guard_(config), served_(model, config), batcher_(config, metrics_), background_(config) {}

std::vector<Routes::Route> Routes::make_routes() {
  const auto at_once = [](const std::function<Response(const Request&)>& make) -> Action {
    return [make](const Request& request, const Reply& reply) { reply(guarded([&] { return make(request); })); };
  };
  const auto batched = [this](auto* parse) -> Action {
    return [this, parse](const Request& request, const Reply& reply) { predict(parse, request, reply); };
  };
  const auto slowly = [this](Response (*make)(const WorkbenchRequest&)) -> Action {
    return [this, make](const Request& request, const Reply& reply) {
      background_.push({request.is_abandoned, reply},
                       [this, make, request] { return make({request, served_, config_}); });
    };
  };
  const auto health = [this](const Request& /*request*/) {
    served_.require();
    return Response{.content_type = "text/plain"};
  };
  const auto info = [this](const Request& /*request*/) {
    return describe_model(*served_.require(), served_.id(), config_);
  };
  const auto metrics = [this](const Request& /*request*/) {
    return Response{.content_type = "text/plain; version=0.0.4", .body = metrics_.text(batcher_.size())};
  };
  return {
      {"POST", "/predict", batched(parse_predict)},
      {"POST", "/", batched(parse_inference)},
      {"POST", "/message", batched(parse_message)},
      {"GET", "/info", at_once(info)},
      {"GET", "/metrics", at_once(metrics)},
      {.method = "GET", .path = "/health", .action = at_once(health), .needs_key = false},
      {.method = "GET", .path = kAnyFile, .action = at_once(page_file), .needs_key = false},
      {"GET", "/workbench/status", slowly(show_status)},
      {"GET", "/workbench/report", slowly(show_report)},
      {"POST", "/workbench/analyse", slowly(analyse_review)},
      {"POST", "/workbench/attention", slowly(show_attention)},
      {"POST", "/workbench/screenshot", slowly(read_screenshot), 64 * kMebibyte},
      {"POST", "/workbench/table", slowly(read_table), 64 * kMebibyte},
      {"POST", "/workbench/score", slowly(score_rows), 8 * kMebibyte},
      {"POST", "/workbench/download", slowly(write_table), 256 * kMebibyte},
  };
}

const Routes::Route& Routes::route_of(const Request& request) const {
  bool takes_get = false;
  bool takes_post = false;
  for (const auto& route : routes_) {
    if (route.path == kAnyFile ? web_template(file_name(request.path)).empty() : route.path != request.path) continue;
    if (route.method == request.method) return route;
    (route.method == "GET" ? takes_get : takes_post) = true;
  }
  if (!takes_get && !takes_post) refuse(404, "no such path; the page is at /, and the API at /predict");
  const std::string_view with_post = takes_get ? "GET, HEAD, POST" : "POST";
  const std::string_view allowed = takes_post ? with_post : "GET, HEAD";
  Response wrong = error_response(405, "Validation", fmt::format("this path takes {}", allowed));
  wrong.allow = allowed;
  throw Refusal(wrong);
}

size_t Routes::admit(const Request& request) {
  guard_.check_host_and_origin(request);
  const Route& route = route_of(request);
  if (route.needs_key) guard_.check_key(request);
  return route.largest_body;
}

void Routes::answer(const Request& request, const Reply& reply) {
  route_of(request).action(request, reply);
}

void Routes::predict(decltype(parse_predict) parse, const Request& request, const Reply& reply) {
  const auto is_batch = std::make_shared<bool>(false);
  Waiting waiting{request.is_abandoned, {}};
  waiting.reply = [this, reply, is_batch, start = waiting.since](Response response) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    metrics_.count_request(*is_batch, response.error_type, taken.count());
    reply(std::move(response));
  };
  const auto make_job = [this, parse, request, is_batch] {
    ApiJob asked = parse(request, served_.require());
    *is_batch = asked.is_batch;
    return std::move(asked.job);
  };
  const auto answer_alone = [](const PredictJob& job) { return job.respond(job.predictor->predict(job.queries)); };
  if (request.body.size() > kLargestBodyInBatch) {
    background_.push(waiting, [=] { return answer_alone(make_job()); });
    return;
  }
  try {
    PredictJob job = make_job();
    static_cast<Waiting&>(job) = waiting;
    is_long(job) ? background_.push(waiting, [=] { return answer_alone(job); }) : batcher_.push(std::move(job));
  } catch (...) {
    waiting.reply(response_to_exception());
  }
}

}  // namespace sentio
