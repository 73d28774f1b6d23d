#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data_util/dataset/labelled_rows.h"
#include "data_util/table/column_profile.h"
#include "data_util/table/label_map.h"
#include "data_util/table/label_spelling.h"
#include "data_util/table/look_ahead.h"
#include "data_util/table/read/source.h"
#include "data_util/table/table.h"
#include "data_util/text/words.h"

namespace sentio {

// A table whose columns of texts, labels and targets have been found. It logs its choice.
class ReviewReader {
 public:
  enum class Need : uint8_t { kTexts, kTextsAndAnyLabels, kTextsAndLabels };

  // Positions in columns().
  struct Choice {
    size_t text = 0;
    std::optional<size_t> label, target, offset;
    std::vector<size_t> texts;  // `text` and the columns that are joined to it, in the order of reading
  };

  // Throws InputError if a column that it needs is missing or in doubt.
  ReviewReader(const Path& path, const InputConfig& config, Need need, TargetNeeds targets = {})
      : ReviewReader(tables::Source(path), config, need, targets) {}
  ReviewReader(tables::Source source, const InputConfig& config, Need need, TargetNeeds targets = {});

  const std::vector<std::string>& columns() const;
  const Choice& choice() const { return choice_; }
  SourceColumns chosen_names() const;

  // The position of the column that the user named, or numbered from 1, in the setting `key`. Throws InputError.
  size_t find_column(std::string_view name, std::string_view key) const;

  // Gives every row, those with no text or no label too.
  bool next(Row& row);

  // Its columns joined by spaces. Unless `verbatim` is set, HTML entities are decoded and stock lines left out.
  std::string text(const Row& row) const;

  // Trimmed, and mapped by label_map. Empty for an unlabelled row. Throws InputError if `stars` cannot read it.
  std::string label(const Row& row) const;

  // The bytes of the last row's target in its text: empty if the row names none, and nothing if the text lacks it.
  const std::optional<Span>& target() const { return target_; }

 private:
  void choose_texts(const InputConfig& config, const tables::TableProfile& profile, Need need);
  void choose_targets(const InputConfig& config, Need need);
  void choose_labels(const InputConfig& config, tables::TableProfile profile, Need need);
  void fit_label_map(const InputConfig& config, size_t column);
  size_t only_choice(const std::vector<size_t>& likely, std::string_view what) const;
  void log_choice() const;

  static std::string kept_by_verbatim(std::string_view what);

  std::string decoded(std::string_view cell) const;
  bool has_several_labels(const Row& row) const;
  std::optional<Span> locate_target(const Row& row);

  tables::Source source_;
  tables::LabelMap label_map_;
  bool is_verbatim_;
  TargetNeeds target_needs_;
  std::unique_ptr<TableReader> table_;
  tables::LookAhead rows_;
  Choice choice_;
  std::optional<Span> target_ = Span{};
  tables::Tally stock_lines_{kept_by_verbatim("stock lines for no review, read as no text")};
  tables::Tally several_labels_{kept_by_verbatim("rows with a list of several labels, left unlabelled")};
  tables::Tally absent_{"targets that are not in their text"};
  tables::Tally repeated_{"targets that stand twice with no offset, of which the first is taken"};
  tables::Tally misplaced_{"offsets that miss their target, of which the nearest is taken"};
};

using tables::label_key;

}  // namespace sentio
