sentio_module(data_util files.cpp)
target_link_libraries(data_util PUBLIC getConfig)
include(table/sources.cmake)
