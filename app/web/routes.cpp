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
  return job.predictor->cost(job.queries).operations > kMostOperationsInBatch;
}

void answer_alone(const PredictJob& job) {
  job.reply(guarded([&] { return job.respond(job.predictor->predict(job.queries)); }));
}

}  // namespace

Routes::Routes(const Path& model, const ServerConfig& server, const InferenceConfig& inference, InputConfig input)
    : server_(server),
      input_(std::move(input)),
      guard_(server),
      served_(model, inference),
      batcher_(server.max_concurrent_requests, inference.machine, metrics_),
      background_(inference.machine) {}

std::vector<Routes::Route> Routes::make_routes() {
  const auto at_once = [](const std::function<Response(const Request&)>& make) -> Action {
    return [make](const Request& request, const Reply& reply) { reply(guarded([&] { return make(request); })); };
  };
  const auto batched = [this](Parser parse) -> Action {
    return [this, parse](const Request& request, const Reply& reply) { predict(parse, request, reply); };
  };
  const auto in_background = [this](Response (*make)(const WorkbenchRequest&)) -> Action {
    return [this, make](const Request& request, const Reply& reply) {
      background_.push({request.is_abandoned, reply},
                       [this, make, request, reply] { reply(make({request, served_, input_})); });
    };
  };
  const auto health = [this](const Request& /*request*/) {
    served_.require();
    return Response{.content_type = "text/plain"};
  };
  const auto info = [this](const Request& /*request*/) {
    return describe_model(*served_.require(), served_.id(), server_);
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
      {"GET", "/workbench/status", in_background(show_status)},
      {"GET", "/workbench/report", in_background(show_report)},
      {"POST", "/workbench/analyse", in_background(analyse_review)},
      {"POST", "/workbench/attention", in_background(show_attention)},
      {"POST", "/workbench/screenshot", in_background(read_screenshot), 64 * kMebibyte},
      {"POST", "/workbench/table", in_background(read_table), 64 * kMebibyte},
      {"POST", "/workbench/score", in_background(score_rows), 8 * kMebibyte},
      {"POST", "/workbench/download", in_background(write_table), 256 * kMebibyte},
  };
}

const Routes::Route& Routes::route_of(const Request& request) const {
  bool takes_get = false;
  bool takes_post = false;
  for (const auto& route : routes_) {
    const bool matches =
        route.path == kAnyFile ? !web_template(file_name(request.path)).empty() : route.path == request.path;
    if (!matches) continue;
    if (route.method == request.method) return route;
    if (route.method == "GET") takes_get = true;
    if (route.method == "POST") takes_post = true;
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

void Routes::predict(Parser parse, const Request& request, const Reply& reply) {
  const Waiting waiting{request.is_abandoned, reply};
  if (request.body.size() > kLargestBodyInBatch) {  // even parsing it would hold up the network's thread
    background_.push(counted(waiting, /*is_batch=*/false), [this, parse, request, waiting] {
      const auto job = make_job(parse, request, waiting);
      if (job) answer_alone(*job);
    });
    return;
  }
  auto job = make_job(parse, request, waiting);
  if (!job) return;
  if (is_long(*job)) {
    background_.push(*job, [alone = *job] { answer_alone(alone); });
  } else {
    batcher_.push(std::move(*job));
  }
}

// None if the request is refused, which is then its reply.
std::optional<PredictJob> Routes::make_job(Parser parse, const Request& request, const Waiting& waiting) try {
  PredictJob job = parse(request, served_.require());
  static_cast<Waiting&>(job) = counted(waiting, job.is_batch);
  return job;
} catch (...) {
  counted(waiting, /*is_batch=*/false).reply(response_to_exception());
  return std::nullopt;
}

// The same request, whose reply also goes into the metrics.
Waiting Routes::counted(Waiting waiting, bool is_batch) {
  waiting.reply = [this, is_batch, reply = std::move(waiting.reply), start = waiting.since](Response response) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    metrics_.count_request(is_batch, response.error_type, taken.count());
    reply(std::move(response));
  };
  return waiting;
}

}  // namespace sentio
