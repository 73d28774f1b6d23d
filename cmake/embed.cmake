# Writes the source of embedded_file(), into which the assembler includes each file that the patterns match.
function(embed_files output)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  set(includes "")
  set(cases "")
  foreach(file IN LISTS files)
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${file})
    string(MAKE_C_IDENTIFIER ${path} name)
    string(APPEND includes "EMBED(${name}, \"${file}\");\n")
    string(APPEND cases "  if (path == \"${path}\") return {${name}, ${name}_end};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "execute/runtime/embedded.h"

#define EMBED(name, file) \
  asm(".pushsection .rodata\n.balign 64\n" #name ": .incbin \"" file "\"\n" #name "_end:\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const char name[], name##_end[]

@includes@
std::string_view sentio::embedded_file(std::string_view path) {
@cases@  return {};
}
]])
  set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${files}")
endfunction()
