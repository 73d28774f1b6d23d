#ifdef SENTIO_RICH_FORMATS

#include <map>

#include <zip.h>

#include "tables.h"

namespace sentio::test {
namespace {

// A workbook with the given rows, or whole XML, on its sheets "One" and "Two", and only the XML that a reader needs.
Grid parse_book(const std::string& one, const std::string& two = "", const InputConfig& config = {}) {
  const auto sheet = [](const std::string& rows) {
    const bool is_whole = rows.contains("sheetData>");
    return is_whole ? rows : "<worksheet><sheetData>" + rows + "</sheetData></worksheet>";
  };
  const std::map<std::string, std::string> parts{
      {"xl/workbook.xml", R"(<workbook><sheet name="One" r:id="a"/><sheet name="Two" r:id="b"/></workbook>)"},
      {"xl/_rels/workbook.xml.rels", R"(<R><R Id="a" Type="/worksheet" Target="1.xml"/>
          <R Id="b" Type="/worksheet" Target="/xl/2.xml"/><R Type="/sharedStrings" Target="strings.xml"/>
          <R Type="/styles" Target="styles.xml"/></R>)"},
      {"xl/strings.xml", R"(<sst><si><t>text</t></si>
          <si><r><t>very </t></r><r><t>good_x000D_</t></r><rPh><t>reading</t></rPh></si></sst>)"},
      {"xl/styles.xml", R"(<s><numFmt numFmtId="164" formatCode="00000"/>
          <numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/>
          <numFmt numFmtId="166" formatCode="[mm]:ss"/>
          <cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/>
          <xf numFmtId="46"/><xf numFmtId="166"/></cellXfs></s>)"},
      {"xl/1.xml", sheet(one)},
      {"xl/2.xml", sheet(two)}};
  const Scratch scratch;
  zip_t* zip = zip_open((scratch / "a.xlsx").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, xml] : parts)
    zip_file_add(zip, name.c_str(), zip_source_buffer(zip, xml.data(), xml.size(), 0), 0);
  REQUIRE(zip_close(zip) == 0);
  return read_grid(scratch / "a.xlsx", config);
}

constexpr const char* kHeader = R"(<row><c t="s"><v>0</v></c></row>)";
constexpr const char* kReview = R"(<row><c t="s"><v>1</v></c></row>)";

}  // namespace

TEST_CASE("xlsx cells read as Excel shows them") {
  const auto grid = parse_book(R"(<row r="3"><c r="B3" t="s"><v>1</v></c><c s="1"><v>45351.5</v></c>
      <c s="2"><v>501</v></c><c s="3"><v>0.10000000000000001</v></c><c t="b"><f>1=1</f><v>1</v></c></row>)");
  CHECK(grid[1] == Texts{"", "very good\r", "2024-02-29 12:00:00", "00501", "0.1", "true"});
}

TEST_CASE("a duration is neither a date nor a count of days") {
  CHECK(parse_book(R"(<row><c s="4"><v>1.0625</v></c><c s="5"><v>100</v></c></row>)")[1] ==
        Texts{"25:30:00", "2400:00:00"});
}

TEST_CASE("an error and a formula with no saved value are blank, and logged") {
  const Log log;
  const auto grid = parse_book(std::string(kHeader) + R"(<row><c t="e"><v>#VALUE!</v></c></row>)" + kReview +
                               R"(<row><c><f>A3</f><v/></c></row>)");
  CHECK(grid == Grid{{"text"}, {""}, {"very good\r"}, {""}});
  CHECK_THAT(log.text(), ContainsSubstring("#VALUE!, read as blank: 1, at line 2"));
  CHECK_THAT(log.text(), ContainsSubstring("Excel and save it: 1, at line 4"));
}

TEST_CASE("a merged cell gives its value to each row that it spans") {
  const std::string rows = R"(<row><c t="s"><v>0</v></c><c t="str"><v>mergeCells</v></c></row>
      <row><c t="s"><v>1</v></c><c><v>7</v></c></row>)" +
                           repeat(kReview, 1000);
  const auto grid = parse_book("<x:worksheet><x:sheetData>" + rows + R"(</x:sheetData>
      <x:mergeCells count="1"><x:mergeCell ref="B2:C1001"/></x:mergeCells></x:worksheet>)");
  REQUIRE(grid.size() == 1002);
  CHECK(grid[1000] == Texts{"very good\r", "7"});
  CHECK(grid[1001] == Texts{"very good\r", ""});
}

TEST_CASE("a gap in a sheet of one column is a row, and empty rows at its end are not") {
  CHECK(parse_book(std::string(kHeader) + R"(<row r="3"><c><v>5</v></c></row><row r="9"><c s="1"/></row>)") ==
        Grid{{"text"}, {""}, {"5"}});
}

TEST_CASE("a column with no name may start far down a sheet") {
  const auto grid = parse_book(kHeader + repeat(kReview, 1500) + "<row><c><v>5</v></c><c><v>1</v></c></row>");
  CHECK(grid[0] == Texts{"text", "column_2"});
  CHECK(grid.back() == Texts{"5", "1"});
}

TEST_CASE("several sheets with data ask for a choice") {
  CHECK(parse_book("", kReview).size() == 2);
  CHECK_THAT(error_of([] { parse_book(kHeader, kReview); }),
             ContainsSubstring(R"(set sheet to one of 1 "One", 2 "Two")"));
  CHECK(parse_book(kHeader, kReview, with(&InputConfig::sheet, "two")).size() == 2);
  CHECK(parse_book(kHeader, kReview, with(&InputConfig::sheet, "1")).size() == 1);
}

TEST_CASE("a damaged workbook is refused") {
  CHECK_THAT(error_of([] { parse_book("<row>"); }), ContainsSubstring("damaged"));
  CHECK_THAT(error_of([] { parse_book(R"(<row><c t="s"><v>2</v></c></row>)"); }), ContainsSubstring("text is missing"));
  CHECK_THAT(error_of([] { parse_book(repeat("<a>", 100)); }), ContainsSubstring("nested too deeply"));
  CHECK_THAT(refusal("a.xlsx", "PK\3\4 cut short"), ContainsSubstring("damaged"));
  CHECK_THAT(refusal("a.xls", "\xD0\xCF\x11\xE0 cut short"), ContainsSubstring("damaged"));
}

}  // namespace sentio::test

#endif
