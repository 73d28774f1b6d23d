#include "data_util/dataset/prepare.h"

#include <algorithm>
#include <set>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "data_util/io/hash.h"
#include "support/jobs.h"

namespace sentio {
namespace {

using Catch::Matchers::ContainsSubstring;
using Names = std::vector<std::string>;

std::set<uint64_t> hashes_of(const Examples& examples) {
  std::set<uint64_t> hashes;
  for (const auto& example : examples) hashes.insert(example.text_hash);
  return hashes;
}

TEST_CASE("the valid split is seeded and stratified, and a repeated text counts once") {
  const test::Scratch scratch;
  const auto reviews = test::easy_reviews(600);
  scratch.write("reviews.csv", reviews + reviews.substr(reviews.find('\n') + 1));
  const auto data = test::prepare_files(test::job(scratch));
  CHECK(data->train.size() == 540);
  CHECK(data->valid.size() == 60);
  CHECK(data->repeats.size() == 600);
  CHECK(std::ranges::count(data->valid, 0, &Example::label) == 20);
  CHECK(hashes_of(data->train).size() + hashes_of(data->valid).size() == 600);
  CHECK(hashes_of(test::prepare_files(test::job(scratch, {{"model_dir", "again"}}))->valid) == hashes_of(data->valid));
  CHECK(hashes_of(test::prepare_files(test::job(scratch, {{"seed", "2"}}))->valid) != hashes_of(data->valid));
}

TEST_CASE("without cross-validation, half of the held-out rows are kept for the score") {
  const test::Scratch scratch;
  scratch.write("reviews.csv", test::easy_reviews(6000));
  const auto data = test::prepare_files(test::job(scratch));
  CHECK(data->valid.size() == 300);
  CHECK(data->test.size() == 300);
}

TEST_CASE("the vocabulary comes from the training split alone, commonest first") {
  const test::Scratch scratch;
  scratch.write("reviews.csv", "text,label\nb a a,x\na 好,y\n");
  scratch.write("valid.csv", "text,label\nc c c a,x\n");
  const auto config = test::job(scratch, {{"valid_data", "valid.csv"}, {"min_count", "1"}, {"text_column", "text"}});
  const auto data = test::prepare_files(config);
  CHECK(MappedFile(config.vocabulary_file).bytes() == "__UNK__\na\nb\n好\n");
  CHECK(std::ranges::equal(data->valid.front().tokens, std::vector{0, 0, 0, 1}));
}

TEST_CASE("labels join their spellings, and rows without one are left out") {
  const test::Scratch scratch;
  scratch.write("reviews.csv", "text,label\naa,Good\nbb,good \ncc,good\ndd,\n,good\nee,10\nff,2.0\ngg,2\nhh,2\n");
  const auto data = test::prepare_files(test::job(scratch));
  CHECK(data->schema.labels().names() == Names{"2", "10", "good"});
  CHECK(data->train.size() == 7);
}

TEST_CASE("the words for one polarity are one label, and a repeated text takes its commonest") {
  const test::Scratch scratch;
  scratch.write("reviews.csv", "text,label\naa,差评\naa,好评\naa,pos\nbb,positive\ncc,positive\ndd,Neg\nee,Neg\n");
  const auto data = test::prepare_files(test::job(scratch));
  CHECK(data->schema.labels().names() == Names{"Neg", "positive"});
  CHECK(data->schema.labels().find("NEGATIVE") == 0);
  CHECK((data->train.front().text == "aa" && data->train.front().label == 1));
  CHECK(Labels({"pos", "好评"}).find("positive") == -1);
}

TEST_CASE("pos and neg files give the tutorial's labels, and its test files are kept apart") {
  const test::Scratch scratch;
  scratch.write("pos.txt", "fine, \"really\"\nlovely\n");
  scratch.write("neg.txt", "poor");
  scratch.write("test.txt", "unseen\n");
  const auto data = test::prepare_files(test::job(scratch, {{"train_data", ""},
                                                            {"train_pos_data", "pos.txt"},
                                                            {"train_neg_data", "neg.txt"},
                                                            {"test_neg_data", "test.txt"}}));
  CHECK(data->schema.labels().names() == Names{"pos", "neg"});
  CHECK(data->train.size() == 3);
  REQUIRE(data->test.size() == 1);
  CHECK(data->test.front().label == 1);
  CHECK(data->test.front().tokens.front() == WordTokenizer::kUnknown);
}

TEST_CASE("the npz is reused until the data or a setting changes, or it is damaged") {
  const test::Scratch scratch;
  scratch.write("reviews.csv", test::easy_reviews(60));
  const auto config = test::job(scratch);
  const auto content = test::prepare_files(config)->content_hash();
  const auto written = std::filesystem::last_write_time(config.npz_data);
  test::prepare_files(test::job(scratch, {{"epochs", "9"}}));
  CHECK(std::filesystem::last_write_time(config.npz_data) == written);

  const std::string whole(MappedFile(config.npz_data).bytes());
  for (size_t damaged = 0; damaged < whole.size(); damaged += 97) {
    auto bytes = whole;
    bytes[damaged] ^= 0x10;
    write_file(config.npz_data, damaged % 2 == 0 ? bytes : whole.substr(0, damaged));
    // With its first bytes gone, nothing says that it is ours.
    REQUIRE(test::prepare_files(test::job(scratch, {{"overwrite", damaged == 0 ? "true" : "false"}}))->content_hash() ==
            content);
  }
  CHECK(test::prepare_files(test::job(scratch, {{"vocabulary_size", "5"}}))->content_hash() != content);
  scratch.write("reviews.csv", test::easy_reviews(61));
  CHECK(test::prepare_files(config)->content_hash() != content);
}

TEST_CASE("data that cannot be trained on is refused with the cause") {
  const auto [reviews, keys, message] = GENERATE(table<std::string, test::Keys, std::string>({
      {"text,label\nfine,good\nnice,Good\n", {}, "needs at least two different labels"},
      {"text,label\nfine,\nnice,\n", {}, "2 unlabelled"},
      {"", {}, "empty"},
      {"text,label\nfine,good\npoor,bad\n",
       {{"valid_data", "other.csv"}},
       R"(line 2: the model never saw the label "so")"},
      {"text,label\nfine,good\npoor,bad\n", {{"valid_data", "absent.csv"}}, "absent.csv: no such file"},
      {"text,label\nfine,good\npoor,bad\n", {{"vocabulary_file", "reviews.csv"}}, "never replaced"},
  }));
  const test::Scratch scratch;
  scratch.write("reviews.csv", reviews);
  scratch.write("other.csv", "text,label\nmeh,so\n");
  CHECK_THROWS_WITH(test::prepare_files(test::job(scratch, keys)), ContainsSubstring(message));
}

TEST_CASE("the bundled sample is known by its content") {
  FilesConfig config;
  config.train_data = {test::project_file("train_data/reviews_zh.csv"),
                       test::project_file("train_data/reviews_en.csv")};
  CAPTURE(hash_path(config.train_data[0]), hash_path(config.train_data[1]));
  CHECK(is_bundled_sample(sources_of(config).train));
  const test::Scratch scratch;
  config.train_data.push_back(scratch.write("mine.csv", test::easy_reviews(9)));
  CHECK_FALSE(is_bundled_sample(sources_of(config).train));
}

}  // namespace
}  // namespace sentio
