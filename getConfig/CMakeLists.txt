sentio_module(getConfig config.cpp ini.cpp options.cpp reference.cpp setting_name.cpp strings.cpp)
target_link_libraries(getConfig PUBLIC spdlog::spdlog)
