#include <algorithm>
#include <cstring>
#include <set>

#include "data_util/table/read/folder_files.h"
#include "data_util/table/read/record_syntax.h"
#include "getConfig/input_error.h"
#include "getConfig/strings.h"

namespace sentio::tables {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

struct Listing {
  Names files;
  Names folders;
};

// "~$" starts the lock file of an open workbook.
bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX" || name == "Thumbs.db" ||
         name == "desktop.ini";
}

// In the order of a file manager, with 9 before 10, and without what it hides.
Listing list(const Path& folder) {
  Listing listing;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(folder, error)) {
    auto name = entry.path().filename().string();
    if (is_hidden(name)) continue;
    if (entry.is_other()) throw InputError("{} is a pipe or a device; move it away", entry.path().string());
    if (entry.is_directory()) {
      listing.folders.push_back(std::move(name));
    } else {
      listing.files.push_back(std::move(name));
    }
  }
  if (error) throw InputError("cannot read {}: {}", folder.string(), error.message());
  for (auto* names : {&listing.files, &listing.folders}) {
    std::ranges::sort(*names, [](const auto& a, const auto& b) { return ::strverscmp(a.c_str(), b.c_str()) < 0; });
  }
  return listing;
}

Names files_in_subfolders(const Source& folder, const Names& subfolders) {
  Names files;
  for (const auto& subfolder : subfolders) {
    const auto inside = list(folder.path() / subfolder);
    if (!inside.folders.empty()) {
      folder.fail("{} holds folders, not only texts; name the folder that has one folder for each label", subfolder);
    }
    for (const auto& name : inside.files) files.push_back(fmt::format("{}/{}", subfolder, name));
  }
  return files;
}

bool has_table_extension(std::string_view name) {
  static const std::set<std::string> extensions{".csv",    ".tsv",  ".json", ".jsonl",
                                                ".ndjson", ".xlsx", ".xls",  ".parquet"};
  return extensions.contains(format_extension(name));
}

bool is_metadata_file(const std::string& file) {
  const auto name = lower_case(Path(file).filename().string());
  return name.starts_with("readme") || name.starts_with("license") || name == "_success" || name.ends_with(".md");
}

// Looking into every file would double the work on a folder of texts, so only the first one's content is checked.
bool holds_tables(const Source& folder, const Names& files) {
  if (std::ranges::any_of(files, has_table_extension)) return true;
  const auto first = std::ranges::find_if_not(files, is_metadata_file);
  return first != files.end() && starts_as_table(Source(folder.path() / *first).head());
}

Names tables_among(const Source& folder, const Names& files) {
  Names tables;
  Names notes;
  for (const auto& file : files) {
    if (has_table_extension(file) || starts_as_table(Source(folder.path() / file).head())) {
      tables.push_back(file);
    } else if (is_metadata_file(file)) {
      notes.push_back(file);
    } else {
      folder.fail("it holds tables, and also {}, which may be one text; keep one kind, or name one file", file);
    }
  }
  if (!notes.empty()) folder.warn("files that are not tables, skipped: {}, such as {}", notes.size(), notes[0]);
  return tables;
}

}  // namespace

bool starts_as_table(std::string_view head) {
  const bool starts_records = starts_json(head) && head.contains("\":");
  return starts_records || is_zip(head) || is_compound_file(head) || is_parquet(head);
}

Table open_folder(const Source& source, const InputConfig& config) {
  const Listing top = list(source.path());
  Names files = files_in_subfolders(source, top.folders);
  const bool has_subfolders = !files.empty();
  if (!has_subfolders) files = top.files;
  if (files.empty()) source.fail("the folder holds no files");

  if (holds_tables(source, files)) {
    if (has_subfolders) files.insert(files.begin(), top.files.begin(), top.files.end());
    return open_folder_of_tables(source, tables_among(source, files), config);
  }
  if (has_subfolders && !top.files.empty()) {
    source.warn("files outside the labels' folders, skipped: {}, such as {}", top.files.size(), top.files[0]);
  }
  return open_folder_of_texts(source, std::move(files), config);
}

}  // namespace sentio::tables
