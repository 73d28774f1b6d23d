#include "data_util/table/reviews.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "data_util/table/column_choice.h"
#include "data_util/table/column_names.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/values.h"
#include "data_util/targets.h"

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

ReviewReader::ReviewReader(Source source, const InputConfig& config, Need need)
    : source_(std::move(source)), label_map_(config.label_map) {
  const bool reads_labels = need != Need::kTexts;
  if (reads_labels && config.label_column.empty()) source_.make_rereadable();
  table_ = open_source(source_, config);
  rows_ = LookAhead([table = table_.get()](Row& row) { return table->next(row); });
  if (reads_labels && rows_.sample().empty()) source_.fail("it has no rows; export it again");

  const auto& names = columns();
  TableProfile profile(names.size(), rows_.sample());
  if (reads_labels && !config.label_column.empty()) {
    choice_.label = find_column(config.label_column, "--label-column");
    profile[*choice_.label] = {};  // so that it is not taken for the text
  }
  choice_.text = config.text_column.empty() ? only_choice(likely_text_columns(names, profile), "text", source_, names)
                                            : find_column(config.text_column, "--text-column");
  if (config.target_column != kNoColumn) choose_targets(config, need);
  if (reads_labels && !choice_.label) choose_labels(config, std::move(profile), need);
  if (choice_.label == choice_.text) {
    source_.fail("one column cannot be both text and label; set --text-column and --label-column to two of {}",
                 numbered(names));
  }
  const auto describe = [&](std::string_view what, std::optional<size_t> column) {
    return column ? fmt::format(R"({} from column {} "{}")", what, *column + 1, names[*column]) : "";
  };
  source_.note("{}{}{}{}", describe("texts", choice_.text), describe(", labels", choice_.label),
               describe(", targets", choice_.target), describe(", their offsets", choice_.offset));
}

void ReviewReader::choose_targets(const InputConfig& config, Need need) {
  choice_.target = config.target_column.empty() ? likely_target_column(columns(), rows_.sample(), choice_.text)
                                                : find_column(config.target_column, "--target-column");
  // Labels such as "good" may stand in their texts too.
  const bool is_label = choice_.target == choice_.label || (need == Need::kTextsAndLabels && columns().size() == 2);
  if (config.target_column.empty() && is_label) choice_.target.reset();
  if (!choice_.target) return;
  if (!config.offset_column.empty()) {
    choice_.offset = find_column(config.offset_column, "--offset-column");
  } else if (const auto found = std::ranges::find_if(columns(), may_name_offsets); found != columns().end()) {
    choice_.offset = found - columns().begin();
  }
}

void ReviewReader::choose_labels(const InputConfig& config, TableProfile profile, Need need) {
  const auto& names = columns();
  const auto candidates = [&] {
    for (const auto taken : {choice_.target, choice_.offset}) {
      if (taken) profile[*taken] = {};
    }
    return likely_label_columns(names, profile, choice_.text);
  };
  auto likely = candidates();
  if (!rows_.sample_is_all() && needs_whole_file(likely, names, profile)) {
    profile = profile_whole_file(source_, config);
    likely = candidates();
  }
  if (need == Need::kTextsAndLabels) {
    choice_.label = only_choice(likely, "label", source_, names);
  } else if (likely.size() == 1) {
    // A file need not have labels here, so a column of shops must not pass for them.
    if (meaning_of(names[likely[0]]).role == Role::kLabel || profile[likely[0]].has_label_words()) {
      choice_.label = likely[0];
    }
  }
}

void ReviewReader::require_targets() const {
  if (choice_.target) return;
  source_.fail(
      "the model answers about a target in each text, and no column looks like one; set --target-column to "
      "one of {}",
      numbered(columns()));
}

std::optional<Span> ReviewReader::locate_target(const Row& row) {
  if (!choice_.target || is_blank(row.cells[*choice_.target])) return Span{};
  const auto offset = choice_.offset ? parse_number(trim_unicode(row.cells[*choice_.offset].text)) : std::nullopt;
  const auto places = find_target(text(row), row.cells[*choice_.target].text, offset);
  if (places.empty()) {
    absent_.add(row.line);
    return std::nullopt;
  }
  if (places.size() > 1) (offset ? misplaced_ : repeated_).add(row.line);
  return places[0];
}

const std::vector<std::string>& ReviewReader::columns() const {
  return table_->columns();
}

size_t ReviewReader::find_column(std::string_view name, std::string_view flag) const {
  if (const auto column = find_by_name_or_position(columns(), name)) return *column;
  throw InputError(R"({}: it has no column "{}"; set {} to one of {})", source_.name(), name, flag,
                   numbered(columns()));
}

bool ReviewReader::next(Row& row) {
  const bool has_row = rows_.next(row);
  if (has_row) target_ = locate_target(row);
  for (auto* tally : {&absent_, &repeated_, &misplaced_}) {
    if (!has_row) tally->report(source_);
  }
  return has_row;
}

std::string ReviewReader::text(const Row& row) const {
  return row.cells[choice_.text].text;
}

std::string ReviewReader::label(const Row& row) const {
  return choice_.label ? label_map_(row.cells[*choice_.label].text) : "";
}

}  // namespace sentio
