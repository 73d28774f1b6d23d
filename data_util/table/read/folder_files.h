#pragma once

#include <string>
#include <vector>

#include "data_util/table/read/formats.h"

// The two readers of a folder. Each takes the paths of its files from the folder.
namespace sentio::tables {

// A row for each file, with the name of its subfolder as the label.
Table open_folder_of_texts(const Source& folder, std::vector<std::string> files, const InputConfig& config);

// The rows of one file after another, with a last column that names the file.
Table open_folder_of_tables(const Source& folder, std::vector<std::string> files, const InputConfig& config);

// Whether a file's first bytes are those of a format that is never one text.
bool starts_as_table(std::string_view head);

// "pos" for "pos/1.txt", and empty for "1.txt".
inline std::string subfolder_of(const std::string& file) {
  return Path(file).parent_path().string();
}

}  // namespace sentio::tables
