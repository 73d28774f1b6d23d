#pragma once

#include <map>

#include <fmt/format.h>

#include "tables.h"

// Tables in the layouts that shops and surveys export.
namespace sentio::test {

// A column's name, and the values that its rows cycle through. `{}` stands for the row's number.
struct Values {
  std::string name;
  Texts cycle;
};

inline Texts english() {
  return {"Lamp {} is excellent, I love it.", "Kettle {} broke after two days."};
}

inline Texts chinese() {
  return {"第{}份饺子很好吃，送得也快", "第{}份面条又咸又少，太差了"};
}

inline std::string csv_of(const std::vector<Values>& columns, int rows = 24) {
  std::string csv;
  for (const auto& column : columns) csv += fmt::format(R"("{}",)", column.name);
  csv.back() = '\n';
  for (int row = 0; row < rows; ++row) {
    for (const auto& column : columns) {
      csv += '"' + fmt::format(fmt::runtime(column.cycle[row % column.cycle.size()]), row) + "\",";
    }
    csv.back() = '\n';
  }
  return csv;
}

struct Reviews {
  Texts text_columns;
  std::string label_column;
  Texts texts;
  Texts labels;
};

inline Reviews read_reviews(std::string_view bytes, const InputConfig& config = {},
                            ReviewReader::Need need = ReviewReader::Need::kTextsAndLabels) {
  const Scratch scratch;
  ReviewReader reader(scratch.write("export", bytes), config, need);
  Reviews reviews;
  for (const size_t column : reader.choice().texts) reviews.text_columns.push_back(reader.columns()[column]);
  if (const auto label = reader.choice().label) reviews.label_column = reader.columns()[*label];
  for (Row row; reader.next(row);) {
    reviews.texts.push_back(reader.text(row));
    reviews.labels.push_back(reader.label(row));
  }
  return reviews;
}

inline Reviews read_texts(std::string_view bytes, const InputConfig& config = {}) {
  return read_reviews(bytes, config, ReviewReader::Need::kTexts);
}

inline std::string why_refused(std::string_view bytes, const InputConfig& config = {}) {
  return error_of([&] { read_reviews(bytes, config); });
}

inline InputConfig verbatim() {
  InputConfig config;
  config.verbatim = true;
  return config;
}

}  // namespace sentio::test
