#include "app/web/routes.h"

#include <future>

#include <catch2/generators/catch_generators.hpp>

#include "support/trained.h"

namespace sentio {
namespace {

using nlohmann::json;

const test::Trained& trained() {
  static const test::Trained model(test::Keys{{"sentence_size", "8"}});
  return model;
}

Response ask(Routes& routes, const Request& request) {
  std::promise<Response> answer;
  return guarded([&] {
    routes.admit(request);
    routes.answer(request, [&](Response response) { answer.set_value(std::move(response)); });
    return answer.get_future().get();
  });
}

Routes routes_of(const test::Trained& model, const test::Keys& keys = {}) {
  const Config config = test::job(model.scratch, keys);
  return {model.scratch / "model", config, inference_config(config), config};
}

Response post(std::string_view path, std::string_view body, std::string_view type = "application/json") {
  auto routes = routes_of(trained());
  return ask(routes, {"POST", path, type, body});
}

json predict(const json& body) {
  return json::parse(post("/predict", body.dump()).body);
}

TEST_CASE("/predict ranks the labels of a text, or of each in a batch") {
  const auto single = predict({{"inputs", "awful rice"}});
  CHECK(single[0]["label"] == "negative");
  CHECK(single[0]["score"] == test::predict_one(trained().predictor(), "awful rice").value().confidence);
  CHECK(single[1]["label"] == "positive");
  CHECK(predict({{"inputs", json::array({"awful rice"})}}) == single);
  CHECK(predict(json::parse(R"({"inputs": [["great"], ["awful rice"]]})"))[1] == single);
  CHECK(predict({{"inputs", "awful rice"}, {"raw_scores", true}})[1]["score"] < 0);
}

TEST_CASE("/predict cuts a long text only when asked") {
  const std::string text = "great we ate rice on monday we ate rice on monday awful";
  CHECK(predict({{"inputs", text}, {"truncate", true}}) == predict({{"inputs", "great we ate rice on monday we ate"}}));
  CHECK(predict({{"inputs", text}, {"truncate", true}, {"truncation_direction", "Left"}})[0]["label"] == "negative");
  CHECK(predict({{"inputs", text}}) != predict({{"inputs", text}, {"truncate", true}}));
}

TEST_CASE("bad requests get a 4xx that names the cause") {
  const auto [body, status, type] = GENERATE(table<std::string, int, std::string>({
      {"", 400, "Validation"},
      {"{\"inputs\": \"\xFF\"}", 400, "Validation"},
      {std::string(100000, '['), 400, "Validation"},
      {"[1]", 422, "Validation"},
      {R"({"inputs": 3})", 422, "Validation"},
      {R"({"inputs": ["a", "b"]})", 422, "Validation"},
      {R"({"inputs": [["a"], []]})", 422, "Validation"},
      {R"({"inputs": "a", "truncate": "yes"})", 422, "Validation"},
      {json{{"inputs", std::vector(33, std::vector{"a"})}}.dump(), 422, "Validation"},
      {R"({"inputs": "a", "offsets": [-1]})", 422, "Validation"},
      {R"({"inputs": " "})", 400, "Empty"},
      {R"({"inputs": []})", 400, "Empty"},
  }));
  const auto response = post("/predict", body);
  CHECK(response.status == status);
  CHECK(json::parse(response.body)["error_type"] == type);
}

TEST_CASE("/message answers the tutorial's form") {
  CHECK(post("/message", "x=1&msg=%E6%88%BF+awful%", "application/x-www-form-urlencoded").body == R"({"text":"neg"})");
  CHECK(post("/message", "--b\r\nContent-Disposition: form-data; name=\"msg\"\r\n\r\ngreat\r\n--b--\r\n",
             "multipart/form-data; boundary=b")
            .body == R"({"text":"pos"})");
  CHECK(post("/message", "other=great").status == 400);
}

TEST_CASE("a model that cuts texts reads them whole if the request says so") {
  auto routes = routes_of(trained(), {{"long_text", "truncate"}});
  const std::string text = "great we ate rice on monday we ate rice on monday awful";
  const auto cutting = [&](const json& body) {
    return json::parse(ask(routes, {"POST", "/predict", "", body.dump()}).body);
  };
  CHECK(cutting({{"inputs", text}}) == predict({{"inputs", text}, {"truncate", true}}));
  CHECK(cutting({{"inputs", text}, {"truncate", false}}) == predict({{"inputs", text}}));
}

TEST_CASE("a pair asks about a target, at its offset if it stands twice") {
  const test::Trained model({}, test::targeted_reviews(300));
  auto routes = routes_of(model);
  const auto answer = [&](std::string_view body) { return ask(routes, {"POST", "/predict", "", body}); };
  const auto both = json::parse(answer(R"({"offsets": [4, 52], "inputs": [
      ["the food was great but on day n we thought that the food was awful", "food"],
      ["the food was great but on day n we thought that the food was awful", "food"]]})")
                                    .body);
  CHECK(both[0][0]["label"] == "positive");
  CHECK(both[1][0]["label"] == "negative");
  CHECK(answer(R"({"inputs": ["the food was great", "wine"]})").status == 422);
  CHECK(answer(R"({"inputs": "the food was great"})").status == 422);
}

TEST_CASE("hosts, origins and keys") {
  const auto [host, origin, key, status] = GENERATE(table<std::string, std::string, std::string, int>({
      {"localhost:8808", "", "Bearer s3cret", 200},
      {"[::1]:8808", "http://[::1]:8808", "bearer s3cret", 200},
      {"localhost", "https://Reviews.example", "Bearer s3cret", 200},
      {"reviews.example", "", "Bearer s3cret", 200},
      {"other.example", "", "Bearer s3cret", 403},
      {"localhost:8808", "http://localhost:9999", "Bearer s3cret", 403},
      {"localhost:8808", "null", "Bearer s3cret", 403},
      {"localhost", "", "Bearer s3crets3cret", 401},
      {"localhost", "", "Bearer ", 401},
      {"localhost", "", "", 401},
  }));
  auto routes = routes_of(trained(), {{"api_key", "s3cret"}, {"allowed_hosts", "reviews.example"}});
  CHECK(ask(routes, {.method = "GET", .path = "/info", .host = host, .origin = origin, .authorization = key}).status ==
        status);
}

TEST_CASE("the page's own routes refuse what has the wrong shape") {
  auto routes = routes_of(trained());
  const std::string path = GENERATE("analyse", "attention", "screenshot", "score", "download");
  for (const auto* body :
       {"", "3", R"({"text": 3})", R"([["a", -1, 9]])", "[\"a\"]\n[\"!\"]", "[\"a\"]\n[]", "[]\n[]"}) {
    CAPTURE(path, body);
    const int status = ask(routes, {"POST", "/workbench/" + path, "", body, "format=csv"}).status;
    CHECK((status == 400 || status == 422));
  }
}

TEST_CASE("the page's messages name its menus, and no flag") {
  auto routes = routes_of(trained());
  const auto doubt_with = [&](std::string_view query) {
    return json::parse(ask(routes, {"POST", "/workbench/table", "", "text,stars\ngreat rice,7\n", query}).body);
  };
  CHECK(doubt_with("name=a.csv&text_column=none")["doubt_about"] == "columns");
  CHECK(doubt_with("name=a.csv&label_map=stars/5")["doubt_about"] == "ratings");
  const auto notes = json::parse(ask(routes, {"POST", "/workbench/table", "",
                                              "text,label\n此用户没有填写评价。,a\nfine rice,b\n", "name=a.csv"})
                                     .body)["notes"]
                         .dump();
  CHECK(notes.contains("“Every row as it stands” keeps them"));
}

TEST_CASE("other paths and methods") {
  auto routes = routes_of(trained());
  const auto get = [&](std::string_view path) { return ask(routes, {"GET", path}); };
  CHECK((get("/health").status == 200 && get("/health").body.empty()));
  CHECK(json::parse(get("/info").body)["model_id"] == "model");
  CHECK(get("/").content_type == "text/html; charset=utf-8");
  CHECK(get("/../config.json").status == 404);
  CHECK(get("/predict").status == 405);
  CHECK(post("/health", "").status == 405);
}

}  // namespace
}  // namespace sentio
