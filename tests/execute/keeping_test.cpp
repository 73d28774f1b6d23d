// What a job may replace or delete, and what it must keep.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "execute/jobs/audit.h"
#include "execute/jobs/compress.h"
#include "execute/storage/model_folder.h"
#include "execute/storage/workspace.h"
#include "getConfig/ini.h"
#include "support/log.h"
#include "support/trained.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

std::string content_of(const Path& file) {
  return std::string(MappedFile(file).bytes());
}

std::string replaced(std::string text, std::string_view from, std::string_view to, int every = 1) {
  int found = 0;
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + 1)) {
    ++found;
    if (found % every == 0) text.replace(at, from.size(), to);
  }
  return text;
}

// Labels that have nothing to do with their texts.
std::string shuffled_reviews() {
  return replaced(replaced(test::easy_reviews(600), "awful", "great"), "great", "awful", 2);
}

struct Project : test::Trained {
  Project() : Trained(test::Keys{{"epochs", "3"}}) {}

  Config config(test::Keys keys = {}) const {
    keys.insert({{"folds", "0"}, {"epochs", "3"}});
    return test::job(scratch, keys);
  }

  Report retrain(const std::string& reviews, const test::Keys& keys = {}) const {
    scratch.write("reviews.csv", reviews);
    return train(config(keys));
  }

  std::string weights(std::string_view folder = "model") const {
    return content_of(scratch / folder / "model.safetensors");
  }
};

TEST_CASE("no verb writes over a file of the user's") {
  const Project project;
  const auto refuses = [&](std::string_view name, const std::function<void()>& run) {
    const Path file = project.scratch.write(name, "mine");
    CHECK_THROWS_WITH(run(), ContainsSubstring(file.string()));
    CHECK(content_of(file) == "mine");
    fs::remove(file);
  };
  refuses("a.csv", [&] { audit(project.config({{"out", "a.csv"}})); });
  for (const std::string name : {"report.json", "report.html", "mistakes.csv"}) {
    refuses("to/" + name, [&] {
      test::evaluate_with(project.scratch / "model", project.scratch / "reviews.csv", project.config({{"out", "to"}}));
    });
  }
  for (const std::string name : {"prepared.npz", "vocabulary.txt", "mistakes.csv"}) {
    refuses("work/" + name, [&] { train(project.config({{"working_directory", "work"}})); });
  }
  refuses("new/metrics.jsonl", [&] { train(project.config({{"model_dir", "new"}})); });
  refuses("model/vocab.txt", [&] { train(project.config()); });

  train(project.config({{"model_dir", "other"}}));
  CHECK_THROWS_WITH(compress(project.scratch / "model", project.config({{"out", "other"}})),
                    ContainsSubstring("overwrite"));
}

TEST_CASE("a user's own checkpoints and previous folder outlive any training") {
  const Project project;
  const std::string folder = GENERATE("model", "model.work");
  const Paths mine{project.scratch.write(folder + "/checkpoints/step-100/config.json", "{}"),
                   project.scratch.write(folder + "/previous/config.json", "{}")};
  for (const auto* seed : {"2", "3"}) train(project.config({{"seed", seed}}));
  for (const Path& file : mine) CHECK(content_of(file) == "{}");
}

TEST_CASE("a model's folder holds it alone, and a finished run keeps one checkpoint") {
  const Project project;
  train(project.config({{"seed", "2"}, {"steps_per_checkpoint", "50"}}));
  for (const auto& entry : fs::directory_iterator(project.scratch / "model")) CHECK(entry.is_regular_file());
  CHECK(checkpoints_in(project.scratch / "model.work/checkpoints").size() == 1);
  CHECK(holds_our_model(project.scratch / "model.work/previous"));
}

TEST_CASE("jobs that share a working directory keep their own checkpoints") {
  const Project project;
  for (const auto* model : {"a", "b"}) train(project.config({{"model_dir", model}, {"working_directory", "work"}}));
  CHECK(checkpoints_in(project.scratch / "work/checkpoints").size() == 1);
  CHECK(checkpoints_in(project.scratch / "work/b.work/checkpoints").size() == 1);
}

TEST_CASE("models of other data are never deleted, and those of the same data do not pile up") {
  const Project project;
  std::vector models{project.weights()};
  for (const int seed : {1, 2, 3}) {
    project.retrain(test::easy_reviews(600, seed));
    models.push_back(project.weights());
  }
  for (const auto* rate : {"0.2", "0.3"}) train(project.config({{"dropout_rate", rate}}));
  CHECK((project.weights("model.work/previous-2") == models[0]));
  CHECK((project.weights("model.work/previous-3") == models[1]));
  CHECK((project.weights("model.work/previous-4") == models[2]));
  CHECK_FALSE(fs::exists(project.scratch / "model.work/previous-5"));
}

TEST_CASE("a retrained model that should not go live is set aside, until overwrite") {
  const Project project;
  const auto live = project.weights();
  const auto metrics = content_of(project.scratch / "model/metrics.jsonl");
  const auto reviews = test::easy_reviews(1200, 1);
  const auto [data, keys, reason] = GENERATE_COPY(table<std::string, test::Keys, std::string>({
      {shuffled_reviews(), {}, "beat guessing"},
      {replaced(reviews, ",negative", ",angry", 2), {}, "its labels are angry, negative, positive"},
      {test::targeted_reviews(100), {}, "another kind of question"},
      {reviews, {{"long_text", "truncate"}, {"sentence_size", "4"}}, "clearly worse"},
  }));
  const Report report = project.retrain(data, keys);
  CHECK_THAT(report.at("set_aside").at("reason").get<std::string>(), ContainsSubstring(reason));
  CHECK((project.weights() == live));
  CHECK(content_of(project.scratch / "model/metrics.jsonl") == metrics);

  const auto candidate = project.weights("model.work/candidate");
  auto forced = keys;
  forced["overwrite"] = "true";
  train(project.config(forced));
  CHECK((project.weights() == candidate));
  CHECK((project.weights("model.work/previous") == live));
  CHECK_FALSE(fs::exists(project.scratch / "model.work/candidate"));
}

TEST_CASE("a month whose file spells a polarity otherwise replaces the model, under the old names") {
  const Project project;
  const auto reviews = replaced(test::easy_reviews(600, 1), ",positive", ",好评", GENERATE(1, 3));
  CHECK_FALSE(project.retrain(reviews).contains("set_aside"));
  const auto predictor = project.predictor();
  CHECK(predictor.schema().labels().names().at(test::predict_one(predictor, "great").value().label) == "positive");
  CHECK(predictor.schema().labels().size() == 2);
}

TEST_CASE("a job's file may move once training has begun") {
  const test::Scratch scratch;
  const bool is_extractor = GENERATE(false, true);
  const Path file = scratch.write("reviews.csv", is_extractor ? test::targeted_reviews(100) : shuffled_reviews());
  const auto config = test::job(scratch, {{"model", is_extractor ? "extractor" : "transformer"}, {"epochs", "1"}});
  const Report report = train(config, {.on_start = [&] { fs::remove(file); }});
  CHECK(report["rows"] > 0);
  CHECK(report.value("texts_seen_in_training", 0) == 0);
  CHECK_THAT(content_of(scratch / "model.work/mistakes.csv"), ContainsSubstring("reviews.csv,"));
}

TEST_CASE("an old run takes a key that it lacks for its default") {
  const test::Scratch scratch;
  fs::copy(test::project_file("tests/stored/format-1"), scratch / "", fs::copy_options::recursive);
  const auto log_with = [&](const std::string& line) {
    const Path job = scratch.write("job.ini", content_of(scratch / "scratch.ini") + "\n" + line);
    const test::Log log;
    train(make_config(parse_ini(content_of(job), job), job));
    return log.text();
  };
  CHECK_THAT(log_with("l2_penalty = 0"), ContainsSubstring("already trained"));
  CHECK_FALSE(fs::exists(scratch / "scratch/checkpoints"));
  CHECK_THAT(log_with("l2_penalty = 0.1"), ContainsSubstring("l2_penalty changed from its default to 0.1"));
}

TEST_CASE("evaluate writes no review inside any model's folder") {
  const Project project;
  train(project.config({{"seed", "2"}}));
  fs::copy(project.scratch / "model.work/previous", project.scratch / "model/previous");
  const Path file = project.scratch.write(GENERATE("new.csv", "previous.csv"), shuffled_reviews());
  for (const auto* model : {"model", "model/previous", "model.work/previous"}) {
    test::evaluate_with(project.scratch / model, file, project.config());
  }
  int lists = 0;
  for (const auto& entry : fs::recursive_directory_iterator(project.scratch / "")) {
    if (entry.path().filename() != "mistakes.csv") continue;
    CHECK(enclosing_model(entry.path()).empty());
    ++lists;
  }
  CHECK(lists == 3);
}

}  // namespace
}  // namespace sentio
