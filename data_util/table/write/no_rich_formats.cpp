// Stands in for the Excel, Parquet and XML code when SENTIO_RICH_FORMATS is off.

#include "data_util/table/read/formats.h"
#include "data_util/table/write/formats.h"
#include "getConfig/input_error.h"

namespace sentio::tables {
namespace {

[[noreturn]] void refuse(std::string_view file, std::string_view format) {
  throw InputError("{}: this build has no {} support; use CSV or JSON Lines, or build with -DSENTIO_RICH_FORMATS=ON",
                   file, format);
}

}  // namespace

Table open_xlsx(const Source& source, const InputConfig& /*config*/) {
  refuse(source.name(), "xlsx");
}

Table open_xls(const Source& source, const InputConfig& /*config*/) {
  refuse(source.name(), "xls");
}

Table open_parquet(const Source& source) {
  refuse(source.name(), "Parquet");
}

Table open_semeval(TextStream text) {
  refuse(text.source().name(), "XML");
}

Writer create_xlsx(const Path& path, const ColumnNames& /*columns*/) {
  refuse(path.string(), "xlsx");
}

Writer create_parquet(const Path& path, const ColumnNames& /*columns*/) {
  refuse(path.string(), "Parquet");
}

}  // namespace sentio::tables
