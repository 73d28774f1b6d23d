#include "data_util/table/read/json_parser.h"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>

#include "data_util/table/limits.h"
#include "data_util/table/read/encoding.h"

namespace sentio::tables {
namespace {

namespace json = boost::json;
using Error = boost::system::error_code;
using Text = json::string_view;

// What Boost.JSON calls. A number is passed on as it was spelt, so a long id keeps its digits.
// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter): the library sets these signatures
class Handler {
 public:
  static constexpr size_t max_array_size = -1, max_object_size = -1, max_string_size = -1, max_key_size = -1;

  Handler(JsonEvents* events, const Source* source) : events_(events), source_(source) {}

  static bool on_document_begin(Error&) { return true; }
  static bool on_document_end(Error&) { return true; }
  static bool on_comment_part(Text, Error&) { return true; }
  static bool on_comment(Text, Error&) { return true; }
  bool on_array_begin(Error&) { return open('['); }
  bool on_array_end(size_t, Error&) { return close(']'); }
  bool on_object_begin(Error&) { return open('{'); }
  bool on_object_end(size_t, Error&) { return close('}'); }
  bool on_key_part(Text part, size_t, Error&) { return buffer_part(part); }
  bool on_string_part(Text part, size_t, Error&) { return buffer_part(part); }
  bool on_number_part(Text part, Error&) { return buffer_part(part); }
  bool on_key(Text end, size_t, Error&) { return emit_key(end); }
  bool on_string(Text end, size_t, Error&) { return emit_value(end, Cell::Kind::kText); }
  bool on_int64(int64_t, Text end, Error&) { return emit_value(end, Cell::Kind::kNumber); }
  bool on_uint64(uint64_t, Text end, Error&) { return emit_value(end, Cell::Kind::kNumber); }
  bool on_bool(bool value, Error&) { return emit_value(value ? "true" : "false", Cell::Kind::kBoolean); }
  bool on_null(Error&) { return emit_value("", Cell::Kind::kNull); }

  // Python writes NaN for a blank.
  bool on_double(double value, Text end, Error& error) {
    if (std::isnan(value)) return on_null(error);
    return emit_value(end, Cell::Kind::kNumber);
  }

  bool is_inside_value() const { return depth_ > 0; }

 private:
  bool open(char bracket) {
    ++depth_;
    events_->open(bracket);
    return true;
  }

  bool close(char bracket) {
    --depth_;
    events_->close(bracket);
    return true;
  }

  bool buffer_part(Text part) {
    parts_ += part;
    source_->check_cell(events_->line, parts_.size());
    return true;
  }

  std::string_view joined_with(Text end) {
    if (parts_.empty()) return {end.data(), end.size()};
    parts_ += end;
    return parts_;
  }

  bool emit_key(Text end) {
    events_->key(joined_with(end));
    parts_.clear();
    return true;
  }

  bool emit_value(Text end, Cell::Kind kind) {
    events_->value(joined_with(end), kind);
    parts_.clear();
    return true;
  }

  JsonEvents* events_;
  const Source* source_;
  size_t depth_ = 0;
  std::string parts_;
};
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

json::parse_options lenient_options() {
  json::parse_options options;
  options.max_depth = kMaxNesting;
  options.allow_comments = true;
  options.allow_trailing_commas = true;
  options.allow_infinity_and_nan = true;
  options.allow_invalid_utf16 = true;  // half an emoji, where a text was cut
  return options;
}

}  // namespace

struct JsonParser::Library {
  json::basic_parser<Handler> parser;
};

JsonParser::JsonParser(TextStream text, JsonEvents& events)
    : text_(std::move(text)),
      events_(&events),
      library_(new Library{json::basic_parser<Handler>(lenient_options(), &events, &text_.source())}) {}

JsonParser::~JsonParser() = default;

bool JsonParser::parse_more() {
  constexpr size_t kLongestPiece = 4096;
  auto& parser = library_->parser;
  const Source& source = text_.source();
  const auto text = text_.ahead().substr(0, kLongestPiece);
  if (text.empty() && parser.handler().is_inside_value()) {
    source.fail_at(events_->line, "the JSON stops with a bracket still open; export the whole file again");
  }
  if (text.empty()) return false;

  // No more than a line at a time, so that each row and each error has its line number.
  events_->line = text_.line();
  const auto piece = text.substr(0, first_line(text).size_with_end);
  Error error;
  const size_t used = parser.write_some(/*more=*/true, piece.data(), piece.size(), error);
  if (error == json::error::too_deep) {
    source.fail_at(events_->line, "it is nested past the limit of {} levels; flatten it", kMaxNesting);
  }
  if (error) {
    source.fail_at(events_->line, R"(it is not valid JSON at "{:.30}"; mend it there, or at the end of the line above)",
                   valid_utf8(first_line(text.substr(used)).text));
  }
  text_.skip(used);
  if (parser.done()) parser.reset();
  return true;
}

}  // namespace sentio::tables
