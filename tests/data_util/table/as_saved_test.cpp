#include <map>
#include <random>
#include <regex>

#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>

#include "data_util/io/files.h"
#include "getConfig/strings.h"
#include "tables.h"

namespace sentio::test {

TEST_CASE("real files give their rows and labels with no flags") {
  const auto expectations = read_text_file(shared_file("as_saved/EXPECTED.tsv"));
  for (const auto line : split(trim(expectations), '\n')) {
    const auto fields = split(line, '\t');  // file, encoding, format, header, text, label, rows, label counts
    if (fields[0] == "file") continue;
#ifndef SENTIO_RICH_FORMATS
    if (fields[2].starts_with("xls") || fields[2].ends_with("xml")) continue;
#endif
    CAPTURE(line);
    const auto need = fields[5] == "(none)" ? ReviewReader::Need::kTexts : ReviewReader::Need::kTextsAndLabels;
    ReviewReader reviews(shared_file("as_saved") / fields[0], {}, need);
    const size_t text_column = reviews.find_column(fields[4] == "(file)" ? "text" : fields[4], "");
    int rows = 0;
    int right_texts = 0;
    std::map<std::string, int> labels;
    for (Row row; reviews.next(row); ++rows) {
      if (reviews.choice().text == text_column) ++right_texts;
      if (!reviews.label(row).empty()) ++labels[reviews.label(row)];
    }
    CHECK(std::to_string(rows) == fields[6]);
    CHECK(right_texts == rows);
    CHECK(reviews.choice().target.has_value() == fields[0].starts_with("Laptops"));
    CHECK(nlohmann::json(labels) == nlohmann::json::parse(fields[7]));
  }
}

#ifdef SENTIO_RICH_FORMATS
TEST_CASE("a damaged xls file is read or refused, and never crashes") {
  const Log log;
  const MappedFile file(shared_file("as_saved/usual_eval.xlsx"));
  std::mt19937 random(GENERATE(1, 2));
  for (int i = 0; i < 20; ++i) {
    std::string bytes(file.bytes());
    for (int j = 0; j < 8; ++j) bytes[2048 + random() % 6000] = static_cast<char>(random());
    CHECK_NOTHROW(refusal("a.xls", bytes));
  }
}
#endif

TEST_CASE("csv-spectrum parses to its JSON") {
  const auto folder = shared_file("as_saved/csv-spectrum");
  for (const auto& entry : std::filesystem::directory_iterator(folder / "csvs")) {
    const auto name = entry.path().stem().string();
    if (name == "location_coordinates") continue;  // its two files disagree
    CAPTURE(name);
    // The copies named for CR LF hold LF, but their JSON expects CR LF.
    const auto csv =
        std::regex_replace(read_text_file(entry.path()), std::regex("\n"), name.ends_with("crlf") ? "\r\n" : "\n");
    const auto grid = parse("a.csv", csv);
    nlohmann::json rows;
    for (size_t row = 1; row < grid.size(); ++row) {
      for (size_t i = 0; i < grid[0].size(); ++i) rows[row - 1][grid[0][i]] = grid[row][i];
    }
    CHECK(rows == nlohmann::json::parse(read_text_file(folder / "json" / (name + ".json"))));
  }
}

}  // namespace sentio::test
