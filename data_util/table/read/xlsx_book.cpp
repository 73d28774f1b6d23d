#include "data_util/table/read/xlsx_book.h"

#include <charconv>
#include <map>
#include <utility>

#include "data_util/table/excel_values.h"
#include "data_util/table/limits.h"
#include "data_util/table/values.h"

namespace sentio::tables {

void CellText::open(std::string_view tag) {
  if (tag == "rPh") in_phonetic_ = true;
  in_text_ = !in_phonetic_ && (tag == "t" || tag == "v");
}

void CellText::close(std::string_view tag) {
  if (tag == "rPh") in_phonetic_ = false;
  in_text_ = false;
}

void CellText::add(std::string_view text) {
  if (in_text_) text_ += text;
}

std::string CellText::take() {
  unescape_characters(text_);
  return std::exchange(text_, {});
}

XlsxBook::XlsxBook(Source source) : archive_(std::move(source)) {
  if (!archive_.has("xl/workbook.xml")) {
    archive_.source().fail("it is a zip archive, but no xlsx workbook; unpack it, or save it as xlsx or CSV");
  }
  std::map<std::string, std::string, std::less<>> parts;  // by id
  const auto follow_link = [&](const XmlTag& tag) {
    const std::string target(tag["Target"]);
    const auto part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    if (tag["Type"].ends_with("/worksheet")) parts.emplace(tag["Id"], part);
    if (tag["Type"].ends_with("/sharedStrings") && archive_.has(part)) read_strings(part);
    if (tag["Type"].ends_with("/styles") && archive_.has(part)) read_styles(part);
  };
  const auto list_sheet = [&](const XmlTag& tag) {
    if (tag.name == "workbookPr" && is_true(tag["date1904"])) formats_.count_from_1904();
    const auto part = parts.find(tag["id"]);
    if (tag.name != "sheet" || part == parts.end()) return;
    const bool is_hidden = tag["state"] == "hidden" || tag["state"] == "veryHidden";
    sheets_.push_back({std::string(tag["name"]), part->second, is_hidden});
  };
  XmlPart(archive_, "xl/_rels/workbook.xml.rels", {follow_link}).parse_all();
  XmlPart(archive_, "xl/workbook.xml", {list_sheet}).parse_all();
}

Cell XlsxBook::cell(std::string_view type, size_t style, std::string value) const {
  using enum Cell::Kind;
  if (value.empty()) return {"", kNull};
  if (type == "s") {
    const size_t index = parse_index(value, std::string::npos);
    if (index >= string_starts_.size() - 1) archive_.fail_as_damaged("a cell's text is missing");
    return {strings_.substr(string_starts_[index], string_starts_[index + 1] - string_starts_[index])};
  }
  if (type == "b") return {is_true(value) ? "true" : "false", kBoolean};
  if (type == "d") return {std::move(value), kDate};
  const auto number = type.empty() || type == "n" ? parse_number(value) : std::nullopt;
  if (!number) return {std::move(value)};
  return formats_.cell(*number, style, value);
}

void XlsxBook::read_strings(const std::string& part) {
  CellText text;
  const auto close = [&](std::string_view tag) {
    text.close(tag);
    if (tag != "si") return;
    strings_ += text.take();
    string_starts_.push_back(strings_.size());
  };
  const auto add = [&](std::string_view piece) {
    text.add(piece);
    if (text.size() <= kMaxCellBytes) return;
    archive_.source().fail("a cell is over the limit of {} MiB; shorten or split it", kMaxCellBytes / kMebibyte);
  };
  XmlPart(archive_, part, {[&](const XmlTag& tag) { text.open(tag.name); }, close, add}).parse_all();
}

void XlsxBook::read_styles(const std::string& part) {
  bool in_cell_styles = false;
  const auto open = [&](const XmlTag& tag) {
    const size_t id = parse_index(tag["numFmtId"]);
    if (tag.name == "numFmt") formats_.add_format(id, tag["formatCode"]);
    if (tag.name == "cellXfs") in_cell_styles = true;
    if (tag.name == "xf" && in_cell_styles) formats_.add_style(id);
  };
  const auto close = [&](std::string_view tag) {
    if (tag == "cellXfs") in_cell_styles = false;
  };
  XmlPart(archive_, part, {open, close}).parse_all();
}

bool is_true(std::string_view attribute) {
  return attribute == "1" || attribute == "true";
}

size_t parse_index(std::string_view text, size_t fallback) {
  std::from_chars(text.begin(), text.end(), fallback);
  return fallback;
}

}  // namespace sentio::tables
