#include "data_util/table/read/xls_book.h"

namespace sentio::tables {
namespace {

constexpr uint16_t kExcel95 = 0x500;
constexpr uint16_t kExcel97 = 0x600;

[[noreturn]] void refuse(const Source& source) {
  source.fail("this Office file has a password, or is no workbook; save it as xlsx, with no password");
}

std::string code_page_name(uint16_t number) {
  constexpr uint16_t kAscii = 367;
  constexpr uint16_t kUtf16 = 1200;  // which some writers claim, though Excel 95 has none
  return fmt::format("windows-{}", number == kAscii || number == kUtf16 ? 1252 : number);
}

void read_sheet_entry(XlsRecords& records, XlsBook& book) {
  const auto offset = records.read<uint32_t>();
  const bool is_hidden = (records.read<uint8_t>() & 3) != 0;
  const bool is_worksheet = records.read<uint8_t>() == 0;
  const auto length = records.read<uint8_t>();
  if (is_worksheet) book.sheets.push_back({records.read_text(length, book.code_page), offset, is_hidden});
}

void read_date_system(XlsRecords& records, XlsBook& book) {
  const bool is_1904 = records.read<uint16_t>() != 0;
  if (is_1904) book.formats.count_from_1904();
}

void read_format(XlsRecords& records, XlsBook& book) {
  const auto id = records.read<uint16_t>();
  const size_t length = book.code_page.empty() ? records.read<uint16_t>() : records.read<uint8_t>();
  book.formats.add_format(id, records.read_text(length, book.code_page));
}

void read_strings(XlsRecords& records, XlsBook& book) {
  records.skip(4);  // the count of their uses
  const auto count = records.read<uint32_t>();
  while (book.strings.size() < count && records.has_more()) {
    const auto length = records.read<uint16_t>();
    book.strings.push_back(records.read_text(length, ""));
  }
}

void read_record(XlsRecord type, XlsRecords& records, XlsBook& book) {
  switch (type) {
    case XlsRecord::kFilePass:
      refuse(book.source);
    case XlsRecord::kCodePage:
      if (!book.code_page.empty()) book.code_page = code_page_name(records.read<uint16_t>());
      break;
    case XlsRecord::kDate1904:
      read_date_system(records, book);
      break;
    case XlsRecord::kFormat:
      read_format(records, book);
      break;
    case XlsRecord::kXf:
      records.skip(2);  // the font
      book.formats.add_style(records.read<uint16_t>());
      break;
    case XlsRecord::kBoundSheet:
      read_sheet_entry(records, book);
      break;
    case XlsRecord::kSst:
      read_strings(records, book);
      break;
    default:
      break;
  }
}

}  // namespace

XlsBook read_xls_book(const Source& source) {
  auto stream = read_workbook_stream(source);
  if (!stream) refuse(source);
  XlsBook book{source, *std::move(stream)};
  XlsRecords records(source, book.stream, 0);
  const XlsRecord first = records.next();
  const auto version = records.read<uint16_t>();
  if (first != XlsRecord::kBof || (version != kExcel95 && version != kExcel97)) fail_as_damaged_xls(source);
  if (version == kExcel95) book.code_page = code_page_name(1252);
  for (XlsRecord type = records.next(); type != XlsRecord::kEof; type = records.next()) {
    read_record(type, records, book);
  }
  return book;
}

}  // namespace sentio::tables
