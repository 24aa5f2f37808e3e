cmake_minimum_required(VERSION 3.25)
project(rc1000-vp VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "A SystemC TLM-2.0 virtual platform of the Celoxica RC1000 PCI FPGA board")

option(RC1000_BUILD_TESTS "Build the tests and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RC1000_UNITY "Compile several files at a time" ON)
option(RC1000_SANITIZE "Build with ASan and UBSan" OFF)
option(RC1000_FUZZ "Build the fuzzer of the parsers; needs Clang and RC1000_SANITIZE" OFF)
option(RC1000_WERROR "Treat warnings as errors" OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

if(PROJECT_IS_TOP_LEVEL)
  find_program(RC1000_CCACHE ccache DOC "The compiler cache; OFF for none")
  foreach(language C CXX)
    if(RC1000_CCACHE AND NOT DEFINED CMAKE_${language}_COMPILER_LAUNCHER)
      set(CMAKE_${language}_COMPILER_LAUNCHER "${RC1000_CCACHE}")
    endif()
  endforeach()
else()
  # A project that has fetched this one builds only what it links, and installs none of it.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# Whatever links a sanitized library needs the same flag, so the package's files pass it on.
set(RC1000_SANITIZER_FLAG "")
if(RC1000_SANITIZE)
  set(RC1000_SANITIZER_FLAG -fsanitize=address,undefined)
  add_compile_options(${RC1000_SANITIZER_FLAG} -fno-sanitize-recover=all)
  add_link_options(${RC1000_SANITIZER_FLAG})
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# In a path with a space, GNU ld's list of what it has read would make every build link again.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The build tree has the layout of an installed copy, so designs are found the same way in both.
include(GNUInstallDirs)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/Package.cmake)

add_subdirectory(rtl)
add_subdirectory(base)
add_subdirectory(traces)
add_subdirectory(models)
add_subdirectory(platform)
add_subdirectory(drivers)
add_subdirectory(sw)

if(RC1000_FUZZ)
  add_subdirectory(tests/fuzz)
elseif(RC1000_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
