#pragma once

#include <string_view>

#include "data_util/io/files.h"
#include "getConfig/config.h"

// Which files a job may replace without `overwrite`: only those that it wrote itself.
namespace sentio {

// Throws InputError if writing `output`, which the user set with `key`, would destroy `input`. Nothing overrides this.
void refuse_to_replace(const Path& input, const Path& output, std::string_view key);

// For a table, which people go on to edit. Throws InputError unless it is absent, or stands just as `verb` left it.
void require_unedited_output(const Path& path, std::string_view verb);

// Has a file that `verb` is writing appear with the mark that this check looks for.
void stamp_output(AtomicFile& file, std::string_view verb);

// For a working file or a report. Throws InputError unless it is absent or empty, or holds `signature` near its start,
// as each such file of ours does.
void require_own_file(const Path& path, std::string_view signature);

}  // namespace sentio
