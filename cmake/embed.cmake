# Writes the source of embedded_file(), which holds each file that the patterns match as a raw string.
function(embed_files output)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(cases "")
  foreach(file IN LISTS files)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${file})
    file(READ ${file} content)
    string(APPEND cases "  if (path == \"${path}\") return R\"embedded(${content})embedded\";\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "execute/runtime/embedded.h"

std::string_view sentio::embedded_file(std::string_view path) {
@cases@  return {};
}
]])
endfunction()
