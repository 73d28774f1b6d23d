#ifdef SENTIO_RICH_FORMATS

#include <random>

#include "tables.h"

namespace sentio::test {
namespace {

using namespace std::string_literals;

template <typename Number>
std::string packed(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), numbers.size() * sizeof(Number)};
}

std::string record(uint16_t type, const std::string& content = "") {
  return packed<uint16_t>({type, static_cast<uint16_t>(content.size())}) + content;
}

std::string cell(uint16_t type, uint16_t row, uint16_t column, const std::string& value) {
  return record(type, packed<uint16_t>({row, column, 0}) + value);
}

std::string narrow_text(const std::string& letters) {
  return packed<uint16_t>({static_cast<uint16_t>(letters.size())}) + '\0' + letters;
}

std::string label(uint16_t row, uint16_t column, const std::string& letters) {
  return cell(0x204, row, column, narrow_text(letters));
}

std::string padded(std::string bytes, size_t size, char filler = '\0') {
  bytes.resize(size, filler);
  return bytes;
}

std::string directory_entry(std::string_view name, int32_t child, int32_t start, int32_t size) {
  std::string entry;
  for (const char letter : name) entry += {letter, '\0'};
  entry = padded(entry, 64) + packed<int32_t>({static_cast<int32_t>(entry.size() + 2), -1, -1, child});
  return padded(entry, 116) + packed<int32_t>({start, size, 0});
}

// Its sectors are the FAT, the directory and then the stream.
std::string compound_file(const std::string& stream) {
  const auto sectors = static_cast<int32_t>(std::max<size_t>(stream.size() / 512 + 1, 8));
  const auto header = padded("\xD0\xCF\x11\xE0", 30) + padded("\x09", 18) + packed({1, 0, 4096, -2, 0, -2, 0, 0});
  auto fat = packed({-3, -2});
  for (int32_t i = 1; i < sectors; ++i) fat += packed({2 + i});
  fat += packed({-2});
  const auto directory = directory_entry("Root Entry", 1, -2, 0) + directory_entry("Workbook", -1, 2, sectors * 512);
  return padded(header, 512, '\xFF') + padded(fat, 512, '\xFF') + padded(directory, 512) +
         padded(stream, sectors * size_t{512});
}

// A workbook of one sheet, from the records that its sheets share and those of the sheet.
std::string workbook(const std::string& shared, const std::string& sheet, uint16_t version = 0x600) {
  const auto start = record(0x809, packed<uint16_t>({version, 5}));
  const auto end = record(0x0A);
  const auto entry = [](size_t offset) { return record(0x85, packed({static_cast<uint32_t>(offset)}) + "\0\0\1\0S"s); };
  const size_t offset = start.size() + shared.size() + entry(0).size() + end.size();
  return compound_file(start + shared + entry(offset) + end + start + sheet + end);
}

// Its second text starts in single bytes, and goes on in UTF-16 over two more records.
std::string book_with_long_text() {
  const auto first = packed({3, 3}) + narrow_text("text") + packed<uint16_t>({8002}) + "\0ab"s;
  const auto more = "\1" + repeat("}Y", 4000);
  const auto strings = record(0xFC, first) + record(0x3C, more) + record(0x3C, more + narrow_text("after it"));
  return workbook(strings,
                  cell(0xFD, 0, 0, packed({0})) + cell(0xFD, 1, 0, packed({1})) + cell(0xFD, 2, 0, packed({2})));
}

}  // namespace

TEST_CASE("a long xls text is whole, and so is the one after it") {
  CHECK(parse("a.xls", book_with_long_text()) == Grid{{"text"}, {"ab" + repeat("好", 8000)}, {"after it"}});
}

TEST_CASE("an xls formula gives its saved result") {
  const auto formula = [](uint16_t row, uint16_t type, uint16_t value) {
    return cell(0x06, row, 0, packed<uint16_t>({type, value, 0, 0xFFFF}));
  };
  const auto sheet = label(0, 0, "text") + formula(1, 0, 0) + record(0x207, narrow_text("so good")) +
                     formula(2, 2, 15) + formula(3, 3, 0) + formula(4, 1, 1) + cell(0x06, 5, 0, packed({2.5}));
  const Log log;
  CHECK(parse("a.xls", workbook("", sheet)) == Grid{{"text"}, {"so good"}, {""}, {""}, {"true"}, {"2.5"}});
  CHECK_THAT(log.text(), ContainsSubstring("#VALUE!, read as blank: 1, at line 3"));
  CHECK_THAT(log.text(), ContainsSubstring("Excel and save it: 1, at line 4"));
}

TEST_CASE("xls numbers, dates and merged cells read as Excel shows them") {
  const auto styles = record(0xE0, packed<uint16_t>({0, 0})) + record(0xE0, packed<uint16_t>({0, 14}));
  const auto two_numbers = packed<uint16_t>({1, 1, 0}) + packed({-150 * 4 + 3}) + packed<uint16_t>({1}) +
                           packed({45351 * 4 + 2}) + packed<uint16_t>({2});
  const auto sheet = label(2, 0, "bad") + label(0, 0, "text") + label(0, 1, "price") + label(0, 2, "date") +
                     label(1, 0, "good") + record(0xBD, two_numbers) + record(0xE5, packed<uint16_t>({1, 1, 2, 2, 2}));
  CHECK(parse("a.xls", workbook(styles, sheet)) ==
        Grid{{"text", "price", "date"}, {"good", "-1.5", "2024-02-29"}, {"bad", "", "2024-02-29"}});
}

TEST_CASE("Excel 95 is read in its code page") {
  const auto sheet = cell(0x204, 0, 0, packed<uint16_t>({2}) + "\xBA\xC3");
  CHECK(parse("a.xls", workbook(record(0x42, packed<uint16_t>({936})), sheet, 0x500))[1][0] == "好");
}

TEST_CASE("an xls file with a password, or with a text missing, is refused") {
  CHECK_THAT(refusal("a.xls", workbook(record(0x2F), "")), ContainsSubstring("password"));
  CHECK_THAT(refusal("a.xls", workbook("", cell(0xFD, 0, 0, packed({7})))), ContainsSubstring("damaged"));
  CHECK_THAT(refusal("a.xls", book_with_long_text().substr(0, 9000)), ContainsSubstring("damaged"));
}

TEST_CASE("an xls file with bytes changed is read or refused") {
  const Log log;
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same files each time
  for (int i = 0; i < 300; ++i) {
    auto bytes = book_with_long_text();
    for (int j = 0; j < 8; ++j) bytes[4 + random() % 1600] = static_cast<char>(random());
    CHECK_NOTHROW(refusal("a.xls", bytes));
  }
}

}  // namespace sentio::test

#endif
