#include <iostream>

#include <sentio/sentio.h>

int main() {
  sentio::train({{"train_data", "train_data/reviews_en.csv"}, {"model_dir", "model_data/example"}});
  const sentio::Analyser analyser("model_data/example");
  for (const auto& verdict : analyser.predict("The soup was cold and the waiter was rude")) {
    std::cout << verdict.label << ' ' << verdict.confidence << '\n';
  }
}
