#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sentio::tables {

// What a column's name says that it holds.
enum class Role : uint8_t {
  kUnknown,
  kText,
  kTitle,
  kFollowUp,  // or another part of the review, such as its pros or cons
  kReply,
  kLabel,
  kRating,
  kClass,
  kCategory,  // of the product, as often as of the review
  kOther,
  kPrediction,
};

struct Meaning {
  Role role = Role::kUnknown;
  bool certain = false;  // every word is one that names columns: "Review text", but not "No comment"
};

Meaning meaning_of(std::string_view name);

// The same for a whole header. Ignores a suffix that wraps every value, as in "title.label" and "content.label".
std::vector<Meaning> meanings_of(std::span<const std::string> names);

// Only hints, since a column named "target" may hold labels: check the contents too.
bool may_name_targets(std::string_view name);
bool may_name_offsets(std::string_view name);

// The name of a column that has none.
std::string name_by_position(size_t index);

// The one of `names` that the user named, in any case, or numbered from 1.
std::optional<size_t> find_by_name_or_position(std::span<const std::string> names, std::string_view wanted);

// Likewise for "A,B", or empty if any is missing. A column whose own name holds a comma is matched first.
std::vector<size_t> find_several(std::span<const std::string> names, std::string_view wanted);

// For messages: 1 "id", 2 "text"
std::string numbered(std::span<const std::string> names);

}  // namespace sentio::tables
