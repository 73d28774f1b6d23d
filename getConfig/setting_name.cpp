#include "getConfig/setting_name.h"

#include <utility>

namespace sentio {
namespace {

thread_local SettingNames::Namer current_namer = nullptr;

}  // namespace

std::string setting_name(std::string_view key) {
  return current_namer ? current_namer(key) : std::string(key);
}

SettingNames::SettingNames(Namer namer) : previous_(std::exchange(current_namer, namer)) {}

SettingNames::~SettingNames() {
  current_namer = previous_;
}

}  // namespace sentio
