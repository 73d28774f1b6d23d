#include "execute/storage/starter.h"

namespace sentio {

bool is_starter(const Path& name) {
  return name.native() == kStarter && !std::filesystem::is_directory(name);
}

const StarterPart* starter_part_named(const Path& name) {
  for (const StarterPart* part : {&kEnglishStarter, &kChineseStarter}) {
    if (name.native() == part->name && !std::filesystem::is_directory(name)) return part;
  }
  return nullptr;
}

const Labels& starter_labels() {
  static const Labels labels({"negative", "neutral", "positive"});
  return labels;
}

}  // namespace sentio
