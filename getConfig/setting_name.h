#pragma once

#include <string>
#include <string_view>

// Messages name a setting by its key. A front end may show it in another way: as a flag, or as a menu.
namespace sentio {

// What a message made on this thread should call the setting.
std::string setting_name(std::string_view key);

// Chooses those names for the calling thread, while it lives.
class SettingNames {
 public:
  using Namer = std::string (*)(std::string_view key);

  explicit SettingNames(Namer namer);
  SettingNames(const SettingNames&) = delete;
  SettingNames& operator=(const SettingNames&) = delete;
  ~SettingNames();

 private:
  Namer previous_;
};

}  // namespace sentio
