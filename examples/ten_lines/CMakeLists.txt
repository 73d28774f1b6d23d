cmake_minimum_required(VERSION 4.4)
project(ten_lines LANGUAGES CXX)

if(SENTIO_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(sentio GIT_REPOSITORY ${SENTIO_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(sentio)
else()
  find_package(sentio 0.3 REQUIRED)
endif()

add_executable(ten_lines main.cpp)
target_link_libraries(ten_lines PRIVATE sentio::sentio)
