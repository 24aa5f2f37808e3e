# Keeps the folders' dependency direction (docs/architecture.md).
#
# The source root is on no include path. Each folder is reached through a directory that holds only
# a link to it, so `#include "models/..."` compiles only in a target that links the models.

add_library(rc1000_contracts INTERFACE)
target_include_directories(rc1000_contracts INTERFACE "${PROJECT_SOURCE_DIR}/include")

foreach(folder traces models platform drivers sw tests)
  set(view "${PROJECT_BINARY_DIR}/layers/${folder}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${view}/${folder}" SYMBOLIC)
  add_library(rc1000_${folder}_headers INTERFACE)
  target_include_directories(rc1000_${folder}_headers INTERFACE "${view}")
  target_link_libraries(rc1000_${folder}_headers INTERFACE rc1000_contracts)
endforeach()

set(RC1000_WARNINGS -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(RC1000_WERROR)
  list(APPEND RC1000_WARNINGS -Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # In C++20, g++ 12 sees an overlap that is not there where a literal goes into a std::string.
  list(APPEND RC1000_WARNINGS -Wno-restrict)
endif()

# Marks a target as our own code in `folder`: it sees that folder's headers, and is held to warnings.
function(rc1000_own_code target folder)
  target_link_libraries(${target} PUBLIC rc1000_${folder}_headers)
  target_compile_options(${target} PRIVATE ${RC1000_WARNINGS}
    $<$<CONFIG:>:-O2> # inside a project that has chosen no kind of build
    # Diagnostics cite __FILE__, which should not hold the path of whoever built this.
    "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/="
    "-fmacro-prefix-map=${PROJECT_BINARY_DIR}/layers/${folder}/=")
endfunction()

# Compiles a target's files in a few large units. Most of a file's time goes on the headers and
# templates of SystemC, JSON or GoogleTest, so this takes a third as long.
function(rc1000_compile_in_units target files_in_each)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${RC1000_UNITY} UNITY_BUILD_BATCH_SIZE ${files_in_each})
endfunction()

# Gives `variable` a file's text as a C++ raw string, and configures again when the file changes.
function(rc1000_read_as_literal file variable)
  file(READ "${file}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  set(${variable} "R\"file(${text})file\"" PARENT_SCOPE)
endfunction()

# Lets a target's code have each file's text as a string, by `#include "<the file's name>.inc"`.
function(rc1000_embed target)
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    rc1000_read_as_literal("${CMAKE_CURRENT_SOURCE_DIR}/${file}" text)
    file(CONFIGURE OUTPUT "embedded/${name}.inc" CONTENT "@text@" @ONLY)
  endforeach()
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
