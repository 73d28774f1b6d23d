// Writes the adapter that turns an encoder into a model fine-tuned from it. Arguments: the encoder, the model's folder,
// the rank, and the file to write.
#include <nlohmann/json.hpp>

#include "execute/storage/adapter.h"
#include "execute/storage/hugging_face.h"
#include "execute/storage/model_folder.h"
#include "textClassifierModel/backbones/architecture.h"

int main(int argc, char** argv) try {
  using namespace sentio;
  const std::vector<std::string> arguments(argv, argv + argc);
  const Architecture architecture(read_model_config(arguments.at(1)));
  const NamedTensors base = read_pretrained_weights(arguments.at(1), architecture.family).first;
  const NamedTensors tuned = read_pretrained_weights(arguments.at(2), architecture.family).first;
  write_safetensors(arguments.at(4), make_adapter(base, tuned, std::stoi(arguments.at(3))));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
