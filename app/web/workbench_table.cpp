#include <map>

#include <fmt/format.h>

#include "app/web/workbench.h"
#include "data_util/dataset/review_reader.h"
#include "data_util/io/files.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/values.h"
#include "data_util/text/targets.h"
#include "execute/runtime/json_text.h"
#include "execute/tasks/task.h"
#include "getConfig/setting_name.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using nlohmann::json;

// What a browser holds with ease.
constexpr int64_t kMostRows = 500'000;
constexpr size_t kMostBytes = size_t{128} << 20;

// A packed cell's first character is '0' plus these fields. A plain cell's is a digit.
constexpr uint32_t kKinds = 8;
constexpr uint32_t kHidden = kKinds;
constexpr uint32_t kPerDecimal = 2 * kHidden;
constexpr uint32_t kUsualDecimals = 2;
static_assert(static_cast<uint32_t>(Cell::Kind::kJson) < kKinds);

Cell unpacked(const std::string& text) {
  if (text.empty() || static_cast<unsigned char>(text[0]) < '0') refuse(422, "a cell lacks its kind");
  size_t at = 0;
  const uint32_t code = next_letter(text, at) - '0';
  return {.text = text.substr(at),
          .kind = static_cast<Cell::Kind>(code % kKinds),
          .decimals = static_cast<uint8_t>(code / kPerDecimal ^ kUsualDecimals),
          .is_hidden = (code & kHidden) != 0};
}

// What the page calls a setting.
std::string menu_of(std::string_view key) {
  static const std::map<std::string_view, std::string_view> menus{{"text_column", "Reviews"},
                                                                  {"label_column", "Its own labels"},
                                                                  {"target_column", "Targets"},
                                                                  {"label_map", "read as"},
                                                                  {"sheet", "Sheet"},
                                                                  {"encoding", "Encoding"},
                                                                  {"verbatim", "Every row as it stands"}};
  const auto found = menus.find(key);
  return found == menus.end() ? std::string(key) : fmt::format("“{}”", found->second);
}

// Without the message's advice, as the page gives its own and has the choices in its menus.
void add_doubt(const std::string& message, json& reply) {
  const bool is_about_ratings = message.contains(menu_of("label_map"));
  reply["doubt"] = message.substr(0, message.find("; set “"));
  reply["doubt_about"] = is_about_ratings ? "ratings" : "columns";
}

// The file's own settings over the server's.
InputConfig input_of(const WorkbenchRequest& request) {
  InputConfig input = request.input;
  const auto take = [&](std::string_view key, std::string& value) {
    if (auto given = query_field(request.http.query, key); !given.empty()) value = std::move(given);
  };
  take("text_column", input.text_column);
  take("label_column", input.label_column);
  take("target_column", input.target_column);
  take("label_map", input.label_map);
  take("sheet", input.sheet);
  take("encoding", input.encoding);
  if (query_field(request.http.query, "verbatim") == "true") input.verbatim = true;
  return input;
}

// [[cells, its label, its target's first byte, the byte after, and its text if that is not just its cell]]. Built by
// hand, as a tree would be many times larger.
std::string rows_as_json(ReviewReader& reader, const Labels& labels, const tables::Source& file) {
  std::string text = "[";
  int64_t count = 0;
  for (Row row; reader.next(row); ++count) {
    if (count == kMostRows || text.size() > kMostBytes) {
      file.fail("the page takes up to {} rows and {} MiB of text; split the file, or use `sentio predict`", kMostRows,
                kMostBytes >> 20);
    }
    text += count > 0 ? ",[[" : "[[";
    for (const auto& cell : row.cells) {
      tables::append_json_string(text, packed(cell));
      text += &cell == &row.cells.back() ? "]," : ",";
    }
    const auto label = reader.label(row);
    const int32_t known = label.empty() ? -1 : labels.find(label);
    tables::append_json_string(text, known < 0 ? label : labels.names()[known]);
    const Span target = reader.target().value_or(Span{});
    text += fmt::format(",{},{}", target.begin, target.end);
    const auto review = reader.text(row);
    if (review != row.cells[reader.choice().text].text) {
      text += ',';
      tables::append_json_string(text, review);
    }
    text += ']';
  }
  return text + "]";
}

json take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  if (line.size() > 2 * tables::kMaxRowBytes) refuse(422, "a row is too long");
  return parse_json(line);
}

json or_null(std::optional<size_t> column) {
  return column ? json(*column) : json();
}

// The columns and the first rows, from which the user can settle a doubt. Null if the file has no rows.
json preview(const tables::Source& file, const InputConfig& input) {
  constexpr size_t kRowsShown = 5;
  const auto table = tables::open_source(file, input);
  json rows = json::array();
  for (Row row; rows.size() < kRowsShown && table->next(row);) {
    json cells = json::array();
    for (const auto& cell : row.cells) cells.push_back(packed(cell));
    rows.push_back(json::array({std::move(cells)}));
  }
  if (rows.empty()) return {};
  return {{"columns", table->columns()}, {"rows", std::move(rows)}};
}

}  // namespace

std::string packed(const Cell& cell) {
  const uint32_t layout = (cell.is_hidden ? kHidden : 0) + (cell.decimals ^ kUsualDecimals) * kPerDecimal;
  return to_utf8('0' + static_cast<uint32_t>(cell.kind) + layout) + cell.text;
}

Response read_table(const WorkbenchRequest& request) {
  const auto loaded = request.served.require();
  const Schema& schema = loaded->predictor->schema();
  const SettingNames as_menus(menu_of);
  tables::Source::Notes notes;
  const tables::Source file(query_field(request.http.query, "name"), request.http.body, notes);
  const InputConfig input = input_of(request);
  const auto need =
      input.label_column == kNoColumn ? ReviewReader::Need::kTexts : ReviewReader::Need::kTextsAndAnyLabels;
  std::optional<ReviewReader> reader;
  std::string rows;
  try {
    reader.emplace(file, input, need, task_of(schema).needs_to_predict());
    // Any row may show that the scale of ratings is wrong.
    if (!input.label_map.empty()) rows = rows_as_json(*reader, schema.labels(), file);
  } catch (const InputError& error) {
    // If the file opens at all, only its columns or its ratings are in doubt, and the user can choose.
    json found = preview(file, input);
    if (found.is_null()) throw;
    add_doubt(error.what(), found);
    return json_response(found);
  }
  if (rows.empty()) rows = rows_as_json(*reader, schema.labels(), file);
  const auto& choice = reader->choice();
  Response response = json_response({{"columns", reader->columns()},
                                     {"text", choice.text},
                                     {"texts", choice.texts},
                                     {"label", or_null(choice.label)},
                                     {"target", or_null(choice.target)},
                                     {"notes", notes}});
  response.body.insert(1, "\"rows\":" + rows + ",");
  return response;
}

Response write_table(const WorkbenchRequest& request) {
  const auto format = query_field(request.http.query, "format");
  if (format != "csv" && format != "xlsx") refuse(422, "`format` must be csv or xlsx");
  const TemporaryFolder folder;
  const Path path = folder / ("table." + format);
  std::string_view rest = trim(request.http.body);
  const auto columns = take_line(rest).get<std::vector<std::string>>();
  if (columns.empty()) refuse(422, "a table needs columns");
  const auto table = create_table(path, columns);
  Row row;
  while (!rest.empty()) {
    row.cells.clear();
    for (const auto& cell : take_line(rest)) row.cells.push_back(unpacked(cell.get_ref<const std::string&>()));
    if (row.cells.size() != columns.size()) refuse(422, "a row does not have a cell for each column");
    table->write(row);
  }
  table->commit();
  return {.content_type = "application/octet-stream", .body = std::string(MappedFile(path).bytes())};
}

}  // namespace sentio
