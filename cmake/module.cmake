add_compile_options(-Wall -Wextra)

# Declares the library of the current folder. Its include path holds a link to that folder alone, so an include
# of a module that it does not link to fails to compile.
function(sentio_module name)
  add_library(${name} STATIC ${ARGN})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(RELATIVE_PATH folder ${include_root} ${CMAKE_CURRENT_SOURCE_DIR})
  file(CREATE_LINK ${folder} ${include_root}/${name} SYMBOLIC)
  target_include_directories(${name} PUBLIC ${include_root})
endfunction()
