// Times a Predictor, tokenizing included. Arguments: the model, the file, the texts in each call, and KEY VALUE pairs.
// Prints the texts per second, and then each text's label.
#include <chrono>

#include <fmt/format.h>

#include "data_util/dataset/review_reader.h"
#include "execute/runtime/machine.h"
#include "execute/tasks/model_predictor.h"

int main(int argc, char** argv) try {
  using namespace sentio;
  const std::vector<std::string> arguments(argv, argv + argc);
  std::vector<Setting> settings;
  for (size_t i = 4; i + 1 < arguments.size(); i += 2) settings.push_back({arguments[i], arguments[i + 1], "", {}});
  const Config config = make_config(settings);
  use_machine(config);
  Model model = load_for_prediction(arguments.at(1), inference_config(config), /*maps_file=*/true);
  if (config.given.contains("sentence_size"))
    model.config.sentence_size = std::min(config.sentence_size, model.config.sentence_size);
  const ModelPredictor predictor(model);

  std::vector<std::string> texts;
  ReviewReader reader(arguments.at(2), config, ReviewReader::Need::kTexts);
  for (Row row; reader.next(row);) texts.push_back(reader.text(row));
  std::vector<Query> queries;
  queries.reserve(texts.size());
  for (const auto& text : texts) queries.push_back({text});
  predictor.predict(std::span(queries).first(std::min<size_t>(8, queries.size())));

  std::string labels;
  const size_t step = std::stoul(arguments.at(3));
  const auto start = std::chrono::steady_clock::now();
  for (size_t first = 0; first < queries.size(); first += step) {
    for (const auto& one :
         predictor.predict(std::span(queries).subspan(first, std::min(step, queries.size() - first)))) {
      labels += model.schema.labels().names()[one.value().label] + '\n';
    }
  }
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  fmt::print("{}\n{}", static_cast<double>(queries.size()) / taken.count(), labels);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
