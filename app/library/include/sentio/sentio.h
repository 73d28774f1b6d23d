#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

// sentio as a library. It needs only C++17. A failure throws std::exception, with the message that the program would
// print. The log goes to standard error.
#pragma GCC visibility push(default)
namespace sentio {

// The keys of an ini file, and their values.
using Settings = std::map<std::string, std::string>;

// As `sentio train` does. Returns the report as JSON.
std::string train(const Settings& settings);

struct Review {
  std::string text;         // UTF-8
  std::string target = {};  // for a model that needs one
};

struct Verdict {
  std::string label;
  float confidence = 0;
  std::string target;       // empty if it is about the whole text
  std::int64_t offset = 0;  // of the target, in code points
};

// A trained model. Threads may share one.
class Analyser {
 public:
  // A model's folder, or its name on the Hugging Face Hub.
  explicit Analyser(const std::filesystem::path& model, const Settings& settings = {});

  // One verdict; from an extractor, one for each target that it finds. None if the text has no words,
  // lacks its target, or is one that the model cannot read, as in another language.
  std::vector<Verdict> predict(const std::string& text, const std::string& target = {}) const;

  // The same for each review, and much faster than one at a time.
  std::vector<std::vector<Verdict>> predict_all(const std::vector<Review>& reviews) const;

 private:
  struct Loaded;
  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace sentio
#pragma GCC visibility pop
