#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data_util/table/column_names.h"
#include "data_util/table/column_profile.h"
#include "data_util/table/column_prose.h"

// A "likely" function gives one column if the choice is clear, and otherwise none or several.
namespace sentio::tables {

// Finds the columns that hold the review, by what they hold first and by their names second.
class TextFinder {
 public:
  // `taken` is a column that the user named as something else.
  TextFinder(std::span<const std::string> names, std::span<const Row> sample, const TableProfile& contents,
             std::optional<size_t> taken);

  std::vector<size_t> likely_columns() const;

  // The whole review in the order of reading: its title, `text`, and its follow-ups.
  std::vector<size_t> parts_around(size_t text) const;

  // The other columns that are named as text and hold words, which the user may have meant.
  std::vector<size_t> passed_over(size_t text) const;

  struct Column {
    size_t position;
    Meaning name;
    ProseProfile prose;
    bool holds_labels;   // or numbers
    bool holds_ratings;  // in words or stars
  };

 private:
  size_t width_;
  std::vector<Column> columns_;
};

// Constraints on the choice of the label column.
struct LabelSearch {
  std::vector<size_t> taken;  // by texts, targets and offsets
  bool has_map = false;       // so ratings may have any number of values
};

std::vector<size_t> likely_label_columns(std::span<const std::string> names, const TableProfile& contents,
                                         const LabelSearch& search);

// A column with a name such as "aspect", most of whose values occur in the text of their row.
std::optional<size_t> likely_target_column(std::span<const std::string> names, std::span<const Row> rows,
                                           size_t text_column);

// For messages: 1 "id" (such as "17"), 2 "text" (such as "Very good")
std::string with_examples(std::span<const size_t> columns, std::span<const std::string> names,
                          std::span<const Row> sample);

}  // namespace sentio::tables
