#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data_util/table/ratings.h"

namespace sentio::tables {

// The setting label_map: rules that rename labels, or turn ratings into sentiments.
class LabelMap {
 public:
  // What the cells of a column say about whether, and how, the map fits it.
  struct Survey {
    std::string example;  // the first label
    bool has_match = false;
    bool has_new_name = false;
    ScaleFinder ratings;
  };

  explicit LabelMap(std::string_view rules);

  bool empty() const { return !has_stars_ && by_key_.empty() && ranges_.empty(); }

  void observe(std::string_view cell, Survey& survey) const;

  // Whether more rows are unlikely to change what fit() finds.
  bool has_seen_enough(const Survey& survey) const;

  // Sets the scale of `stars`. Returns why the map does not suit the column and what to do, or an empty string.
  std::string fit(const Survey& survey, std::string_view column_name);

  // The top of the scale for ratings that do not state theirs.
  double scale() const { return scale_; }

  // The label that a cell gives its row, which is empty for none. Nothing if `stars` cannot read the cell.
  std::optional<std::string> operator()(std::string_view cell) const;

 private:
  struct Range {
    double least;
    double most;
    std::string label;
  };

  std::string_view take_stars(std::string_view rules);
  void add_rule(std::string_view old_name, std::string_view new_name);
  const std::string* find_rule(const std::string& key) const;
  bool may_match_nothing(const Survey& survey) const;

  std::map<std::string, std::string> by_key_;
  std::vector<Range> ranges_;
  bool has_stars_ = false;
  bool finds_scale_ = false;
  double scale_ = 5;
};

}  // namespace sentio::tables
