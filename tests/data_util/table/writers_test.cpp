#include <random>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>

#include "data_util/io/files.h"
#include "tables.h"

namespace sentio::test {
namespace {

using enum Cell::Kind;

Texts extensions() {
#ifdef SENTIO_RICH_FORMATS
  return {".csv", ".tsv", ".jsonl", ".json", ".xlsx", ".parquet"};
#else
  return {".csv", ".tsv", ".jsonl", ".json"};
#endif
}

void write_rows(const Path& path, const Texts& columns, const std::vector<Row>& rows) {
  const auto writer = create_table(path, columns);
  for (const auto& row : rows) writer->write(row);
  writer->commit();
}

std::string awkward_text(std::mt19937& random) {
  static const Texts pieces{"a",   "好",      "😀",   " ",      ",",      ";",      "|",         "\t",  "\"",  "'",
                            "\n",  "\r",      "\r\n", "=",      "-",      "+",      "@",         "007", "1.0", "\\",
                            "<&>", "_x000D_", "\x01", "\uFFFF", "\u0085", "\u2028", "__label__", {'\0'}};
  std::string text;
  for (size_t count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

}  // namespace

TEST_CASE("any text reads back as it was written") {
  const Scratch scratch;
  const auto path = scratch / ("out" + GENERATE(from_range(extensions())));
  const unsigned seed = GENERATE(1, 2, 3);
  CAPTURE(path, seed);
  std::mt19937 random(seed);
  Grid grid{{"id", "text", "note", "predicted_label"}};
  std::vector<Row> rows;
  for (int i = 0; i < 300; ++i) {
    const auto& texts = grid.emplace_back(Texts{std::to_string(i), awkward_text(random), awkward_text(random), "pos"});
    rows.push_back({{{texts[0], kNumber}, {texts[1]}, {texts[2]}, {texts[3]}}});
  }
  write_rows(path, grid[0], rows);
  const auto read = read_grid(path);
  REQUIRE(read.size() == grid.size());
  for (size_t i = 0; i < grid.size(); ++i) REQUIRE(read[i] == grid[i]);
}

TEST_CASE("ids, zeros and dates survive, and a repeated name gets a suffix") {
  const Scratch scratch;
  const auto path = scratch / ("out" + GENERATE(from_range(extensions())));
  CAPTURE(path);
  const Row row{{{"00123"},
                 {"9007199254740993", kNumber},
                 {"-0.25", kNumber},
                 {"2024-02-29", kDate},
                 {"2024-02-29 23:59:58", kDate},
                 {"true", kBoolean},
                 {"", kNull}}};
  write_rows(path, {"text", "id", "Text", "text_2", "when", "ok", ""}, {row});
  const auto table = open_table(path, {});
  CHECK(table->columns() == Texts{"text", "id", "Text_3", "text_2", "when", "ok", "column_7"});
  write_rows(scratch / "names.csv", {"column", "", "column"}, {});
  CHECK(std::string(MappedFile(scratch / "names.csv").bytes()).contains("column,column_2,column_3"));
  Row read;
  REQUIRE(table->next(read));
  const bool keeps_kinds = path.extension() == ".xlsx" || path.extension() == ".parquet";
  for (size_t i = 0; i < row.cells.size(); ++i) {
    CHECK(read.cells[i].text == row.cells[i].text);
    if (keeps_kinds && i != 1) CHECK(read.cells[i].kind == row.cells[i].kind);  // Excel holds the id as text
  }
}

TEST_CASE("CSV starts with a mark and runs no formula") {
  const Scratch scratch;
  write_rows(scratch / "a.CSV", {"a", "b"}, {{{{"=1+1"}, {"-1"}}}, {{{"@ann, hi"}, {"- meh"}}}});
  CHECK(MappedFile(scratch / "a.CSV").bytes() == "\uFEFFa,b\n'=1+1,-1\n\"'@ann, hi\",'- meh\n");
}

TEST_CASE("a table appears whole or not at all") {
  const Scratch scratch;
  create_table(scratch / ("out" + GENERATE(from_range(extensions()))), {"text"})->write({{{"a"}}});
  CHECK_THAT(error_of([&] { create_table(scratch / "out.xls", {"text"}); }), ContainsSubstring("use .csv"));
  CHECK(std::filesystem::is_empty(scratch / "."));
}

#ifdef SENTIO_RICH_FORMATS
TEST_CASE("a text that Excel would cut is refused") {
  const Scratch scratch;
  const auto writer = create_table(scratch / "a.xlsx", {"text"});
  writer->write({{{repeat("好", 32'767)}}});
  CHECK_THAT(error_of([&] { writer->write({{{repeat("😀", 16'384)}}, 7}); }),
             ContainsSubstring("from line 7 has more"));
}

TEST_CASE("xlsx keeps durations, percentages and hidden columns") {
  const Scratch scratch;
  const Row row{{{"good"}, {"25:30:00.5", kDuration}, {"0.125", kPercentage, 1}, {"", kNull, 2, /*is_hidden=*/true}}};
  write_rows(scratch / "a.xlsx", {"text", "wait", "share", "secret"}, {row});
  Row read;
  REQUIRE(open_table(scratch / "a.xlsx", {})->next(read));
  for (size_t i = 0; i < row.cells.size(); ++i) {
    CHECK(read.cells[i].text == row.cells[i].text);
    CHECK(read.cells[i].kind == row.cells[i].kind);
    CHECK(read.cells[i].is_hidden == row.cells[i].is_hidden);
  }
  CHECK(read.cells[2].decimals == 1);
}

TEST_CASE("Parquet keeps durations, and a percentage is a number elsewhere") {
  const Scratch scratch;
  const Row row{{{"-00:01:30.25", kDuration}, {"0.125", kPercentage}}};
  write_rows(scratch / "a.parquet", {"wait", "share"}, {row});
  Row read;
  REQUIRE(open_table(scratch / "a.parquet", {})->next(read));
  CHECK(read.cells[0].text == "-00:01:30.25");
  CHECK(read.cells[0].kind == kDuration);
  CHECK(read.cells[1].kind == kNumber);
  write_rows(scratch / "a.jsonl", {"wait", "share"}, {row});
  CHECK(MappedFile(scratch / "a.jsonl").bytes() == "{\"wait\": \"-00:01:30.25\", \"share\": 0.125}\n");
}

TEST_CASE("the last row can change a Parquet column's type") {
  const Scratch scratch;
  write_rows(scratch / "a.parquet", {"a", "b"}, {{{{"1", kNumber}, {"1", kNumber}}}, {{{"1.5", kNumber}, {"x"}}}});
  CHECK(read_grid(scratch / "a.parquet") == Grid{{"a", "b"}, {"1", "1"}, {"1.5", "x"}});
  CHECK_THAT(refusal("a.parquet", "PAR1\x15 cut short"), ContainsSubstring("Parquet file cannot be read"));
}
#else
TEST_CASE("a build without the rich formats refuses them by name") {
  CHECK_THAT(refusal("a", "PK\3\4"), ContainsSubstring("no xlsx support"));
  CHECK_THAT(error_of([] { create_table("a.parquet", {"text"}); }), ContainsSubstring("no Parquet support"));
}
#endif

}  // namespace sentio::test
