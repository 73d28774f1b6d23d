#include "data_util/dataset/review_reader.h"

#include <algorithm>
#include <numeric>

#include <fmt/ranges.h>

#include "data_util/table/column_choice.h"
#include "data_util/table/html_entities.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/read/inline_labels.h"
#include "data_util/table/stock_lines.h"
#include "data_util/table/values.h"
#include "data_util/text/targets.h"
#include "getConfig/setting_name.h"
#include "getConfig/strings.h"

namespace sentio {
namespace {

using namespace tables;
using Names = std::vector<std::string>;

// Where labels are not read, their cells stay as they are, to be written back.
Table open_reviews(const Source& source, const InputConfig& config, bool reads_labels = true) {
  auto table = open_source(source, config);
  if (config.verbatim) return table;
  if (reads_labels) table = without_rejected_labels(source, std::move(table), config);
  return split_inline_labels(std::move(table), source);
}

// As when annotators disagree.
bool holds_several(const Cell& cell) {
  return cell.kind == Cell::Kind::kJson && cell.text.starts_with('[');
}

// Labels may start far below the sample, so a doubt about a nearly blank column is settled by reading all of it.
bool needs_whole_file(const std::vector<size_t>& likely, const Names& names, const TableProfile& sample) {
  if (likely.size() == 1 && sample[likely[0]].filled > 0 && meanings_of(names)[likely[0]].role == Role::kLabel)
    return false;
  return std::ranges::any_of(sample, [](const auto& column) { return column.filled < 50; });
}

TableProfile profile_whole_file(const Source& source, const InputConfig& config) {
  const auto table = open_reviews(source.quiet(), config);
  TableProfile profile(table->columns().size());
  for (Row row; table->next(row);) profile.add(row);
  return profile;
}

// An offset counts the characters of the cell, of which decoding leaves fewer.
double offset_once_decoded(std::string_view cell, std::string_view target, double offset) {
  size_t at = 0;
  for (int64_t letters = 0; static_cast<double>(letters) < offset && at < cell.size(); ++letters) next_letter(cell, at);
  const auto rest = decode_entities(cell.substr(at));
  if (!rest.starts_with(trim_unicode(target))) return offset;
  return static_cast<double>(count_code_points(decode_entities(cell.substr(0, at))));
}

}  // namespace

ReviewReader::ReviewReader(Source source, const InputConfig& config, Need need, TargetNeeds targets)
    : source_(std::move(source)), label_map_(config.label_map), is_verbatim_(config.verbatim), target_needs_(targets) {
  source_.keeps_texts_with_no_target = targets.are_found_by_model;
  // A label that a file happens to have says nothing about the targets that a model will find.
  if (need == Need::kTextsAndAnyLabels && targets.are_found_by_model) need = Need::kTexts;
  const bool reads_labels = need != Need::kTexts;
  if (reads_labels && (config.label_column.empty() || !label_map_.empty())) source_.make_rereadable();
  table_ = open_reviews(source_, config, reads_labels);
  rows_ = LookAhead([table = table_.get()](Row& row) { return table->next(row); });
  if (reads_labels && rows_.sample().empty()) source_.fail("it has no rows; export it again");

  const TableProfile profile(columns().size(), rows_.sample());
  if (reads_labels && !config.label_column.empty()) choice_.label = find_column(config.label_column, "label_column");
  choose_texts(config, profile, need);
  if (reads_labels && !choice_.label) choose_labels(config, profile, need);
  if (choice_.label) {
    const size_t label = *choice_.label;
    if (std::ranges::contains(choice_.texts, label)) {
      source_.fail("one column cannot be both text and label; set {} and {} to two of {}", setting_name("text_column"),
                   setting_name("label_column"), numbered(columns()));
    }
    if (!label_map_.empty()) fit_label_map(config, label);
  }
  log_choice();
  if (targets.column == TargetNeeds::Column::kRequired && !choice_.target) {
    source_.fail("the model answers about a target in each text, and no column looks like one; set {} to one of {}",
                 setting_name("target_column"), numbered(columns()));
  }
}

std::string ReviewReader::kept_by_verbatim(std::string_view what) {
  return fmt::format("{} ({} keeps them)", what, setting_name("verbatim"));
}

void ReviewReader::choose_texts(const InputConfig& config, const TableProfile& profile, Need need) {
  if (!config.text_column.empty()) {
    choice_.texts = find_several(columns(), config.text_column);
    if (choice_.texts.empty()) {
      // The message names the one that is missing.
      for (const auto name : split(config.text_column, ',')) choice_.texts.push_back(find_column(name, "text_column"));
    }
    choice_.text = choice_.texts[0];
    choose_targets(config, need);
    return;
  }
  const TextFinder finder(columns(), rows_.sample(), profile, choice_.label);
  choice_.text = only_choice(finder.likely_columns(), "text");
  choose_targets(config, need);
  // The offset of a target, given or found, counts from the start of one cell.
  const bool has_offsets = choice_.target || target_needs_.are_found_by_model;
  choice_.texts = has_offsets ? std::vector{choice_.text} : finder.parts_around(choice_.text);
  const auto others = finder.passed_over(choice_.text);
  if (!others.empty()) {
    source_.note("not read as text: column {}; {} names the columns to read",
                 with_examples(others, columns(), rows_.sample()), setting_name("text_column"));
  }
}

void ReviewReader::choose_targets(const InputConfig& config, Need need) {
  if (config.target_column == kNoColumn || target_needs_.column == TargetNeeds::Column::kIgnored) return;
  choice_.target = config.target_column.empty() ? likely_target_column(columns(), rows_.sample(), choice_.text)
                                                : find_column(config.target_column, "target_column");
  // Labels such as "good" may stand in their texts too.
  const bool is_label = choice_.target == choice_.label || (need == Need::kTextsAndLabels && columns().size() == 2);
  if (config.target_column.empty() && is_label) choice_.target.reset();
  if (!choice_.target) return;
  if (!config.offset_column.empty()) {
    choice_.offset = find_column(config.offset_column, "offset_column");
  } else if (const auto found = std::ranges::find_if(columns(), may_name_offsets); found != columns().end()) {
    choice_.offset = found - columns().begin();
  }
}

void ReviewReader::choose_labels(const InputConfig& config, TableProfile profile, Need need) {
  const auto& names = columns();
  LabelSearch search{choice_.texts, !label_map_.empty()};
  if (choice_.target) search.taken.push_back(*choice_.target);
  if (choice_.offset) search.taken.push_back(*choice_.offset);
  auto likely = likely_label_columns(names, profile, search);
  if (!rows_.sample_is_all() && needs_whole_file(likely, names, profile)) {
    profile = profile_whole_file(source_, config);
    likely = likely_label_columns(names, profile, search);
  }
  if (need == Need::kTextsAndLabels) {
    choice_.label = only_choice(likely, "label");
  } else if (likely.size() == 1) {
    // A file need not have labels here, so a column of shops must not pass for them.
    const bool is_named = meanings_of(names)[likely[0]].role == Role::kLabel;
    if (is_named || profile[likely[0]].has_label_words() || search.has_map) choice_.label = likely[0];
  }
}

void ReviewReader::fit_label_map(const InputConfig& config, size_t column) {
  LabelMap::Survey survey;
  for (const auto& row : rows_.sample()) label_map_.observe(row.cells[column].text, survey);
  // The file may be sorted by its labels.
  if (!rows_.sample_is_all() && !label_map_.has_seen_enough(survey)) {
    survey = {};
    const auto table = open_reviews(source_.quiet(), config);
    for (Row row; table->next(row);) label_map_.observe(row.cells[column].text, survey);
  }
  const auto fault = label_map_.fit(survey, columns()[column]);
  if (!fault.empty()) source_.fail("{}", fault);
  if (!survey.has_match && !survey.example.empty()) source_.warn("the label map changes none of its labels");
  if (survey.ratings.count() > 0) source_.note("ratings are read as out of {}", label_map_.scale());
}

size_t ReviewReader::only_choice(const std::vector<size_t>& likely, std::string_view what) const {
  if (likely.size() == 1) return likely[0];
  const bool is_text = what == "text";
  const std::string setting = setting_name(fmt::format("{}_column", what));
  if (!likely.empty()) {
    const auto several = is_text ? fmt::format(", or to several, as in {},{}", likely[0] + 1, likely[1] + 1) : "";
    source_.fail("the {} could be in any of the columns {}; set {} to one of them{}", what,
                 with_examples(likely, columns(), rows_.sample()), setting, several);
  }
  if (columns().size() == 1) {
    source_.fail(
        "it reads as one column of texts, with no labels; give it a column of labels and the header text,label");
  }
  std::vector<size_t> unused(columns().size());
  std::ranges::iota(unused, 0);
  for (const size_t column : choice_.texts) std::erase(unused, column);
  source_.fail("{}no column looks like the {}; set {} to one of {}", is_text ? "" : "it has no labels: ", what, setting,
               with_examples(unused, columns(), rows_.sample()));
}

void ReviewReader::log_choice() const {
  const auto name = [&](size_t column) { return fmt::format(R"(column {} "{}")", column + 1, columns()[column]); };
  Names texts;
  for (const size_t column : choice_.texts) texts.push_back(name(column));
  auto message = fmt::format("texts from {}", fmt::join(texts, " with "));
  if (choice_.label) message += ", labels from " + name(*choice_.label);
  if (choice_.target) message += ", targets from " + name(*choice_.target);
  if (choice_.offset) message += ", their offsets from " + name(*choice_.offset);
  source_.note("{}", message);
}

SourceColumns ReviewReader::chosen_names() const {
  const auto name_of = [&](std::optional<size_t> column) { return column ? columns()[*column] : ""; };
  SourceColumns names{
      .label = name_of(choice_.label), .target = name_of(choice_.target), .offset = name_of(choice_.offset)};
  for (const size_t column : choice_.texts) names.texts.push_back(columns()[column]);
  return names;
}

std::optional<Span> ReviewReader::locate_target(const Row& row) {
  if (!choice_.target || is_blank(row.cells[*choice_.target])) return Span{};
  const auto target = decoded(row.cells[*choice_.target].text);
  const auto& cell = row.cells[choice_.text].text;
  auto offset = choice_.offset ? parse_number(trim_unicode(row.cells[*choice_.offset].text)) : std::nullopt;
  if (offset && !is_verbatim_ && cell.contains('&')) offset = offset_once_decoded(cell, target, *offset);
  const auto places = find_target(text(row), target, offset);
  if (places.empty()) {
    absent_.add(row.line);
    return std::nullopt;
  }
  if (places.size() > 1) {
    auto& tally = offset ? misplaced_ : repeated_;
    tally.add(row.line);
  }
  return places[0];
}

const std::vector<std::string>& ReviewReader::columns() const {
  return table_->columns();
}

size_t ReviewReader::find_column(std::string_view name, std::string_view key) const {
  if (const auto column = find_by_name_or_position(columns(), name)) return *column;
  throw InputError(R"({}: it has no column "{}"; set {} to one of {})", source_.name(), name, setting_name(key),
                   numbered(columns()));
}

bool ReviewReader::next(Row& row) {
  if (!rows_.next(row)) {
    for (auto* tally : {&stock_lines_, &several_labels_, &absent_, &repeated_, &misplaced_}) tally->report(source_);
    return false;
  }
  for (const size_t column : choice_.texts) {
    if (!is_verbatim_ && is_stock_line(row.cells[column].text)) stock_lines_.add(row.line);
  }
  if (has_several_labels(row)) several_labels_.add(row.line);
  if (choice_.target) target_ = locate_target(row);
  return true;
}

std::string ReviewReader::decoded(std::string_view cell) const {
  return is_verbatim_ ? std::string(cell) : decode_entities(cell);
}

std::string ReviewReader::text(const Row& row) const {
  std::string joined;
  for (const size_t column : choice_.texts) {
    const Cell& cell = row.cells[column];
    if (!is_verbatim_ && is_stock_line(cell.text)) continue;
    if (joined.empty()) {
      joined = decoded(cell.text);
    } else if (!is_blank(cell)) {
      joined += ' ';
      joined += decoded(cell.text);
    }
  }
  return joined;
}

bool ReviewReader::has_several_labels(const Row& row) const {
  return !is_verbatim_ && choice_.label && holds_several(row.cells[*choice_.label]);
}

std::string ReviewReader::label(const Row& row) const {
  if (!choice_.label || has_several_labels(row)) return "";
  const auto& cell = row.cells[*choice_.label].text;
  auto label = label_map_(cell);
  if (!label) {
    source_.fail_at(row.line,
                    R"("{0:.40}" is no rating out of {1}; set {2} to the scale, as in stars/10, or add a rule )"
                    "for it, as in `stars, {0:.40}=`, which leaves it unlabelled",
                    printable(cell), label_map_.scale(), setting_name("label_map"));
  }
  return std::move(*label);
}

}  // namespace sentio
