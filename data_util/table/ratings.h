#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string_view>

// Ratings as sites spell them, and the scale that they are on. A `key` is what label_key() gives.
namespace sentio::tables {

struct Rating {
  enum class Form : uint8_t {
    kNumber,  // "4"
    kStars,   // "4 stars", "★★★★☆", "8/10"
    kWords,   // "very satisfied", "力荐"
    kCode,    // a number in any other text
  };

  double value = 0;
  double scale = 0;  // the top, if the cell says it
  Form form = Form::kNumber;
};

std::optional<Rating> parse_rating(std::string_view key);

// Whether a key could be nothing but a rating, unlike a bare number.
bool spells_rating(std::string_view key);

// Whether a key says that no rating was given.
bool means_unrated(std::string_view key);

// "negative" below half of the scale, "positive" from 70% of it, and "neutral" between. Zero of five stars is what
// sites write for no rating, and gives an empty label.
std::string_view polarity_of_rating(double value, double scale);

// Finds the scale of a column from its ratings that do not state one.
class ScaleFinder {
 public:
  void add(const Rating& rating);

  int64_t count() const { return count_; }
  double least() const { return least_; }
  double most() const { return most_; }

  // Whether more rows are unlikely to change the scale.
  bool has_seen_enough() const;

  // 5, 10, or 50 for codes such as "star40"; none in doubt. The column's name may say it, as "Rating (1-10)" does.
  std::optional<double> scale(std::string_view column_name) const;

 private:
  static constexpr size_t kEnoughValues = 4;

  int64_t count_ = 0;
  int64_t above_five_ = 0;
  double least_ = 0;
  double most_ = 0;
  bool are_multiples_of_five_ = true;
  bool has_codes_ = false;
  std::set<double> values_;  // up to kEnoughValues
};

}  // namespace sentio::tables
