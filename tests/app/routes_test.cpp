#include "app/web/routes.h"

#include <catch2/generators/catch_generators.hpp>

#include "support/trained.h"

namespace sentio {
namespace {

using nlohmann::json;

const test::Trained& trained() {
  static const test::Trained model(test::Keys{{"sentence_size", "8"}});
  return model;
}

Response post(std::string_view path, std::string_view body, std::string_view type = "application/json") {
  return Routes(trained().predictor(), "shop")({"POST", path, type, body});
}

json predict(const json& body) {
  return json::parse(post("/predict", body.dump()).body);
}

TEST_CASE("/predict ranks the labels of a text, or of each in a batch") {
  const auto single = predict({{"inputs", "awful rice"}});
  CHECK(single[0]["label"] == "negative");
  CHECK(single[0]["score"] == test::predict_one(trained().predictor(), "awful rice").confidence());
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

TEST_CASE("other paths and methods") {
  const Routes routes(trained().predictor(), "shop");
  const auto get = [&](std::string_view path) { return routes({"GET", path, "", ""}); };
  CHECK((get("/health").status == 200 && get("/health").body.empty()));
  CHECK(json::parse(get("/info").body)["model_id"] == "shop");
  CHECK(get("/").content_type == "text/html; charset=utf-8");
  CHECK(get("/../config.json").status == 404);
  CHECK(get("/predict").status == 405);
  CHECK(post("/health", "").status == 405);
}

}  // namespace
}  // namespace sentio
