#include "data_util/table/reviews.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "data_util/table/column_choice.h"
#include "data_util/table/column_names.h"
#include "data_util/table/read/formats.h"

namespace sentio {
namespace {

using namespace tables;
using Names = std::vector<std::string>;

size_t only_choice(const std::vector<size_t>& likely, std::string_view what, const Source& source, const Names& names) {
  if (likely.size() == 1) return likely[0];
  Names rivals;
  for (const size_t column : likely) rivals.push_back(std::to_string(column + 1));
  const auto doubt = likely.empty() ? fmt::format("no column looks like the {}", what)
                                    : fmt::format("the {} could be in column {}", what, fmt::join(rivals, " or "));
  if (names.size() == 1) {
    source.fail(
        "it reads as one column of texts, with no labels; give it a column of labels and the header text,label");
  }
  source.fail("{}; set --{}-column to one of {}", doubt, what, numbered(names));
}

// Labels may start far below the sample, so a doubt about a nearly blank column is settled by reading all of it.
bool needs_whole_file(const std::vector<size_t>& likely, const Names& names, const TableProfile& sample) {
  if (likely.size() == 1 && sample[likely[0]].filled > 0 && meaning_of(names[likely[0]]).role == Role::kLabel)
    return false;
  return std::ranges::any_of(sample, [](const auto& column) { return column.filled < 50; });
}

TableProfile profile_whole_file(const Source& source, const InputConfig& config) {
  const auto table = open_source(source.quiet(), config);
  TableProfile profile(table->columns().size());
  for (Row row; table->next(row);) profile.add(row);
  return profile;
}

}  // namespace

ReviewReader::ReviewReader(const Path& path, const InputConfig& config, Need need) : label_map_(config.label_map) {
  Source source(path);
  const bool needs_labels = need == Need::kTextsAndLabels;
  if (needs_labels && config.label_column.empty()) source.make_rereadable();
  name_ = source.name();
  table_ = open_source(source, config);
  rows_ = LookAhead([table = table_.get()](Row& row) { return table->next(row); });
  if (needs_labels && rows_.sample().empty()) source.fail("it has no rows; export it again");

  const auto& names = columns();
  TableProfile profile(names.size(), rows_.sample());
  if (needs_labels && !config.label_column.empty()) {
    label_column_ = find_column(config.label_column, "--label-column");
    profile[*label_column_] = {};  // so that it is not taken for the text
  }
  text_column_ = config.text_column.empty() ? only_choice(likely_text_columns(names, profile), "text", source, names)
                                            : find_column(config.text_column, "--text-column");
  if (needs_labels && !label_column_) {
    auto likely = likely_label_columns(names, profile, text_column_);
    if (!rows_.sample_is_all() && needs_whole_file(likely, names, profile)) {
      likely = likely_label_columns(names, profile_whole_file(source, config), text_column_);
    }
    label_column_ = only_choice(likely, "label", source, names);
  }
  if (label_column_ == text_column_) {
    source.fail("one column cannot be both text and label; set --text-column and --label-column to two of {}",
                numbered(names));
  }
  const auto describe = [&](size_t column) { return fmt::format(R"(column {} "{}")", column + 1, names[column]); };
  source.note("texts from {}{}", describe(text_column_),
              label_column_ ? ", labels from " + describe(*label_column_) : "");
}

const std::vector<std::string>& ReviewReader::columns() const {
  return table_->columns();
}

size_t ReviewReader::find_column(std::string_view name, std::string_view flag) const {
  if (const auto column = find_by_name_or_position(columns(), name)) return *column;
  throw InputError(R"({}: it has no column "{}"; set {} to one of {})", name_, name, flag, numbered(columns()));
}

bool ReviewReader::next(Row& row) {
  return rows_.next(row);
}

const std::string& ReviewReader::text(const Row& row) const {
  return row.cells[text_column_].text;
}

std::string ReviewReader::label(const Row& row) const {
  return label_column_ ? label_map_(row.cells[*label_column_].text) : "";
}

}  // namespace sentio
