#include <algorithm>
#include <map>

#include "data_util/table/column_names.h"
#include "data_util/table/read/encoding.h"
#include "data_util/table/read/folder_files.h"
#include "data_util/table/values.h"

namespace sentio::tables {
namespace {

using Names = std::vector<std::string>;

// The columns of several tables, matched by name in any order and case.
class JoinedColumns {
 public:
  // The joined position of each of a table's columns. New names are added.
  std::vector<size_t> add(const Names& names) {
    std::vector<size_t> positions;
    std::map<std::string, int> repeats;
    for (const auto& name : names) {
      const auto key = fold(name);
      int& repeat = repeats[key];
      ++repeat;
      const auto [entry, is_new] = positions_.try_emplace({key, repeat}, names_.size());
      if (is_new) names_.push_back(name);
      positions.push_back(entry->second);
    }
    return positions;
  }

  const Names& names() const { return names_; }

 private:
  Names names_;
  std::map<std::pair<std::string, int>, size_t> positions_;
};

bool names_text_or_label(const std::string& name) {
  const Role role = meaning_of(name).role;
  return role == Role::kText || role == Role::kLabel || role == Role::kRating;
}

class TableFolderReader : public FixedColumns {
 public:
  TableFolderReader(Source folder, Names files, InputConfig config)
      : folder_(std::move(folder)), files_(std::move(files)), config_(std::move(config)) {
    for (const auto& file : files_) add_columns_of(file);
    if (columns_differ_) folder_.warn("its tables differ in their columns; those that a table lacks are blank");
    folder_.note("rows from {} tables, {} to {}", files_.size(), files_.front(), files_.back());
    columns_ = joined_.names();
    has_subfolders_ = !subfolder_of(files_.back()).empty();
    if (has_subfolders_) columns_.emplace_back("folder");
    columns_.emplace_back("file");
    folder_.check_row(1, columns_.size(), 0);
  }

  bool next(Row& row) override {
    while (!table_ || !table_->next(source_row_)) {
      if (opened_ == files_.size()) return false;
      open_next_table();
    }
    row.line = source_row_.line;
    row.cells = blank_row_;
    for (size_t i = 0; i < positions_.size(); ++i) row.cells[positions_[i]] = std::move(source_row_.cells[i]);
    source_row_.cells.clear();
    return true;
  }

 private:
  // A table may add columns or lack some. One that does both may have renamed its text or label column.
  void add_columns_of(const std::string& file) {
    const Names known = joined_.names();
    const Names names = open_source(folder_.member(file).quiet(), config_)->columns();
    auto positions = joined_.add(names);
    if (known.empty()) return;
    std::ranges::sort(positions);
    Names differing(joined_.names().begin() + std::ssize(known), joined_.names().end());
    const size_t added = differing.size();
    for (size_t i = 0; i < known.size(); ++i) {
      if (!std::ranges::binary_search(positions, i)) differing.push_back(known[i]);
    }
    if (!differing.empty()) columns_differ_ = true;
    const bool adds_and_lacks = added > 0 && differing.size() > added;
    if (adds_and_lacks && (2 * added >= names.size() || std::ranges::any_of(differing, names_text_or_label))) {
      folder_.fail("{} has the columns {}, but the tables before it have {}; give all the same header", file,
                   numbered(names), numbered(known));
    }
  }

  void open_next_table() {
    const auto& file = files_[opened_];
    ++opened_;
    table_ = open_source(folder_.member(file), config_);
    const size_t width = joined_.names().size();
    positions_ = joined_.add(table_->columns());
    if (joined_.names().size() != width) folder_.fail("{} changed while the folder was being read", file);
    blank_row_.assign(width, {"", Cell::Kind::kNull});
    if (has_subfolders_) blank_row_.push_back({valid_utf8(subfolder_of(file))});
    blank_row_.push_back({valid_utf8(file)});
  }

  Source folder_;
  Names files_;
  InputConfig config_;
  JoinedColumns joined_;
  bool columns_differ_ = false;
  bool has_subfolders_ = false;

  size_t opened_ = 0;
  Table table_;
  std::vector<size_t> positions_;  // of the open table's columns
  std::vector<Cell> blank_row_;    // blank except for the open file's folder and name
  Row source_row_;
};

}  // namespace

Table open_folder_of_tables(const Source& folder, std::vector<std::string> files, const InputConfig& config) {
  return std::make_unique<TableFolderReader>(folder, std::move(files), config);
}

}  // namespace sentio::tables
