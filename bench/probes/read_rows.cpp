// Reads every row of a file, as the verbs do, and prints the rows and the seconds.
#include <chrono>
#include <iostream>

#include "data_util/dataset/review_reader.h"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto start = std::chrono::steady_clock::now();
  sentio::ReviewReader reader(argv[1], {}, sentio::ReviewReader::Need::kTextsAndLabels);
  int64_t rows = 0;
  for (sentio::Row row; reader.next(row);) ++rows;
  std::cout << rows << ' ' << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << '\n';
}
