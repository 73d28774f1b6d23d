# Writes the source of web_template(), which holds each file of web_templates/ as a raw string.
function(embed_web_templates output)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web_templates/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(cases "")
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME)
    file(READ ${file} content)
    string(APPEND cases "  if (name == \"${name}\") return R\"embedded(${content})embedded\";\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "execute/embedded.h"

std::string_view sentio::web_template(std::string_view name) {
@cases@  return {};
}
]])
endfunction()
