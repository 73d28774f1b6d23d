sentio_module(getConfig config.cpp ini.cpp options.cpp reference.cpp strings.cpp)
target_link_libraries(getConfig PUBLIC spdlog::spdlog)
