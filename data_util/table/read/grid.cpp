#include <algorithm>

#include "data_util/table/column_names.h"
#include "data_util/table/read/formats.h"
#include "data_util/table/read/header.h"
#include "data_util/table/read/totals.h"
#include "data_util/table/values.h"
#include "getConfig/setting_name.h"

namespace sentio::tables {
namespace {

class GridReader : public FixedColumns {
 public:
  GridReader(Source source, NextRow rows, std::optional<size_t> width, const InputConfig& config)
      : source_(std::move(source)), rows_(std::move(rows)), is_verbatim_(config.verbatim) {
    const auto start = find_table_start(rows_.sample(), config);
    Tally titles("title rows above the table, skipped");
    for (const auto& row : rows_.sample().first(start.title_rows)) count_skipped(row, titles);
    titles.report(source_);
    rows_.skip(start.title_rows);
    if (start.has_header) rows_.next(header_);
    const size_t count = width.value_or(start.has_header ? header_.cells.size() : usual_width(rows_.sample()));
    header_.cells.resize(count);
    for (const auto& cell : header_.cells) {
      const auto name = trim_unicode(cell.text);
      columns_.push_back(name.empty() ? name_by_position(columns_.size()) : std::string(name));
    }
    if (!start.has_header && count == 1) columns_ = {"text"};
    if (start.has_header && !is_verbatim_) skip_subheaders();
  }

  bool next(Row& row) override {
    while (rows_.next(row)) {
      const bool is_short = row.cells.size() < columns_.size();
      fit_to_width(row);
      follows_totals_ = !is_verbatim_ && is_totals_row(row, follows_totals_);
      if (follows_totals_) {
        totals_.add(row.line);
        continue;
      }
      if (columns_.size() == 1) return true;
      if (is_blank(row)) {
        blank_.add(row.line);
      } else if (repeats_header(row)) {
        headers_.add(row.line);
      } else {
        if (is_short) short_.add(row.line);
        return true;
      }
    }
    for (auto* tally : {&blank_, &headers_, &totals_, &short_}) tally->report(source_);
    return false;
  }

 private:
  void count_skipped(const Row& row, Tally& unless_blank) {
    if (is_blank(row)) {
      blank_.add(row.line);
    } else {
      unless_blank.add(row.line);
    }
  }

  void skip_subheaders() {
    Tally skipped(fmt::format("further rows of the header, skipped ({} keeps them)", setting_name("verbatim")));
    subheaders_.resize(count_subheaders(rows_.sample()));
    for (auto& row : subheaders_) {
      rows_.next(row);
      fit_to_width(row);
      count_skipped(row, skipped);
    }
    skipped.report(source_);
  }

  bool repeats_header(const Row& row) const {
    const auto is_same = [&](const Row& header) {
      return std::ranges::equal(row.cells, header.cells, {}, &Cell::text, &Cell::text);
    };
    return is_same(header_) || std::ranges::any_of(subheaders_, is_same);
  }

  void fit_to_width(Row& row) const {
    // There is no telling which cell was split, and a wrong guess would cut a text or shift a label.
    for (size_t i = columns_.size(); i < row.cells.size(); ++i) {
      if (is_blank(row.cells[i])) continue;
      source_.fail_at(row.line,
                      "it has {} cells, but the table has {} columns; put quotes around a text that holds the "
                      "separator, and double each quote inside it",
                      row.cells.size(), columns_.size());
    }
    row.cells.resize(columns_.size());
  }

  Source source_;
  LookAhead rows_;
  bool is_verbatim_;
  Row header_;
  std::vector<Row> subheaders_;
  bool follows_totals_ = false;
  Tally blank_{"blank rows, skipped"};
  Tally headers_{"repeats of the header, skipped"};
  Tally totals_{fmt::format("rows of totals, skipped ({} keeps them)", setting_name("verbatim"))};
  Tally short_{"rows with too few cells, filled with blanks"};
};

}  // namespace

Table open_grid(const Source& source, NextRow rows, std::optional<size_t> width, const InputConfig& config) {
  return std::make_unique<GridReader>(source, std::move(rows), width, config);
}

}  // namespace sentio::tables
