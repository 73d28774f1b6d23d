#pragma once

#include <functional>

#include "app/output/format.h"

namespace sentio {

// Writes predictions to the table `out`, as lines, or both.
class PredictionWriter : public PredictionSink {
 public:
  using Printer = std::function<void(std::string_view lines)>;

  // `input` is the file that is being answered, if there is one. Throws InputError if that would be replaced.
  PredictionWriter(const Schema& schema, const OutputConfig& output, const Path& input, Printer print);

  bool wants_quotes() const override { return !table_of_targets_.empty(); }
  void start(const std::vector<std::string>& columns) override;
  void take(Chunk& chunk) override;

  // Makes the tables appear.
  void finish(const PredictionSummary& summary);
  void log_tables() const;

  const Format& format() const { return *format_; }
  bool prints_lines() const { return output_.out.empty() || output_.json; }

 private:
  Labels labels_;
  OutputConfig output_;
  Printer print_;
  std::unique_ptr<const Format> format_;
  Path table_of_targets_;  // empty if there is none
  std::unique_ptr<TableWriter> table_;
};

}  // namespace sentio
