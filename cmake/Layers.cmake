# Enforces the direction of dependencies between folders (docs/development.md).
#
# The source root is on no include path. A folder's headers are reached through a directory that
# holds only a link to that folder, so `#include "models/pci/..."` compiles only in a target that
# uses models/pci. A folder can use only those that were declared before it, so there is no cycle.

add_library(rc1000_public_headers INTERFACE)
target_include_directories(rc1000_public_headers INTERFACE "${PROJECT_SOURCE_DIR}/include")

set(RC1000_WARNINGS -Wall -Wextra -Wpedantic -Wno-missing-field-initializers)
if(RC1000_WERROR)
  list(APPEND RC1000_WARNINGS -Werror)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # In C++20, g++ 12 reports a false overlap when a literal is copied into a std::string.
  list(APPEND RC1000_WARNINGS -Wno-restrict)
endif()

# Applies the project's warnings to a target, and lets it include the headers of these folders.
function(rc1000_own_code target)
  foreach(folder IN LISTS ARGN)
    string(REPLACE / _ name ${folder})
    target_link_libraries(${target} PUBLIC rc1000_${name}_headers)
  endforeach()
  target_link_libraries(${target} PUBLIC rc1000_public_headers)
  target_compile_options(${target} PRIVATE ${RC1000_WARNINGS}
    $<$<CONFIG:>:-O2> # inside a project that has chosen no kind of build
    # Diagnostics cite __FILE__, which should not hold the path of whoever built this.
    "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=")
endfunction()

# rc1000_headers(models/pci USES models/tlm LIBRARIES ...) makes rc1000_models_pci_headers. It gives
# the headers of that folder and of the folders that it USES, with the LIBRARIES that they include.
function(rc1000_headers folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES")
  string(REPLACE / _ name ${folder})
  set(view "${PROJECT_BINARY_DIR}/layers/${name}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${view}/${parent}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${view}/${folder}" SYMBOLIC)

  set(headers rc1000_${name}_headers)
  add_library(${headers} INTERFACE)
  target_include_directories(${headers} INTERFACE "${view}")
  target_compile_options(${headers} INTERFACE "-fmacro-prefix-map=${view}/=")
  target_link_libraries(${headers} INTERFACE rc1000_public_headers ${arg_LIBRARIES})
  foreach(used IN LISTS arg_USES)
    string(REPLACE / _ used_name ${used})
    if(NOT TARGET rc1000_${used_name}_headers)
      message(FATAL_ERROR "${folder} cannot use ${used}, which is not declared before it")
    endif()
    target_link_libraries(${headers} INTERFACE rc1000_${used_name}_headers)
  endforeach()
endfunction()

# rc1000_library(models/pci ...) also makes the static library rc1000_models_pci, from the folder's
# C and C++ files other than those after EXCEPT. PRIVATE names the libraries that only those files
# need. With OBJECT it is an object library, whose objects a program must link by name.
function(rc1000_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg OBJECT "" "USES;LIBRARIES;PRIVATE;EXCEPT")
  rc1000_headers(${folder} USES ${arg_USES} LIBRARIES ${arg_LIBRARIES})
  set(path "${PROJECT_SOURCE_DIR}/${folder}")
  file(GLOB sources CONFIGURE_DEPENDS "${path}/*.c" "${path}/*.cpp")
  foreach(file IN LISTS arg_EXCEPT)
    list(REMOVE_ITEM sources "${path}/${file}")
  endforeach()

  string(REPLACE / _ name ${folder})
  set(type STATIC)
  if(arg_OBJECT)
    set(type OBJECT)
  endif()
  add_library(rc1000_${name} ${type} ${sources})
  rc1000_own_code(rc1000_${name} ${folder})
  rc1000_compile_in_units(rc1000_${name} 24)
  target_link_libraries(rc1000_${name} PRIVATE ${arg_PRIVATE})
  foreach(used IN LISTS arg_USES)
    string(REPLACE / _ used ${used})
    if(TARGET rc1000_${used})
      get_target_property(type rc1000_${used} TYPE)
      if(type STREQUAL STATIC_LIBRARY)
        target_link_libraries(rc1000_${name} PUBLIC rc1000_${used})
      endif()
    endif()
  endforeach()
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
