#include "app/output/prediction_writer.h"

#include <spdlog/spdlog.h>

#include "data_util/io/outputs.h"

namespace sentio {

PredictionWriter::PredictionWriter(const Schema& schema, const OutputConfig& output, const Path& input, Printer print)
    : labels_(schema.labels()),
      output_(output),
      print_(std::move(print)),
      format_(make_format(schema, {.needs_review = output.marks_rows(), .explanation = output.explain})) {
  if (!output.out.empty() && format_->has_table_of_targets()) {
    table_of_targets_ = Path(output.out).replace_extension(".targets" + output.out.extension().string());
  }
  for (const Path& table : {output.out, table_of_targets_}) refuse_to_replace(input, table, "out");
}

void PredictionWriter::start(const std::vector<std::string>& columns) {
  if (output_.out.empty()) return;
  if (!output_.overwrite) {
    for (const Path& table : {output_.out, table_of_targets_}) require_unedited_output(table, "predict");
  }
  std::vector<std::string> all_columns = columns;
  std::ranges::copy(format_->columns(), std::back_inserter(all_columns));
  table_ = create_table(output_.out, all_columns);
  stamp_output(table_->file(), "predict");
}

void PredictionWriter::take(Chunk& chunk) {
  if (prints_lines()) {
    std::string lines;
    for (size_t i = 0; i < chunk.queries.size(); ++i) {
      if (output_.json) {
        format_->append_json_line(chunk.queries[i], chunk.predictions[i], lines);
      } else {
        format_->append_line(chunk.queries[i], chunk.predictions[i], lines);
      }
      lines += '\n';
    }
    print_(lines);
  }
  if (!table_) return;
  for (size_t i = 0; i < chunk.rows.size(); ++i) {
    std::ranges::move(format_->cells(chunk.queries[i], chunk.predictions[i]), std::back_inserter(chunk.rows[i].cells));
    table_->write(chunk.rows[i]);
  }
}

void PredictionWriter::finish(const PredictionSummary& summary) {
  if (!table_) return;
  table_->commit();
  if (!table_of_targets_.empty()) summary.targets.write(table_of_targets_, labels_);
}

void PredictionWriter::log_tables() const {
  if (table_) spdlog::info("Wrote {}", output_.out.string());
  if (!table_of_targets_.empty()) spdlog::info("Each target's counts and quotes are in {}", table_of_targets_.string());
}

}  // namespace sentio
