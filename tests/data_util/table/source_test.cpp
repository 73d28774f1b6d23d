#include <array>

#include <unistd.h>
#include <zlib.h>

#include "data_util/io/files.h"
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

std::string gzip(std::string_view bytes) {
  const Scratch scratch;
  gzFile file = gzopen((scratch / "a.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return std::string(MappedFile(scratch / "a.gz").bytes());
}

}  // namespace

TEST_CASE("each encoding is found from the bytes") {
  CHECK(parse("a.txt", "é")[1][0] == "é");
  CHECK(parse("a.txt", "\xFF\xFE\x7D\x59\n\0"s)[1][0] == "好");
  CHECK(parse("a.txt", "\xFE\xFF\x59\x7D\0\n"s)[1][0] == "好");
  CHECK(parse("a.txt", "It was na\xEFve, and cost \xA3 5\n")[1][0] == "It was naïve, and cost £ 5");
  CHECK(parse("a.txt", repeat("I think it\x92s \x93"
                              "fine\x94, but we didn\x92t stay\n",
                              99))[1][0] == "I think it’s “fine”, but we didn’t stay");
  CHECK(parse("a.txt", repeat("\xF0\xEF\xEB\xFD \xEA\xE1\xEB\xFC \xF6\xE1\xE3\xE7\xF4\xFC\n", 5))[1][0] ==
        "πολύ καλό φαγητό");
  CHECK(parse("a.txt", repeat("\xAE\xE7\xA5\xAD\xEC \xA2\xAA\xE3\xE1\xAD\xAE\n", 5))[1][0] == "очень вкусно");
  CHECK(parse("a.txt", repeat("\xEE\xF7\xE5\xED\xFC \xE2\xEA\xF3\xF1\xED\xEE\n", 5))[1][0] == "очень вкусно");
  CHECK(parse("a.txt", repeat("\xB7\xFE\xCE\xF1\xBA\xDC\xBA\xC3\n", 5))[1][0] == "服务很好");
  CHECK(parse("a.txt", repeat("\xAA\x41\xB0\xC8\xAB\xDC\xA6\x6E\n", 5))[1][0] == "服務很好");
  CHECK(parse("a.txt", "\xBA\xC3", with(&InputConfig::encoding, "gbk"))[1][0] == "好");
}

TEST_CASE("a guessed encoding is logged with a word that shows it") {
  const Log log;
  parse("a.txt", repeat("ok \xB7\xFE\xCE\xF1\xBA\xDC\xBA\xC3\n", 5));
  CHECK_THAT(log.text(), ContainsSubstring(R"(read as GB18030, as in "服务很好")"));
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
  CHECK_THAT(refusal("a.csv", "\x28\xB5\x2F\xFD"), ContainsSubstring("compressed with zstd"));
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

TEST_CASE("gzip is unpacked, from a file or a pipe and in any number of members") {
  const auto bytes = gzip("text,label\ngood,1\n") + gzip("bad,0\n");
  const Grid expected{{"text", "label"}, {"good", "1"}, {"bad", "0"}};
  CHECK(parse("a.csv.gz", bytes) == expected);
  CHECK(parse_pipe(bytes) == expected);
}

TEST_CASE("gzip that is cut short, too large or around an archive is refused") {
  const auto bytes = gzip(repeat("good\n", 100));
  CHECK_THAT(refusal("a.gz", bytes.substr(0, bytes.size() - 5)), ContainsSubstring("cut short"));
  CHECK_THAT(refusal("a.gz", repeat(gzip(std::string(1 << 20, 'a')), 110)), ContainsSubstring("past the limit"));
  CHECK_THAT(refusal("a.gz", gzip(std::string(2 << 20, 'a'))), ContainsSubstring("over the limit of 1 MiB"));
  CHECK_THAT(refusal("a.tgz", gzip(std::string(257, '\0') + "ustar")), ContainsSubstring("tar archive"));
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
