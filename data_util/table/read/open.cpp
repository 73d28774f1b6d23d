#include <array>

#include "data_util/table/read/encoding.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/read/image.h"
#include "data_util/table/read/record_syntax.h"
#include "data_util/table/read/separator.h"
#include "getConfig/setting_name.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

constexpr std::string_view kAdvice = "save the reviews as CSV, xlsx, JSON Lines or Parquet";

void refuse_unless_text(const Source& source, const InputConfig& config) {
  constexpr auto kCompressors = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"\x1F\x8B", "gzip twice"},
      {"\xFD\x37zXZ", "xz"},
      {"BZh91AY", "bzip2"},
      {"\x28\xB5\x2F\xFD", "zstd"},
      {"7z\xBC\xAF", "7-Zip"},
      {"Rar!\x1A", "RAR"},
  });
  for (const auto& [magic, name] : kCompressors) {
    if (source.head().starts_with(magic)) source.fail("it is compressed with {}; unpack it first", name);
  }
  constexpr size_t kTarMagicAt = 257;
  if (source.head().size() > kTarMagicAt && source.head().substr(kTarMagicAt - 1).starts_with({"\0ustar", 6})) {
    source.fail("it is a tar archive; unpack it, and name a file or a folder of it");
  }
  if (source.head().starts_with("%PDF-")) source.fail("it is a PDF document; {}", kAdvice);
  if (config.encoding.empty() && is_binary(source.head())) {
    source.fail("it is a binary file of no known format; {}, or set {} if it is UTF-16 with no mark", kAdvice,
                setting_name("encoding"));
  }
}

TextStream open_text(const Source& source, const InputConfig& config) {
  if (source.is_folder()) source.fail("it is a folder; name a text file");
  refuse_unless_text(source, config);
  return {source, config.encoding};
}

bool starts_markup(std::string_view text) {
  const auto start = lower_case(text.substr(0, 9));
  return start.starts_with("<?xml") || start.starts_with("<html") || start.starts_with("<table") ||
         start == "<!doctype";
}

bool starts_semeval(std::string_view text) {
  return text.starts_with('<') && text.substr(0, 1000).contains("<sentences");
}

// A table or a list of texts would have "$T$" on the second line too.
bool starts_three_lines(std::string_view text) {
  const auto has_mark = [](Line line) { return line.text.contains(kTargetMark); };
  const Line second = first_line(text.substr(first_line(text).size_with_end));
  return has_mark(first_line(text)) && !second.text.empty() && !has_mark(second);
}

bool has_fasttext_label(std::string_view text) {
  const size_t at = text.find(kFastTextLabel);
  return at != std::string_view::npos && !trim(text.substr(at + kFastTextLabel.size(), 1)).empty();
}

// Excel's way to name the separator: a first line such as "sep=;".
std::optional<char> take_separator_line(TextStream& text) {
  auto [line, size] = first_line(text.ahead());
  if (line.starts_with('"') && line.size() == 7) line = line.substr(1, 5);
  if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=" || !trim(line.substr(5)).empty()) return std::nullopt;
  text.skip(size);
  return line[4];
}

Table open_text_table(TextStream text, const InputConfig& config) {
  if (const auto separator = take_separator_line(text)) return open_delimited(std::move(text), *separator, config);
  const auto start = trim(text.ahead());
  refuse_near_json(text.source(), start);
  if (starts_json(start)) return open_json(std::move(text), config);
  if (starts_semeval(start)) return open_semeval(std::move(text));
  if (starts_markup(start)) text.source().fail("it is HTML, or XML that is not SemEval's; {}", kAdvice);
  if (starts_three_lines(start)) return open_three_lines(std::move(text));

  if (has_fasttext_label(first_line(start).text)) return open_fasttext(std::move(text));
  const auto extension = format_extension(text.source().path().native());
  const auto separator = find_separator(text.ahead(), extension == ".csv" || extension == ".tsv", config);
  if (separator) return open_delimited(std::move(text), *separator, config);
  if (has_fasttext_label(start)) return open_fasttext(std::move(text));
  return open_plain_lines(std::move(text));
}

Table open_file(const Source& source, const InputConfig& config) {
  const auto head = source.head();
  if (head.empty() && source.path() != "-") source.fail("the file is empty; export it again");
  if (is_zip(head)) return open_xlsx(source, config);
  if (is_compound_file(head)) return open_xls(source, config);
  if (is_parquet(head)) return open_parquet(source);
  if (is_image(head)) return open_image(source);
  return open_text_table(open_text(source, config), config);
}

}  // namespace

std::string format_extension(std::string_view name) {
  auto plain = lower_case(name);
  if (plain.ends_with(".gz")) plain.resize(plain.rfind('.'));
  const size_t dot = plain.rfind('.');
  return dot == std::string::npos ? "" : plain.substr(dot);
}

Table open_source(const Source& source, const InputConfig& config) {
  if (source.is_folder()) return open_folder(source, config);
  return open_file(source, config);
}

}  // namespace sentio::tables

namespace sentio {

std::unique_ptr<TableReader> open_table(const Path& path, const InputConfig& config) {
  return open_source(tables::Source(path), config);
}

std::unique_ptr<TableReader> open_lines(const Path& path, const InputConfig& config) {
  return open_plain_lines(tables::open_text(tables::Source(path), config));
}

std::string read_text_file(const Path& path) {
  return tables::open_text(tables::Source(path), {}).read_all();
}

}  // namespace sentio
