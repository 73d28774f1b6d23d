#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "getConfig/config.h"

namespace sentio {

// The verbs that a key bears on, as a set of bits.
using Verbs = unsigned;
inline constexpr Verbs kPrepare = 1, kTrain = 2, kEvaluate = 4, kPredict = 8, kServe = 16, kAudit = 32, kCompress = 64,
                       kInit = 128, kOptions = 256;

// What must be redone when a key changes.
enum class Affects : uint8_t { kNothing, kPreparedData, kWeights };

// Reads and writes a field that is an enum, by its words.
struct ChoiceField {
  std::string_view words;
  std::string_view (*get)(const Config& config);
  void (*set)(Config& config, std::string_view word);
};

struct Option {
  // An option with no field is accepted and ignored.
  using Field =
      std::variant<std::monostate, bool Config::*, int Config::*, double Config::*, std::string Config::*,
                   std::optional<int> Config::*, std::optional<double> Config::*,
                   std::optional<std::chrono::seconds> Config::*, Path Config::*, Paths Config::*, ChoiceField>;
  struct Range {
    double least = 0;
    double most = 0;
  };

  std::string_view key;
  Field field;
  std::string_view help;
  std::string_view fallback = {};  // the default
  std::string_view unless = {};    // other defaults, by preset or model: "article: 80; aen: 300". The last wins.
  Range range = {};                // for numbers
  Verbs also = 0;                  // beyond its group's

  std::string_view default_for(Preset preset, ModelKind model) const;
  // "64; article: 80"
  std::string defaults() const;
  // What a value may be, in words: "1 to 64", "cpu or auto".
  std::string allowed() const;
};

struct OptionGroup {
  std::string_view title;
  Verbs verbs;
  Affects affects;
  std::vector<Option> options;
};

std::span<const OptionGroup> option_groups();

// Any letter case, and "-" for "_". Throws InputError with a suggestion for an unknown key.
const Option& find_option(const Setting& setting);

// The values of the keys that affect `what`, as text. Paths are left out: a file counts by its content.
std::map<std::string, std::string> values_affecting(const Config& config, Affects what);

// The settings of a job with the same preset and model that sets nothing else.
Config defaults_for(const Config& config);

// docs/config.md
std::string options_reference();

}  // namespace sentio
