#include "execute/jobs/train.h"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "execute/storage/model_folder.h"
#include "support/log.h"
#include "support/trained.h"

namespace sentio {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;

// 270 training rows: 9 steps an epoch, the last of them partial.
class Job {
 public:
  explicit Job(test::Keys keys = {}) : keys_(std::move(keys)) {
    keys_.insert(
        {{"epochs", "3"}, {"batch_size", "32"}, {"folds", "0"}, {"steps_per_checkpoint", "4"}, {"diff", "32"}});
    scratch.write("reviews.csv", test::easy_reviews(300));
  }

  Config config(test::Keys keys = {}) const {
    keys.insert(keys_.begin(), keys_.end());
    return test::job(scratch, keys);
  }

  void stop_after(int steps, const test::Keys& keys = {}) const {
    CHECK_THROWS_AS(train(config(keys), {.should_stop = [&] { return --steps == 0; }}), Interrupted);
  }

  std::string weights(std::string_view folder = "model") const {
    return std::string(MappedFile(scratch / folder / "model.safetensors").bytes());
  }

  bool matches_unbroken_run() const {
    train(config({{"model_dir", "unbroken"}}));
    return weights() == weights("unbroken");
  }

  test::Scratch scratch;

 private:
  test::Keys keys_;
};

TEST_CASE("both presets learn, from every row in every epoch") {
  const Job job({{"preset", GENERATE("fast", "article")}, {"epochs", "8"}, {"patience", "0"}});
  int64_t texts = 0;
  const auto report = train(job.config());
  for (const auto& line : report["curves"]) texts += line["texts"].get<int64_t>();
  CHECK(texts == int64_t{8} * 270);
  const auto unseen = job.scratch.write("unseen.csv", test::easy_reviews(100, 1));
  CHECK(test::evaluate_with(job.scratch / "model", unseen, job.config())["accuracy"] > 0.97);
}

TEST_CASE("a stopped run resumes to the very weights of an unbroken one") {
  const Job job({{"preset", GENERATE("fast", "article")}, {"precision", GENERATE("fp32", "bf16")}});
  for (const int steps : {5, 4, 17, 1}) job.stop_after(steps);
  const test::Log log;
  train(job.config());
  CHECK_THAT(log.text(), ContainsSubstring("Resuming from") && ContainsSubstring("step-27"));
  CHECK(job.matches_unbroken_run());
}

TEST_CASE("a run keeps the precision that it began in, unless the job names the other") {
  const auto [begun, other] = GENERATE(table<std::string, std::string>({{"fp32", "bf16"}, {"bf16", "fp32"}}));
  const Job job({{"precision", begun}, {"preset", "article"}, {"diff", "256"}, {"epochs", "1"}});
  job.stop_after(5);
  if (GENERATE(false, true)) write_file(job.scratch / "model.work/checkpoints/step-5/state.json", "{");
  train(job.config({{"precision", "auto"}}));
  CHECK(job.matches_unbroken_run());

  const test::Log log;
  train(job.config({{"precision", other}, {"overwrite", "true"}}));
  CHECK_THAT(log.text(), ContainsSubstring(fmt::format("precision changed from {} to {}", begun, other)));
  CHECK(job.weights() != job.weights("unbroken"));
}

TEST_CASE("rows in memory give the model that a file of them gives") {
  const Job job;
  const auto rows = std::make_shared<OwnedRows>();
  const std::string csv = test::easy_reviews(300);
  for (const auto line : split(csv, '\n')) {
    const auto cells = split(line, ',');
    if (cells.size() == 2 && cells[0] != "text") rows->add({cells[0], cells[1]});
  }
  const Sources sources{.train = {{.path = "the list", .rows = rows}}};
  train(job.config({{"train_data", ""}}), sources, {});
  CHECK(job.matches_unbroken_run());

  rows->add({"great", "positive", Span{0, 9}});
  CHECK_THROWS_WITH(train(job.config(), sources, {}),
                    ContainsSubstring("the list, row 301: its target is out of its text"));
}

TEST_CASE("a model that trained in bf16 predicts in fp32, unless asked") {
  const test::Trained trained({{"preset", "article"}, {"precision", "bf16"}, {"epochs", "1"}}, test::easy_reviews(100));
  const auto logit_in = [&](const std::string& precision) {
    return test::predict_one(trained.predictor({{"precision", precision}}), "the rice was great").value().logits[0];
  };
  CHECK(logit_in("auto") == logit_in("fp32"));
  CHECK(logit_in("bf16") != logit_in("fp32"));
  CHECK(std::abs(logit_in("bf16") - logit_in("fp32")) < 0.05);
}

TEST_CASE("another number of threads gives the same model, to rounding") {
  const Job job;
  const auto loss_with = [&](const std::string& threads) {
    return train(job.config({{"threads", threads}, {"model_dir", threads}}))["curves"]
        .back()["valid_loss"]
        .get<double>();
  };
  CHECK(std::abs(loss_with("1") - loss_with("3")) < 1e-4);
}

TEST_CASE("a damaged checkpoint falls back to the one before") {
  const Job job;
  job.stop_after(10);
  const auto file = job.scratch / "model.work/checkpoints/step-10" /
                    GENERATE("model.safetensors", "optimizer.safetensors", "state.json", "config.json",
                             "vocabulary.txt", "ngrams.npz");
  std::string bytes(MappedFile(file).bytes());
  SECTION("by a changed bit") {
    bytes[bytes.size() / 2] ^= 1;
    write_file(file, bytes);
  }
  SECTION("by a lost file") {
    fs::remove(file);
  }
  const test::Log log;
  train(job.config());
  CHECK_THAT(log.text(), ContainsSubstring("step-10 is damaged") && ContainsSubstring("step-8"));
  CHECK(job.matches_unbroken_run());
}

TEST_CASE("a finished run is left alone, and continues when epochs rise") {
  const Job job;
  train(job.config());
  const test::Log log;
  train(job.config());
  CHECK_THAT(log.text(), ContainsSubstring("already trained"));
  CHECK_FALSE(fs::exists(job.scratch / "model.work/previous"));

  int steps = 0;
  const auto curves = train(job.config({{"epochs", "5"}}), {.on_step = [&](const Progress&) { ++steps; }})["curves"];
  CHECK(steps == 18);
  CHECK(curves[29]["learning_rate"] > curves[26]["learning_rate"]);
  CHECK(curves[44]["learning_rate"] < curves[29]["learning_rate"]);
}

TEST_CASE("a changed job starts again, and the finished model stays until the new one is ready") {
  const Job job;
  train(job.config());
  const auto first = job.weights();
  test::Keys changed;
  std::string reason = "the data changed";
  SECTION("a setting") {
    changed = {{"dropout_rate", "0.25"}};
    reason = "dropout_rate changed from 0.1 to 0.25";
  }
  SECTION("a setting that changes which files a model has") {
    changed = {{"ngrams", "0"}};
    reason = "ngrams changed from 3 to 0";
  }
  SECTION("the data") {
    job.scratch.write("reviews.csv", test::easy_reviews(300, 5));
  }
  const test::Log log;
  job.stop_after(6, changed);
  CHECK_THAT(log.text(), ContainsSubstring("Starting a new run: " + reason));
  CHECK((job.weights() == first));
  train(job.config(changed));
  CHECK((job.weights() != first));
  CHECK((job.weights("model.work/previous") == first));
  CHECK_NOTHROW(load_model(job.scratch / "model.work/previous"));
}

TEST_CASE("a diverging run stops and keeps the last good model") {
  const Job job;
  train(job.config());
  const auto good = job.weights();
  CHECK_THROWS_WITH(train(job.config({{"learning_rate", "1e6"}})), ContainsSubstring("lower learning_rate"));
  CHECK((job.weights() == good));
}

TEST_CASE("the epoch that is best on valid is kept, and a run that gains nothing stops early") {
  const Job job({{"valid_data", "contrary.csv"}, {"test_data", "contrary.csv"}, {"epochs", "30"}, {"patience", "2"}});
  job.scratch.write("contrary.csv", "text,label\nthe room was great,negative\nawful rice,positive\ngreat,positive\n");
  const auto report = train(job.config());
  double best = 1e9;
  for (const auto& line : report["curves"]) best = std::min(best, line.value("valid_loss", best));
  CHECK(std::abs(report["log_loss"].get<double>() - best) < 1e-6);
  CHECK(report["curves"].back()["valid_loss"] > best + 1e-4);
  CHECK(report["curves"].back()["epoch"] < 30);
}

TEST_CASE("class weights and label smoothing set the scores that a useless text gets") {
  const auto [key, value, share] = GENERATE(table<std::string, std::string, double>(
      {{"class_weights", "none", 0.8}, {"class_weights", "balanced", 0.5}, {"label_smoothing", "0.5", 0.65}}));
  const Job job({{key, value},
                 {"min_count", "2"},
                 {"valid_fraction", "0.001"},
                 {"preset", "article"},
                 {"num_layers", "0"},
                 {"epochs", "60"},
                 {"learning_rate", "0.01"}});
  std::string reviews = "text,label\n";
  for (int row = 0; row < 30; ++row)
    reviews += fmt::format("same words n{},{}\n", row, row % 5 == 0 ? "rare" : "common");
  job.scratch.write("reviews.csv", reviews);
  train(job.config());
  const auto scores =
      test::predictor_of(job.scratch / "model", job.config()).predict(std::array{Query{"same words n"}});
  CHECK(std::abs(scores[0].value().scores[0] - share) < 0.02);
}

TEST_CASE("a folder with another's files of a model's names is not trained into") {
  const Job job;
  job.scratch.write(GENERATE("model/config.json", "model/vocab.txt"), "{}");
  CHECK_THROWS_WITH(train(job.config()), ContainsSubstring("is not sentio's"));
  CHECK_THROWS_WITH(train(job.config()), ContainsSubstring("is not sentio's"));
}

TEST_CASE("two runs cannot share a folder") {
  const Job job;
  const FolderLock other_run(job.scratch / "model");
  CHECK_THROWS_WITH(train(job.config()), ContainsSubstring("another run is using"));
}

TEST_CASE("small data is scored out of fold, so labels that are noise score as chance") {
  const Job job({{"folds", "auto"}, {"epochs", "6"}, {"min_count", "1"}});
  std::string reviews = "text,label\n";
  for (int row = 0; row < 800; ++row) {
    reviews += fmt::format("w{0} x{0} filler,{1}\n", row / 2, mix(row / 2) % 2 == 0 ? "yes" : "no");
  }
  job.scratch.write("reviews.csv", reviews);
  const auto report = train(job.config());
  CHECK(report["scored_on"] == "5-fold cross-validation");
  CHECK(report["rows"] > 350);
  CHECK(report["accuracy"] < 0.6);
}

TEST_CASE("a model's folder holds no review, and works when moved") {
  const Job job;
  job.scratch.write("reviews.csv", test::easy_reviews(300) + "great secretword here,negative\n");
  train(job.config({{"folds", "2"}}));
  fs::rename(job.scratch / "model", job.scratch / "moved");
  for (const auto& file : fs::recursive_directory_iterator(job.scratch / "moved")) {
    CAPTURE(file.path());
    if (file.is_regular_file()) CHECK(!MappedFile(file).bytes().contains("secretword"));
  }
  CHECK(test::evaluate_with(job.scratch / "moved", job.scratch / "reviews.csv", job.config())["rows"] == 301);
  CHECK_THAT(std::string(MappedFile(job.scratch / "moved.work/reviews/mistakes.csv").bytes()),
             ContainsSubstring("secretword"));
}

}  // namespace
}  // namespace sentio
