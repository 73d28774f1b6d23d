#include <array>

#include <unistd.h>

#include "tables.h"

namespace sentio::test {
namespace {

using namespace std::string_literals;

// The bytes must fit in a pipe's buffer.
Grid parse_pipe(std::string_view bytes) {
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  REQUIRE(::write(ends[1], bytes.data(), bytes.size()) == std::ssize(bytes));
  ::close(ends[1]);
  auto grid = read_grid("/dev/fd/" + std::to_string(ends[0]));
  ::close(ends[0]);
  return grid;
}

}  // namespace

TEST_CASE("each encoding is found from the bytes") {
  CHECK(parse("a.txt", "é")[1][0] == "é");
  CHECK(parse("a.txt", "\xFF\xFE\x7D\x59\n\0"s)[1][0] == "好");
  CHECK(parse("a.txt", "\xFE\xFF\x59\x7D\0\n"s)[1][0] == "好");
  CHECK(parse("a.txt", "It\x92s a fine caf\xE9\x85 really\n")[1][0] == "It’s a fine café… really");
  CHECK(parse("a.txt", repeat("\xB7\xFE\xCE\xF1\xBA\xDC\xBA\xC3\n", 5))[1][0] == "服务很好");
  CHECK(parse("a.txt", repeat("\xAA\x41\xB0\xC8\xAB\xDC\xA6\x6E\n", 5))[1][0] == "服務很好");
  CHECK(parse("a.txt", "\xBA\xC3", with(&InputConfig::encoding, "gbk"))[1][0] == "好");
}

TEST_CASE("megabytes of ASCII do not fix the encoding") {
  const auto ascii = repeat(std::string(999, 'a') + '\n', 9000);
  CHECK(parse("a.txt", ascii + "好\n").back()[0] == "好");
  CHECK(parse("a.txt", ascii + "a fine caf\xE9\n").back()[0] == "a fine café");
}

TEST_CASE("a broken byte is reported with its line, and a wrong encoding is refused") {
  const Log log;
  CHECK(parse("a.txt", "服务很好\n太\xE6慢\n")[2][0] == "太\uFFFD慢");
  CHECK_THAT(log.text(), ContainsSubstring("a.txt: broken bytes, read as U+FFFD: 1, at line 2"));
  CHECK_THAT(refusal("a.txt", "ok\n" + repeat("\xBA\xC3 ", 20), with(&InputConfig::encoding, "utf-8")),
             ContainsSubstring("line 2: from here on it is not utf-8"));
  CHECK_THAT(refusal("a.txt", "ok", with(&InputConfig::encoding, "klingon")), ContainsSubstring("not supported"));
}

TEST_CASE("a file that holds no table is refused by its kind") {
  CHECK_THAT(refusal("a.csv", ""), ContainsSubstring("the file is empty"));
  CHECK_THAT(refusal("a.csv", "\x1F\x8B\x08"), ContainsSubstring("compressed with gzip"));
  CHECK_THAT(refusal("a.csv",
                     "\x7F"
                     "ELF\2\1\1\0\0\0\0\0"s),
             ContainsSubstring("binary"));
  CHECK_THAT(refusal("a.xls", "<html><table>"), ContainsSubstring("HTML, or XML"));
  CHECK_THAT(error_of([] { read_grid("/no/such/file"); }), ContainsSubstring("No such file"));
}

TEST_CASE("a pipe is read like a file") {
  CHECK(parse_pipe("text,label\ngood,1\n") == Grid{{"text", "label"}, {"good", "1"}});
  CHECK(parse_pipe(R"({"text": "a"} {"label": 1})") == Grid{{"text", "label"}, {"a", ""}, {"", "1"}});
}

TEST_CASE("a folder gives a row for each file, labelled by its folder") {
  const Scratch scratch;
  scratch.write("set/pos/10.txt", "ten\r\nlines\r\n");
  scratch.write("set/pos/9.txt", "nine");
  scratch.write("set/neg/1.txt", "");
  scratch.write("set/neg/.DS_Store", "x");
  scratch.write("set/README", "x");
  CHECK(read_grid(scratch / "set") == Grid{{"file", "text", "label"},
                                           {"neg/1.txt", "", "neg"},
                                           {"pos/9.txt", "nine", "pos"},
                                           {"pos/10.txt", "ten\nlines", "pos"}});
  CHECK(read_grid(scratch / "set/pos")[1] == Texts{"9.txt", "nine"});
  CHECK_THAT(error_of([&] { read_grid(scratch / "."); }), ContainsSubstring("one folder for each label"));
}

TEST_CASE("open_lines and read_text_file look for no table") {
  const Scratch scratch;
  const auto path = scratch.write("a.csv", "\uFEFFtext,label\r\ngood,1");
  Row row;
  REQUIRE(open_lines(path, {})->next(row));
  CHECK(row.cells[0].text == "text,label");
  CHECK(read_text_file(path) == "text,label\ngood,1");
}

}  // namespace sentio::test
